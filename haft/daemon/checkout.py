"""One work tree that the daemon keeps warm."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from haft import cache
from haft.daemon import mounts
from haft.daemon.events import Events
from haft.daemon.imports import Foresight
from haft.daemon.surroundings import Surroundings
from haft.daemon.watcher import Watcher, open_watcher
from haft.engine.position import position
from haft.engine.workspace import Workspace
from haft.errors import CallerNeeded
from haft.findings.finding import Finding
from haft.findings.kinds import TIMED
from haft.git.paths import is_within, parent
from haft.git.position import Position
from haft.git.repository import Repository
from haft.queries.coverage import Coverage
from haft.queries.incoming import Incoming
from haft.queries.uncommitted import Uncommitted
from haft.records import layout
from haft.system.memory import release_memory
from haft.trust.lifecycle import NEVER

log = logging.getLogger(__name__)


class Checkout:
    """Hold `lock` for every call, and for as long as the workspace is in use."""

    def __init__(self, root: str, env: dict[str, str], on_activity: Callable[[Checkout, str], None]) -> None:
        self.root = root
        self.lock = threading.Lock()
        self.last_used = time.monotonic()
        self.last_event = 0.0
        self.env = env
        self.alarm = NEVER
        """The deadline for which a wake-up is scheduled."""
        self._on_activity = on_activity
        self.workspace: Workspace | None = None
        self.is_bound: Callable[[str], bool] = _nothing_is_bound
        """Whether a binding may cover a path. It can be called without the lock."""
        self._events: Events | None = None
        self._watcher: Watcher | None = None
        self._surroundings: Surroundings | None = None
        self._mounts: list[mounts.Mount] = []
        self.position: Position = ()
        """Where git had the work tree when it was last looked at."""
        self.looks = 0
        """How often `current` has been called."""

    def current(
        self, clock: Callable[[], int], *, rescan: bool = False, rehash: bool = False, barrier: bool = True
    ) -> Workspace:
        """The workspace, with every change made before this call taken in.

        Work that answers nobody needs no barrier, whose marker could get in the way of an `rm -r`.
        """
        self.looks += 1
        try:
            new_settings = self._look_around()
            if self.workspace is None:
                return self._load(clock, rehash, is_asked=barrier)
            self.position = position(self.workspace.repo)
            try:
                touched = self._events.take(barrier=barrier) if self._events else None
            except TimeoutError as error:
                log.warning("%s; watching afresh", error)
                self.unload()
                return self._load(clock, rehash, is_asked=barrier)
            now, report = clock(), self.workspace.report
            before = set(report.findings()) if now > report.until else None
            self.workspace.refresh(now, None if rescan or rehash else touched, rehash=rehash, new_settings=new_settings)
            if before is not None:
                self._log_due(set(report.findings()) - before)
        except CallerNeeded:
            raise
        except Exception:
            self.unload()
            raise
        return self.workspace

    def loaded_repository(self) -> Repository | None:
        """Enough to say where the lock is, without the cost of making the workspace current."""
        with suppress(OSError):
            if self.workspace and self._surroundings and not self._surroundings.is_replaced():
                return self.workspace.repo
        return None

    def _log_due(self, findings: set[Finding]) -> None:
        for finding in sorted(findings, key=Finding.order):
            if finding.kind in TIMED and not finding.caused_by:
                log.info("%r: %s of %r: %r", self.root, finding.kind, finding.decision, finding.message)

    def unload(self) -> None:
        self._stop_watching()
        self.workspace = None
        self.is_bound = _nothing_is_bound

    def _load(self, clock: Callable[[], int], rehash: bool, *, is_asked: bool) -> Workspace:
        self._surroundings = Surroundings(self.root, self.env)
        repo = self._surroundings.repo
        self.position = position(repo)
        if is_asked:
            cache.enable(repo.cache_dir)
        self._mounts = mounts.around(self.root)
        try:
            self._events = Events(self.root, lambda saved: self._on_activity(self, saved))
            self._watcher = open_watcher(self.root, self._events)
        except OSError as error:
            self._give_up_watching(error)
        for directory in (".git", layout.HOME):
            self._watch(directory)
        workspace = Workspace(repo, self._watch)
        # The watcher's thread asks the index too, and must never be the one to build it.
        self.is_bound = workspace.catalog.index.reaches
        self.workspace = workspace
        workspace.refresh(clock(), rehash=rehash)
        release_memory()
        workspace.save()
        release_memory()
        warm_up(workspace)
        release_memory()
        return workspace

    def _watch(self, directory: str) -> None:
        try:
            if self._watcher:
                self._require_events(directory)
                self._watcher.watch(directory)
        except OSError as error:
            self._give_up_watching(error)

    def _require_events(self, directory: str) -> None:
        """A mount in a directory that git ignores is never watched, and so does no harm."""
        for mount in self._mounts:
            # A file that is mounted by itself is written to through another directory, even on a local disk.
            is_one_file = parent(mount.place) == directory and os.path.isfile(os.path.join(self.root, mount.place))
            if is_one_file or (mount.lacks_events and is_within(directory, mount.place)):
                raise OSError(f"{mount.place or 'it'} is a mount of {mount.kind}, where files can change with no event")

    def _give_up_watching(self, error: OSError) -> None:
        log.warning("cannot watch %s (%s); it will be rescanned for each answer", self.root, error)
        self._stop_watching()

    def _stop_watching(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._events = self._watcher = None

    def _look_around(self) -> bool:
        """Returns whether git's settings have changed. If they change which files count, the workspace is unloaded."""
        surroundings = self._surroundings
        if not self.workspace or not surroundings:
            return False
        # Mounting over a directory changes its files, and raises no event.
        if surroundings.is_replaced() or (mounts.HAS_TABLE and mounts.around(self.root) != self._mounts):
            self.unload()
            return False
        changed = surroundings.changed_files()
        if changed and not surroundings.take_in(changed):
            self.unload()
        return bool(changed)


def _nothing_is_bound(_: str) -> bool:
    return False


def warm_up(workspace: Workspace) -> None:
    """Build now what the next answers would otherwise wait for."""
    workspace.tree.within(layout.HOME)
    workspace.view(Uncommitted).paths()
    workspace.view(Coverage).totals(workspace.report)
    workspace.view(Incoming).at(workspace.report.at)
    workspace.view(Foresight).load()
    objects = workspace.repo.objects
    objects.close_packs()
    objects.head()  # That has closed the references too, which every answer reads.
