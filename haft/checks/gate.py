"""The decisions that have not passed the gate, where a team requires that."""

from collections.abc import Iterable

from haft.catalog.changes import Changes
from haft.checks.check import Check, Sources
from haft.findings.finding import Finding
from haft.findings.kinds import Kind
from haft.records.model import GateResult


class GateCheck(Check):
    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        self._missing: dict[str, Finding] = {}

    def update(self, changes: Changes) -> Iterable[str]:
        catalog = self.sources.catalog
        since = catalog.config.require_gate
        if since is None:
            self._missing = {}
        elif changes.records:
            judged = {name: self._judge(name, since) for name in catalog.cases}
            self._missing = {name: finding for name, finding in judged.items() if finding}
        return ()

    def findings(self) -> Iterable[Finding]:
        return self._missing.values()

    def reads(self, place: str) -> bool:
        return False

    def _judge(self, name: str, since: int) -> Finding | None:
        catalog = self.sources.catalog
        case = catalog.cases[name]
        decision = case.decision
        # A decision with no date counts as new.
        is_older = decision.created_at is not None and decision.created_at < since
        if case.retired or is_older:
            return None
        results = catalog.gates.get(name, ())
        passes = [each for each in results if each.result is not GateResult.FAIL and not each.open]
        if any(each.digest == decision.digest for each in passes):
            return None
        message = "its text has changed since it passed the gate" if passes else "it has not passed the gate"
        return Finding.of(Kind.GATE_MISSING, name, decision.path, message, line=decision.line)
