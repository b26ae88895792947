"""Turns a syntax tree into a list of tokens that is the same for every cosmetic variant of the code.

A leaf gives its text. Any other node gives its type, its children and a closing mark, so the shape of the tree counts.
Text that the grammar leaves between children counts too, unless it is whitespace.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from haft.syntax.comments import instruction
from haft.syntax.grammar import COMMENT, SKIP, Grammar, Unread
from haft.syntax.rules import CLOSE, root_of
from haft.syntax.table import Embedded, Item

DEEPEST = 500
"""Levels of the tree. A level that a table rewrites counts up to three times."""

# Each level of embedded code is parsed again, so it is charged as this many levels of the tree.
_EMBEDDED = 30
_DELIMITERS = re.compile(rb"^(?:#|//|/\*)|\*/$")
_REST_OF_LINE = re.compile(rb"[ \t]*(?:\n|\Z)")
_OTHER_LINE_ENDS = re.compile(rb"\xe2\x80[\xa8\xa9]|\xc2\x85")


class TooDeep(Exception):
    pass


class Comment(NamedTuple):
    start: int
    end: int
    alone: bool
    """Nothing precedes it on its line."""
    token: bytes | None
    """Set for a directive."""


class Walk:
    def __init__(self, grammar: Grammar, source: bytes, unread: Sequence[Unread] = ()) -> None:
        self.grammar = grammar
        self.source = source
        self.unread = unread
        """In the order of the source."""
        self._unread_starts = {each.start for each in unread}
        self.tokens: list[bytes] = []
        self.ranges: dict[int, tuple[int, int]] = {}
        """By the id of a node that may be part of a symbol, where its tokens are."""
        self.comments: list[Comment] = []
        self._passage_end = -1
        self._read_rows: set[int] | None = None

    def items(self, items: Sequence[Item], parent: Node, depth: int) -> None:
        tokens, usual = self.tokens, self.grammar.usual
        for item in items:
            if type(item) is bytes:
                tokens.append(item)
            elif isinstance(item, Node):
                kind = item.kind_id
                if usual[kind] == COMMENT:
                    self._comment(item)
                else:
                    self._special(item, kind, parent, depth + 1)
            elif isinstance(item, Embedded):
                self._embedded(item, parent, depth)

    def _special(self, node: Node, kind: int, parent: Node, depth: int) -> None:
        if depth > DEEPEST:
            raise TooDeep
        grammar, tokens = self.grammar, self.tokens
        first = len(tokens)
        rule = grammar.rules[kind]
        if rule and (items := rule(node, parent)) is not None:
            self.items(items, node, depth + 1)
        elif node.child_count:
            self._branch(node, kind, node.start_byte, node.end_byte, depth + 1)
        else:
            tokens.append(self.source[node.start_byte : node.end_byte] or b"\0=")
        if grammar.covered[kind]:
            self.ranges[node.id] = (first, len(tokens))

    def _branch(self, node: Node, kind: int, at: int, last: int, depth: int) -> None:
        # Most of the time goes here, which is why leaves are handled in line.
        if depth > DEEPEST:
            raise TooDeep
        source, tokens, grammar = self.source, self.tokens, self.grammar
        actions = grammar.actions[kind]
        tokens.append(grammar.marks[kind])
        for child in node.children:
            start = child.start_byte
            if start != at and not source[at:start].isspace():
                self._between(at, start)
            at = child.end_byte
            kind = child.kind_id
            if not (action := actions[kind]):
                if child.child_count:
                    self._branch(child, kind, start, at, depth + 1)
                else:
                    tokens.append(source[start:at] or b"\0=")
            elif action == COMMENT:
                self._comment(child)
            elif action != SKIP:
                self._special(child, kind, node, depth + 1)
        if at != last:
            self._between(at, last)
        tokens.append(CLOSE)

    def _between(self, start: int, end: int) -> None:
        if hidden := self.source[start:end].replace(b"\\\n", b"").strip().removeprefix(b"\xef\xbb\xbf"):
            self.tokens.append(b"\0=" + hidden)

    def _comment(self, node: Node) -> None:
        source, table, start, end = self.source, self.grammar.table, node.start_byte, node.end_byte
        if start in self._unread_starts:  # It only holds the place of a statement.
            self.tokens.append(b"\0?")
            return
        body = source[start:end].rstrip()
        before = start
        while before and source[before - 1] in b" \t":
            before -= 1
        alone = not before or source[before - 1] == ord("\n")
        continues = self._passage_end >= 0 and before == self._passage_end + 1
        in_passage = continues or (table.passage is not None and table.passage.match(body) is not None)
        self._passage_end = end if in_passage else -1
        token = None
        if in_passage or (not body.isascii() and _OTHER_LINE_ENDS.search(body)):
            token = b"\0#" + body
        elif match := table.directive.search(body):
            # Most directives act on their own line or on the next, so it counts whether they stand alone.
            on_top = match.lastgroup == "top" and node.start_point[0] < 2
            words = [match[0]] if match.lastgroup == "tag" else _DELIMITERS.sub(b"", body).split()
            by_line = alone and match.lastgroup != "node"
            token = b"\0#%d%d%d" % (by_line, start == 0 and body.startswith(b"#!"), on_top) + b" ".join(words)
        elif table.read_comments and self._is_read(node, table.read_comments):
            token = b"\0#" + b" ".join(body.split())
        elif words_of_instruction := instruction(source, start, body):
            # One with code after it on its line is about that code.
            by_line = alone and _REST_OF_LINE.match(source, start + len(body)) is not None
            token = b"\0#%d" % by_line + words_of_instruction
        if token:
            self.tokens.append(token)
        self.comments.append(Comment(start, start + len(body), alone, token))

    def _is_read(self, comment: Node, find: Callable[[Node, bytes], set[int]]) -> bool:
        if self._read_rows is None:
            self._read_rows = find(root_of(comment), self.source)
        return comment.start_point[0] in self._read_rows

    def _embedded(self, item: Embedded, parent: Node, depth: int) -> None:
        if root := self.grammar.parse(item.source):
            inner = Walk(self.grammar, item.source)
            inner.items(item.part(root), root, depth + _EMBEDDED)
            self.tokens += inner.tokens
        else:
            self.items(item.otherwise, parent, depth + 1)
