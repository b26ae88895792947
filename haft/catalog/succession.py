"""Which decision supersedes which. The old one may say so, or the new one, or a refresh record."""

from collections.abc import Iterable, Mapping

from haft.catalog.record_index import RecordIndex
from haft.records import adr_folders, layout
from haft.records.model import Decision, Refresh, RefreshAction
from haft.trust import graph
from haft.trust.case import is_deprecated


class Succession:
    def __init__(self, decisions: Mapping[str, Decision], refreshes: RecordIndex[Refresh]) -> None:
        """`refreshes` are indexed by their targets."""
        self._decisions = decisions
        self._refreshes = refreshes
        self._by_predecessor = RecordIndex[Decision]()
        """For an id, the decisions that say they supersede it."""
        self._by_own_id = RecordIndex[Decision]()
        """The decisions that name a predecessor or a successor, by their own id. Two files may share an id."""
        self._refreshes_by_successor = RecordIndex[Refresh]()
        """For a decision, the refresh records in which it is the successor."""
        self._by_successor = RecordIndex[Decision]()
        """For an id or an alias, the ADRs that name it as their successor."""
        self._by_alias = RecordIndex[Decision]()
        """The ADRs by folder and number, for a successor that is named only by its number."""

    def enter_decision(self, decision: Decision, *, remove: bool) -> set[str]:
        """Returns the other decisions whose successors may have changed."""
        if decision.supersedes or decision.superseded_by:
            self._by_predecessor.enter(decision.supersedes, decision, remove=remove)
            self._by_own_id.enter([decision.id], decision, remove=remove)
            self._by_successor.enter(decision.superseded_by, decision, remove=remove)
        affected = set(decision.supersedes)
        if layout.is_adr(decision.path) and (alias := adr_folders.alias(decision.path)):
            self._by_alias.enter([alias], decision, remove=remove)
            affected.update(each.id for each in self._by_successor.get(alias, ()))
        return affected

    def enter_refresh(self, refresh: Refresh, *, remove: bool) -> None:
        if refresh.action is RefreshAction.SUPERSEDE:
            self._refreshes_by_successor.enter([refresh.by], refresh, remove=remove)

    def with_predecessors(self, names: set[str]) -> set[str]:
        if not self.is_in_use():
            return names
        return graph.reach(names, self._predecessors)

    def successors(self, name: str) -> list[str]:
        """Decisions in a ring have none. Otherwise they would all retire, and their drift would vanish."""
        named = self._named_successors(name)
        if named and self.is_in_ring(name):
            return []
        return named

    def is_in_ring(self, name: str) -> bool:
        """Whether a decision is, in the end, its own successor."""
        named = self._named_successors(name)
        return bool(named) and name in graph.reach(named, self._named_successors)

    def is_in_use(self) -> bool:
        return bool(self._by_predecessor or self._refreshes_by_successor or self._by_successor)

    def _named_successors(self, name: str) -> list[str]:
        if not self.is_in_use():
            return []
        named = {decision.id for decision in self._by_predecessor.get(name, ())}
        decision = self._decisions.get(name)
        stated = decision.superseded_by if decision else ()
        for successor in stated:
            # A number that two ADRs share names neither.
            numbered = self._by_alias.get(successor, ())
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
        for refresh in self._refreshes_by_successor.get(name, ()):
            yield from refresh.targets
        yield from (each.id for each in self._by_successor.get(name, ()))
        for successor in self._by_own_id.get(name, ()):
            yield from successor.supersedes
        if self._by_alias and (decision := self._decisions.get(name)):
            yield from (each.id for each in self._by_successor.get(adr_folders.alias(decision.path), ()))
