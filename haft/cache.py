"""Files under the git directory that only save time. One that is missing, damaged or another build's is ignored."""

import os
from contextlib import suppress

import msgspec
from blake3 import blake3

from haft import build, writes

_BUILD = build().encode()
_SEAL_SIZE = 16


def enable(directory: str) -> None:
    """Only a command makes the directory. Work in the background would put it back in the midst of an `rm -r`."""
    with suppress(OSError):
        os.mkdir(directory)


def load[T](directory: str, name: str, kind: type[T]) -> T | None:
    with suppress(OSError, msgspec.DecodeError):
        stored = memoryview(writes.read(os.path.join(directory, name)) or b"")
        if stored[:_SEAL_SIZE] == _seal(name, stored[_SEAL_SIZE:]):
            return msgspec.msgpack.decode(stored[_SEAL_SIZE:], type=kind)
    return None


def lacks(directory: str, name: str) -> bool:
    """Whether a file is not there, and could be saved."""
    return not os.path.exists(os.path.join(directory, name)) and os.access(directory, os.W_OK)


def save(directory: str, name: str, value: object) -> bool:
    """Returns whether the value could be encoded."""
    if (stored := encode(value)) is not None and os.path.isdir(directory):
        stored[:_SEAL_SIZE] = _seal(name, memoryview(stored)[_SEAL_SIZE:])
        writes.remember(os.path.join(directory, name), stored)
    return stored is not None


def encode(value: object) -> bytearray | None:
    """The value after room for a seal, or None if it holds a file name that is not UTF-8."""
    stored = bytearray(_SEAL_SIZE)
    try:
        msgspec.msgpack.Encoder().encode_into(value, stored, _SEAL_SIZE)
    except UnicodeEncodeError:
        return None
    return stored


def _seal(name: str, payload: bytes | memoryview) -> bytes:
    return blake3(_BUILD + os.fsencode(name)).update(payload).digest(_SEAL_SIZE)
