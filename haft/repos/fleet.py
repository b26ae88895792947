"""Scans many repositories at once, for the daemon and for `repos scan` alike."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from haft import writes
from haft.errors import HaftError
from haft.git.mirror import host_of
from haft.repos import metrics, worker
from haft.repos.deliver import Announcement
from haft.repos.digest import Message
from haft.repos.lanes import SLOW, Lanes
from haft.repos.registry import Loaded, Registry
from haft.repos.scanner import DELIVERY_SECONDS, Scanner
from haft.repos.settings import Repo, Settings
from haft.repos.store import UNSTORED, Status, Store

log = logging.getLogger(__name__)

_SLOW_SECONDS = 30
_KEPT_SECONDS = 30 * 86_400


class Fleet:
    def __init__(self, registry: Registry, env: dict[str, str], clock: Callable[[], int]) -> None:
        self.registry = registry
        self._env = env
        self._clock = clock
        self.loaded = Loaded(Settings())
        self.repos: dict[str, Repo] = {}
        self.statuses: dict[str, Status] = {}
        self.lanes = Lanes(1)
        self.scans = 0
        self.is_fault_untold = False
        self._published: object = None

    def load(self) -> None:
        self.loaded = self.registry.load()
        self.lanes.width = self.loaded.settings.parallel
        repos = {repo.key: repo for repo in self.loaded.settings.repo}
        self.statuses = {key: Store(self.registry.state, key).read(Status) for key in repos}
        self.repos = repos
        if self.loaded.fault:
            log.error("%s; the last good configuration stays in use", self.loaded.fault)

    def scan(self, key: str) -> None:
        """Each host has a lane, and another for those that were slow or failed, so they delay no others."""
        status = self.statuses.get(key, Status())
        is_slow = (status.duration or 0) > _SLOW_SECONDS or status.last_success != status.last_scan
        lane = f"{SLOW if is_slow else ''}host {host_of(self.repos[key].source)}"
        self.lanes.submit(lane, f"The scan of {key}", lambda: self._scan(key))

    def tell(self, key: str) -> None:
        hosts = " ".join(map(host_of, self.loaded.settings.targets(self.repos[key])))
        self.lanes.submit(f"notices {hosts}", f"The notice for {key}", lambda: self._run(key, Scanner.tell))

    def tell_of_fault(self) -> None:
        """Once for each fault of the configuration, to the targets that are everyone's."""
        file, (settings, fault) = os.path.join(self.registry.state, "told-fault"), self.loaded
        self.is_fault_untold = (writes.read(file) or b"") != os.fsencode(fault)
        text = f"{fault}\nThe last good one stays in use."
        if self.is_fault_untold and (not fault or self._announce("its configuration is broken", text, settings.notify)):
            writes.remember(file, os.fsencode(fault))
            self.is_fault_untold = False

    def publish(self) -> str:
        """Write the metrics, if they have changed. Returns why that failed, if it did."""
        settings, state = self.loaded.settings, (self.loaded, dict(self.statuses))
        if state == self._published or not os.path.isdir(self.registry.state):
            return ""
        self._published, file = state, settings.metrics or os.path.join(self.registry.state, "metrics.prom")
        try:
            text = metrics.text([(repo, self._newest(repo.key)) for repo in settings.repo], self.loaded.fault)
            writes.replace(file, text.encode(), mode=0o644)
        except OSError as error:
            log.warning(fault := f"the metrics cannot be written to {file}: {error.strerror}")
            return fault
        return ""

    def _newest(self, key: str) -> Status:
        """Another process may have scanned it since, and this one may have been unable to store its status."""
        both = Store(self.registry.state, key).status(), self.statuses.get(key, Status())
        return max(both, key=lambda status: status.last_scan or 0)

    def _announce(self, title: str, text: str, targets: tuple[str, ...]) -> bool:
        try:
            if targets:
                job = Announcement(Message(f"haft: {title}", text, is_bad=True), tuple(dict.fromkeys(targets)))
                worker.call(job, self._env, DELIVERY_SECONDS)
        except (HaftError, OSError) as error:
            log.warning("could not tell that %s: %s", title, error)
            return False
        return True

    def forget_removed(self) -> None:
        """One that was taken out by hand keeps its files for a while, in case that was a slip."""
        with suppress(OSError):
            for entry in os.scandir(self.registry.state):
                is_old = entry.is_dir() and entry.stat().st_mtime < self._clock() - _KEPT_SECONDS
                if is_old and entry.name not in self.repos and not self.loaded.fault:
                    Store(self.registry.state, entry.name).remove()

    def _scan(self, key: str) -> None:
        self._run(key, Scanner.scan)
        self.scans += 1
        if key in self.repos and self.statuses[key].undelivered:
            self.tell(key)

    def _run(self, key: str, step: Callable[[Scanner], Status]) -> None:
        if not (repo := self.repos.get(key)):
            return
        store = Store(self.registry.state, key)
        try:
            self.registry.prepare()
            store.refuse_newer_format()
            self.statuses[key] = step(Scanner(self.registry.state, self.loaded.settings, repo, self._env, self._clock))
        except HaftError as error:
            self._fail(repo, error.cause)
        except OSError as error:
            store.mark_outdated()
            self._fail(repo, f"{UNSTORED}: {error.strerror}")

    def _fail(self, repo: Repo, failure: str) -> None:
        """A failure that cannot be stored is known only here, so it is told from here."""
        before = self.statuses.get(repo.key, Status())
        if before.failure != failure:
            log.error("%s: %s", repo.label, failure)
            self._announce(f"cannot scan {repo.label}", failure, self.loaded.settings.targets(repo))
        self.statuses[repo.key] = replace(before, failure=failure, last_scan=time.time(), undelivered=None)
