"""Files that start with a hash of their content, the seal, so that a damaged one is never trusted."""

from contextlib import suppress

from blake3 import blake3
lazy import msgspec

_SEAL_SIZE = 16
_JSON_OPENING = b'{"seal":"'


def encode(value: object, scope: bytes) -> bytearray:
    """A seal, and then msgpack. Only the same `scope` decodes it again.

    Raises UnicodeEncodeError if a string in the value is not UTF-8.
    """
    stored = bytearray(_SEAL_SIZE)
    msgspec.msgpack.Encoder().encode_into(value, stored, _SEAL_SIZE)
    stored[:_SEAL_SIZE] = _seal(scope, memoryview(stored)[_SEAL_SIZE:])
    return stored


def decode[T](stored: bytes, scope: bytes, kind: type[T]) -> T | None:
    """Returns None if the file is damaged, or is of another scope or type."""
    if payload := unwrap(stored, scope):
        with suppress(msgspec.DecodeError):
            return msgspec.msgpack.decode(payload, type=kind)
    return None


def wrap(payload: bytes, scope: bytes) -> bytes:
    """For bytes that need no encoding, and are read where importing msgspec would take too long."""
    return _seal(scope, payload) + payload


def unwrap(stored: bytes, scope: bytes) -> memoryview | None:
    payload = memoryview(stored)[_SEAL_SIZE:]
    return payload if stored[:_SEAL_SIZE] == _seal(scope, payload) else None


def add_to_json(document: bytes) -> bytes:
    """Put the seal into a JSON object as its first field. Format 1 fixes this for the build host's files."""
    fields = document.removeprefix(b"{")
    return b'%b%b",%b' % (_JSON_OPENING, _json_seal(fields), fields)


def is_damaged_json(document: bytes) -> bool:
    """A document that has no seal passes."""
    if not document.startswith(_JSON_OPENING):
        return False
    seal, _, fields = document.removeprefix(_JSON_OPENING).partition(b'",')
    return seal != _json_seal(fields)


def _json_seal(fields: bytes) -> bytes:
    return _seal(b"", fields)[:8].hex().encode()


def _seal(scope: bytes, payload: bytes | memoryview) -> bytes:
    return blake3(scope).update(payload).digest(_SEAL_SIZE)
