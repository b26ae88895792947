"""The values that a name is given."""

from enum import StrEnum

from msgspec import Struct


class Kind(StrEnum):
    NUMBER = "number"
    TEXT = "text"
    BOOLEAN = "boolean"
    UNTYPED = "untyped"
    """Text that may be meant as a number or a boolean: all of XML, and `010` or `yes` in YAML."""
    DOTTED = "dotted"
    """A number in YAML such as `3.10`. It keeps its spelling, since a tool may read it as a version."""
    UNKNOWN = "unknown"
    """Anything but a literal. Its text says why, as the end of a sentence about the name."""


class Literal(Struct, frozen=True, gc=False, array_like=True):
    line: int
    kind: Kind
    text: str
    """`Decimal` reads that of a number, and a boolean's is `true` or `false`."""
    may_be_secret: bool = False


NOT_A_LITERAL = "is not a literal"


def unknown(line: int, cause: str = NOT_A_LITERAL) -> Literal:
    return Literal(line, Kind.UNKNOWN, cause)


class NotALiteral(Exception):
    """How the reading of one value gives up."""

    def __init__(self, cause: str = NOT_A_LITERAL) -> None:
        super().__init__(cause)
