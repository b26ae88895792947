"""Spreads many jobs over the cores."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any
lazy import signal
lazy from concurrent.futures import ProcessPoolExecutor
lazy from functools import partial
lazy from multiprocessing import get_context, parent_process


def can_share(jobs: int) -> bool:
    """Whether there are enough jobs for more processes, and forking is safe."""

    return jobs >= 100 and sys.platform == "linux" and threading.active_count() == 1


def workers(jobs: int) -> AbstractContextManager[Callable[..., Iterable[Any]]]:
    """A `map` that uses every core, if it `can_share`."""

    if not can_share(jobs):
        return nullcontext(map)

    @contextmanager
    def pool() -> Iterator[Callable[..., Iterable[Any]]]:

        with ProcessPoolExecutor(min(os.cpu_count() or 1, 8), get_context("fork"), _end_with_parent) as executor:
            # The first job starts them all. They inherit this mask, so Ctrl-C is for this process alone.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            try:
                executor.submit(int)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            yield partial(executor.map, chunksize=min(jobs // 50, 20))

    return pool()


def _end_with_parent() -> None:
    """A worker whose parent is killed would wait for ever, with the parent's lock and its output still open."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
