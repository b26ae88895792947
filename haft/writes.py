"""Atomic file writes. Commands only plan them; the caller's process carries them out."""

import os

from haft.errors import HaftError


class Write:
    """New content for a file that must still hold `old`. Either is None for a file that is not there."""

    __slots__ = ("new", "old", "path")

    def __init__(self, path: str, new: "bytes | None", old: "bytes | None" = None) -> None:
        self.path = path
        self.new = new
        self.old = old


def read(path: str) -> "bytes | None":
    """A file's bytes, or None if there is no such file."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def apply(writes: "list[Write]") -> None:
    """Carry out writes in order, under the repository's lock.

    Plans are ordered so that stopping after any write loses nothing.
    """
    for write in writes:
        if read(write.path) != write.old:
            raise HaftError(f"{write.path} changed while haft was working on it", "Run the command again")
    for write in writes:
        if write.new is None:
            os.unlink(write.path)
            continue
        # The lock makes one name enough, so the next writer reuses what a killed one left.
        scratch = os.path.join(os.path.dirname(write.path), ".haft-write.tmp")
        mode = None if write.old is None else os.stat(write.path).st_mode
        replace(write.path, write.new, scratch=scratch, mode=mode, durable=True)


def replace(
    path: str, content: "bytes | bytearray", *, scratch: str = "", mode: "int | None" = None, durable: bool = False
) -> None:
    """Give a file new content in one step."""
    scratch = scratch or f"{path}.{os.urandom(4).hex()}.tmp"
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if os.path.lexists(scratch):
        os.unlink(scratch)
    try:
        # A private file must not be readable even while it is being written.
        with open(
            scratch, "xb", opener=lambda name, flags: os.open(name, flags, 0o666 if mode is None else 0o600)
        ) as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if mode is not None:
            os.chmod(scratch, mode)
        os.replace(scratch, path)
    finally:
        if os.path.lexists(scratch):
            os.unlink(scratch)


def remember(path: str, content: "bytes | bytearray") -> bool:
    """Write a cache file, and say whether that worked: a read-only or full disk only costs time."""
    try:
        replace(path, content)
    except OSError:
        return False
    return True
