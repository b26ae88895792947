"""The typed records. Times are whole seconds since the epoch; an expiry is the last second that is still good."""

from enum import StrEnum

from msgspec import Struct

FORMAT = 1
SIZE_LIMIT = 1 << 20


class RecordError(Exception):
    """A file cannot be understood."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line
        self.cause = cause


class Status(StrEnum):
    ACTIVE = "active"
    IMPLEMENTED = "implemented"
    SUPERSEDED = "superseded"
    DEPRECATED = "deprecated"


class Verdict(StrEnum):
    """From best to worst."""

    ACCEPTED = "accepted"
    PARTIAL = "partial"
    FAILED = "failed"


class Action(StrEnum):
    """Why a baseline file was written."""

    SNAPSHOT = "snapshot"
    REVIEW = "review"
    UNBIND = "unbind"


class Value(Struct, frozen=True, gc=False, array_like=True):
    """The base of whatever is kept in the cache."""


class Claim(Value, frozen=True):
    id: str
    text: str
    verify_after: int | None = None
    test: str = ""


class Evidence(Value, frozen=True, tag_field="record"):
    id: str
    path: str
    title: str
    decisions: tuple[str, ...]
    verdict: Verdict | None
    level: int | None
    type: str
    created_at: int | None = None
    valid_until: int | None = None
    claim: str = ""
    supersedes: tuple[str, ...] = ()
    retired: bool = False
    decision_line: int = 0
    """Where the decision is named outright. Unlike a link, such a name has to exist."""

    @property
    def is_measurement(self) -> bool:
        return self.type == "measurement" and self.level == 3 and self.verdict is not None


class Decision(Value, frozen=True, tag_field="record"):
    id: str
    path: str
    title: str
    status: Status
    bindings: tuple[str, ...]
    owner: str = ""
    created_at: int | None = None
    valid_until: int | None = None
    depends_on: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    claims: tuple[Claim, ...] = ()
    measurements: tuple[Evidence, ...] = ()
    """The Go haft's, which stand in the decision's own text."""

    @property
    def says_implemented(self) -> bool:
        return self.status is Status.IMPLEMENTED or bool(self.measurements)


class Document(Value, frozen=True, tag_field="record"):
    """A record that no finding depends on, such as a note."""

    id: str
    path: str
    title: str
    kind: str


class Entry(Value, frozen=True):
    """A file as it was when recorded. With no blob, it was absent."""

    path: str
    blob: str
    hash: str = ""
    follows: tuple[str, ...] = ()
    """The baseline files whose entries for this path it replaces."""


class Baseline(Value, frozen=True, tag_field="record"):
    id: str
    path: str
    action: Action
    author: str
    created_at: int | None
    reason: str
    baselined: tuple[str, ...]
    """The decisions whose baseline counts as recorded once this file exists."""
    groups: tuple[tuple[tuple[str, ...], tuple[Entry, ...]], ...]
    """The entries, each listed once, with the decisions that they belong to."""


class Config(Value, frozen=True, tag_field="record"):
    format: int = FORMAT


class Problem(Value, frozen=True):
    line: int
    message: str
    fatal: bool = False


Record = Decision | Evidence | Document


class Parsed(Value, frozen=True):
    """What one file holds. It has no content if it is not haft's, or if a problem is fatal."""

    content: Record | Baseline | Config | None = None
    problems: tuple[Problem, ...] = ()
