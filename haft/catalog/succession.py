"""Which decision supersedes which. The old one may say so, or the new one, or a refresh record."""

from collections.abc import Iterable, Iterator, Mapping

from haft.catalog.record_index import RecordIndex
from haft.records import adr_folders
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
        self._by_replaced = RecordIndex[Decision]()
        """For an alias, the ADRs whose own text says that they supersede it."""
        self._by_alias = RecordIndex[Decision]()
        """The ADRs by what stands for them in other ADRs."""

    def enter_decision(self, decision: Decision, *, remove: bool) -> set[str]:
        """Returns the other decisions whose successors may have changed."""
        if decision.supersedes or decision.superseded_by or decision.replaces:
            self._by_predecessor.enter(decision.supersedes, decision, remove=remove)
            self._by_own_id.enter([decision.id], decision, remove=remove)
            self._by_successor.enter(_meanings(decision.superseded_by), decision, remove=remove)
            self._by_replaced.enter(_meanings(decision.replaces), decision, remove=remove)
        affected = set(decision.supersedes)
        if decision.aliases or decision.replaces:
            self._by_alias.enter(decision.aliases, decision, remove=remove)
            affected.update(self._perhaps_replaced(decision))
            for alias in decision.aliases:
                affected.update(each.id for each in self._by_successor.get(alias, ()))
                affected.update(*map(self._perhaps_replaced, self._by_replaced.get(alias, ())))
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
        return bool(self._by_predecessor or self._refreshes_by_successor or self._by_successor or self._by_replaced)

    def _named_successors(self, name: str) -> list[str]:
        if not self.is_in_use():
            return []
        named = {decision.id for decision in self._by_predecessor.get(name, ())}
        decision = self._decisions.get(name)
        if decision:
            named.update({*map(self._id_of, decision.superseded_by), *self._replacing(decision)} - {name})
        named.update(
            refresh.by for refresh in self._refreshes.get(name, ()) if refresh.action is RefreshAction.SUPERSEDE
        )
        return [
            each
            for each in sorted(named)
            if each in self._decisions and not is_deprecated(self._decisions[each], self._refreshes.get(each, ()))
        ]

    def _replacing(self, adr: Decision) -> Iterator[str]:
        """The ADRs that say they supersede one. If that one says that it is superseded only in part, it knows best."""
        for alias in () if adr.is_partly_retired else adr.aliases:
            for other in self._by_replaced.get(alias, ()):
                if adr.id in map(self._id_of, other.replaces):
                    yield other.id

    def _id_of(self, name: str) -> str:
        """For an id or an alias. A number that two ADRs share names neither."""
        for meaning in _meanings([name]):
            if len(bearers := self._by_alias.get(meaning, [])) == 1:
                return bearers[0].id
            if meaning in self._decisions:
                return meaning
        return name

    def _perhaps_replaced(self, adr: Decision) -> list[str]:
        return [each.id for alias in _meanings(adr.replaces) for each in self._by_alias.get(alias, ())]

    def _predecessors(self, name: str) -> Iterable[str]:
        for refresh in self._refreshes_by_successor.get(name, ()):
            yield from refresh.targets
        for successor in self._by_own_id.get(name, ()):
            yield from successor.supersedes
            yield from self._perhaps_replaced(successor)
        decision = self._decisions.get(name)
        for key in (name, *(decision.aliases if decision else ())):
            yield from (each.id for each in self._by_successor.get(key, ()))


def _meanings(names: Iterable[str]) -> list[str]:
    return [meaning for name in names for meaning in adr_folders.meanings(name)]
