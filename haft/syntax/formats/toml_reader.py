"""TOML 1.1. rtoml reads the data, but keeps no positions, so a second pass over the valid text finds them."""

import re
from typing import Any

import rtoml

from haft.findings.data import Cause
from haft.syntax.formats import directives
from haft.syntax.formats.unread import DEEPEST, Unreadable
from haft.syntax.formats.values import Kind, Span, Value, decimal, line_at

_ONE_LINE_STRING = rb""" "(?:[^"\\]++|\\.)*+" | '[^']*+' """
_KEY_PART = re.compile(rb"[ \t]*+([\w-]++|" + _ONE_LINE_STRING + rb")[ \t]*+(\.?)", re.VERBOSE)
_SCALAR = re.compile(
    rb""" "{3}(?:[^"\\]++|\\.|"(?!""))*+"{3,5} | '{3}.*?'{3,5} |"""
    + _ONE_LINE_STRING
    + rb"|[\w.:+-]++(?:\ \d[\w.:+-]*+)?",
    re.VERBOSE | re.DOTALL,
)
_GAP = re.compile(rb"[\s,=]*+(#[^\n]*+)?")
_LINE = re.compile(r"at line (\d+) column \d+$")
_BELOW_MICROSECONDS = re.compile(r"\.\d{6}(\d+)")


def read(source: bytes) -> list[Value]:
    try:
        data = rtoml.loads(source.decode())
    except rtoml.TomlParsingError as error:
        message = str(error)
        if "recursion" in message:
            raise Unreadable(Cause.NESTING) from None
        line = _LINE.search(message)
        raise Unreadable(Cause.INVALID, int(line[1]) if line else None) from None
    locator = _Locator(source)
    roots = [locator.document()]
    _fill(roots[0], data, 0)
    directives.attach(source, roots, locator.comments)
    return roots


class _Locator:
    """Builds the tree, in which each scalar is still as it is written."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._at = 0
        self._members: dict[tuple[int, str], Value] = {}
        """By the id of their table, and their name."""
        self.comments: list[Span] = []

    def document(self) -> Value:
        root = table = Value(Kind.MAPPING, 0, 0, "", [])
        while first := self._next():
            if first == b"[":
                table = self._header(root)
            else:
                self._pair(table)
            table.end = self._at
        return root

    def _next(self) -> bytes:
        """Goes to the next key, value or bracket, and gives its first byte."""
        while (gap := _GAP.match(self._source, self._at)) and gap.end() > self._at:
            self._at = gap.end()
            if not gap[1]:
                break
            self.comments.append(gap.span(1))
        return self._source[self._at : self._at + 1]

    def _header(self, root: Value) -> Value:
        start = self._at
        is_item = self._source.startswith(b"[[", start)
        self._at += 1 + is_item
        parent, name = self._key(root, start)
        self._at += 1 + is_item
        table = self._member(parent, name, start)
        if is_item:
            items = table.children or []
            items.append(Value(Kind.MAPPING, start, start, "", []))
            table.kind, table.children = Kind.LIST, items
            return items[-1]
        table.start = start
        return table

    def _pair(self, table: Value) -> None:
        start = self._at
        parent, name = self._key(table, start)
        self._next()
        self._value(self._member(parent, name, start))

    def _key(self, table: Value, start: int) -> tuple[Value, str]:
        """Reads a dotted key, and gives its last name and the table which has that."""
        while True:
            part = self._take(_KEY_PART)
            name = part[1].decode()
            if name[0] in "\"'":
                name = rtoml.loads(f"name = {name}")["name"] if "\\" in name else name[1:-1]
            if not part[2]:
                return table, name
            table = self._member(table, name, start)
            if table.kind is Kind.LIST and table.children:
                table = table.children[-1]

    def _member(self, table: Value, name: str, start: int) -> Value:
        """A table that only its members' keys imply has no text of its own."""
        member = self._members.get((id(table), name))
        if member is None:
            member = self._members[id(table), name] = Value(Kind.MAPPING, start, start, "", [], name)
            assert table.children is not None
            table.children.append(member)
        return member

    def _value(self, value: Value) -> None:
        first = self._source[self._at : self._at + 1]
        if first == b"{":
            self._at += 1
            while self._next() != b"}":
                self._pair(value)
            self._at += 1
        elif first == b"[":
            self._at += 1
            items = []
            while self._next() != b"]":
                items.append(Value(Kind.MAPPING, self._at, self._at, "", []))
                self._value(items[-1])
            self._at += 1
            value.kind, value.children = Kind.LIST, items
        else:
            value.text, value.children = self._take(_SCALAR)[0].decode(), None
        value.end = self._at

    def _take(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        found = pattern.match(self._source, self._at)
        if not found:
            raise Unreadable(Cause.INVALID, line_at(self._source, self._at))
        self._at = found.end()
        return found


def _fill(value: Value, data: Any, depth: int) -> None:
    """Gives each scalar its kind and its one spelling."""
    if depth > DEEPEST:
        raise Unreadable(Cause.NESTING)
    if value.children is not None:
        if not isinstance(data, dict | list):  # The parser takes a table with one certain key for a date.
            raise Unreadable(Cause.INVALID)
        for position, child in enumerate(value.children):
            key = position if child.name is None else child.name
            _fill(child, data[key], depth + 1)  # type: ignore[index]
    elif isinstance(data, str):
        value.kind, value.text = Kind.TEXT, data
    elif isinstance(data, bool):
        value.kind = Kind.BOOLEAN
    elif isinstance(data, int):
        value.kind, value.text = Kind.INTEGER, str(data)
    elif isinstance(data, float):
        value.kind, value.text = Kind.FLOAT, decimal(value.text.replace("_", "").removeprefix("+"))
    else:
        # Python's times end at microseconds, and TOML's do not.
        finer = _BELOW_MICROSECONDS.search(value.text)
        value.kind, value.text = Kind.DATE, data.isoformat()
        value.mark = finer[1].rstrip("0") if finer else ""
