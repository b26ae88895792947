"""A language's table, joined to its parser and indexed by the grammar's numbers for its nodes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser, Range

from haft.syntax.languages import LANGUAGES
from haft.syntax.rules import mark
from haft.syntax.table import Rule, Table

# What the walk does with a node. Any other node has no entry, and is hashed as it stands.
SKIP, COMMENT, SPECIAL = 1, 2, 3

# The parser reports every hundred steps. This allows 25 steps a byte.
_REPORTS_A_BYTE = 0.25
# Below this size the worst input is over quickly, and counting would only slow the usual one.
_COUNTED_FROM = 1 << 14
_CHUNK = 1 << 12
# Python's scanner reads to the end of a run of comments from each line of it, which takes no steps. This is 64 MiB.
_READS = 1 << 14


class Unread(NamedTuple):
    """Bytes that do not parse. The parser was given something simpler in their place, so they count as text."""

    start: int
    end: int
    reach: tuple[int, int]
    """They are part of every definition that overlaps these bytes."""


class Tree(NamedTuple):
    grammar: Grammar
    root: Node
    unread: Sequence[Unread] = ()


class Grammar:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._language = language = Language(table.grammar())
        numbers = range(language.node_kind_count)
        types = [language.node_kind_for_id(number) or "" for number in numbers]
        # A keyword can have the name of a node, as `class` does, and no entry for the node is meant for it.
        named = [kind if language.node_kind_is_named(number) else "" for number, kind in enumerate(types)]
        covered = {
            *table.definitions,
            *table.wrappers,
            *table.before,
            *table.after,
            *table.unparsed,
            *table.indivisible,
        }

        self.marks = [mark(kind) for kind in types]
        self.rules: list[Rule | None] = [
            table.rules.get(node or f"'{kind}'") for node, kind in zip(named, types, strict=True)
        ]
        self.covered = [kind in covered for kind in named]
        self.usual = [
            COMMENT if kind in table.comments else SPECIAL if self.rules[number] or self.covered[number] else 0
            for number, kind in enumerate(named)
        ]
        skipping = {
            tokens: [SKIP if types[number] in tokens.split(" ") else self.usual[number] for number in numbers]
            for tokens in set(table.optional.values())
        }
        self.actions = [skipping[table.optional[kind]] if kind in table.optional else self.usual for kind in named]
        """By the parent's number, then the child's."""

    def for_source(self, source: bytes) -> Grammar:
        own_rules = self.table.own_rules(source)
        return Grammar(replace(self.table, rules={**self.table.rules, **own_rules})) if own_rules else self

    def parse(self, source: bytes, spelled: bytes | None = None) -> Node | None:
        """The root of a tree with no error in it. `spelled` is the text to parse in place of the source."""
        text = source if spelled is None else spelled
        if self.table.compiler(text) is not None:
            return None
        for stand_in in self.table.stand_ins(text, lambda each: parse_as(self._language, each, each)):
            if root := parse_as(self._language, source, stand_in):
                return root if self.table.misread(root, text) is None else None
        return None

    def error_offset(self, source: bytes) -> int:
        """About where the first error is, in a source that does not parse."""
        budget = _Budget(source)
        try:
            tree = Parser(self._language).parse(budget.read, progress_callback=lambda at, _: budget.is_spent(at, False))
        except ValueError:  # It was stopped.
            return 0
        node = tree.root_node
        budget.close(source)
        if not node.has_error:
            return self.table.misread(node, source) or 0
        while inner := next((child for child in node.children if child.has_error), None):
            node = inner
        return node.start_byte


def parse_as(language: Language, source: bytes, stand_in: bytes) -> Node | None:
    """The tree of the stand-in, whose nodes give the text of the source."""
    # Each call has its own parser, so threads share nothing.
    parser = Parser(language)
    if len(source) < _COUNTED_FROM and stand_in == source:
        root = parser.parse(source).root_node
        return None if root.has_error else root
    if stand_in != source:
        parser.included_ranges = _ranges(source, stand_in)
    budget = _Budget(stand_in)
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


class _Budget:
    """Bounds a parse by its work and not by the clock, so that every machine gives the same answer."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._reports = max(len(source), _COUNTED_FROM) * _REPORTS_A_BYTE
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


def candidates(language: str) -> Iterator[Grammar]:
    """The grammars to try for a language. Each is loaded only when it is reached."""
    return map(_load_table, LANGUAGES[language].tables)


def load(language: str) -> Grammar:
    """The first grammar to try for a language."""
    return next(candidates(language))


@cache
def _load_table(table: str) -> Grammar:
    module_name, _, table_name = table.partition(".")
    module = import_module(f"haft.syntax.tables.{module_name}")
    return Grammar(getattr(module, table_name))
