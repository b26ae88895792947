"""Judges and merges once for all the decisions that share some entries. A thousand may bind one file."""

from functools import lru_cache

from blake3 import blake3

from haft import cache
from haft.drift.contents import Contents
from haft.drift.ledger import Ledger
from haft.drift.subjects import split
from haft.findings.kinds import Kind
from haft.git.content import Version
from haft.records.model import Entry
lazy from haft.drift import line_ends
lazy from haft.drift.judge import Drift, judge
lazy from haft.drift.merged import Merged, merge


class JudgeCache:
    def __init__(self, contents: Contents, ledger: Ledger) -> None:
        self.tree = contents.tree
        self._contents = contents
        self._ledger = ledger
        self._by_subject = lru_cache(8)(ledger.by_subject)
        self._judged: dict[tuple[str, tuple[Entry, ...], Version | None], Drift | None] = {}

    def forget(self) -> None:
        """A verdict also depends on which blobs this clone has, so none is kept for long."""
        self._judged.clear()
        self._by_subject.cache_clear()

    def judge(self, key: str, entries: tuple[Entry, ...], now: Version | None, merged: Merged | None) -> Drift | None:
        if merged is not None:
            return self._judge(key, entries, now, merged)
        if (question := (key, entries, now)) not in self._judged:
            self._judged[question] = self._judge(key, entries, now, None)
        return self._judged[question]

    def _judge(self, key: str, entries: tuple[Entry, ...], now: Version | None, merged: Merged | None) -> Drift | None:
        drift = judge(self._contents, key, entries, now, merged)
        if not now or (drift and not drift.cosmetic):
            return drift
        path, symbol = split(key)
        blobs = [entry.blob for entry in entries if entry.blob]
        is_same_text = not drift and not symbol and merged is None
        if line_ends.have_changed(self.tree, path, blobs, now, is_same_text=is_same_text):
            return Drift(Kind.MODIFIED)
        return drift

    def recorded(self, decision: str, key: str) -> dict[str, Entry]:
        """All of a decision's entries for a subject, by the id of their file."""
        return self._by_subject(decision).get(key, {})

    def recorded_at(self, decision: str, key: str) -> int:
        """When the last of those was written."""
        files = self.recorded(decision, key)
        return max((file.created_at or 0 for file, _ in self._ledger.files(decision) if file.id in files), default=0)

    def merge(self, decision: str, key: str) -> Merged | None:
        """The merge of a decision's current entries for a subject."""
        entries = self.recorded(decision, key)
        name = "merges/" + blake3(repr(sorted(entries.items())).encode()).hexdigest(16)
        if (known := cache.load(self.tree.repo.cache_dir, name, tuple[Merged | None])) is None:
            cache.save(self.tree.repo.cache_dir, name, known := (merge(entries),))
        return known[0]
