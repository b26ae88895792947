"""The entries of one decision for one file or symbol, and the merge of those that are current.

Every version is rebuilt from the entries alone, as hashes of lines, so no old blob is needed.
"""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from itertools import islice, permutations

from haft.drift import lines, uses
from haft.drift.uses import Allowed
from haft.records.model import Entry
from haft.trust import graph
lazy from haft.git.merging import merge_lines

_MOST_MERGES_AN_ENTRY = 20
_MOST_ORDERS = 24


class Lineage:
    def __init__(self, entries: Mapping[str, Entry]) -> None:
        """`entries` are by the id of their file."""
        self._entries = entries
        first: dict[tuple[str, tuple[str, ...], bool], str] = {}
        self._same = {
            name: first.setdefault((entry.blob, entry.follows, entry.is_narrow), name)
            for name, entry in sorted(entries.items())
        }
        """Two branches may record the very same entry. One of their ids stands for both."""

    def current(self) -> list[str]:
        followed = {parent for name in self._same.values() for parent in self.parents(name)}
        return sorted(set(self._same.values()) - followed)

    def lines_of(self, name: str) -> list[str] | None:
        return self._lines.get(self._same[name])

    def merge(self, names: Collection[str]) -> list[str] | None:
        """The merge of some entries' lines over their common ancestors, or None if there is none."""
        merger = _Merger(self, self._lines.get, _join_lines, len(self._entries))
        # A review that follows several entries has stored their merge, which spares going further back.
        for name, entry in self._entries.items():
            if entry.base_lines and len(parents := self.parents(name)) > 1 and len(newest := self.newest(parents)) > 1:
                merger.merges[frozenset(newest)] = lines.unpack(entry.base_lines)
        return merger.merge(names)

    def merge_uses(self, names: Collection[str]) -> Allowed | None:
        """The same for what a symbol uses."""
        recorded = [entry for entry in self._entries.values() if entry.uses and uses.is_current(entry)]
        # An entry that was widened later has the same blob as the one that widened it.
        by_blob = {entry.blob: entry.uses for entry in recorded}
        known_lines = self.lines_of_uses()

        def allowed(name: str) -> Allowed | None:
            entry = self._entries[name]
            own = entry.uses if uses.is_current(entry) else by_blob.get(entry.blob)
            return uses.allowed_by(own.digests, known_lines) if own else None

        return _Merger(self, allowed, uses.join, len(self._entries)).merge(names)

    def lines_of_uses(self) -> dict[str, tuple[str, ...]]:
        """The hashes of the lines of each helper that a review has changed, by its digest."""
        stored = (each for _, entry in sorted(self._entries.items()) if entry.uses for each in entry.uses.lines)
        return {digest: tuple(lines.unpack(packed)) for digest, packed in stored}

    def parents(self, name: str) -> set[str]:
        return {self._same[parent] for parent in self._entries[name].follows if parent in self._same}

    def newest(self, names: set[str]) -> set[str]:
        if len(names) < 2:
            return names
        return names - graph.reach((parent for name in names for parent in self.parents(name)), self.parents)

    @cached_property
    def _lines(self) -> dict[str, list[str]]:
        known: dict[str, list[str]] = {}
        order = [name for component in graph.components(set(self._same.values()), self.parents) for name in component]
        # An entry is shared by decisions, so it may also name files that are only older ancestors for this one.
        parent = {name: newest.pop() for name in order if len(newest := self.newest(self.parents(name))) == 1}
        for name in order:
            if self._entries[name].base_lines and name in parent:
                known[parent[name]] = lines.unpack(self._entries[name].base_lines)
        for name in order:
            entry = self._entries[name]
            base = lines.unpack(entry.base_lines) if entry.base_lines else known.get(parent.get(name, ""))
            if entry.lines and (rebuilt := lines.apply(entry.lines, base)) is not None:
                known[name] = rebuilt
        return known


def _join_lines(base: list[str] | None, ours: list[str], theirs: list[str]) -> list[str] | None:
    if ours in (theirs, base) or theirs == base:
        return theirs if ours == base else ours
    return None if base is None else merge_lines(base, ours, theirs)


class _BaseNeeded(Exception):
    def __init__(self, names: frozenset[str]) -> None:
        self.names = names


class _Merger[T]:
    """Merges as git does: where two entries have several newest common ancestors, their base is the merge of those."""

    def __init__(
        self,
        lineage: Lineage,
        value_of: Callable[[str], T | None],
        join: Callable[[T | None, T, T], T | None],
        entries: int,
    ) -> None:
        self._lineage = lineage
        self._value_of = value_of
        self._join = join
        self._most = _MOST_MERGES_AN_ENTRY * entries
        self.merges: dict[frozenset[str], T | None] = {frozenset(): None}

    def merge(self, names: Collection[str]) -> T | None:
        # One base can need another, as far back as the history goes, so this does not recurse.
        pending = [frozenset(names)]
        while pending:
            key = pending[-1]
            self.merges[key] = None
            try:
                if len(self.merges) <= self._most:
                    self.merges[key] = self._in_any_order(key)
                pending.pop()
            except _BaseNeeded as needed:
                pending.append(needed.names)
        return self.merges[frozenset(names)]

    def _in_any_order(self, names: frozenset[str]) -> T | None:
        """Lines that repeat can make one order conflict, though the order that git had did not."""
        orders = islice(permutations(sorted(names)), _MOST_ORDERS if len(names) > 2 else 1)
        folds = (self._fold(order) for order in orders if order)
        return next((merged for merged in folds if merged is not None), None)

    def _fold(self, names: tuple[str, ...]) -> T | None:
        lineage = self._lineage
        merged = self._value_of(names[0])
        behind = graph.reach(names[:1], lineage.parents)
        for name in names[1:]:
            ancestors = graph.reach([name], lineage.parents)
            common = frozenset(lineage.newest(behind & ancestors))
            theirs = self._value_of(name)
            if merged is None or theirs is None:
                return None
            if common not in self.merges:
                raise _BaseNeeded(common)
            merged = self._join(self.merges[common], merged, theirs)
            behind |= ancestors
        return merged
