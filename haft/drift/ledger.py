"""The recorded baselines, by decision."""

from collections.abc import Iterator

from haft.records.model import Baseline, Entry

Entries = dict[str, tuple[Entry, ...]]
"""For each path, its current entries. There are several only where branches that each reviewed it have met."""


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

    def files(self, decision: str) -> list[tuple[Baseline, tuple[Entry, ...]]]:
        """The files that concern a decision, each with that decision's entries."""
        files = self._files.get(decision, {})
        return [files[path] for path in sorted(files)]

    def current(self, decision: str) -> Entries:
        files = self.files(decision)
        if len(files) == 1:
            return {entry.path: (entry,) for entry in files[0][1]}
        entries: Entries = {}
        for _, entry in self._unfollowed(decision):
            entries[entry.path] = (*entries.get(entry.path, ()), entry)
        return entries

    def holders(self, decision: str) -> dict[str, tuple[str, ...]]:
        """For each path, the ids of the files with its current entries: what a new entry has to follow."""
        holders: dict[str, tuple[str, ...]] = {}
        for file_id, entry in self._unfollowed(decision):
            holders[entry.path] = (*holders.get(entry.path, ()), file_id)
        return holders

    def _unfollowed(self, decision: str) -> Iterator[tuple[str, Entry]]:
        files = self.files(decision)
        followed = {(name, entry.path) for _, entries in files for entry in entries for name in entry.follows}
        # Two branches may record the very same entry, and then following one is following both.
        gone = {
            _identity(entry)
            for baseline, entries in files
            for entry in entries
            if (baseline.id, entry.path) in followed
        }
        for baseline, entries in files:
            yield from ((baseline.id, entry) for entry in entries if not gone or _identity(entry) not in gone)


def _identity(entry: Entry) -> tuple[str, str, tuple[str, ...]]:
    return entry.path, entry.blob, entry.follows
