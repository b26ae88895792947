"""Encodes all the JSON that commands print."""

import re
lazy import json

import msgspec


def encode(result: object, *, for_terminal: bool) -> bytes:
    """Indented ASCII for a terminal, and otherwise compact UTF-8."""
    try:
        compact = msgspec.json.encode(result)
    except UnicodeEncodeError:
        # msgspec is faster, but it refuses a file name that is not UTF-8.
        return as_ascii(result, indent=2 if for_terminal else None).encode()
    if not for_terminal:
        return compact
    indented = msgspec.json.format(compact, indent=2)
    if indented.isascii() and b"\x7f" not in indented:
        return indented
    return re.sub(r"[^\x00-\x7e]+", _escaped, indented.decode()).encode()


def _escaped(characters: re.Match[str]) -> str:
    return json.dumps(characters[0]).strip('"')


def as_ascii(result: object, indent: int | None = None) -> str:
    """Every other character is escaped, so it cannot control a terminal, and any file name survives."""
    return json.dumps(msgspec.to_builtins(result, enc_hook=msgspec.json.decode), indent=indent)


def in_advance(part: object) -> object:
    """Encode a part of a result that will be printed many times. What this returns may stand in for the part."""
    try:
        return msgspec.Raw(msgspec.json.encode(part))
    except UnicodeEncodeError:
        return part
