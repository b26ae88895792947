"""Scans the registered repositories on their schedules, and follows the user's configuration."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.background import BackgroundScheduler

from haft.daemon.triggers import FromNow, every
from haft.records.dates import DAY
from haft.repos.fleet import Fleet
from haft.repos.registry import Registry
from haft.repos.schedule import Schedule
from haft.repos.store import Status, Store

log = logging.getLogger(__name__)

_CONFIGURATION = "configuration"
_TICK = 2.0
_APART = 0.05
"""Seconds between the first runs of those that are overdue at the start."""
_FIRST_RETRY, _LAST_RETRY = 4.0, 900.0


class Scheduled:
    def __init__(self, scheduler: BackgroundScheduler, env: dict[str, str], clock: Callable[[], int]) -> None:
        self._scheduler = scheduler
        self.fleet = Fleet(Registry(env), env, clock)
        self._stamp: object = None
        self._lock: int | None = None
        self._schedules: dict[str, Schedule] = {}
        self._retries: dict[str, tuple[float, float]] = {}
        """For each repository with a notice unsent, when to try next and how long to wait after that."""
        scheduler.add_job(self._tick, every(_TICK), next_run_time=datetime.now(UTC))
        scheduler.add_job(self._daily, every(DAY))

    def is_in_use(self) -> bool:
        return bool(self._schedules)

    def _tick(self) -> None:
        fleet = self.fleet
        if (stamp := fleet.registry.stamp()) != self._stamp:
            # A user may have two daemons, as from a login and from a service. One of them scans.
            self._lock = fleet.registry.claim_schedule() if self._lock is None else self._lock
            if self._lock is not None:
                self._stamp = stamp
                self._reload()
        if self._lock is not None:
            self._retry(time.monotonic())
            fleet.publish()

    def _daily(self) -> None:
        if self._lock is not None:
            self.fleet.forget_removed()

    def _reload(self) -> None:
        fleet, old = self.fleet, self.fleet.repos
        fleet.load()
        self._tell(_CONFIGURATION)
        schedules = {key: fleet.loaded.settings.schedule(repo) for key, repo in fleet.repos.items()}
        for key in self._schedules.keys() - schedules.keys():
            with suppress(JobLookupError):
                self._scheduler.remove_job(key)
        changed = [
            key for key in schedules if (schedules[key], fleet.repos[key]) != (self._schedules.get(key), old.get(key))
        ]
        self._schedules, start = schedules, time.time()
        for key in changed:
            first = (start := start + _APART) if self._is_due(key) else schedules[key].after(time.time())
            when = datetime.fromtimestamp(first, UTC)
            self._scheduler.add_job(
                self._run, FromNow(schedules[key].after), [key], id=key, next_run_time=when, replace_existing=True
            )
        if changed or len(old) != len(schedules):
            log.info("scanning %d repositories", len(schedules))

    def _is_due(self, key: str) -> bool:
        """Not if another process has just scanned it, nor merely because the machine has woken up."""
        last, now = Store(self.fleet.registry.state, key).read(Status).last_scan, time.time()
        return last is None or last > now or self._schedules[key].after(last) <= now + 0.01

    def _run(self, key: str) -> None:
        with suppress(KeyError):  # It has just been removed.
            if self._is_due(key):
                self.fleet.scan(key)
            else:
                self.fleet.statuses[key] = Store(self.fleet.registry.state, key).read(Status)

    def _retry(self, now: float) -> None:
        unsent = [key for key in self._schedules if self.fleet.statuses.get(key, Status()).undelivered]
        if self.fleet.is_fault_untold:
            unsent.append(_CONFIGURATION)
        self._retries = {key: self._retries.get(key, (now + _FIRST_RETRY, _FIRST_RETRY)) for key in unsent}
        for key, (when, wait) in self._retries.items():
            if now >= when:
                self._retries[key] = now + wait, min(wait * 2, _LAST_RETRY)
                self._tell(key)

    def _tell(self, key: str) -> None:
        if key == _CONFIGURATION:
            self.fleet.lanes.submit("notices", "The notice of a broken configuration", self.fleet.tell_of_fault)
        else:
            self.fleet.tell(key)
