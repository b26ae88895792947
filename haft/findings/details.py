"""The facts of a finding that code may use. Its message is for people alone.

Each `key` tells apart two findings of one kind at one place. Findings are sorted and grouped by it.
"""

from enum import StrEnum

from msgspec import Struct

from haft.findings.data import Cause, KeyChange
from haft.git.log import Commit
from haft.records.model import RuleKind

MOST_ALTERNATIVES = 256
"""The most texts that the braces of one binding may stand for."""


class _Details(Struct, frozen=True, gc=False, tag=True):
    pass


class Drifted(_Details, frozen=True):
    """How a file or a symbol differs from its baseline."""

    symbol: str | None = None
    is_cosmetic: bool = False
    symbols: tuple[str, ...] = ()
    """For a whole file, the symbols in it that changed."""
    moved_to: str | None = None
    moved_as: str | None = None
    """A moved symbol's name, if that has changed too."""
    commits: tuple[Commit, ...] | None = None
    """The commits that caused it, if they were looked for."""
    via: tuple[str, ...] = ()
    """For a symbol, the names whose code changed outside its own text."""
    error_line: int | None = None
    """The line at which the file fails to parse, so that any change to it counts."""
    unread: Cause | None = None
    """For a data file, why it is compared by its bytes."""
    keys: tuple[KeyChange, ...] = ()
    """For a data file or a key in it, the first few keys that changed."""
    keys_left_out: int = 0

    def key(self) -> tuple[str, ...]:
        return self.symbol or "", self.moved_to or "", self.moved_as or ""


class Violated(_Details, frozen=True):
    """A place that breaks a rule, or the reason why a rule cannot be checked."""

    rule: str
    rule_kind: RuleKind
    target: str
    number: int
    """Its place among the violations of this target in this file, from 0."""
    hint: str = ""
    has_file: bool = True
    """If not, no file is at fault, and the finding has its decision's path."""
    sees_nothing: bool = False
    """The rule is unchecked because its scope, or a place that it names, has no file."""
    empty_place: str = ""
    """That place, if it is one."""
    written_at: tuple[str, int] = ("", 0)
    """For such a place, the file and the line of the rule."""
    waived_until: int | None = None
    """The last second of the waiver that lists it. That may have passed."""
    waived_as: str = ""
    """The path that the waiver has, if the file has moved since."""
    left_out: int = 0
    """How many violations of the rule have no finding. Only one finding of a rule says so."""
    moved_to: str | None = None
    """Where the empty place went, if that was looked for."""
    commits: tuple[Commit, ...] | None = None
    """The commit that broke the rule, if it was looked for."""
    first_seen: tuple[str, int] | None = None
    """With `commits`: its file's name then, and its number by age. Neither a rename nor a new line changes them."""

    def key(self) -> tuple[str, ...]:
        return self.rule_kind, self.target, self.empty_place


class NoMatch(StrEnum):
    FILE = "matches no file"
    SYMBOL = "matches no symbol"
    KEY = "matches no key"
    RESERVED = "is among the records, where no binding reaches"
    BRACES = f"has braces for more than {MOST_ALTERNATIVES} alternatives"


class Unmatched(_Details, frozen=True):
    reason: NoMatch
    symbol: str | None = None

    def key(self) -> tuple[str, ...]:
        return self.symbol or "", self.reason


class Unrecorded(_Details, frozen=True):
    """How many decisions have only a provisional baseline."""

    decisions: int

    def key(self) -> tuple[str, ...]:
        return ()

    def risk(self) -> str:
        subject = "1 decision has" if self.decisions == 1 else f"{self.decisions} decisions have"
        return f"{subject} no recorded baseline, so a squash can move it"


class Narrow(_Details, frozen=True):
    """How many baselines of symbols cover only the symbol's own text."""

    symbols: int

    def key(self) -> tuple[str, ...]:
        return ()

    def risk(self) -> str:
        if self.symbols == 1:
            return "1 symbol is watched only in its own text"
        return f"{self.symbols} symbols are watched only in their own text"


class Abandoned(_Details, frozen=True):
    """Code that only a superseded decision binds."""

    binding: str
    successor: str | None

    def key(self) -> tuple[str, ...]:
        return (self.binding,)


class Fault(_Details, frozen=True):
    """What is wrong with a record."""

    cause: str
    missing: str = ""
    """The id that it refers to, if the fault is that nothing has this id."""

    def key(self) -> tuple[str, ...]:
        return (self.cause,)


class Due(_Details, frozen=True):
    """A decision or an item of evidence that expires, or a claim that falls due."""

    date: str
    title: str = ""
    evidence: str | None = None
    claim: str | None = None

    def key(self) -> tuple[str, ...]:
        return self.title, self.date, self.claim or ""


class WeakLink(_Details, frozen=True):
    """The evidence or the claim that sets a low score."""

    evidence: str | None = None
    claim: str | None = None

    def key(self) -> tuple[str, ...]:
        return ()


type Details = Drifted | Violated | Unmatched | Unrecorded | Abandoned | Narrow | Fault | Due | WeakLink
