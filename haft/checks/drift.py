"""Compares the code under each implemented decision with its baseline."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial

from haft.catalog.changes import Changes
from haft.checks.check import Check, Sources
from haft.checks.provisional import Provisional, needs_no_baseline
from haft.drift.compare import PROVISIONAL, Comparison, Source
from haft.drift.judge_cache import JudgeCache
from haft.drift.subjects import path_of
from haft.findings.details import Narrow, Unrecorded
from haft.findings.finding import Finding
from haft.findings.kinds import Kind
from haft.git.worktree import Mode
from haft.records import layout
from haft.trust.case import Case

_PARSED_ALONE = 10
"""Once this many versions have been parsed one by one, the rest are parsed on every core. Most runs have fewer."""


class DriftCheck(Check):
    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        self._catalog = sources.catalog
        self._judge_cache = JudgeCache(sources.contents, sources.catalog.ledger)
        self.provisional = Provisional(sources.tree, sources.record_cache, sources.adrs, sources.catalog)
        self.comparisons: dict[str, Comparison] = {}
        """For each live decision that is implemented."""
        self._unrecorded: dict[str, Source] = {}
        """Those of them that ought to have a baseline recorded."""
        self._watched: set[str] = set()
        """Those of them with a binding that matches something."""
        self._narrow: dict[str, int] = {}
        """For those that have any, the number of symbols whose baseline covers only their own text."""
        self._outdated: set[str] = set()
        """The decisions to compare afresh. A moved HEAD is noticed only once, so these outlast a failed update."""

    def update(self, changes: Changes) -> Iterable[str]:
        self._judge_cache.forget()
        self._outdated.update(filter(self._is_or_was_decision, changes.decisions), self._with_moved_baseline())
        to_recheck = self._sort_out(changes)
        self._compare_outdated()
        for name, paths in to_recheck.items():
            if name not in self._outdated:
                for path in paths:
                    self.comparisons[name].recheck(path)
        self.sources.contents.drop_trees()
        compared = self._outdated.union(to_recheck)
        self._note_watched(compared)
        self._outdated = set()
        return compared

    def findings(self) -> Iterable[Finding]:
        found = []
        if self._unrecorded:
            found.append(_needs_recording(Kind.BASELINE_PROVISIONAL, Unrecorded(len(self._unrecorded))))
        if self._narrow:
            found.append(_needs_recording(Kind.BASELINE_NARROW, Narrow(sum(self._narrow.values()))))
        return found

    def findings_of(self, decision: str) -> Sequence[Finding]:
        comparison = self.comparisons.get(decision)
        return comparison.findings() if comparison else ()

    def watches(self, decision: str) -> bool:
        return decision in self._watched

    def reads(self, place: str) -> bool:
        return self._catalog.index.reaches(place)

    def lacking(self) -> Collection[str]:
        # Without its content, a changed file counts as material.
        return {path_of(key) for comparison in self.comparisons.values() for key in comparison.drift}

    def save(self) -> None:
        self.provisional.save()

    def _is_or_was_decision(self, name: str) -> bool:
        return name in self._catalog.cases or name in self.comparisons

    def _with_moved_baseline(self) -> Iterator[str]:
        """The decisions whose provisional baseline has moved with HEAD or with the branch."""
        moved = self.provisional.follow_head()
        # The history also knows decisions by other names than their ids.
        yield from moved if moved <= self._catalog.cases.keys() else self._unrecorded
        if self.provisional.local.refresh():
            yield from (name for name, source in self._unrecorded.items() if source is Source.LOCAL)

    def _sort_out(self, changes: Changes) -> dict[str, list[str]]:
        """The changed files that each decision may cover. Where a recheck would not do, the decision is outdated."""
        to_recheck: dict[str, list[str]] = {}
        if not self.comparisons:
            return to_recheck
        for path in changes.files:
            for name in self._catalog.index.above(path):
                if name in self._outdated or name not in self.comparisons:
                    continue
                to_recheck.setdefault(name, []).append(path)
                if path in changes.added_or_removed and not self.comparisons[name].admit(path):
                    self._outdated.add(name)
        return to_recheck

    def _note_watched(self, names: Iterable[str]) -> None:
        contents = self.sources.contents
        for name in names:
            comparison = self.comparisons.get(name)
            if comparison and comparison.matches_any(contents):
                self._watched.add(name)
            else:
                self._watched.discard(name)

    def _compare_outdated(self) -> None:
        contents = self.sources.contents
        may_read_ahead = self.sources.tree.mode is Mode.FOREGROUND
        names = sorted(self._outdated)
        for position, name in enumerate(names):
            if may_read_ahead and contents.parsed > _PARSED_ALONE:
                contents.read_ahead({version for each in names[position:] for version in self._differing(each)})
                may_read_ahead = False
            self._compare(name)

    def _compare(self, name: str) -> None:
        case = self._implemented(name)
        comparison = self._comparison(case) if case else None
        self.comparisons.pop(name, None)
        self._unrecorded.pop(name, None)
        self._narrow.pop(name, None)
        if comparison:
            self.comparisons[name] = comparison
            if narrow := comparison.narrow_symbols():
                self._narrow[name] = len(narrow)
            if comparison.source in PROVISIONAL and not needs_no_baseline(comparison.decision):
                self._unrecorded[name] = comparison.source

    def _comparison(self, case: Case) -> Comparison:
        decision = case.decision
        if case.baseline is Source.RECORDED:
            self.provisional.local.forget(decision.id)
            recorded = partial(self._catalog.ledger.current, decision.id)
            return Comparison(decision, Source.RECORDED, recorded, self._judge_cache)
        source, entries = self.provisional.baseline(decision)
        return Comparison(decision, source, lambda: entries, self._judge_cache)

    def _implemented(self, name: str) -> Case | None:
        case = self._catalog.cases.get(name)
        return case if case and case.implemented and not case.retired else None

    def _differing(self, name: str) -> Iterator[tuple[str, str]]:
        """The path and blob of both versions of each file that differs from a decision's baseline."""
        if not (case := self._implemented(name)):
            return
        if case.baseline is Source.RECORDED:
            entries = self._catalog.ledger.current(name)
        else:
            _, entries = self.provisional.baseline(case.decision)
        for current in entries.values():
            for entry in current:
                present = self.sources.tree.files.get(entry.path)
                if entry.blob and present and present != entry.blob:
                    yield entry.path, entry.blob
                    yield entry.path, present


def _needs_recording(kind: Kind, details: Unrecorded | Narrow) -> Finding:
    return Finding.of(kind, None, layout.BASELINES, f"{details.risk()}: haft baseline --all", details)
