"""Atomic file writes. Commands only plan them; the caller's process carries them out."""

lazy import os  # A hook only calls `remember`, and importing this would take longer than the write.
lazy from typing import BinaryIO

from haft.system import bare
lazy from haft.errors import HaftError


class Write:
    """New content for a file that must still hold `old`. Either is None for a file that is not there."""

    __slots__ = ("new", "old", "path")

    def __init__(self, path: str, new: bytes | None, old: bytes | None = None) -> None:
        self.path = path
        self.new = new
        self.old = old


def read(path: str) -> bytes | None:
    """A file's bytes, or None if there is no such file."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError, NotADirectoryError:
        return None


def apply(writes: list[Write]) -> None:
    """Carry out writes in order, under the repository's lock.

    All the content is on the disk before any file changes, so a full disk changes none.
    Plans are ordered so that stopping after any write loses nothing.
    """
    for write in writes:
        if read(write.path) != write.old:
            raise HaftError(f"{write.path} changed while haft was working on it", "Run the command again")
    # The lock makes fixed names enough. They are taken counting up and given up counting down,
    # so the next writer finds all that a killed one left without listing the folder.
    taken = dict.fromkeys([os.path.dirname(write.path) for write in writes], 0)
    scratches: dict[Write, str] = {}
    try:
        for folder in taken:
            _sweep(folder)
        for write in reversed(writes):
            if write.new is not None:
                folder = os.path.dirname(write.path)
                scratches[write] = _scratch(folder, taken[folder])
                taken[folder] += 1
                mode = None if write.old is None else os.stat(write.path).st_mode
                _stage(scratches[write], write.path, write.new, mode, durable=True)
        for write in writes:
            if write.new is None:
                os.unlink(write.path)
            else:
                os.replace(scratches[write], write.path)
    except BaseException:
        for folder in taken:
            _sweep(folder)
        raise


def _scratch(folder: str, number: int) -> str:
    return os.path.join(folder, f".haft-write-{number}.tmp")


def _sweep(folder: str) -> None:
    left = 0
    while os.path.lexists(_scratch(folder, left)):
        left += 1
    for number in reversed(range(left)):
        os.unlink(_scratch(folder, number))


def replace(path: str, content: bytes | bytearray, *, mode: int | None = None, durable: bool = False) -> None:
    """Give a file new content in one step."""
    scratch = f"{path}.{bare.urandom(4).hex()}.tmp"
    try:
        _stage(scratch, path, content, mode, durable=durable)
        bare.replace(scratch, path)
    except BaseException:
        if os.path.lexists(scratch):
            os.unlink(scratch)
        raise


def _stage(scratch: str, path: str, content: bytes | bytearray, mode: int | None, *, durable: bool) -> None:
    """Write what is to become `path`. An error names that, since the scratch file means nothing to a user."""
    # A private file must not be readable even while it is being written.
    initial = 0o666 if mode is None else 0o600
    try:
        with _create(scratch, initial) as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if mode is not None:
            os.chmod(scratch, mode)
    except OSError as error:
        error.filename = path
        raise


def _create(path: str, mode: int) -> BinaryIO:
    def opener(name: str, flags: int) -> int:
        try:
            return bare.open(name, flags, mode)
        except FileNotFoundError:
            os.makedirs(os.path.dirname(name), exist_ok=True)
            return bare.open(name, flags, mode)

    return open(path, "xb", opener=opener)


def remember(path: str, content: bytes | bytearray) -> bool:
    """Write a cache file, and say whether that worked: a read-only or full disk only costs time."""
    try:
        replace(path, content)
    except OSError:
        return False
    return True
