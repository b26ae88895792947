"""Runs work in threads, bounded so that what is slow in one lane holds up no other."""

import logging
import threading
from collections import Counter, deque
from collections.abc import Callable

log = logging.getLogger(__name__)

SLOW = "slow "
"""Lanes whose names start so get only half of the threads between them."""
_MOST_THREADS = 64


class Lanes:
    def __init__(self, width: int) -> None:
        self.width = width
        self._changed = threading.Condition()
        self._queues: dict[str, deque[tuple[str, Callable[[], object]]]] = {}
        self._running: Counter[str] = Counter()
        self._taken: set[str] = set()

    def submit(self, lane: str, name: str, work: Callable[[], object]) -> None:
        """Nothing happens if work of that name is waiting or running."""
        with self._changed:
            if name not in self._taken:
                self._taken.add(name)
                self._queues.setdefault(lane, deque()).append((name, work))
                self._start_more()

    def wait(self, progress: Callable[[], object] = tuple) -> None:
        with self._changed:
            while self._taken:
                self._changed.wait()
                progress()

    def _start_more(self) -> None:
        for lane in sorted(self._queues, key=self._running.__getitem__):
            queue, most = self._queues[lane], _MOST_THREADS // (2 if lane.startswith(SLOW) else 1)
            while queue and self._running[lane] < self.width and self._running.total() < most:
                self._running[lane] += 1
                threading.Thread(target=self._run, args=[lane, *queue.popleft()], daemon=True).start()
            if not queue:
                del self._queues[lane]

    def _run(self, lane: str, name: str, work: Callable[[], object]) -> None:
        try:
            work()
        except Exception:
            log.exception("%s failed", name)
        finally:
            with self._changed:
                self._running -= Counter([lane])
                self._taken.remove(name)
                self._start_more()
                self._changed.notify_all()
