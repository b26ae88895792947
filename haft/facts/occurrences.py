"""Where some texts or patterns occur in a file."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar

from msgspec import Struct

from haft.facts.question import Content, Question
lazy from haft.records import patterns

_MOST_LINES = 1000
_MOST_ON_A_LINE = 20
"""Each search for a pattern may read to the end of the line, so a line of many matches would take quadratic time."""
_MOST_COUNTED = 200_000

type _Search = Callable[[int], tuple[int, int] | None]
"""Gives the start and the end of the first match at or after a position."""


class Hits(Struct, frozen=True, gc=False, array_like=True):
    count: int = 0
    lines: tuple[int, ...] = ()
    """Those of the first matches."""


class Occurrences(Struct, frozen=True, gc=False, array_like=True):
    hits: tuple[Hits, ...]
    """For each text that was sought. There are none for a binary file."""
    is_unsure: bool = False
    """The file is not UTF-8, and a text with letters outside ASCII may be in it in another spelling."""


class Search(Question[Occurrences], frozen=True):
    ANSWER: ClassVar[Any] = Occurrences

    sought: tuple[str, ...]
    is_pattern: bool
    is_source: bool
    """A source file is text even if it has a NUL."""
    first_only: bool

    def answer(self, content: Content) -> Occurrences | None:
        if content.is_binary and not self.is_source:
            return Occurrences(())
        is_ascii = all(each.isascii() for each in self.sought)
        text = content.text if is_ascii and not self.is_pattern else content.shared(_as_utf8)
        hits = tuple(self._hits(each, text) for each in self.sought)
        is_unsure = not is_ascii and text is not content.text
        return Occurrences(hits, is_unsure) if is_unsure or any(each.count for each in hits) else None

    def _hits(self, sought: str, text: bytes) -> Hits:
        most = 1 if self.first_only else _MOST_COUNTED
        if self.is_pattern:
            return _matches(_pattern_search(sought, text), text, most)
        needle = sought.encode()
        if needle not in text:
            return Hits()
        first = _matches(_text_search(needle, text), text, min(most, _MOST_LINES))
        return Hits(text.count(needle), first.lines)


def _as_utf8(content: Content) -> bytes:
    """RE2 matches no byte that is not UTF-8, not even with `.`. A text that is UTF-8 is given back itself."""
    with suppress(UnicodeDecodeError):
        content.text.decode()
        return content.text
    return content.text.decode(errors="replace").encode()


def _text_search(needle: bytes, text: bytes) -> _Search:
    def search(position: int) -> tuple[int, int] | None:
        start = text.find(needle, position)
        return None if start < 0 else (start, start + len(needle))

    return search


def _pattern_search(pattern: str, text: bytes) -> _Search:
    compiled = patterns.compiled(pattern)

    def search(position: int) -> tuple[int, int] | None:
        found = compiled.search(text, position)
        return None if found is None else found.span()

    return search


def _matches(search: _Search, text: bytes, most: int) -> Hits:
    lines: list[int] = []
    count = on_this_line = position = counted_to = 0
    line = 1
    # What follows the last line end is no line.
    last_start = len(text) - text.endswith(b"\n")
    while count < most and position <= last_start and (span := search(position)) and span[0] <= last_start:
        start, end = span
        passed = text.count(b"\n", counted_to, start)
        line, counted_to = line + passed, start
        on_this_line = 1 if passed else on_this_line + 1
        count += 1
        if count <= _MOST_LINES:
            lines.append(line)
        position = end
        if start == end or on_this_line >= _MOST_ON_A_LINE:
            position = max(end, text.find(b"\n", start) + 1 or len(text) + 1)
    return Hits(count, tuple(lines))
