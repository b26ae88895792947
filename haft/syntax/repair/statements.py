"""A file's statements, as they are found without a grammar."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

_KEEP_LINE_ENDS = b" " * 10 + b"\n" + b" " * 245


class Unparsable(Exception):
    """An error cannot be kept within one statement."""

    def __init__(self, at: int) -> None:
        self.at = at


class Statement(NamedTuple):
    start: int
    end: int
    frames: Sequence[bytes]
    """Texts with a `%b`. If the statement is sound, it parses in one of them."""
    members: Sequence[Statement] = ()
    """Of a class, a namespace or a condition. A function has none."""
    reach: tuple[int, int] | None = None
    """For a line of a conditional such as `#if`, the bytes of the whole conditional."""


class Spelling(NamedTuple):
    """Text for the parser to read in place of as many bytes of the source."""

    start: int
    text: bytes


class Layout(Protocol):
    """One source, cut by its brackets or its indentation. Any method may raise `Unparsable`."""

    def statements(self) -> Sequence[Statement]: ...

    def spellings(self, statement: Statement) -> Iterator[Sequence[Spelling]]:
        """Ever simpler ways to spell a statement. They keep its name while they can, and always leave its members."""


def blanks(text: bytes) -> bytes:
    return text.translate(_KEEP_LINE_ENDS)
