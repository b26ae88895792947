"""Files under the git directory that only save time. One that is missing, damaged or another build's is ignored."""

import os
from contextlib import suppress

from haft import build, sealed, writes

_BUILD = build().encode()


def enable(directory: str) -> None:
    """Only commands call this. If background work made the directory, it could put it back during an `rm -r`."""
    with suppress(OSError):
        os.mkdir(directory)


def load[T](directory: str, name: str, kind: type[T]) -> T | None:
    return sealed.decode(_read(directory, name), _scope(name), kind)


def load_bytes(directory: str, name: str) -> bytes:
    return bytes(sealed.unwrap(_read(directory, name), _scope(name)) or b"")


def lacks(directory: str, name: str) -> bool:
    """Whether a file is not there, and could be saved."""
    return not os.path.exists(os.path.join(directory, name)) and os.access(directory, os.W_OK)


def save(directory: str, name: str, value: object) -> bool:
    """Returns False if the value cannot be stored, because it holds a file name that is not UTF-8."""
    try:
        stored = sealed.encode(value, _scope(name))
    except UnicodeEncodeError:
        return False
    _write(directory, name, stored)
    return True


def save_bytes(directory: str, name: str, content: bytes) -> None:
    _write(directory, name, sealed.wrap(content, _scope(name)))


def _read(directory: str, name: str) -> bytes:
    with suppress(OSError):
        return writes.read(os.path.join(directory, name)) or b""
    return b""


def _write(directory: str, name: str, stored: bytes | bytearray) -> None:
    if os.path.isdir(directory):
        writes.remember(os.path.join(directory, name), stored)


def _scope(name: str) -> bytes:
    return _BUILD + os.fsencode(name)
