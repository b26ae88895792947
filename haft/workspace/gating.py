"""The stored results of the gate, and the decisions that a team requires one of."""

from collections.abc import Mapping, Sequence

from haft.records.model import Gate, GateResult
from haft.trust import graph
from haft.trust.case import Case
from haft.trust.findings import Finding, Kind, Severity


def in_order(results: Sequence[Gate]) -> list[Gate]:
    """Each after the one that it follows. Where branches have met, a failure outlasts a pass."""
    by_id = {each.id: each for each in results}

    def rank(gate: Gate) -> tuple[int, bool, str]:
        return (
            len(graph.reach([gate.id], lambda name: by_id[name].follows if name in by_id else ())),
            bool(gate.open),
            gate.id,
        )

    return sorted(results, key=rank)


def missing(cases: Mapping[str, Case], results: Mapping[str, Sequence[Gate]], since: int) -> list[Finding]:
    """A decision with no date counts as new."""
    found = []
    for name, case in cases.items():
        decision, own = case.decision, results.get(name, ())
        if case.retired or (decision.created_at is not None and decision.created_at < since):
            continue
        passes = [each for each in own if each.result is not GateResult.FAIL and not each.open]
        if not any(each.digest == decision.digest for each in passes):
            cause = "its text has changed since it passed the gate" if passes else "it has not passed the gate"
            found.append(Finding(Kind.GATE_MISSING, Severity.ERROR, name, decision.path, cause))
    return found
