"""The entries of one decision for one file or symbol, and the merge of those that are current.

Every version is rebuilt from the entries alone, as hashes of lines, so no old blob is needed.
"""

from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import islice, permutations

from haft.drift import lines
from haft.records.model import Entry
from haft.trust import graph
lazy from haft.git.merging import merge_lines

_MOST_MERGES = 200
_MOST_ORDERS = 24


class Lineage:
    def __init__(self, entries: Mapping[str, Entry]) -> None:
        """`entries` are by the id of their file."""
        self._entries = entries
        first: dict[tuple[str, tuple[str, ...]], str] = {}
        self._same = {
            name: first.setdefault((entry.blob, entry.follows), name) for name, entry in sorted(entries.items())
        }
        """Two branches may record the very same entry. One of their ids stands for both."""
        self._merges: dict[frozenset[str], list[str] | None] = {}

    def current(self) -> list[str]:
        followed = {parent for name in self._same.values() for parent in self._parents(name)}
        return sorted(set(self._same.values()) - followed)

    def lines_of(self, name: str) -> list[str] | None:
        return self._lines.get(self._same[name])

    def merge(self, names: Collection[str]) -> list[str] | None:
        """The merge of some entries over their common ancestors, or None if there is none."""
        key = frozenset(names)
        if key not in self._merges:
            self._merges[key] = None
            if key and len(self._merges) <= _MOST_MERGES:
                # Lines that repeat can make one order conflict, though the order that git had did not.
                folds = map(self._fold, islice(permutations(sorted(key)), _MOST_ORDERS if len(key) > 2 else 1))
                self._merges[key] = next((merged for merged in folds if merged is not None), None)
        return self._merges[key]

    def _fold(self, names: tuple[str, ...]) -> list[str] | None:

        merged, behind = self._lines.get(names[0]), graph.reach(names[:1], self._parents)
        for name in names[1:]:
            ancestors = graph.reach([name], self._parents)
            base, theirs = self.merge(self._newest(behind & ancestors)), self._lines.get(name)
            if merged is None or base is None or theirs is None:
                return None
            merged = merge_lines(base, merged, theirs)
            behind |= ancestors
        return merged

    def _parents(self, name: str) -> set[str]:
        return {self._same[parent] for parent in self._entries[name].follows if parent in self._same}

    def _newest(self, names: set[str]) -> set[str]:
        if len(names) < 2:
            return names
        return names - graph.reach((parent for name in names for parent in self._parents(name)), self._parents)

    @cached_property
    def _lines(self) -> dict[str, list[str]]:
        known: dict[str, list[str]] = {}
        order = [name for component in graph.components(set(self._same.values()), self._parents) for name in component]
        # An entry is shared by decisions, so it may also name files that are only older ancestors for this one.
        parent = {name: newest.pop() for name in order if len(newest := self._newest(self._parents(name))) == 1}
        for name in order:
            if self._entries[name].base_lines and name in parent:
                known[parent[name]] = lines.unpack(self._entries[name].base_lines)
        for name in order:
            entry = self._entries[name]
            base = lines.unpack(entry.base_lines) if entry.base_lines else known.get(parent.get(name, ""))
            if entry.lines and (rebuilt := lines.apply(entry.lines, base)) is not None:
                known[name] = rebuilt
        return known
