"""What haft keeps of a file's syntax tree. Importing this loads no parser."""

from msgspec import Struct


class Symbol(Struct, frozen=True, gc=False, array_like=True):
    fingerprint: str
    """Of its decorators, signature and body. It does not depend on the file's name, or on what is around it."""
    spans: tuple[tuple[int, int], ...]
    """The first and last line, from 1, of each definition with this name. Overloads have several."""


class Outline(Struct, frozen=True, array_like=True):
    fingerprint: str
    """`<version>:<hash>`. Two files with one fingerprint differ only cosmetically."""
    symbols: dict[str, Symbol]
    """By dotted name, such as `Quote.total`, in the order of the file."""
