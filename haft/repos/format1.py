"""Reads the findings in a result that haft 0.1.0 stored. Those are flat, and have some facts only in their message."""

from haft.findings.details import Details, Drifted, Due, Fault, NoMatch, Unmatched, WeakLink
from haft.findings.finding import Finding
from haft.findings.flat import FlatFinding
from haft.findings.kinds import DRIFT, TIMED, Kind


def migrated(old: FlatFinding) -> Finding:
    basics = old.kind, old.severity, old.decision, old.path, old.message
    return Finding(*basics, _details(old), old.line, old.old, old.caused_by)


def _details(old: FlatFinding) -> Details | None:
    if old.kind in DRIFT:
        return Drifted(old.symbol, old.change == "cosmetic", old.symbols, old.moved_to, old.moved_as, old.commits)
    if old.kind in TIMED:
        date = old.message.rpartition(" ")[2]
        return Due(date, evidence=old.evidence, claim=old.claim)
    if old.kind is Kind.LOW_TRUST:
        return WeakLink(old.evidence, old.claim)
    if old.kind is Kind.INVALID_RECORD:
        return Fault(old.message.removeprefix(f"{old.path}:{old.line}: "))
    if old.kind is Kind.UNMATCHED_BINDING:
        reason = next((reason for reason in NoMatch if old.message.endswith(reason)), NoMatch.FILE)
        return Unmatched(reason, old.symbol)
    return None
