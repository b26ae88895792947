"""Runs a parser within a budget. Importing this loads no table."""

import math
from collections.abc import Sequence

from tree_sitter import Language, Node, Parser, Range

# The parser reports every hundred steps. This allows 25 steps a byte.
_REPORTS_A_BYTE = 0.25
# Below this size the worst input is over quickly, and counting would only slow the usual one.
_COUNTED_FROM = 1 << 14
_REPORTS_IF_SPARSE = 20_000
_CHUNK = 1 << 12
# Python's scanner reads to the end of a run of comments from each line of it, which takes no steps. This is 64 MiB.
_READS = 1 << 14


def parse_as(language: Language, source: bytes, stand_in: bytes) -> Node | None:
    """The tree of the stand-in, whose nodes give the text of the source."""
    # Each call has its own parser, so threads share nothing.
    parser = Parser(language)
    if len(source) < _COUNTED_FROM and stand_in == source:
        root = parser.parse(source).root_node
        return None if root.has_error else root
    if stand_in != source:
        parser.included_ranges = _ranges(source, stand_in)
    return _within_budget(parser, source, stand_in)


def parse_spans(language: Language, source: bytes, spans: Sequence[tuple[int, int]]) -> Node | None:
    """The tree of some whole lines alone. Its nodes have the offsets of the source, but not its rows."""
    parser = Parser(language)
    parser.included_ranges = [Range((0, 0), (0, 0), start, end) for start, end in spans]
    if sum(end - start for start, end in spans) >= _COUNTED_FROM:
        return _within_budget(parser, source, source)
    root = parser.parse(source).root_node
    return None if root.has_error else root


def parse_if_sparse(language: Language, source: bytes) -> Node | None:
    """The tree of a text of any size, if that takes few steps, as when most of it is one string."""
    return _within_budget(Parser(language), source, source, _REPORTS_IF_SPARSE)


def _within_budget(parser: Parser, source: bytes, stand_in: bytes, most_reports: float = math.inf) -> Node | None:
    budget = Budget(stand_in, most_reports)
    try:
        root = parser.parse(budget.read, progress_callback=budget.is_spent).root_node
    except ValueError:  # It was stopped.
        return None
    was_cut_short = budget.close(source)
    return None if was_cut_short or root.has_error else root


def _ranges(source: bytes, stand_in: bytes) -> list[Range]:
    """The whole text, cut after each line end that the stand-in hides, so that nodes have the rows of the source."""
    ranges = []
    start, start_row = 0, 0
    row, line_start = 0, 0
    while (end := source.find(b"\n", line_start)) >= 0:
        row, line_start = row + 1, end + 1
        if stand_in[end] != source[end]:
            ranges.append(Range((start_row, 0), (row, 0), start, line_start))
            start, start_row = line_start, row
    ranges.append(Range((start_row, 0), (row, len(source) - line_start), start, len(source)))
    return ranges


class Budget:
    """Bounds a parse by its work and not by the clock, so that every machine gives the same answer."""

    def __init__(self, source: bytes, most_reports: float = math.inf) -> None:
        self._source = source
        self._reports = min(max(len(source), _COUNTED_FROM) * _REPORTS_A_BYTE, most_reports)
        self._reads: float = _READS

    def read(self, at: int, _: object) -> bytes:
        self._reads -= 1
        return self._source[at : at + _CHUNK] if self._reads >= 0 else b""

    def is_spent(self, _: int, has_error: bool) -> bool:
        self._reports -= 1
        return has_error or self._reports < 0

    def close(self, source: bytes) -> bool:
        """Whether the parser's input was cut short. From now on nodes read their text from `source`, at no cost."""
        was_cut_short = self._reads < 0
        self._source = source
        self._reads = math.inf
        return was_cut_short
