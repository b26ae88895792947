"""Feeds a work tree's file events to its Events."""

import os
import unicodedata
from typing import Protocol

from watchdog import events as kinds
from watchdog.observers import Observer

from haft.daemon.events import Events
from haft.system import watches
lazy from haft.daemon.inotify import InotifyWatcher

# Unfiltered, haft's own reads would be events. A save by rename is a move, not a modification.
_KINDS: list[type[kinds.FileSystemEvent]] = [
    kinds.FileCreatedEvent,
    kinds.FileDeletedEvent,
    kinds.FileModifiedEvent,
    kinds.FileAttribEvent,
    kinds.FileMovedEvent,
    kinds.DirCreatedEvent,
    kinds.DirDeletedEvent,
    kinds.DirMovedEvent,
    kinds.EventsLostEvent,
]


class Watcher(Protocol):
    def watch(self, directory: str) -> None:
        """Make sure that a directory's entries have events from now on."""

    def close(self) -> None: ...


def open_watcher(root: str, events: Events) -> Watcher:
    """Raises OSError if the work tree cannot be watched."""
    if watches.HAS_INOTIFY:
        return InotifyWatcher(root, events)
    return RecursiveWatcher(root, events)


class RecursiveWatcher(kinds.FileSystemEventHandler):
    """One watch for the whole tree, for a system such as macOS where its size costs nothing."""

    def __init__(self, root: str, events: Events) -> None:
        self._prefix = os.path.join(root, "")
        self._events = events
        self._observer = Observer()
        self._observer.schedule(self, root, recursive=True, event_filter=_KINDS)
        self._observer.start()

    def watch(self, directory: str) -> None:
        """It is watched already."""

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def on_any_event(self, event: kinds.FileSystemEvent) -> None:
        if isinstance(event, kinds.EventsLostEvent):
            self._events.lose()
        for path in map(os.fsdecode, (event.src_path, event.dest_path)):
            if path.startswith(self._prefix):
                # macOS may report a decomposed name where git has the composed one.
                self._events.add(unicodedata.normalize("NFC", path.removeprefix(self._prefix)))
