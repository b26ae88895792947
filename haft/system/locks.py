"""Locks on files, between processes."""

import os
import sys
lazy import fcntl
lazy import msvcrt


def lock(path: str, *, wait: bool = True) -> int:
    """Lock a file until the returned descriptor is closed or the process ends, however it ends.

    Without `wait`, a lock that someone else holds raises BlockingIOError.
    """
    os.makedirs(os.path.dirname(path), exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        if sys.platform == "win32":
            msvcrt.locking(descriptor, msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BaseException:
        os.close(descriptor)
        raise
    return descriptor


def unlock(descriptor: int) -> None:
    """Release a lock, also for the processes that were handed it."""
    if sys.platform != "win32":
        fcntl.flock(descriptor, fcntl.LOCK_UN)
    os.close(descriptor)


class Locked:
    """Holds a lock for the length of a `with` block, and gives its descriptor."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __enter__(self) -> int:
        self._descriptor = lock(self._path)
        return self._descriptor

    def __exit__(self, *_: object) -> None:
        unlock(self._descriptor)
