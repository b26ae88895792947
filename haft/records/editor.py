"""Finds places in a record, and replaces them while every other byte stays as it was."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import yaml

from haft.records.header import NO_HEADER, split, tidy_key
from haft.records.markdown import prose
from haft.records.model import RecordError
from haft.records.text import decode

_LINE_END = re.compile(r"\r\n|\r|\n")
_TABS = re.compile(r"\t*")

type Span = tuple[int, int]


class Edit(NamedTuple):
    start: int
    end: int
    new: str = ""


class Editor:
    """Takes positions in the text as it is read, with LF line ends, and edits the text as it is stored."""

    def __init__(self, content: bytes) -> None:
        self.text = decode(content)
        header, self._body_start = split(self.text)
        self.header = header or NO_HEADER
        self._bom = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        self._stored = content.decode("utf-8-sig")
        self._starts, self._stored_starts = _line_starts(self.text), _line_starts(self._stored)

    def replace(self, start: int, end: int, new: str) -> bytes:
        return self.apply([Edit(start, end, new)])

    def apply(self, edits: Iterable[Edit]) -> bytes:
        first_end = _LINE_END.search(self._stored)
        line_end = first_end[0] if first_end else "\n"
        pieces, done = [], 0
        for start, end, new in sorted(edits):
            pieces += [self._stored[done : self._as_stored(start)], new.replace("\n", line_end)]
            done = self._as_stored(end)
        return self._bom + "".join([*pieces, self._stored[done:]]).encode()

    def append_to_header(self, lines: str) -> bytes:
        if not self._body_start:
            return self.replace(0, 0, f"---\n{lines}---\n")
        closing = self.text.rfind("\n", 0, self._body_start) + 1
        return self.replace(closing, closing, lines)

    def prose(self, *, keep_unclosed: bool = False) -> str:
        """The body's prose, at the positions that it has in the file."""
        return "\n" * self._body_start + prose(self.text[self._body_start :], keep_unclosed=keep_unclosed)

    def value(self, key: str) -> yaml.Node | None:
        """The YAML node under a key of the header. Raises RecordError if an edit there would not be the whole edit."""
        if key not in self.header.fields:
            return None
        nodes: list[yaml.Node] = [node for name, node in self._root.value if tidy_key(name.value) == key]
        node, *others = [each for each in nodes if each.value] or nodes[:1]
        if others:
            raise RecordError(self.header.line(key), f"{key} is given twice")
        parts = [node, *node.value] if isinstance(node, yaml.SequenceNode) else [node]
        if any(self.header.source.startswith(("&", "!"), part.start_mark.index) for part in parts):
            raise RecordError(self.header.line(key), f"{key} has a YAML anchor, alias or tag")
        return node

    def span(self, node: yaml.Node) -> Span:
        start = self._place(node.start_mark)
        # A title or a glob may have quotes in the YAML that it lacks in the file.
        if self.header.source.startswith('"', node.start_mark.index) and self.text[start] != '"':
            return start, start + len(node.value)
        return start, self._place(node.end_mark)

    def lines_around(self, start: int, end: int) -> Span:
        return self.text.rfind("\n", 0, start) + 1, self.text.find("\n", max(start, end - 1)) + 1 or len(self.text)

    @cached_property
    def _root(self) -> yaml.Node:
        root = yaml.compose(self.header.source, Loader=yaml.CBaseLoader)
        assert root is not None, "only a header with keys is asked for one"
        return root

    def _place(self, mark: yaml.Mark) -> int:
        """The YAML has the file's lines, with two spaces for each tab that one starts with."""
        start = self._starts[mark.line]
        tabs = _TABS.match(self.text, start)
        return start + max(mark.column - (len(tabs[0]) if tabs else 0), 0)

    def _as_stored(self, position: int) -> int:
        line = bisect_right(self._starts, position) - 1
        return self._stored_starts[line] + position - self._starts[line]


def last_value(node: yaml.Node) -> yaml.Node:
    """A block ends where the next key starts, so it is the last value in it that tells where its text ends."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1] if isinstance(node, yaml.SequenceNode) else node.value[-1][1]
    return node


def _line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in _LINE_END.finditer(text))]
