"""All the work trees that the daemon serves, and the schedule that looks after them."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.background import BackgroundScheduler

from haft.daemon.checkout import Checkout, warm_up
from haft.daemon.imports import Upgraded
from haft.daemon.triggers import every
from haft.drift import copies
from haft.errors import CallerNeeded, HaftError
from haft.git.repository import settings_source
from haft.system.memory import release_memory
from haft.trust.lifecycle import NEVER

log = logging.getLogger(__name__)

_MOST_CHECKOUTS = 16
_IDLE_SECONDS = 2 * 3600
_JUMP_SECONDS = 3
_CALM_SECONDS = 0.25


class Checkouts:
    def __init__(self, clock: Callable[[], int], rescan_seconds: float) -> None:
        self.clock = clock
        self._lock = threading.Lock()
        self._by_root: dict[str, Checkout] = {}
        self._awaiting_calm: set[Checkout] = set()
        self._hurried: set[Checkout] = set()
        self._hurry = ThreadPoolExecutor(2)
        # By default APScheduler drops a run that is over a second late, as every run is after a suspend.
        self.scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
        self.scheduler.add_job(self._rescan, every(rescan_seconds))
        self._clock_offset = clock() - time.monotonic()

    def mind_the_clock(self) -> None:
        """Call this now and then. APScheduler sleeps through a suspend or a clock jump, with its times all wrong."""
        offset = self.clock() - time.monotonic()
        if abs(offset - self._clock_offset) > _JUMP_SECONDS:
            self._clock_offset = offset
            for job in self.scheduler.get_jobs():
                with suppress(JobLookupError):
                    job.modify(next_run_time=datetime.now(UTC))

    def roots(self) -> list[str]:
        with self._lock:
            return sorted(root for root, checkout in self._by_root.items() if checkout.workspace)

    @contextmanager
    def use(self, root: str, env: dict[str, str]) -> Iterator[Checkout]:
        while True:
            with self._lock:
                if (checkout := self._by_root.get(root)) is None:
                    checkout = self._by_root[root] = Checkout(root, env, self._on_activity)
                    if len(self._by_root) > _MOST_CHECKOUTS:
                        self.scheduler.add_job(self._evict)
                checkout.last_used = time.monotonic()
            with checkout.lock:
                if self._by_root.get(root) is not checkout:
                    continue  # It was evicted while this thread waited.
                if settings_source(env) != settings_source(checkout.env):
                    checkout.unload()
                checkout.env = env
                yield checkout
                self._set_alarm(checkout)
                return

    def preload(self, root: str, env: dict[str, str]) -> None:
        def load() -> None:
            with self.use(root, env) as checkout:
                self._refresh(checkout)

        self.scheduler.add_job(load)

    def _on_activity(self, checkout: Checkout, saved: str) -> None:
        """Take in events before anyone asks, so that the next answer has little left to do."""
        checkout.last_event = time.monotonic()
        # Parsing a saved file takes about as long as starting a client, and the two can overlap.
        if saved and checkout not in self._hurried and checkout.is_bound(saved):
            self._hurried.add(checkout)
            self._hurry.submit(self._take_in_save, checkout)
        if checkout not in self._awaiting_calm:
            self._awaiting_calm.add(checkout)
            self._after_calm(checkout)

    def _take_in_save(self, checkout: Checkout) -> None:
        with checkout.lock:
            self._hurried.discard(checkout)
            if _is_at_rest(checkout):
                self._refresh(checkout, is_hurried=True)

    def _after_calm(self, checkout: Checkout) -> None:
        when = datetime.now(UTC) + timedelta(seconds=_CALM_SECONDS)
        self.scheduler.add_job(self._take_in_burst, "date", [checkout], run_date=when)

    def _take_in_burst(self, checkout: Checkout) -> None:
        if time.monotonic() - checkout.last_event < _CALM_SECONDS / 2:
            self._after_calm(checkout)
            return
        self._awaiting_calm.discard(checkout)
        with checkout.lock:
            if _is_at_rest(checkout):
                self._refresh(checkout)
        release_memory()

    def _set_alarm(self, checkout: Checkout) -> None:
        """Wake when time next changes an answer, though no file does."""
        deadline = checkout.workspace.report.until if checkout.workspace else NEVER
        if deadline != checkout.alarm and deadline != NEVER:
            checkout.alarm = deadline
            when = datetime.now(UTC) + timedelta(seconds=min(deadline + 1 - self.clock(), _IDLE_SECONDS))
            self.scheduler.add_job(
                self._ring, "date", [checkout], run_date=when, id=checkout.root, replace_existing=True, max_instances=2
            )

    def _ring(self, checkout: Checkout) -> None:
        with checkout.lock:
            checkout.alarm = NEVER
            if checkout.workspace:
                self._refresh(checkout)

    def _rescan(self) -> None:
        """Catch what caused no event, such as a write through a hard link or from another machine."""
        self._evict()
        for checkout in self._snapshot():
            with checkout.lock:
                if _is_at_rest(checkout):
                    self._refresh(checkout, rescan=True)
        release_memory()

    def _evict(self) -> None:
        by_use = sorted(self._snapshot(), key=lambda checkout: checkout.last_used, reverse=True)
        for rank, checkout in enumerate(by_use):
            if rank >= _MOST_CHECKOUTS or time.monotonic() - checkout.last_used > _IDLE_SECONDS:
                with checkout.lock:
                    checkout.unload()
                    with self._lock:
                        self._by_root.pop(checkout.root, None)

    def _snapshot(self) -> list[Checkout]:
        with self._lock:
            return list(self._by_root.values())

    def _refresh(self, checkout: Checkout, *, rescan: bool = False, is_hurried: bool = False) -> None:
        try:
            workspace = checkout.current(self.clock, rescan=rescan, barrier=False)
            if not is_hurried:
                warm_up(workspace)
            if rescan:
                copies.prune(workspace.repo, self.clock())
                workspace.save()
        except CallerNeeded:
            pass
        except (HaftError, OSError, Upgraded) as error:
            log.info("unloaded %s: %s", checkout.root, error)
        else:
            self._set_alarm(checkout)


def _is_at_rest(checkout: Checkout) -> bool:
    """Halfway through a checkout, new records would be snapshotted against the old code.

    When git is done it replaces the index, and that is an event.
    """
    return checkout.workspace is not None and not checkout.workspace.repo.is_busy()
