"""Parses only the functions of a Python file that have a word. They are a small part of most files.

A piece starts after a blank line, at a definition of the module or at a method of one of its classes. It is parsed in
place, so its nodes have the offsets of the file, and a method comes with the first line of its class.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from haft.facts.code.trees import LARGEST, Tree, parser_of
from haft.syntax.parsing import parse_spans

_CUT = re.compile(rb"\n\n(    )?(?=def |class |@|async def )")
_CLASS = re.compile(rb"""(?:@[^\n'"#]*\n)*+(class [^\n'"#]*:\n)\n*+    \S""")
_OUTDENTED = re.compile(rb"\n {0,3}[^ \n#]")
_IN_QUOTES = (
    rb"Q{3}(?:[^Q\\]++|\\.|Q(?!QQ))*+Q{3}"
    rb"|Q(?!QQ)(?<![fFtT]Q)(?<![fFtT][rR]Q)(?:[^Q\\\n]++|\\.)*+Q"
    # A field of an f-string may have that string's own quote. Only a parser finds the end of such a one.
    rb"|Q(?!QQ)(?:[^Q\\\n{]++|\\.|\{\{|\{[^Q\n}]*+\})*+Q"
)
_STRING = re.compile(_IN_QUOTES.replace(b"Q", b'"') + b"|" + _IN_QUOTES.replace(b"Q", b"'"), re.DOTALL)
_CODE = re.compile(rb"""(?:[^'"#]++|#[^\n]*+\n|""" + _STRING.pattern + b")*+", re.DOTALL)
"""It stops before a string that does not end."""


class _Cut(NamedTuple):
    at: int
    header: tuple[int, int] | None = None
    """For a method, the first line of its class."""


class Pieces:
    def __init__(self, text: bytes) -> None:
        self._text = text
        self._further = _cuts(text)
        self._starts = [0]
        self._cuts = [_Cut(0)]
        self._trees: dict[int, Tree | None] = {}

    def tree_at(self, at: int) -> Tree | None:
        """None if it takes the whole file to understand this place."""
        while self._starts[-1] <= at and (cut := next(self._further, None)):
            self._starts.append(cut.at)
            self._cuts.append(cut)
        index = bisect_right(self._starts, at) - 1
        if index not in self._trees:
            self._trees[index] = self._parse(index)
        return self._trees[index]

    def _parse(self, index: int) -> Tree | None:
        start, header = self._cuts[index]
        end = self._starts[index + 1] if index + 1 < len(self._starts) else len(self._text)
        spans = [header, (start, end)] if header else [(start, end)]
        root = parse_spans(parser_of("python"), self._text, spans) if end - start <= LARGEST else None
        return None if root is None else Tree(root)


def _cuts(text: bytes) -> Iterator[_Cut]:
    """What looks like a definition in a string is passed over."""
    outside_strings = previous = 0
    header = _header(text, 0)
    for found in _CUT.finditer(text):
        at = found.start() + 2
        if found[1] and not header:
            continue
        while outside_strings < at:
            outside_strings = _end_of(_CODE, text, outside_strings, at)
            if outside_strings < at:
                outside_strings = _end_of(_STRING, text, outside_strings, len(text)) or len(text) + 1
        if outside_strings > at:
            continue
        if not found[1]:
            header = _header(text, at)
        elif header and _OUTDENTED.search(text, max(previous, header[1] - 1), at):
            header = None  # The class may have ended.
            continue
        previous = at
        yield _Cut(at, header if found[1] else None)


def _end_of(pattern: re.Pattern[bytes], text: bytes, start: int, end: int) -> int:
    found = pattern.match(text, start, end)
    return found.end() if found else 0


def _header(text: bytes, at: int) -> tuple[int, int] | None:
    found = _CLASS.match(text, at)
    return found.span(1) if found else None
