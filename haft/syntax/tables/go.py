"""Go."""

import re
from bisect import bisect_left
from collections.abc import Sequence

import tree_sitter_go
from tree_sitter import Node

from haft.syntax import literals, misread, rules
from haft.syntax.rules import code, shaped, text
from haft.syntax.table import Item, Table, directives, each, kinds
lazy from haft.syntax.repair import dialects
lazy from haft.syntax.repair.braces import Braces

_BYTE = rb"[0-7]{3}|x[0-9a-fA-F]{2}"
_NUMERIC = _BYTE + rb"|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}"
# Each kind of literal may escape only its own quote.
_STRING = literals.escapes(b'\\"abfnrtv', _NUMERIC, byte=_BYTE)
_RUNE = literals.escapes(b"\\'abfnrtv", _NUMERIC, byte=_BYTE)
_COMMA_LISTS = (
    "argument_list parameter_list literal_value type_arguments type_parameter_list type_conversion_expression"
    " type_instantiation_expression"
)
_STATEMENT_LISTS = (
    "source_file statement_list field_declaration_list interface_type import_spec_list const_declaration var_spec_list"
    " type_declaration"
)
# Any line but one that is blank, or only a comment, or plainly unfinished.
_LINES = rb"(?m)^(?![ \t]*+(?://[^`\n]*+)?\n)(?![^/\n]*+(?<=[{(,])\n).*+\n"
_ENDS_A_STATEMENT = kinds('break continue fallthrough return ++ -- ) ] } " `')
_NAMED_TYPES = kinds("type_identifier qualified_type generic_type")
_CASES = kinds("expression_case type_case communication_case default_case")
_WITH_A_HEAD = kinds("if_statement for_statement expression_switch_statement type_switch_statement")
_IN_A_HEAD = kinds(
    "binary_expression unary_expression selector_expression call_expression expression_list expression_statement"
    " short_var_declaration assignment_statement for_clause range_clause type_assertion_expression send_statement"
)
_RECEIVER = kinds("parameter_list parameter_declaration pointer_type generic_type parenthesized_type")


def _import(node: Node, parent: Node) -> list[Item] | None:
    """The comments straight above `import "C"` are C, and are compiled."""
    if b'"C"' not in text(node):
        return None
    preamble: list[Item] = []
    siblings = parent.children
    at = bisect_left(siblings, node.start_byte, key=lambda each: each.start_byte)
    while at and siblings[at - 1].is_extra and siblings[at - 1].end_point[0] + 1 >= siblings[at].start_point[0]:
        at -= 1
        preamble.append(text(siblings[at]))
    return shaped(node.type, [*preamble, *node.children])


def _results(node: Node, parent: Node) -> Sequence[Item] | None:
    """Gives `func f() (int)` the form of `func f() int`."""
    if node.named_child_count > 1 or parent.child_by_field_name("result") != node:
        return None
    if not node.named_child_count:
        return []
    only = node.named_children[0]
    return only.children if only.child_count == 1 else None


def _ends_a_statement(node: Node) -> bool:
    """Whether Go puts a semicolon at a line break after this."""
    token = misread.last_token(node)
    return token.is_named or token.type in _ENDS_A_STATEMENT


def _is_cut_short(parent: Node, before: Node, after: Node) -> bool:
    return before.type not in _CASES and _ends_a_statement(before)


def _follows_a_line_end(semicolon: Node) -> bool:
    before = misread.previous(semicolon) if semicolon.type == ";" else None
    return before is not None and misread.is_broken(before, semicolon) and _ends_a_statement(before)


def _shares_a_line(word: Node) -> bool:
    """The last statement of a case needs its semicolon too."""
    case = word.parent
    before = misread.previous(case) if case and case.type in _CASES and not word.is_named else None
    return before is not None and _ends_a_statement(before) and not misread.is_broken(misread.last_token(before), word)


def _composite(node: Node, parent: Node) -> list[Item] | None:
    """In the head of an `if`, a `for` or a `switch`, the brace of a bare `T{}` opens the block."""
    above: Node | None = parent
    while above and above.type in _IN_A_HEAD:
        above = above.parent
    if not above or above.type not in _WITH_A_HEAD or node.children[0].type not in _NAMED_TYPES:
        return None
    return [b"\0bare", *shaped(node.type, node.children)]


def _parentheses_matter(inner: Node, node: Node, parent: Node) -> bool:
    """Go takes none around what it defers or starts, nor around a name that `:=` declares."""
    if parent.type == "expression_list":
        sign = misread.following(parent)
        return sign is not None and sign.type == ":="
    return parent.type in ("go_statement", "defer_statement")


def _unreadable(source: bytes) -> bool:
    """Go wants UTF-8 even in a comment, with a byte order mark at the start only."""
    return not rules.is_utf8(source) or source.find(b"\xef\xbb\xbf", 1) > 0


def _method(node: Node) -> list[tuple[str, Node | None]]:
    owner = next(rules.find(node.child_by_field_name("receiver"), kinds("type_identifier"), _RECEIVER), None)
    return [(f"{rules.name(owner)}.{rules.name(node.child_by_field_name('name'))}", None)]


def _type(node: Node) -> list[tuple[str, Node | None]]:
    body = node.child_by_field_name("type")
    return [(rules.name(node.child_by_field_name("name")), body if body and body.type == "interface_type" else None)]


def _values(node: Node) -> list[tuple[str, Node | None]]:
    return [(rules.name(each), None) for each in node.children_by_field_name("name") if text(each) not in (b",", b"_")]


def _is_counted(node: Node) -> bool:
    """With iota, or with no value written, a constant's value comes from its place in the group."""
    values = [spec.child_by_field_name("value") for spec in code(node)]
    return any(value is None or re.search(rb"\biota\b", text(value)) for value in values)


GO = Table(
    grammar=tree_sitter_go.language,
    layout=lambda source: Braces(dialects.GO, source),
    comments=kinds("comment"),
    directive=directives(
        rb"^//(?:[a-z0-9]+:[a-z0-9]|line |export |extern |sys(?:nb)?\s)|^/\*line |^//\s*(?:\+[a-z]|nolint|import \")"
        rb"|^// Code generated .* DO NOT EDIT"
    ),
    passage=re.compile(rb"(?i)//\s*(?:unordered )?output:"),
    misread=misread.any_of(
        misread.line_ends(_LINES, kinds(f"{_STATEMENT_LISTS} block"), _is_cut_short),
        misread.token(rb";", _follows_a_line_end),
        misread.token(rb"case|default", _shares_a_line),
        misread.stray_comma(kinds(_COMMA_LISTS)),
    ),
    unreadable=_unreadable,
    optional=each(_STATEMENT_LISTS, ";") | each(_COMMA_LISTS, ","),
    rules=each("int_literal float_literal imaginary_literal", literals.number(any_radix=True))
    | each("import_declaration import_spec", _import)
    | {
        "interpreted_string_literal": literals.quoted(_STRING),
        "rune_literal": literals.quoted(_RUNE),
        "composite_literal": _composite,
        "raw_string_literal": lambda node, _: literals.string(b'"', [text(node)[1:-1]]),
        "empty_statement": rules.dropped_in("statement_list"),
        "parameter_list": _results,
        "parenthesized_expression": rules.parentheses(
            operators="binary_expression unary_expression selector_expression call_expression index_expression"
            " slice_expression type_assertion_expression",
            atoms="identifier int_literal float_literal call_expression selector_expression index_expression",
            ranked="binary_expression unary_expression",
            matter=_parentheses_matter,
        ),
    },
    definitions=each("function_declaration method_elem", rules.leaf)
    | each("type_spec type_alias", _type)
    | each("const_spec var_spec", _values)
    | {"method_declaration": _method},
    groups=kinds("const_declaration var_declaration var_spec_list type_declaration"),
    indivisible={"const_declaration": _is_counted},
)
