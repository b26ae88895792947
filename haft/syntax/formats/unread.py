"""How reading a file's data fails."""

from msgspec import Struct

from haft.findings.data import Cause

DEEPEST = 80
"""The levels of nesting that are read. The parser of TOML stops at about as many."""


class Unread(Struct, frozen=True, gc=False):
    cause: Cause
    line: int | None = None

    @property
    def phrase(self) -> str:
        return self.cause.phrase(self.line)


class Unreadable(Exception):
    """How a reader gives up."""

    def __init__(self, cause: Cause, line: int | None = None) -> None:
        super().__init__(cause, line)
        self.unread = Unread(cause, line)
