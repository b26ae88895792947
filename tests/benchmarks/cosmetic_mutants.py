"""Seeded changes of meaning. They are made from the raw syntax tree, and use none of haft's tables."""

import random
import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from haft.syntax.model import Outline
from haft.syntax.outline import outline, parse


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes

    def apply(self, source: bytes) -> bytes:
        return source[: self.start] + self.text + source[self.end :]


_SPACE = re.compile(rb"\s*")
_OPERATORS = [b"+ - * / %", b"< <= == != >= >", b"&& ||", b"and or", b"& | ^", b"<< >>", b"= += -=", b"++ --"]
_SWAPS = {one: [other for other in group.split() if other != one] for group in _OPERATORS for one in group.split()}
# The operators that every one of the languages ranks alike, loosest first.
_RANKS = {b"||": 0, b"&&": 1, b"==": 2, b"!=": 2, b"+": 3, b"-": 3, b"*": 4, b"/": 4, b"%": 4}
_KEYWORDS = {b"async", b"await", b"static", b"const", b"mut", b"pub", b"final", b"private", b"export", b"not", b"!"}
_KEYWORDS |= {b"return", b"defer", b"go", b"move", b"else", b"&", b"*", b"-", b"?", b"...", b"readonly", b"virtual"}
_TEXT = {"string_content", "string_fragment", "interpreted_string_literal_content", "raw_string_literal_content"}
_TEXT |= {"string_literal_content", "heredoc_content", "regex_pattern", "multiline_string_fragment"}
_STATEMENTS = {"expression_statement", "return_statement", "let_declaration", "assignment_statement", "assignment"}
_DIRECTIVES = {"python": b"# type: ignore", "go": b"//go:noinline", "ruby": b"# rubocop:disable all"}
_DIRECTIVES |= dict.fromkeys(("javascript", "typescript", "tsx"), b"// @ts-ignore")


def _words(node: Node) -> bytes:
    """What is left of a node under any formatter, to tell that two nodes really differ."""
    if node.is_extra:
        return b""
    if node.child_count:
        return b"".join(map(_words, node.children))
    return re.sub(rb"[^A-Za-z]", b"", node.text).lower()


class Mutator:
    def __init__(self, language: str, source: bytes, chance: random.Random) -> None:
        self.language, self.source, self.chance = language, source, chance
        stack = [parse(language, source).root]
        self.nodes: dict[str, list[Node]] = defaultdict(list)
        while stack:
            node = stack.pop()
            if "comment" not in node.type:
                stack += node.children
                for group in self._groups(node):
                    self.nodes[group].append(node)

    def _groups(self, node: Node) -> list[str]:
        kind, text = node.type, b"" if node.child_count else self.source[node.start_byte : node.end_byte]
        tests = {
            "name": kind.endswith("identifier") and text,
            "number": node.is_named and text.isdigit() and kind not in _TEXT,
            "operator": text in _SWAPS and not node.is_named,
            "keyword": text in _KEYWORDS and kind not in _TEXT and kind != "jsx_text",
            "text": kind in _TEXT,
            "statement": kind in _STATEMENTS and node.named_child_count,
            "arguments": kind in ("arguments", "argument_list") and node.named_child_count > 1,
            "binary": kind in ("binary_expression", "binary_operator", "binary"),
            "brace": kind == "}" and node.parent.type in ("block", "statement_block", "compound_statement"),
            "token": text and not node.is_named,
            "expression": node.is_named and node.child_count,
            "leaf": text,
            "named": node.is_named and kind not in _TEXT and node.parent,
            "parentheses": node.child_count > 1 and node.children[0].type == "(" and node.children[-1].type == ")",
            "separator": text in (b",", b";"),
        }
        return [group for group, holds in tests.items() if holds]

    def kinds(self) -> dict[str, tuple[str, Callable[[Node], Edit | None]]]:
        return {
            "rename": ("name", lambda node: Edit(node.end_byte, node.end_byte, b"x")),
            "change a number": ("number", lambda node: self._replace(node, b"%d" % (int(node.text) * 10 + 1))),
            "change an operator": ("operator", lambda node: self._replace(node, self.chance.choice(_SWAPS[node.text]))),
            "drop a keyword or sign": ("keyword", lambda node: self._replace(node, b" ")),
            "edit a string": ("text", self._edit_text),
            "comment a statement out": ("statement", self._comment_out),
            "swap statements": ("statement", lambda node: self._swap(node, node.next_named_sibling)),
            "swap arguments": ("arguments", lambda node: self._swap(*node.named_children[:2])),
            "regroup operators": ("binary", self._regroup),
            "move a statement into a block": ("brace", self._move_brace),
            "add a directive": ("statement", self._add_directive),
        }

    def blind_kinds(self) -> dict[str, tuple[str, Callable[[Node], Edit | None]]]:
        """Changes of layout. Many are cosmetic, and it takes a judge to say which."""
        return {
            "break a line": ("leaf", self._break_line),
            "join two lines": ("leaf", self._join_lines),
            "indent or dedent": ("leaf", self._indent),
            "add parentheses": ("named", lambda node: self._replace(node, b"(" + node.text + b")")),
            "drop parentheses": ("parentheses", lambda node: self._replace(node, b" " + node.text[1:-1] + b" ")),
            "move a parenthesis": ("expression", self._parentheses),
            "add a separator": ("leaf", lambda node: self._replace(node, node.text + self.chance.choice([b",", b";"]))),
            "drop a separator": ("separator", lambda node: self._replace(node, self.chance.choice([b"", b"\n"]))),
            "add or drop a space": ("leaf", self._space),
        }

    def mutant(self, kinds=None) -> tuple[str, Edit] | None:
        name, (group, make) = self.chance.choice(list((kinds or self.kinds()).items()))
        for _ in range(10 if self.nodes[group] else 0):
            if edit := make(self.chance.choice(self.nodes[group])):
                return name, edit
        return None

    def _gap_after(self, node: Node) -> re.Match[bytes]:
        return _SPACE.match(self.source, node.end_byte)

    def _break_line(self, node: Node) -> Edit | None:
        gap = self._gap_after(node)
        indent = b" " * self.chance.choice([0, 2, 4, node.start_point[1]])
        breaks = (
            [b"\n", b" # c\n", b" \\\n"] if self.language in ("python", "ruby") else [b"\n", b" // c\n", b" /*\n*/"]
        )
        return None if b"\n" in gap[0] else Edit(*gap.span(), self.chance.choice([b"\n", *breaks]) + indent)

    def _join_lines(self, node: Node) -> Edit | None:
        gap = self._gap_after(node)
        return Edit(*gap.span(), b" ") if b"\n" in gap[0] else None

    def _space(self, node: Node) -> Edit | None:
        gap = self._gap_after(node)
        return None if b"\n" in gap[0] else Edit(*gap.span(), b"" if gap[0] else b" ")

    def _replace(self, node: Node, text: bytes) -> Edit:
        return Edit(node.start_byte, node.end_byte, text)

    def _edit_text(self, node: Node) -> Edit | None:
        # After a letter, and not in an escape, anything that is added is part of the value. Ruby's %w[] splits words.
        if node.parent.type in ("bare_string", "bare_symbol"):
            return None
        if b"\\" in node.text or not (places := [match.end() for match in re.finditer(rb"[a-z]", node.text)]):
            return None
        at = node.start_byte + self.chance.choice(places)
        return Edit(at, at, self.chance.choice([b" ", b"\\t", b",", b";", b"()", b"\\\\"]))

    def _comment_out(self, node: Node) -> Edit | None:
        if b"\n" in node.text or not _words(node):
            return None
        return self._replace(node, (b"# " if self.language in ("python", "ruby") else b"// ") + node.text + b"\n")

    def _add_directive(self, node: Node) -> Edit | None:
        indent = self.source[node.start_byte - node.start_point[1] : node.start_byte]
        if self.language not in _DIRECTIVES or not indent.isspace():
            return None
        return Edit(node.start_byte, node.start_byte, _DIRECTIVES[self.language] + b"\n" + indent)

    def _swap(self, first: Node, second: Node | None) -> Edit | None:
        if not second or first.is_extra or second.is_extra or _words(first) == _words(second):
            return None
        between = self.source[first.end_byte : second.start_byte]
        return Edit(first.start_byte, second.end_byte, second.text + between + first.text)

    def _regroup(self, node: Node) -> Edit | None:
        """Makes `a * (b + c)` of `a * b + c`, and the reverse."""

        def rank(each: Node) -> int | None:
            operator = each.child_by_field_name("operator") if each.type == node.type else None
            return _RANKS.get(operator.text) if operator else None

        if (outer := rank(node)) is None:
            return None
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        for side in (left, right):
            if side and side.type.startswith("parenthesized") and side.named_child_count == 1:
                inner = rank(side.named_children[0])
                if inner is not None and inner < outer:
                    return self._replace(side, b" " + side.text[1:-1] + b" ")
        if left and (inner := rank(left)) is not None and (inner > outer or inner >= 3):
            start = left.child_by_field_name("right").start_byte
            return Edit(start, node.end_byte, b"(" + self.source[start : node.end_byte] + b")")
        return None

    def _move_brace(self, brace: Node) -> Edit | None:
        owner = brace.parent
        while owner.parent and owner.parent.end_byte == brace.end_byte:
            owner = owner.parent
        after = owner.next_named_sibling
        if not after or after.type not in _STATEMENTS:
            return None
        return Edit(brace.start_byte, after.end_byte, self.source[brace.end_byte : after.end_byte] + b"\n}")

    def _indent(self, node: Node) -> Edit | None:
        start = node.start_byte - node.start_point[1]
        indent = self.source[start : node.start_byte]
        if indent.strip():
            return None
        others = [
            indent + b" ",
            indent + b"  ",
            indent + b"    ",
            indent[1:],
            indent[2:],
            indent[4:],
            b"\t" + indent[8:],
        ]
        return Edit(start, node.start_byte, self.chance.choice(others))

    def _parentheses(self, node: Node) -> Edit | None:
        if node.text.startswith(b"(") and node.text.endswith(b")"):
            return self._replace(node, b" " + node.text[1:-1] + b" ")
        other = self.chance.choice(node.named_children or [node])
        if other.named_child_count:
            start = other.named_children[-1].start_byte
            return Edit(start, node.end_byte, b"(" + self.source[start : node.end_byte] + b")")
        return None


class Trial(NamedTuple):
    kind: str
    edit: Edit
    is_change: bool
    """The judge refuses the result, or gives it another meaning."""
    after: Outline | None


def trials(language: str, source: bytes, meanings: Callable, chance: random.Random, count: int) -> list[Trial]:
    """Up to `count` different changes of layout, each judged. None at all if the judge refuses the source."""
    mutator = Mutator(language, source, chance)
    mutants = filter(None, (mutator.mutant(mutator.blind_kinds()) for _ in range(count)))
    kinds = {edit: kind for kind, edit in mutants}
    texts = [edit.apply(source) for edit in kinds]
    meaning, *others = meanings([source, *texts])
    if meaning is None:
        return []
    return [
        Trial(kind, edit, other != meaning, outline(language, text))
        for (edit, kind), text, other in zip(kinds.items(), texts, others, strict=True)
    ]
