"""A header in TOML between `+++` lines, as Hugo and Zola have it."""

import re

from haft.records.header import Header, Node, tidy_key
from haft.records.markdown import toml_header_span
from haft.records.model import RecordError
from haft.records.text import load_toml

_KEY = re.compile(r"""[ \t]*+\[*+["']?([\w -]++)""")
_FOR_OWN_KEYS = ("extra", "params")
"""The tables in which Zola and Hugo have the keys that are not theirs."""


def split_toml(text: str) -> tuple[Header, int] | None:
    """The header, if the text has such a one, and where the body starts."""
    start, end, body = toml_header_span(text)
    if not end:
        return None
    source = "\n" * text.count("\n", 0, start) + text[start:end]
    table = load_toml(source)
    for name in _FOR_OWN_KEYS:
        if isinstance(table.get(name), dict):
            table = table.pop(name) | table
    lines: dict[str, int] = {}
    for number, line in enumerate(source.split("\n"), 1):
        if key := _KEY.match(line):
            lines.setdefault(tidy_key(key[1]), number)
    try:
        return Header(_mapping(table), source, lines), body
    except RecursionError:
        raise RecordError(1, "the header nests too deeply") from None


def _mapping(table: dict[str, object]) -> dict[str, Node]:
    return {tidy_key(key): _node(value) for key, value in table.items()}


def _node(value: object) -> Node:
    if isinstance(value, dict):
        return _mapping(value)
    if isinstance(value, list):
        return list(map(_node, value))
    return str(value).lower() if isinstance(value, bool) else str(value).strip()
