"""The watcher on Linux, and the only module that uses watchdog's internals.

watchdog's public observer watches every directory, `node_modules` included, and holds events back
to pair up moves. This uses the inotify reader beneath it, for just the directories that it is given.
"""

import errno
import os
import threading
import warnings

from watchdog.observers.inotify_c import CallbackId, InotifyEvent, InotifyFD, Mask, WatchDescriptor
from watchdog.observers.inotify_c import InotifyConstants as In

from haft.daemon.events import Events
from haft.git.paths import is_within, join

# Closing is listed because a write through a memory map causes no other event.
_MASK = Mask(
    In.IN_CREATE | In.IN_DELETE | In.IN_MOVE | In.IN_MODIFY | In.IN_CLOSE_WRITE | In.IN_ATTRIB
    | In.IN_DONT_FOLLOW | In.IN_ONLYDIR | In.IN_EXCL_UNLINK
)  # fmt: skip
_ID = CallbackId(0)

# A rescan watches its directories again on purpose: a name may have come to stand for another inode.
warnings.filterwarnings("ignore", "Callback with id '0' already exists", RuntimeWarning)


class _Reader(InotifyFD):
    def run(self) -> None:
        """Pass each event on at once. watchdog would wait a millisecond for more, and then wake a second thread.

        Every answer waits for its barrier's event. If a burst fills the kernel's queue, a rescan makes up for it.
        """
        try:
            while self.should_keep_running():
                for event in self.read_events():
                    self.handle_event(event)
        finally:
            self.close()


class InotifyWatcher:
    def __init__(self, root: str, events: Events) -> None:
        self._root = root
        self._events = events
        self._lock = threading.Lock()
        self._directories: dict[WatchDescriptor, str] = {}
        self._reader = _Reader()
        self._reader.start()

    def watch(self, directory: str) -> None:
        """Watch one directory, not those in it. Raises OSError at the kernel's limit."""
        path = os.fsencode(os.path.join(self._root, directory))
        with self._lock:
            try:
                # Watching an inode again gives its old descriptor, which then takes the new name.
                descriptor = self._reader.add_callback(path, _MASK, self, _ID)
            except OSError as error:
                if error.errno in {errno.ENOENT, errno.ENOTDIR, errno.EACCES}:
                    return
                raise
            self._directories[descriptor] = directory

    def close(self) -> None:
        self._reader.stop()
        self._reader.join()

    def on_event(self, event: InotifyEvent) -> None:
        with self._lock:
            directory = self._directories.get(event.wd)
        if directory is None or not event.name:
            if event.mask & In.IN_UNMOUNT:
                self._events.lose()
            return
        path = join(directory, os.fsdecode(event.name))
        if event.is_moved_from and event.is_directory:
            self._forget(path)
        self._events.add(path, saved=event.is_close_write or event.is_moved_to)

    def on_watch_deleted(self, wd: WatchDescriptor) -> None:
        with self._lock:
            self._directories.pop(wd, None)

    def on_queue_overflow(self) -> None:
        """The rescan that follows watches every directory again."""

    def on_events_lost(self) -> None:
        self._events.lose()

    def _forget(self, moved: str) -> None:
        """A directory that moves takes its watches along. If it stays in the tree, its new name has an event too."""
        with self._lock:
            gone = [descriptor for descriptor, directory in self._directories.items() if is_within(directory, moved)]
            for descriptor in gone:
                del self._directories[descriptor]
            self._reader.remove_callbacks([(descriptor, _ID) for descriptor in gone])
