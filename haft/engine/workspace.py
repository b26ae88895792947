"""One checkout, kept current: its files, then its records, then the checks, then the report."""

from collections.abc import Callable, Collection
from typing import Protocol, cast

from msgspec.structs import replace

from haft import cache
from haft.catalog.changes import Changes
from haft.catalog.loader import Loader
from haft.checks.check import Check, Sources, registered
from haft.checks.drift import DriftCheck
from haft.drift.contents import Contents
from haft.engine.memo import Memo, RecordMemo
from haft.errors import HaftError
from haft.findings.finding import Finding
from haft.git.repository import Repository
from haft.git.worktree import Mode, WorkTree
from haft.records import layout
from haft.records.model import NEWEST_FORMAT
from haft.trust.case import Case
from haft.trust.report import Report
lazy from haft.git.committed import CommittedTree
lazy from haft.git.tracker import Tracker


class View(Protocol):
    """Something that is derived from a workspace and kept. It is told of each change, and reads no file then."""

    def update(self, changes: Changes) -> None: ...


class Workspace:
    """Given `watch`, it is the daemon's: it lives on, and each refresh does only what the events call for.

    Given `commit`, it holds that commit's files in place of the work tree's.
    A refresh that raises CallerNeeded can be tried again later. After any other error, make a new Workspace.
    """

    def __init__(self, repo: Repository, watch: Callable[[str], None] | None = None, *, commit: str = "") -> None:
        self.repo = repo
        mode = Mode.BACKGROUND if watch or repo.is_unattended else Mode.FOREGROUND
        self.tree = CommittedTree(repo, layout.ROOTS, commit) if commit else WorkTree(repo, layout.ROOTS, mode)
        self._tracker = Tracker(self.tree, watch) if watch else None
        if not watch:
            cache.enable(repo.cache_dir)
            self.tree.start_loading()
        self.contents = Contents(self.tree)
        self._loader = Loader(self.tree)
        self.catalog = self._loader.catalog
        self.record_cache = self._loader.record_cache
        self.adrs = self._loader.adrs

        sources = Sources(self.tree, self.contents, self.catalog, self.record_cache, self.adrs, self._loader.redirects)
        self._checks = {kind: kind(sources) for kind in registered()}
        self._assessing = [check for check in self._checks.values() if check.bears_on_decisions]
        self._drift = self.check(DriftCheck)
        self.comparisons = self._drift.comparisons
        self.cases: dict[str, Case] = {}
        """The catalog's cases, with what the checks have found."""
        self.report = Report(self.cases, self.catalog.unreadable)

        self.memo = Memo()
        self.record_memo = RecordMemo()
        self._views: dict[object, View] = {Memo: self.memo, RecordMemo: self.record_memo}
        self._untold = Changes()
        """What has changed since the last refresh that came to its end."""
        self._head: tuple[str, tuple[int, ...]] = ("", ())

    @classmethod
    def of_commit(cls, repo: Repository, commit: str, now: int) -> Workspace:
        workspace = cls(repo, commit=commit)
        workspace.refresh(now)
        wanted = {path for check in workspace._checks.values() for path in check.lacking()}
        wanted.update(path for path in workspace.adrs.opened if not repo.objects.has(workspace.tree.files[path]))
        if wanted and repo.fetch(commit, wanted):
            workspace = cls(repo, commit=commit)
            workspace.refresh(now)
        return workspace

    def check[C: Check](self, kind: type[C]) -> C:
        return cast("C", self._checks[kind])

    def view[V: View](self, kind: Callable[[Workspace], V]) -> V:
        """The view of some kind. It is made at its first use, and from then on it is told of every change."""
        if kind not in self._views:
            self._views[kind] = kind(self)
        return cast("V", self._views[kind])

    def refresh(
        self, now: int, touched: Collection[str] | None = None, *, rehash: bool = False, new_settings: bool = False
    ) -> None:
        """Catch up with the paths that had events, or with everything. `rehash` trusts neither index nor cache."""
        self._drift.provisional.local.begin(now)
        is_due = not self.report.at <= now <= self.report.until
        self._untold |= Changes(settings=new_settings, time=is_due)
        self._read_changes(touched, rehash=rehash)
        for check in self._checks.values():
            if rechecked := frozenset(check.update(self._untold)):
                self._untold |= Changes(rechecked=rechecked)
        changes, self._untold = self._untold, Changes()
        self.report.update(self._rebuild_cases({*changes.decisions, *changes.rechecked}), now)
        for view in self._views.values():
            view.update(changes)

    def settle(self, now: int) -> None:
        """Make the files known exactly, also where no check reads yet. A snapshot needs that."""
        if self._tracker:
            self._tracker.settle(lambda _: True)
            self.refresh(now, ())

    def refuse_newer_format(self) -> None:
        if (version := self.catalog.config.format) > NEWEST_FORMAT:
            cause = f"the records have format {version}, and this haft reads up to format {NEWEST_FORMAT}"
            raise HaftError(cause, "Upgrade haft")

    def save(self) -> None:
        self.record_cache.save()
        self.contents.save()
        for check in self._checks.values():
            check.save()

    def report_at(self, time: int | None) -> Report:
        return self.report if time is None else self.view(_OtherTime).report_at(time)

    def findings(self, report: Report) -> list[Finding]:
        found = report.findings()
        for check in self._checks.values():
            found += check.findings()
        return sorted(found, key=Finding.order)

    def _read_changes(self, touched: Collection[str] | None, *, rehash: bool) -> None:
        """Bring the tree and the catalog up to date, and add what has changed to `_untold`."""
        is_unsettled = False
        if self._tracker:
            is_unsettled = self._tracker.update(touched)
        else:
            self.tree.load()
        if rehash:
            self.tree.distrust_index()
            self.record_cache.distrust()
        is_first = not self.catalog.files
        changes = self._loader.take_changes()
        self._untold |= changes
        if not self._tracker:
            return
        if is_first and changes.records:
            self.record_cache.share_strings()
        # A changed record may bind a place that nothing has read so far.
        if is_unsettled or changes.records or changes.decisions:
            self._tracker.settle(self._is_read)
            self._untold |= self._loader.take_changes()
        head = self.repo.objects.head(), self.repo.index_stamp()
        self._untold |= Changes(head=head != self._head)
        self._head = head

    def _is_read(self, place: str) -> bool:
        return self.adrs.reaches(place) or any(check.reads(place) for check in self._checks.values())

    def _rebuild_cases(self, names: set[str]) -> list[str]:
        """Returns those of the ids that are or were a decision's."""
        cases = self.catalog.cases
        others = names.difference(cases)
        gone = [*(self.cases.keys() & others), *(self.catalog.unreadable.keys() & others)]
        for name in gone:
            self.cases.pop(name, None)
        # At the first refresh every case is new, and they are nearly in order already.
        present = sorted(cases if len(names) - len(others) == len(cases) else names - others)
        for name in present:
            self.cases[name] = self._with_findings(cases[name])
        return present + gone

    def _with_findings(self, case: Case) -> Case:
        name = case.decision.id
        found: list[Finding] = []
        watched = False
        for check in self._assessing:
            found += check.findings_of(name)
            watched = watched or check.watches(name)
        comparison = self.comparisons.get(name)
        baseline = comparison.source if comparison else case.baseline
        if not found and not watched and baseline is case.baseline:
            return case
        return replace(case, baseline=baseline, findings=tuple(found), watched=watched)


class _OtherTime:
    """The report as of a time that a command names."""

    def __init__(self, workspace: Workspace) -> None:
        self._report = Report(workspace.cases, workspace.catalog.unreadable)
        self._outdated = set(workspace.cases)

    def update(self, changes: Changes) -> None:
        self._outdated.update(changes.decisions, changes.rechecked)

    def report_at(self, time: int) -> Report:
        self._report.update(self._outdated, time)
        self._outdated = set()
        return self._report
