"""What haft has to say about a repository."""

from enum import StrEnum

from msgspec import Struct

from haft.git.log import Commit


class Severity(StrEnum):
    ERROR = "error"
    NOTICE = "notice"


class Kind(StrEnum):
    MODIFIED = "modified"
    FILE_MISSING = "file_missing"
    SYMBOL_MISSING = "symbol_missing"
    ADDED = "added"
    UNMATCHED_BINDING = "unmatched_binding"
    BASELINE_UNKNOWN = "baseline_unknown"
    BASELINE_PROVISIONAL = "baseline_provisional"
    INVALID_RECORD = "invalid_record"
    DECISION_EXPIRED = "decision_expired"
    DECISION_EXPIRING = "decision_expiring"
    EVIDENCE_EXPIRED = "evidence_expired"
    EVIDENCE_EXPIRING = "evidence_expiring"
    CLAIM_OVERDUE = "claim_overdue"
    LOW_TRUST = "low_trust"
    BLIND_SPOT = "blind_spot"
    GATE_MISSING = "gate_missing"


DRIFT = frozenset({Kind.MODIFIED, Kind.FILE_MISSING, Kind.SYMBOL_MISSING, Kind.ADDED})
TIMED = frozenset(
    {Kind.DECISION_EXPIRED, Kind.DECISION_EXPIRING, Kind.EVIDENCE_EXPIRED, Kind.EVIDENCE_EXPIRING, Kind.CLAIM_OVERDUE}
)
"""The kinds that time alone brings about."""


class Finding(Struct, frozen=True, gc=False, omit_defaults=True):
    """The fields are those of the JSON output, where the ones with a default appear only if they apply."""

    kind: Kind
    severity: Severity
    decision: str | None
    path: str
    message: str
    line: int | None = None
    change: str | None = None
    symbol: str | None = None
    symbols: tuple[str, ...] = ()
    moved_to: str | None = None
    moved_as: str | None = None
    """A moved symbol's name, if that has changed too."""
    commits: tuple[Commit, ...] | None = None
    old: bool = False
    """It would be an error, but it was there at the merge base."""
    claim: str | None = None
    evidence: str | None = None
    caused_by: Kind | None = None
    """The kind of another finding that this one follows from. Text shows only that one."""

    @property
    def is_drift(self) -> bool:
        """Whether it is drift that someone has to look at."""
        return self.kind in DRIFT and self.severity is Severity.ERROR

    @property
    def day(self) -> str:
        """When it expires or falls due, if it does. The message of such a finding ends with that."""
        return self.message.rpartition(" ")[2] if self.kind in TIMED else ""

    def identity(self) -> tuple[object, ...]:
        """Its kind, then its place: what stays the same when a record is renamed, or lines are added above a fault."""
        if self.kind is Kind.INVALID_RECORD:
            return self.kind, self.path, self.message.removeprefix(f"{self.path}:{self.line}")
        if self.kind in DRIFT:
            return self.kind, self.decision, self.path, self.symbol
        return self.kind, self.decision, *(() if self.kind is Kind.LOW_TRUST else (self.evidence, self.claim))

    def order(self) -> tuple[str, str, str, str, int, str, str]:
        return self.severity, self.path, self.kind, self.decision or "", self.line or 0, self.message, self.claim or ""


def invalid(path: str, line: int, cause: str, *, fatal: bool = True, decision: str | None = None) -> Finding:
    severity = Severity.ERROR if fatal else Severity.NOTICE
    return Finding(Kind.INVALID_RECORD, severity, decision, path, f"{path}:{line}: {cause}", line)
