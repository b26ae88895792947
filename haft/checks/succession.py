"""Finds the code that a superseded decision bound, and that no decision watches now."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from haft.catalog.changes import Changes
from haft.catalog.left_behind import Left, left_behind
from haft.checks.check import Check, Sources
from haft.findings.details import Abandoned
from haft.findings.finding import Finding
from haft.findings.kinds import Kind
from haft.records.layout import is_adr, short_id
from haft.records.model import RefreshAction
from haft.trust.case import Case, State
from haft.wording import listed

_FILES_NAMED = 3


class _Result(Struct, frozen=True):
    findings: list[Finding]
    rests_on: set[str]
    """The other decisions whose bindings went into it."""


class SuccessionCheck(Check):
    """`update` only drops the results that may be out of date. They are worked out when someone asks."""

    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        self._catalog = sources.catalog
        self._results: dict[str, _Result] = {}
        self._outdated: set[str] = set()

    def update(self, changes: Changes) -> Iterable[str]:
        outdated = set(changes.decisions)
        if self._results and changes.decisions:
            for name, result in self._results.items():
                if result.findings or not result.rests_on.isdisjoint(changes.decisions):
                    outdated.add(name)
        if self._results:
            for path in changes.added_or_removed:
                outdated.update(self._catalog.index.above(path) & self._results.keys())
        self._outdated |= outdated
        return ()

    def findings(self) -> Iterable[Finding]:
        for name in self._outdated:
            case = self._catalog.cases.get(name)
            if case and case.retired is State.SUPERSEDED and case.decision.bindings:
                self._results[name] = self._judge(case)
            elif self._results:
                self._results.pop(name, None)
        self._outdated = set()
        return [finding for result in self._results.values() for finding in result.findings]

    def reads(self, place: str) -> bool:
        """The drift check reads all that is bound, and this one looks nowhere else."""
        return False

    def _judge(self, case: Case) -> _Result:
        if self._is_deliberate(case):
            return _Result([], set(case.successors))
        left, keepers = left_behind(self._catalog, self.sources.tree, case.decision)
        return _Result(list(_findings(case, left)), keepers.union(case.successors))

    def _is_deliberate(self, case: Case) -> bool:
        """Whether someone who saw the bindings has chosen the successor's. An ADR's text does not show them."""
        is_by_command = any(refresh.action is RefreshAction.SUPERSEDE for refresh in case.refreshes)
        if is_adr(case.decision.path) and not is_by_command:
            return False
        return any(self._catalog.decisions[name].bindings for name in case.successors)


def _findings(case: Case, left: Iterable[Left]) -> Iterator[Finding]:
    name = case.decision.id
    successor = case.successors[0] if case.successors else None
    for each in left:
        code = listed(each.places, _FILES_NAMED)
        message = f"nothing watches {code} since {short_id(name)} was superseded"
        details = Abandoned(case.decision.as_written(each.binding), successor)
        yield Finding.of(Kind.UNWATCHED_CODE, name, each.binding, message, details)
