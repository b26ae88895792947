"""Encodes all the JSON that commands print."""

from contextlib import suppress
lazy import json

import msgspec


def encode(result: object, *, for_terminal: bool) -> bytes:
    """Indented ASCII for a terminal, and otherwise compact UTF-8."""
    if for_terminal:
        return as_ascii(result, indent=2).encode()
    # msgspec is faster, but it refuses a file name that is not UTF-8.
    with suppress(UnicodeEncodeError):
        return msgspec.json.encode(result)
    return as_ascii(result).encode()


def as_ascii(result: object, indent: int | None = None) -> str:
    """Every other character is escaped, so it cannot control a terminal, and any file name survives."""
    return json.dumps(msgspec.to_builtins(result, enc_hook=msgspec.json.decode), indent=indent)


def in_advance(part: object) -> object:
    """Encode a part of a result that will be printed many times. What this returns may stand in for the part."""
    try:
        return msgspec.Raw(msgspec.json.encode(part))
    except UnicodeEncodeError:
        return part
