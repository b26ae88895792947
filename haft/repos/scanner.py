"""One scan of one repository: fetch it, judge it if it or the time has changed, and tell its targets."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from haft import build, processes
from haft.errors import HaftError
from haft.git.mirror import REF, Mirror, is_url
from haft.git.program import without_credentials
from haft.repos import worker
from haft.repos.deliver import Delivery, pending
from haft.repos.examine import Examination
from haft.repos.schedule import duration
from haft.repos.settings import Repo, Settings
from haft.repos.store import Result, Status, Store
from haft.system.locks import Locked

log = logging.getLogger(__name__)

DELIVERY_SECONDS = 120
_NOT_TRIED = "it has not been tried yet"
_CORES = threading.BoundedSemaphore(min(os.cpu_count() or 1, 8))
_SENDERS = threading.BoundedSemaphore(8)


class Scanner:
    def __init__(
        self, state: str, settings: Settings, repo: Repo, env: dict[str, str], clock: Callable[[], int]
    ) -> None:
        self.repo = repo
        self.store = Store(state, repo.key)
        self._delivery = Delivery(state, repo.key, repo.label, settings.targets(repo))
        self._timeout = duration(settings.timeout)
        self._env = env
        self._clock = clock

    def scan(self) -> Status:
        """Another process's scan of the same repository is waited for. Raises OSError if it cannot be stored."""
        with Locked(self.store.lock_file("scan")):
            start, before, known = time.time(), self.store.read(Status), self.store.read(Result)
            try:
                result = self._result(known)
            except Exception as error:
                if processes.stopping.is_set():
                    return before
                cause = error.cause if isinstance(error, HaftError) else f"{type(error).__name__}: {error}"
                status = replace(before, failure=without_credentials(cause, [self.repo.source]))
            else:
                # What a forced push left is judged too, so that the failure hides no drift.
                forced = f"it was force-pushed: {result.rewritten[:10]} is not in the history of {result.commit[:10]}"
                status = replace(
                    before,
                    last_success=start,
                    failure=forced if result.rewritten != known.rewritten else None,
                    commit=result.commit,
                    errors=result.summary["errors"],
                    notices=result.summary["notices"],
                    watched=result.summary["watched"],
                    unwatched=result.summary["unwatched"],
                    broken=len({each.decision for each in result.findings if each.is_broken}),
                )
            status = replace(status, last_scan=start, duration=round(time.time() - start, 3))
            self._log(before, status)
            return self._keep(status, status.undelivered)

    def tell(self) -> Status:
        """Send what is unsent. Scans go on meanwhile."""
        failure = None
        try:
            with _SENDERS:
                worker.call(self._delivery, self._env, DELIVERY_SECONDS)
        except (HaftError, OSError) as error:
            failure = error.cause if isinstance(error, HaftError) else str(error)
        with Locked(self.store.lock_file("scan")):
            before = self.store.status()
            if failure and failure != before.undelivered:
                log.warning("%s: %s; it will be tried again", self.repo.label, failure)
            return self._keep(before, failure)

    def _keep(self, status: Status, why_unsent: str | None) -> Status:
        status = replace(status, undelivered=(why_unsent or _NOT_TRIED) if self._is_behind(status) else None)
        self.store.write(status)
        return status

    def _is_behind(self, status: Status) -> bool:
        return bool(self._delivery.targets) and any(True for _ in pending(self._delivery, status))

    def _result(self, known: Result) -> Result:
        now = self._clock()
        if not is_url(self.repo.source):
            if not os.path.isdir(self.repo.source):
                raise HaftError("there is no such directory", "")
            return self._examine(
                Examination(os.path.realpath(self.repo.source), self.repo.ref, False, known.commit, now), known
            )
        mirror = Mirror(self.store.mirror, self.repo.source, self.repo.ref, self._env, self._timeout)
        fetched = mirror.fetch()
        if (known.fetched, known.build) == (fetched, build()) and known.at <= now <= known.until:
            return known
        job = Examination(self.store.mirror, REF, True, known.commit, now)
        try:
            result = self._examine(job, known, fetched)
        except HaftError:
            if processes.stopping.is_set() or mirror.is_sound():
                raise
            log.warning("%s: its mirror is corrupt, and is fetched anew", self.repo.label)
            result = self._examine(job, known, mirror.rebuild())
        with suppress(HaftError):
            mirror.tidy()
        return result

    def _examine(self, job: Examination, known: Result, fetched: str = "") -> Result:
        with _CORES:
            result = msgspec.json.decode(worker.call(job, self._env, self._timeout), type=Result)
        self.store.write(result := replace(result, fetched=fetched, rewritten=result.rewritten or known.rewritten))
        return result

    def _log(self, before: Status, status: Status) -> None:
        """Only changes, so that a thousand quiet repositories leave the journal quiet."""
        if status.failure:
            if status.failure != before.failure:
                log.warning("%s: %s", self.repo.label, status.failure)
        elif before.failure or (before.commit, before.errors) != (status.commit, status.errors):
            log.info("%s: %s errors at %.10s", self.repo.label, status.errors, status.commit)
