"""What is kept of one version of a file: its fingerprint, and those of its symbols."""

from collections.abc import Collection

from msgspec import Struct

from haft.findings.data import Cause


class Part(Struct, frozen=True, gc=False, array_like=True):
    """One version of a symbol."""

    fingerprint: str
    hash: str
    """Of the lines that hold it."""
    spans: tuple[tuple[int, int], ...] = ()


class Shape(Struct, frozen=True, array_like=True):
    """One version of a file. With no fingerprint it does not parse, and has no symbols."""

    fingerprint: str = ""
    symbols: dict[str, Part] = {}
    error_line: int | None = None
    """Where it fails to parse, if that is why it has no fingerprint."""
    unread: Cause | None = None
    """For a data file, why it has no fingerprint."""

    def name_of(self, symbol: str) -> str | None:
        """A symbol's whole name, given that or an end of it that only one has."""
        names = meant_by(symbol, self.symbols)
        return names[0] if len(names) == 1 else None

    def find(self, symbol: str) -> Part | None:
        return self.symbols.get(self.name_of(symbol) or "")


OPAQUE = Shape()


def meant_by(symbol: str, names: Collection[str]) -> list[str]:
    """The one of some whole names that a symbol is, or else those that it is the end of."""
    dotted = symbol.replace("::", ".")
    return [dotted] if dotted in names else [name for name in names if name.endswith("." + dotted)]
