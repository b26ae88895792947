"""A language's table, joined to its parser and indexed by the grammar's numbers for its nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from haft.syntax.languages import LANGUAGES
from haft.syntax.parsing import Budget, parse_as
from haft.syntax.rules import mark
from haft.syntax.table import Rule, Table

# What the walk does with a node. Any other node has no entry, and is hashed as it stands.
SKIP, COMMENT, SPECIAL = 1, 2, 3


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
        budget = Budget(source)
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
