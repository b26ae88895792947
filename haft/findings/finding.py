"""One thing that haft has to say about a repository."""

from msgspec import Struct
from msgspec.structs import replace

from haft.findings.details import Details, Drifted, Due, Fault, Unmatched, Violated, WeakLink
from haft.findings.kinds import DRIFT, Identity, Kind, Severity
from haft.git.log import Commit

_NO_DRIFT = Drifted()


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
                return self.kind, self.decision, path, *self._key(), self.violated.number
            case Identity.PLACE | Identity.VIOLATION:
                return self.kind, self.decision, self.path, self.symbol
            case Identity.ITEM:
                return self.kind, self.decision, self.evidence, self.claim
            case Identity.DECISION:
                return self.kind, self.decision
            case Identity.FAULT:
                return self.kind, self.path, *self._key()

    def group(self) -> tuple[object, ...]:
        """What the findings of several decisions share when they have one cause, such as one edited file."""
        line = None if self.kind in DRIFT else self.line
        return self.severity, self.kind, self.path, line, self._key()

    def order(self) -> tuple[str, str, str, str, int, tuple[str, ...]]:
        return self.severity, self.path, self.kind, self.decision or "", self.line or 0, self._key()

    def _key(self) -> tuple[str, ...]:
        return () if self.details is None else self.details.key()


def invalid(
    path: str, line: int, cause: str, *, fatal: bool = True, decision: str | None = None, missing: str = ""
) -> Finding:
    message = f"{path}:{line}: {cause}"
    finding = Finding.of(Kind.INVALID_RECORD, decision, path, message, Fault(cause, missing), line)
    return finding if fatal else finding.as_notice()
