"""Keeps each decision's case current: what its records say, and how its code compares with its baseline."""

from collections.abc import Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from haft.drift.compare import PROVISIONAL, Comparison, Source
from haft.drift.contents import Contents
from haft.drift.verdicts import Verdicts
from haft.records.model import Decision
from haft.trust.case import Case
from haft.workspace.catalog import Catalog
from haft.workspace.provisional import Provisional, is_unbound_adr

_PARSED_ALONE = 10
"""With this many versions parsed, it pays to look for the rest. Most runs have fewer, and are spared that search."""


class Assessor:
    def __init__(self, catalog: Catalog, contents: Contents, provisional: Provisional) -> None:
        self._catalog = catalog
        self._contents = contents
        self._provisional = provisional
        self._verdicts = Verdicts(contents, catalog.ledger)
        self.cases: dict[str, Case] = {}
        self.comparisons: dict[str, Comparison] = {}
        """For each live decision that is implemented."""
        self.provisional_sources: dict[str, Source] = {}
        """For those of them that ought to have a baseline recorded."""
        self._to_assess: set[str] = set()
        self._to_recheck: dict[str, set[str]] = {}
        self._changed: set[str] = set()

    def reassess(self, names: Iterable[str]) -> None:
        self._to_assess.update(names)

    def recheck(self, names: Iterable[str], path: str, *, came_or_went: bool) -> None:
        """Note that a file has changed which these decisions may cover."""
        for name in names:
            if name not in self._to_assess and (comparison := self.comparisons.get(name)):
                self._to_recheck.setdefault(name, set()).add(path)
                if came_or_went and not comparison.admit(path):
                    self._to_assess.add(name)

    def catch_up(self) -> set[str]:
        """Do what has been noted. Returns the ids of the cases that changed.

        A decision leaves its queue only once it is done, since reading a file can raise CallerNeeded.
        """
        self._verdicts.forget()
        if moved := self._provisional.follow_head():
            # The history also knows decisions by other names than their ids.
            self.reassess(moved if moved <= self.cases.keys() else self.provisional_sources)
        if self._provisional.local.refresh():
            self.reassess(name for name, source in self.provisional_sources.items() if source is Source.LOCAL)
        has_read_ahead = not self._contents.tree.may_filter
        for name in sorted(self._to_assess):
            if self._contents.parsed > _PARSED_ALONE and not has_read_ahead:
                self._contents.read_ahead({file for each in self._to_assess for file in self._suspects(each)})
                has_read_ahead = True
            self._assess(name)
            self._to_assess.remove(name)
            self._to_recheck.pop(name, None)
        for name, paths in list(self._to_recheck.items()):
            self._recheck(name, paths)
            del self._to_recheck[name]
        # A set keeps its size when it is emptied.
        changed, self._changed, self._to_assess = self._changed, set(), set()
        return changed

    def _suspects(self, name: str) -> Iterator[tuple[str, str]]:
        """Both versions of each file that differs from a decision's baseline."""
        decision, files = self._catalog.decisions.get(name), self._contents.tree.files
        if decision and not (case := self._catalog.case(decision)).retired and case.implemented:
            is_recorded = case.baseline is Source.RECORDED
            entries = self._catalog.ledger.current(name) if is_recorded else self._provisional.baseline(decision)[1]
            for entry in (entry for own in entries.values() for entry in own):
                if entry.blob and (blob := files.get(entry.path)) and blob != entry.blob:
                    yield from ((entry.path, entry.blob), (entry.path, blob))

    def _recheck(self, name: str, paths: set[str]) -> None:
        if comparison := self.comparisons.get(name):
            for path in paths:
                comparison.recheck(path)
            self._changed.add(name)
            self.cases[name] = replace(self.cases[name], drift=tuple(comparison.findings()))

    def _assess(self, name: str) -> None:
        decision = self._catalog.decisions.get(name)
        case, comparison = self._build_case(decision) if decision else (None, None)
        if case or name in self.cases or name in self._catalog.unreadable:
            self._changed.add(name)
        for known in (self.cases, self.comparisons, self.provisional_sources):
            known.pop(name, None)
        if case:
            self.cases[name] = case
        if comparison:
            self.comparisons[name] = comparison
            if comparison.source in PROVISIONAL and not is_unbound_adr(comparison.decision):
                self.provisional_sources[name] = comparison.source

    def _build_case(self, decision: Decision) -> tuple[Case, Comparison | None]:
        case, ledger = self._catalog.case(decision), self._catalog.ledger
        if case.retired or not case.implemented:
            return case, None
        if case.baseline is Source.RECORDED:
            self._provisional.local.forget(decision.id)
            comparison = Comparison(decision, Source.RECORDED, partial(ledger.current, decision.id), self._verdicts)
        else:
            source, entries = self._provisional.baseline(decision)
            comparison = Comparison(decision, source, lambda: entries, self._verdicts)
        return replace(case, baseline=comparison.source, drift=tuple(comparison.findings())), comparison
