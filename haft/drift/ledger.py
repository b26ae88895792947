"""The recorded baselines, by decision."""

from collections.abc import Iterable

from msgspec.structs import replace

from haft.drift.subjects import split, subject, subject_of
from haft.records.model import Baseline, Entry
from haft.trust import graph
lazy from haft.drift.lineage import Lineage

type Entries = dict[str, tuple[Entry, ...]]
"""For each subject, its current entries. There are several only where branches that each reviewed it have met."""


class Ledger:
    def __init__(self) -> None:
        self._files: dict[str, dict[str, tuple[Baseline, tuple[Entry, ...]]]] = {}
        self._baselined: dict[str, int] = {}

    def add(self, baseline: Baseline) -> set[str]:
        """Returns the decisions that the file concerns."""
        own: dict[str, list[tuple[Entry, ...]]] = {decision: [] for decision in baseline.baselined}
        for decisions, entries in baseline.groups:
            for decision in decisions:
                own.setdefault(decision, []).append(entries)
        for decision, groups in own.items():
            entries = groups[0] if len(groups) == 1 else tuple(entry for group in groups for entry in group)
            self._files.setdefault(decision, {})[baseline.path] = baseline, entries
        for decision in baseline.baselined:
            self._baselined[decision] = self._baselined.get(decision, 0) + 1
        return set(own)

    def remove(self, baseline: Baseline) -> set[str]:
        concerned = {*baseline.baselined, *(decision for decisions, _ in baseline.groups for decision in decisions)}
        for decision in concerned:
            del self._files[decision][baseline.path]
        for decision in baseline.baselined:
            self._baselined[decision] -= 1
        return concerned

    def is_recorded(self, decision: str) -> bool:
        return bool(self._baselined.get(decision))

    def recorded_among(self, decisions: set[str]) -> set[str]:
        return set(filter(self.is_recorded, self._baselined.keys() & decisions))

    def files(self, decision: str) -> list[tuple[Baseline, tuple[Entry, ...]]]:
        """The files that concern a decision, each with that decision's entries."""
        files = self._files.get(decision, {})
        return [files[path] for path in sorted(files)]

    def current(self, decision: str) -> Entries:
        files = self.files(decision)
        alone: Entries = {
            entry.path if not entry.symbol else subject_of(entry): (entry,) for _, entries in files for entry in entries
        }
        # Until a subject is reviewed it has one entry, and a large snapshot may be spread over many files.
        if len(files) == 1 or len(alone) == sum(len(entries) for _, entries in files):
            return alone
        return {
            key: tuple(entries.values())
            if len(entries) == 1
            else tuple(entries[name] for name in Lineage(entries).current())
            for key, entries in self.by_subject(decision).items()
        }

    def by_subject(self, decision: str, planned: Iterable[Baseline] = ()) -> dict[str, dict[str, Entry]]:
        """All of a decision's entries for each subject, by the id of their file. `planned` are not written yet."""
        files = self.files(decision)
        files += [(file, entries) for file in planned for owners, entries in file.groups if decision in owners]
        found: dict[str, dict[str, Entry]] = {}
        for baseline, entries in files:
            for entry in entries:
                found.setdefault(subject_of(entry), {})[baseline.id] = entry
        return {key: _across_moves(found, key) for key in found}


def _across_moves(found: dict[str, dict[str, Entry]], key: str) -> dict[str, Entry]:
    """A subject's entries, with those from before it moved: another branch may have reviewed it at its old place."""
    entries = found[key]
    moves = [(name, entry.moved_from) for name, entry in entries.items() if entry.moved_from]
    path, symbol = split(key)
    for move, origin in moves:
        older = found.get(subject(*origin), {})
        # What follows the move at the old place is about something else that has come to be there.
        others = _followers(older, move)
        new = {
            name: replace(entry, path=path, symbol=symbol)
            for name, entry in older.items()
            if name not in others and name not in entries
        }
        entries = entries | new
        moves += [(name, entry.moved_from) for name, entry in new.items() if entry.moved_from]
    return entries


def _followers(entries: dict[str, Entry], first: str) -> set[str]:
    return graph.reach([first], lambda name: [each for each, entry in entries.items() if name in entry.follows])
