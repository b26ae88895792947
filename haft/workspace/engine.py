"""One checkout: its files, then its records, then each decision's case, then the report."""

from collections.abc import Callable, Collection
from functools import cached_property
from itertools import chain

from haft.drift.contents import Contents
from haft.drift.culprits import Culprits
from haft.drift.index import BindingIndex
from haft.drift.moves import Moves
from haft.drift.subjects import path_of
from haft.errors import HaftError
from haft.git import cache
from haft.git.committed import CommittedTree
from haft.git.repository import Repository
from haft.git.tracker import Tracker
from haft.git.worktree import WorkTree
from haft.records import layout
from haft.records.model import FORMAT
from haft.trust.findings import Finding, Kind, Severity
from haft.trust.report import Report
from haft.workspace import gating
from haft.workspace.adrs import Adrs
from haft.workspace.assessor import Assessor
from haft.workspace.catalog import Catalog
from haft.workspace.coverage import Coverage
from haft.workspace.faults import Faults
from haft.workspace.incoming import Incoming
from haft.workspace.memo import Memo
from haft.workspace.provisional import Provisional
from haft.workspace.shelf import Shelf
from haft.workspace.uncommitted import Uncommitted


class Workspace:
    """Given `watch`, it is the daemon's: it lives on, and each refresh does only what the events call for.

    Given `commit`, it holds that commit's files in place of the work tree's.
    A refresh that raises CallerNeeded can be tried again later. After any other error, make a new Workspace.
    """

    def __init__(self, repo: Repository, watch: Callable[[str], None] | None = None, *, commit: str = "") -> None:
        self.repo = repo
        self.tree = (
            CommittedTree(repo, layout.ROOTS, commit)
            if commit
            else WorkTree(repo, layout.ROOTS, may_filter=not (watch or repo.is_unattended))
        )
        self._tracker = Tracker(self.tree, watch) if watch else None
        if not watch:
            cache.enable(repo)
            self.tree.start_loading()
        self.contents = Contents(self.tree)
        self.moves = Moves(self.contents)
        self.culprits = Culprits(self.contents)
        self.shelf = Shelf(self.tree)
        self.catalog = Catalog()
        self.adrs = Adrs(self.tree)
        self.provisional = Provisional(self.tree, self.shelf, self.adrs)
        self.uncommitted = Uncommitted(self.tree)
        self.faults = Faults(self.catalog)
        self._assessor = Assessor(self.catalog, self.contents, self.provisional)
        self.cases = self._assessor.cases
        self.comparisons = self._assessor.comparisons
        self.coverage = Coverage(self.tree, self.cases, lambda: self.index)
        self.report = Report(self.cases, self.catalog.unreadable)
        self.incoming = Incoming(self.tree, self.adrs, self.catalog, self.cases)
        self.memo = Memo()
        """Whatever a caller has made of the present state. It is emptied when that changes."""
        self.record_memo = Memo()
        """The same for what depends only on the records and the time, and so outlasts an edit to the code."""
        self._elsewhen = Report(self.cases, self.catalog.unreadable)
        self._to_report_elsewhen: set[str] = set()
        self._head: tuple[str, tuple[int, ...]] = ("", ())

    @classmethod
    def of_commit(cls, repo: Repository, commit: str, now: int) -> Workspace:
        workspace = cls(repo, commit=commit)
        workspace.refresh(now)
        # Without its content, a changed file counts as material. A partial clone can get it.
        suspects = {path_of(key) for comparison in workspace.comparisons.values() for key in comparison.drift}
        suspects.update(path for path in workspace.adrs.paths if not repo.objects.has(workspace.tree.files[path]))
        if suspects and repo.fetch(commit, suspects):
            workspace = cls(repo, commit=commit)
            workspace.refresh(now)
        return workspace

    @cached_property
    def index(self) -> BindingIndex:
        index = BindingIndex()
        for decision in self.catalog.decisions.values():
            index.set(decision.id, decision.bindings)
        return index

    def refresh(self, now: int, touched: Collection[str] | None = None, *, rehash: bool = False) -> None:
        """Catch up with the paths that had events, or with everything. `rehash` trusts neither index nor cache."""
        self.provisional.local.begin(now)
        if self._tracker:
            unsettled = self._tracker.update(touched)
        else:
            self.tree.load()
        if rehash:
            self.tree.distrust_index()
            self.shelf.distrust()
        records_changed = self._take_changes()
        if self._tracker:
            if unsettled or records_changed:
                self._tracker.settle(self.index.reaches)
                self._take_changes()
            if (head := (self.repo.objects.head(), self.repo.index_stamp())) != self._head:
                self._head = head
                self.memo.clear()
        reassessed = self._assessor.catch_up()
        if now > self.report.until or now < self.report.at:
            self.record_memo.clear()
        if self.report.update(reassessed, now):
            self.memo.clear()
        self._to_report_elsewhen |= reassessed

    def refuse_newer_format(self) -> None:
        if (version := self.catalog.config.format) > FORMAT:
            raise HaftError(f"the records have format {version}, and this haft reads format {FORMAT}", "Upgrade haft")

    def settle(self, now: int) -> None:
        """Make the files known exactly, also where no binding reaches yet. A snapshot needs that."""
        if self._tracker:
            self._tracker.settle(lambda _: True)
            self.refresh(now, ())

    def warm_up(self) -> None:
        """Build now what the next answers would otherwise wait for."""
        self.tree.within(layout.HOME)
        self.faults.findings()
        self.uncommitted.paths()
        self.coverage.totals(self.report)
        self.incoming.at(self.report.at)

    def save(self) -> None:
        self.shelf.save()
        self.provisional.save()

    def report_at(self, time: int | None) -> Report:
        if time is None:
            return self.report
        self._elsewhen.update(self._to_report_elsewhen, time)
        self._to_report_elsewhen = set()
        return self._elsewhen

    def findings(self, report: Report) -> list[Finding]:
        found = [*report.findings(), *self.faults.findings()]
        if (since := self.catalog.config.require_gate) is not None:
            found += self.record_memo.of(gating, lambda: gating.missing(self.cases, self.catalog.gates, since))
        if count := len(self._assessor.provisional_sources):
            subject = "1 decision has" if count == 1 else f"{count} decisions have"
            message = f"{subject} no recorded baseline, so a squash can move it: haft baseline --all"
            found.append(Finding(Kind.BASELINE_PROVISIONAL, Severity.NOTICE, None, layout.BASELINES, message))
        return sorted(found, key=Finding.order)

    def _take_changes(self) -> bool:
        """Turn the files that changed into decisions to look at. Returns whether a record is among them."""
        tree = self.tree
        edited, added_or_removed = tree.edited, tree.added_or_removed
        tree.edited, tree.added_or_removed = set(), set()
        changed = edited | added_or_removed if edited else added_or_removed
        # In this order the records lie in memory as they are used, which is much faster than a set's.
        stored = sorted(path for path in changed if path[0] == "." and layout.is_stored(path))
        if self.comparisons:
            for path in changed:
                self._assessor.recheck(self.index.above(path), path, came_or_went=path in added_or_removed)
        if self._tracker and any(path.endswith(".gitattributes") for path in chain(edited, added_or_removed)):
            self.coverage.reset()
            self.memo.clear()
        if not self._tracker:
            self.shelf.read_ahead(stored)
        is_first = not self.catalog.files
        affected = {name for path in stored for name in self.catalog.put(path, self.shelf.present(path))}
        adrs = self.adrs.take(changed, self.catalog.config.adr_dirs)
        for path in adrs:
            affected |= self.catalog.put(
                path, self.shelf.present(path) if path in self.adrs.paths else self.adrs.notice(path)
            )
        if stored or adrs or added_or_removed or (edited and self.moves.is_in_use):
            self.memo.clear()
        if not stored and not adrs:
            return False
        self.record_memo.clear()
        self.uncommitted.touch(stored)
        self.incoming.touch()
        self._assessor.reassess(affected)
        self.coverage.touch(affected)
        if self._tracker:
            if is_first:
                self.shelf.share_strings()
            for name in affected:
                decision = self.catalog.decisions.get(name)
                self.index.set(name, decision.bindings if decision else ())
        return True
