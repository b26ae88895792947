"""One thing that haft has to say about a repository."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from haft.findings.details import Details, Drifted, Due, Fault, Unmatched, Violated, WeakLink
from haft.findings.kinds import DRIFT, Identity, Kind, Severity
from haft.git.log import Commit

_NO_DRIFT = Drifted()
_RANKS = {Kind.BROKEN: 0, Kind.RULE_UNCHECKED: 1}


class Finding(Struct, frozen=True, gc=False, omit_defaults=True):
    kind: Kind
    severity: Severity
    decision: str | None
    path: str
    message: str
    """It is only ever shown. Code that needs a fact takes it from `details`."""
    details: Details | None = None
    line: int | None = None
    old: bool = False
    """It would be an error, but it was there at the merge base."""
    caused_by: Kind | None = None
    """The kind of another finding that this one follows from. Text shows only that one."""

    @classmethod
    def of(
        cls,
        kind: Kind,
        decision: str | None,
        path: str,
        message: str,
        details: Details | None = None,
        line: int | None = None,
    ) -> Finding:
        """A finding with the severity that its kind has in the table."""
        return cls(kind, kind.row.severity, decision, path, message, details, line)

    def as_notice(self) -> Finding:
        return replace(self, severity=Severity.NOTICE)

    @property
    def is_drift(self) -> bool:
        """Whether it is drift that someone has to look at."""
        return self.kind in DRIFT and self.severity is Severity.ERROR

    @property
    def drift(self) -> Drifted:
        """Its details as drift. For another kind they are empty."""
        return self.details if isinstance(self.details, Drifted) else _NO_DRIFT

    @property
    def violated(self) -> Violated | None:
        """Its details, if it comes from a rule."""
        return self.details if isinstance(self.details, Violated) else None

    @property
    def is_violation(self) -> bool:
        """Whether it is a broken or unchecked rule that someone has to look at."""
        return isinstance(self.details, Violated) and self.severity is Severity.ERROR

    @property
    def is_broken(self) -> bool:
        return self.kind is Kind.BROKEN and self.severity is Severity.ERROR

    @property
    def is_waived(self) -> bool:
        """Whether it is a violation that a waiver has made a notice."""
        is_listed = isinstance(self.details, Violated) and self.details.waived_until is not None
        return is_listed and self.severity is Severity.NOTICE and not self.old

    @property
    def sentence(self) -> str:
        """The message of a violation is the end of a sentence about its place. Any other stands alone."""
        if self.violated and self.violated.has_file:
            return f"{self.path}:{self.line} {self.message}"
        return self.message

    @property
    def commits(self) -> tuple[Commit, ...] | None:
        return self.details.commits if isinstance(self.details, Drifted | Violated) else None

    @property
    def symbol(self) -> str | None:
        return self.details.symbol if isinstance(self.details, Drifted | Unmatched) else None

    @property
    def evidence(self) -> str | None:
        return self.details.evidence if isinstance(self.details, Due | WeakLink) else None

    @property
    def claim(self) -> str | None:
        return self.details.claim if isinstance(self.details, Due | WeakLink) else None

    @property
    def due_date(self) -> str:
        return self.details.date if isinstance(self.details, Due) else ""

    def identity(self) -> tuple[object, ...]:
        """Its kind, then whatever the table says makes it the same finding at another commit."""
        match self.kind.row.identity:
            case Identity.VIOLATION if self.violated:
                path = self.path if self.violated.has_file else ""
                path, number = self.violated.first_seen or (path, self.violated.number)
                return self.kind, self.decision, path, *self._key(), number
            case Identity.PLACE | Identity.VIOLATION:
                return self.kind, self.decision, self.path, self.symbol
            case Identity.ITEM:
                return self.kind, self.decision, self.evidence, self.claim
            case Identity.DECISION:
                return self.kind, self.decision
            case Identity.FAULT:
                return self.kind, self.path, *self._key()

    def place(self) -> tuple[object, ...]:
        """What makes it the same finding in one commit, whichever base that is compared with."""
        if self.violated:
            return self.kind, self.decision, self.path, self.line, self.violated.rule, *self._key()
        return self.identity()

    def group(self) -> tuple[object, ...]:
        """What the findings of several decisions share when they have one cause, such as one edited file."""
        line = None if self.kind in DRIFT else self.line
        return self.severity, self.kind, self.path, line, self._key()

    def rank(self) -> tuple[Severity, int]:
        """Errors come first, and of them what is broken, and then what cannot be checked."""
        return self.severity, _RANKS.get(self.kind, len(_RANKS)) if self.severity is Severity.ERROR else 0

    def order(self) -> tuple[Severity, int, str, str, str, int, tuple[str, ...]]:
        """By `rank`, and then by place. It is flat and spells out `rank` and `_key`, since thousands are sorted."""
        rank = _RANKS.get(self.kind, len(_RANKS)) if self.severity is Severity.ERROR else 0
        key = () if self.details is None else self.details.key()
        return self.severity, rank, self.path, self.kind, self.decision or "", self.line or 0, key

    def _key(self) -> tuple[str, ...]:
        return () if self.details is None else self.details.key()


def invalid(
    path: str, line: int, cause: str, *, fatal: bool = True, decision: str | None = None, missing: str = ""
) -> Finding:
    message = f"{path}:{line}: {cause}"
    finding = Finding.of(Kind.INVALID_RECORD, decision, path, message, Fault(cause, missing), line)
    return finding if fatal else finding.as_notice()


def in_all(lists: Sequence[list[Finding]]) -> list[Finding]:
    """Of the findings of one commit against several bases, those that each list has."""
    first, *others = lists
    for other in others:
        places = {finding.place() for finding in other}
        first = [finding for finding in first if finding.place() in places]
    return first
