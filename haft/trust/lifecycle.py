"""A decision's state at a given time."""

from enum import StrEnum

from msgspec import Struct

from haft.records import dates
from haft.records.model import Decision, Evidence, Status, Verdict
from haft.trust import evidence
from haft.trust.findings import DRIFT, Finding, Kind, Severity

NEVER = 1 << 62


class State(StrEnum):
    STALE = "stale"
    ACTIVE = "active"
    PENDING = "pending"
    SUPERSEDED = "superseded"
    DEPRECATED = "deprecated"


RETIRED = frozenset({State.SUPERSEDED, State.DEPRECATED})


class Case(Struct, frozen=True, gc=False):
    """All that bears on a decision, apart from the time."""

    decision: Decision
    evidence: tuple[Evidence, ...]
    successors: tuple[str, ...]
    implemented: bool
    baseline: str | None = None
    drift: tuple[Finding, ...] = ()

    @property
    def retired(self) -> State | None:
        if self.decision.status is Status.SUPERSEDED or self.successors:
            return State.SUPERSEDED
        return State.DEPRECATED if self.decision.status is Status.DEPRECATED else None


class Standing(Struct, frozen=True, gc=False):
    case: Case
    state: State
    shipped: Verdict | None
    findings: tuple[Finding, ...] = ()
    until: int = NEVER
    """The last second for which this holds if no file changes."""


def stand(case: Case, now: int) -> Standing:
    decision = case.decision
    shipped = evidence.shipped(evidence.current(case.evidence), implemented=case.implemented)
    if retired := case.retired:
        return Standing(case, retired, shipped)
    findings, until = case.drift, NEVER if decision.valid_until is None else decision.valid_until
    if expired := now > until:
        message = f"it was valid until {dates.expiry(until)}"
        findings += (Finding(Kind.DECISION_EXPIRED, Severity.ERROR, decision.id, decision.path, message),)
    if expired or any(finding.kind in DRIFT for finding in case.drift):
        state = State.STALE
    else:
        state = State.ACTIVE if shipped else State.PENDING
    return Standing(case, state, shipped, findings, NEVER if expired else until)
