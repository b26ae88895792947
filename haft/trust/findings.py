"""What haft has to say about a repository."""

from enum import StrEnum

from msgspec import Struct


class Severity(StrEnum):
    ERROR = "error"
    NOTICE = "notice"


class Kind(StrEnum):
    MODIFIED = "modified"
    FILE_MISSING = "file_missing"
    ADDED = "added"
    UNMATCHED_BINDING = "unmatched_binding"
    BASELINE_UNKNOWN = "baseline_unknown"
    BASELINE_PROVISIONAL = "baseline_provisional"
    INVALID_RECORD = "invalid_record"
    DECISION_EXPIRED = "decision_expired"


DRIFT = frozenset({Kind.MODIFIED, Kind.FILE_MISSING, Kind.ADDED})


class Finding(Struct, frozen=True, gc=False, omit_defaults=True):
    """The fields are those of the JSON output, where the ones with a default appear only if they apply."""

    kind: Kind
    severity: Severity
    decision: str | None
    path: str
    message: str
    line: int | None = None
    change: str | None = None

    def order(self) -> tuple[str, str, str, str, int, str]:
        return self.severity, self.path, self.kind, self.decision or "", self.line or 0, self.message


def invalid(path: str, line: int, cause: str, *, fatal: bool = True, decision: str | None = None) -> Finding:
    severity = Severity.ERROR if fatal else Severity.NOTICE
    return Finding(Kind.INVALID_RECORD, severity, decision, path, f"{path}:{line}: {cause}", line)
