"""HCL, from tree-sitter's trees. Literals are data, and any other expression is its tokens."""

import re
from functools import cache
from itertools import pairwise

import tree_sitter_hcl
from tree_sitter import Language, Node

from haft.findings.data import Cause
from haft.syntax.formats import directives
from haft.syntax.formats.unread import DEEPEST, Unreadable
from haft.syntax.formats.values import Kind, Span, Value, decimal
from haft.syntax.parsing import parse_as

# The grammar wraps a value in several of these.
_WRAPPERS = frozenset({"expression", "literal_value", "collection_value", "template_expr", "operation"})
_IN_TEMPLATES = frozenset(
    {"template_interpolation", "template_if_intro", "template_else_intro", "template_if_end"}
    | {"template_for_start", "template_for_end"}
)
_OPENERS = frozenset(
    {"(", "[", "tuple_start", "object_start", "template_interpolation_start", "template_directive_start"}
)
_WORDS = {"bool_lit": Kind.BOOLEAN, "null_lit": Kind.NULL}
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|(.))|\$(\$\{)|%(%\{)|(\n)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}


@cache
def _language() -> Language:
    return Language(tree_sitter_hcl.language())


def read(source: bytes) -> list[Value]:
    tree = parse_as(_language(), source, source)
    if tree is None:
        raise Unreadable(Cause.INVALID)
    reader = _Reader(source)
    members = []
    for part in reader.parts(tree):
        if part.type != "body":
            raise _invalid(part)
        members = reader.body(part, 1)
    roots = [Value(Kind.MAPPING, 0, 0, "", members)]
    directives.attach(source, roots, sorted(reader.comments))
    return roots


def _invalid(node: Node) -> Unreadable:
    return Unreadable(Cause.INVALID, node.start_point.row + 1)


def _number(written: str) -> str:
    """HCL has one type of number, but tools that read it may have two, so `1.0` is not `1`."""
    if written.isdigit():
        return written.lstrip("0") or "0"
    number = decimal(written)
    return f"{number}.0" if number.isdigit() else number


def _is_on_a_new_line(node: Node, before: Node) -> bool:
    return node.start_point.row > before.end_point.row


class _Reader:
    """The grammar takes a line break for a space. HCL does not, so this refuses what HCL would."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self.comments: set[Span] = set()

    def parts(self, node: Node) -> list[Node]:
        """A node's children other than comments."""
        parts = []
        for child in node.children:
            if child.type == "comment":
                self.comments.add((child.start_byte, child.end_byte))
            else:
                parts.append(child)
        return parts

    def body(self, node: Node, depth: int) -> list[Value]:
        statements = self.parts(node)
        for before, statement in pairwise(statements):
            if not _is_on_a_new_line(statement, before):
                raise _invalid(statement)
        return [self._block(each, depth) if each.type == "block" else self._pair(each, depth) for each in statements]

    def _block(self, node: Node, depth: int) -> Value:
        parts = self.parts(node)
        opening = next(position for position, part in enumerate(parts) if part.type == "block_start")
        if _is_on_a_new_line(parts[opening], parts[0]):
            raise _invalid(parts[opening])
        if depth + opening > DEEPEST:
            raise Unreadable(Cause.NESTING)
        names = [self._string(part) if part.type == "string_lit" else self._text(part) for part in parts[:opening]]
        body = parts[opening + 1]
        members = []
        if body.type == "body":
            members = self.body(body, depth + opening)
            self._check_braces(parts[opening], self.parts(body), parts[-1])
        block = Value(Kind.BLOCK, node.start_byte, node.end_byte, "", members, names.pop())
        for name in reversed(names):
            block = Value(Kind.HEADING, block.start, block.end, "", [block], name)
        return block

    def _check_braces(self, opening: Node, statements: list[Node], closing: Node) -> None:
        """A block's braces share no line with its body, unless both do and the body is one attribute."""
        breaks = _is_on_a_new_line(statements[0], opening), _is_on_a_new_line(closing, statements[-1])
        is_one_attribute = [each.type for each in statements] == ["attribute"]
        if not all(breaks) and (any(breaks) or not is_one_attribute):
            raise _invalid(opening)

    def _pair(self, node: Node, depth: int) -> Value:
        """An attribute, or a member of an object."""
        key, sign, expression = self.parts(node)
        if _is_on_a_new_line(sign, key) or _is_on_a_new_line(expression, sign):
            raise _invalid(sign)
        value = self._value(expression, depth, may_wrap=False)
        value.start, value.end = node.start_byte, node.end_byte
        value.name = self._text(key)
        if not value.name.replace("-", "_").isidentifier():
            name = self._value(key, depth, may_wrap=False)
            value.name = name.text if name.children is None else value.name
            if name.kind is not Kind.TEXT:
                value.mark = f"key {name.kind}"
        return value

    def _value(self, node: Node, depth: int, *, may_wrap: bool) -> Value:
        if depth > DEEPEST:
            raise Unreadable(Cause.NESTING)
        start, end = node.start_byte, node.end_byte
        node, may_wrap = self._unwrapped(node, may_wrap=may_wrap)
        if node.type == "string_lit":
            return Value(Kind.TEXT, start, end, self._string(node))
        if node.type in _WORDS:
            return Value(_WORDS[node.type], start, end, self._text(node))
        if node.type == "tuple":
            items = [
                self._value(item, depth + 1, may_wrap=True) for item in self.parts(node) if item.type == "expression"
            ]
            return Value(Kind.LIST, start, end, "", items)
        if node.type == "object":
            return Value(Kind.MAPPING, start, end, "", [self._pair(each, depth + 1) for each in self._members(node)])
        tokens = self._tokens(node, depth, may_wrap=may_wrap)
        if tokens[-1][0].isdigit() and tokens[:-1] in ([], ["-"]):
            number = "".join(tokens)
            return Value(Kind.INTEGER if number.lstrip("-").isdigit() else Kind.FLOAT, start, end, number)
        return Value(Kind.EXPRESSION, start, end, " ".join(tokens))

    def _unwrapped(self, node: Node, *, may_wrap: bool) -> tuple[Node, bool]:
        """A value without what surrounds it and changes nothing: parentheses, or `"${` and `}"`."""
        while node.type in _WRAPPERS or node.type == "quoted_template":
            parts = self.parts(node)
            if len(parts) == 1:
                node = parts[0]
            elif len(parts) == 3 and parts[0].type == "(" and parts[2].type == ")":
                node, may_wrap = parts[1], True
            elif inner := self._lone_interpolation(node, parts):
                node, may_wrap = inner, True
            else:
                break
        return node, may_wrap

    def _lone_interpolation(self, node: Node, parts: list[Node]) -> Node | None:
        if node.type != "quoted_template" or len(parts) != 3 or parts[1].type != "template_interpolation":
            return None
        if self._text(node) != f'"{self._text(parts[1])}"' or not self._text(node).startswith('"${'):
            return None
        inner = self.parts(parts[1])
        return inner[1] if len(inner) == 3 and inner[1].type == "expression" else None

    def _members(self, node: Node) -> list[Node]:
        parts = self.parts(node)
        for before, part in pairwise(parts):
            if before.type == part.type == "object_elem" and not _is_on_a_new_line(part, before):
                raise _invalid(part)
        return [part for part in parts if part.type == "object_elem"]

    def _tokens(self, node: Node, depth: int, *, may_wrap: bool) -> list[str]:
        # The grammar has about three levels for each one of the text.
        if depth > 3 * DEEPEST:
            raise Unreadable(Cause.NESTING)
        if node.type == "numeric_lit":
            return [_number(self._text(node))]
        if node.type == "string_lit":
            return [repr(self._string(node))]
        if node.type == "heredoc_template":
            return [self._text(node)]
        if node.type == "quoted_template":
            return [self._template(node, depth + 1)]
        if node.type == "object":
            members = [self._member_tokens(member, depth + 2) for member in self._members(node)]
            return ["{", *(token for member in members for token in member), "}"]
        if not node.child_count or node.type == "legacy_index":
            return ["".join(self._text(node).split())]
        tokens: list[str] = []
        parts = self.parts(node)
        is_inside = False
        for position, part in enumerate(parts):
            if position and not (may_wrap or is_inside) and _is_on_a_new_line(part, parts[position - 1]):
                raise _invalid(part)
            if part.type != "," or (position + 1 < len(parts) and parts[position + 1].type == "expression"):
                tokens += self._tokens(part, depth + 1, may_wrap=may_wrap or is_inside)
            is_inside = part.type in _OPENERS or (is_inside and part.type not in {")", "]"})
        return tokens

    def _member_tokens(self, member: Node, depth: int) -> list[str]:
        key, sign, value = self.parts(member)
        if _is_on_a_new_line(sign, key) or _is_on_a_new_line(value, sign):
            raise _invalid(sign)
        return [*self._tokens(key, depth, may_wrap=False), "=", *self._tokens(value, depth, may_wrap=False), ","]

    def _template(self, node: Node, depth: int) -> str:
        """A template's text as it stands, since the grammar drops its spaces, with the code in it as tokens."""
        pieces = []
        position = node.start_byte
        waiting = [node]
        while waiting:
            part = waiting.pop()
            if part.type not in _IN_TEMPLATES:
                waiting += part.children[::-1]
                continue
            # The grammar may count the spaces before `${` as part of it.
            written = self._source[part.start_byte : part.end_byte]
            start = part.end_byte - len(written.lstrip())
            pieces.append(self._source[position:start].decode())
            pieces.append(" ".join(self._tokens(part, depth + 1, may_wrap=True)))
            position = part.end_byte
        pieces.append(self._source[position : node.end_byte].decode())
        return "".join(pieces)

    def _string(self, node: Node) -> str:
        def unescaped(found: re.Match[str]) -> str:
            if digits := found[1] or found[2]:
                return chr(int(digits, 16))
            if text := found[4] or found[5] or _ESCAPED.get(found[3]):
                return text
            raise _invalid(node)

        return _ESCAPE.sub(unescaped, self._text(node)[1:-1])

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode().strip()
