"""Whether a record would break a branch by bringing a rule before the code that satisfies it."""

from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from haft.checks.rules import RulesCheck
from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.queries.snapshot import Snapshot
from haft.queries.violations_since import Judged, compare
from haft.records.model import Rule, Waived
from haft.rules.waivers import Key


class RuleReadiness:
    def __init__(self, workspace: Workspace, commit: str) -> None:
        self._workspace = workspace
        self._commit = commit
        self._judged: dict[str, Judged] = {}

    @cached_property
    def _snapshot(self) -> Snapshot:
        return Snapshot(self._workspace, self._commit)

    def lacks(self, decision: str, waived: Waived) -> bool:
        """Whether the commit has fewer of some violations than a waiver lists."""
        if not (case := self._workspace.check(RulesCheck).cases.get(decision)):
            return False
        if decision not in self._judged:
            self._snapshot.judge({rule.terms for rule in case.decision.rules})
            self._judged[decision] = Judged.of(case, self._snapshot.trials)
        violation = self._judged[decision].by_key.get(Key(waived.kind, waived.target, waived.path, waived.is_unchecked))
        return not violation or violation.count < waived.count

    def awaited(self, decision: str, rules: Sequence[Rule]) -> str:
        """Why some rules of a decision have to wait: a violation that the commit has, and the work tree has not."""
        here = Judged.in_workspace(self._workspace, decision)
        if not here or not here.case.implemented or not rules:
            return ""
        self._snapshot.judge({rule.terms for rule in rules})
        case = replace(here.case, decision=replace(here.case.decision, rules=tuple(rules)))
        there = Judged.of(case, self._snapshot.trials)
        # The waivers go out with the rules, so they excuse all that they list.
        base = here._replace(case=replace(here.case, refreshes=()), allowed={})
        errors = [each for each in compare(there, base, self._workspace.report.at) if each.is_violation]
        first = min(errors, key=Finding.order, default=None)
        return f"its rule does not hold on the branch yet: {first.sentence}" if first else ""
