"""Why a file's data is not read, so that the file is compared by its bytes."""

from enum import StrEnum

from msgspec import Struct

DEEPEST = 80
"""The levels of nesting that are read. The parser of TOML stops at about as many."""


class Cause(StrEnum):
    INVALID = "invalid"
    TEMPLATE = "template"
    ENCODING = "encoding"
    SIZE = "size"
    NESTING = "nesting"
    ALIASES = "aliases"
    ENTITIES = "entities"
    COMPLEX_KEY = "complex_key"


_PHRASES = {
    Cause.INVALID: "does not parse",
    Cause.TEMPLATE: "is a template",
    Cause.ENCODING: "has an encoding or a line end that haft does not read",
    Cause.SIZE: "is larger than 1 MiB",
    Cause.NESTING: f"nests deeper than {DEEPEST} levels",
    Cause.ALIASES: "has aliases that expand too far",
    Cause.ENTITIES: "has its own XML entities or declarations",
    Cause.COMPLEX_KEY: "has a list or a mapping as a key",
}


class Unread(Struct, frozen=True, gc=False):
    cause: Cause
    line: int | None = None

    @property
    def phrase(self) -> str:
        """What follows the file's name in a sentence."""
        if self.line:
            return f"{_PHRASES[self.cause]} (line {self.line})"
        return _PHRASES[self.cause]


class Unreadable(Exception):
    """How a reader gives up."""

    def __init__(self, cause: Cause, line: int | None = None) -> None:
        super().__init__(cause, line)
        self.unread = Unread(cause, line)
