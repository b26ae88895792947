"""JSON, with or without comments and trailing commas. Python's parser reads the data, but keeps no positions."""

import json
import re
from collections.abc import Iterator
from typing import NoReturn

from haft.findings.data import Cause
from haft.syntax.formats import directives
from haft.syntax.formats.unread import DEEPEST, Unreadable
from haft.syntax.formats.values import Kind, Span, Value, decimal

# An unfinished string or comment matches too, so that no search goes over the same text twice.
_STRING = rb'"(?:[^"\\]++|\\.)*+"?'
_COMMENT = re.compile(_STRING + rb"|(//[^\n]*+|/\*.*?\*/)|/\*.*", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + rb"|[\[{]\s*+,|(,)(?=\s*+[\]}])", re.DOTALL)
_TOKEN = re.compile(_STRING + rb"|[\[\]{}]|[^\s\[\]{},:]++")
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class _Number(str):
    """As it is written, since a float would lose digits."""


def read(source: bytes) -> list[Value]:
    plain, comments = source, list[Span]()
    try:
        data = _load(plain)
    except Unreadable:
        plain, comments = _blanked(plain, _COMMENT)
        plain, _ = _blanked(plain, _TRAILING_COMMA)
        data = _load(plain)
    roots = [_locate(data, _TOKEN.finditer(plain), 0)]
    directives.attach(source, roots, comments)
    return roots


def _load(plain: bytes) -> object:
    """An object comes as a tuple of pairs, which keeps a key that occurs twice."""
    try:
        return json.loads(
            plain.decode(), object_pairs_hook=tuple, parse_int=_Number, parse_float=_Number, parse_constant=_refuse
        )
    except json.JSONDecodeError as error:
        raise Unreadable(Cause.INVALID, error.lineno) from None


def _refuse(_: str) -> NoReturn:
    raise Unreadable(Cause.INVALID)


def _blanked(source: bytes, pattern: re.Pattern[bytes]) -> tuple[bytes, list[Span]]:
    """The text with spaces wherever a pattern's group matches, and those places."""
    spans = [found.span() for found in pattern.finditer(source) if found[1]]
    blanked = bytearray(source)
    for start, end in spans:
        blanked[start:end] = source[start:end].translate(_BLANKS)
    return bytes(blanked), spans


def _locate(data: object, tokens: Iterator[re.Match[bytes]], depth: int) -> Value:
    """Takes the tokens of one value."""
    if depth > DEEPEST:
        raise Unreadable(Cause.NESTING)
    start, end = next(tokens).span()
    if isinstance(data, _Number):
        if data.lstrip("-").isdigit():
            return Value(Kind.INTEGER, start, end, str(data))
        return Value(Kind.FLOAT, start, end, decimal(data))
    if isinstance(data, str):
        return Value(Kind.TEXT, start, end, data)
    if isinstance(data, tuple):
        members = []
        for name, inner in data:
            key = next(tokens)
            member = _locate(inner, tokens, depth + 1)
            member.name = name
            member.start = key.start()
            members.append(member)
        return Value(Kind.MAPPING, start, next(tokens).end(), "", members)
    if isinstance(data, list):
        items = [_locate(inner, tokens, depth + 1) for inner in data]
        return Value(Kind.LIST, start, next(tokens).end(), "", items)
    return Value(Kind.NULL if data is None else Kind.BOOLEAN, start, end, json.dumps(data))
