"""The paths that have had events, and the barrier that makes sure none is still on its way."""

import itertools
import os
import threading
from collections.abc import Callable
from contextlib import suppress

from haft.records import layout

_MARKER = ".haft-barrier-"
_BARRIER_TIMEOUT = 2.0
_MOST_PATHS = 20_000


class Events:
    def __init__(self, root: str, on_activity: Callable[[str], None]) -> None:
        """`on_activity` is given the path of a file that has just been saved, or else ""."""
        self._root = root
        self._on_activity = on_activity
        self._lock = threading.Lock()
        self._touched: set[str] | None = set()
        self._numbers = itertools.count()
        self._awaited = ""
        self._arrived = threading.Event()

    def add(self, path: str, *, saved: bool = False) -> None:
        """Called from the watcher's thread, with a path relative to the root."""
        name = path.rpartition("/")[2]
        if name.startswith(_MARKER):
            if name == self._awaited:
                self._arrived.set()
            return
        if path.startswith(".git/"):
            # What matters in there is looked at for each request. These two only prompt an early refresh.
            if path not in {".git/index", ".git/HEAD"}:
                return
        else:
            with self._lock:
                if self._touched is not None:
                    self._touched.add(path)
                    if len(self._touched) > _MOST_PATHS:
                        self._touched = None
        self._on_activity(path if saved else "")

    def lose(self) -> None:
        """Events were dropped, perhaps the marker's among them."""
        with self._lock:
            self._touched = None
            self._arrived.set()
        self._on_activity("")

    def take(self, *, barrier: bool = True) -> set[str] | None:
        """Every path that was touched before this call, or None if that cannot be known.

        Events arrive in order, so once a marker made now has been seen, so has all that came before it.
        Without the barrier, the rest is left for the next call.
        Raises TimeoutError if the watch seems to be dead.
        """
        complete = not barrier or self._barrier()
        with self._lock:
            touched, self._touched = self._touched, set()
        return touched if complete else None

    def _barrier(self) -> bool:
        self._awaited = f"{_MARKER}{os.getpid()}-{next(self._numbers)}"
        self._arrived.clear()
        # Other watchers are least likely to mind a marker in these places.
        for place in (".git", layout.HOME, ""):
            marker = os.path.join(self._root, place, self._awaited)
            if place and os.path.islink(os.path.dirname(marker)):
                continue
            # An empty directory is invisible to git anywhere, but a file is several times quicker to make and remove.
            make, remove = (_make_file, os.unlink) if place == ".git" else (os.mkdir, os.rmdir)
            try:
                make(marker)
            except OSError:
                continue
            try:
                arrived = self._arrived.wait(_BARRIER_TIMEOUT)
            finally:
                with suppress(OSError):
                    remove(marker)
            if not arrived:
                raise TimeoutError(f"no event came for {marker}")
            return True
        return False


def _make_file(path: str) -> None:
    os.close(os.open(path, os.O_RDONLY | os.O_CREAT | os.O_EXCL, 0o600))
