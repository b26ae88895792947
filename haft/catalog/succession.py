"""Which decision supersedes which. The old one may say so, or the new one, or a refresh record."""

from collections.abc import Iterable, Mapping

from haft.catalog.filing import Filing
from haft.records import adr_folders, layout
from haft.records.model import Decision, Refresh, RefreshAction
from haft.trust import graph
from haft.trust.case import is_deprecated


class Succession:
    def __init__(self, decisions: Mapping[str, Decision], refreshes: Filing[Refresh]) -> None:
        """`refreshes` are filed by their targets."""
        self._decisions = decisions
        self._refreshes = refreshes
        self._replacing = Filing[Decision]()
        """For an id, the decisions that say they supersede it."""
        self._claimants = Filing[Decision]()
        """The same by their own id, which two may share."""
        self._replaced_by = Filing[Refresh]()
        """For a decision, the refresh records in which it is the successor."""
        self._followed = Filing[Decision]()
        """For an id or an alias, the ADRs that name it as their successor."""
        self._aliased = Filing[Decision]()

    def file_decision(self, decision: Decision, *, remove: bool) -> set[str]:
        """Returns the other decisions whose successors may have changed."""
        if decision.supersedes or decision.superseded_by:
            self._replacing.file(decision.supersedes, decision, remove=remove)
            self._claimants.file([decision.id], decision, remove=remove)
            self._followed.file(decision.superseded_by, decision, remove=remove)
        affected = set(decision.supersedes)
        if layout.is_adr(decision.path) and (alias := adr_folders.alias(decision.path)):
            self._aliased.file([alias], decision, remove=remove)
            affected.update(each.id for each in self._followed.get(alias, ()))
        return affected

    def file_refresh(self, refresh: Refresh, *, remove: bool) -> None:
        if refresh.action is RefreshAction.SUPERSEDE:
            self._replaced_by.file([refresh.by], refresh, remove=remove)

    def with_predecessors(self, names: set[str]) -> set[str]:
        return graph.reach(names, self._predecessors) if self._is_in_use() else names

    def successors(self, name: str) -> list[str]:
        named = self._named_successors(name)
        return [] if named and self.is_in_ring(name) else named

    def is_in_ring(self, name: str) -> bool:
        """Decisions that supersede each other would all retire, and their drift would vanish."""
        named = self._named_successors(name)
        return bool(named) and name in graph.reach(named, self._named_successors)

    def _is_in_use(self) -> bool:
        return bool(self._replacing or self._replaced_by or self._followed)

    def _named_successors(self, name: str) -> list[str]:
        if not self._is_in_use():
            return []
        named = {decision.id for decision in self._replacing.get(name, ())}
        for successor in self._decisions[name].superseded_by if name in self._decisions else ():
            # A number that two ADRs share names neither.
            numbered = self._aliased.get(successor, ())
            named.add(numbered[0].id if len(numbered) == 1 else successor)
        named.update(
            refresh.by for refresh in self._refreshes.get(name, ()) if refresh.action is RefreshAction.SUPERSEDE
        )
        return [
            each
            for each in sorted(named)
            if each in self._decisions and not is_deprecated(self._decisions[each], self._refreshes.get(each, ()))
        ]

    def _predecessors(self, name: str) -> Iterable[str]:
        for refresh in self._replaced_by.get(name, ()):
            yield from refresh.targets
        yield from (each.id for each in self._followed.get(name, ()))
        for claimant in self._claimants.get(name, ()):
            yield from claimant.supersedes
        if self._aliased and (decision := self._decisions.get(name)):
            yield from (each.id for each in self._followed.get(adr_folders.alias(decision.path), ()))
