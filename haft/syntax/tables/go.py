"""Go."""

import re
from bisect import bisect_left
from collections.abc import Sequence

import tree_sitter_go
from tree_sitter import Node

from haft.syntax import literals, rules
from haft.syntax.rules import code, shaped, text
from haft.syntax.table import Item, Table, directives, each, kinds
lazy from haft.syntax.repair import dialects
lazy from haft.syntax.repair.braces import Braces

_BYTE = rb"[0-7]{3}|x[0-9a-fA-F]{2}"
_VALUE = literals.escapes(b"\\'\"abfnrtv", _BYTE + rb"|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}", byte=_BYTE)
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
    optional=each("source_file statement_list field_declaration_list interface_type import_spec_list", ";")
    | each("const_declaration var_spec_list type_declaration", ";")
    | each("argument_list parameter_list literal_value type_arguments type_parameter_list", ",")
    | each("type_conversion_expression type_instantiation_expression", ","),
    rules=each("int_literal float_literal imaginary_literal", literals.number(any_radix=True))
    | each("interpreted_string_literal rune_literal", literals.quoted(_VALUE))
    | each("import_declaration import_spec", _import)
    | {
        "raw_string_literal": lambda node, _: literals.string(b'"', [text(node)[1:-1]]),
        "empty_statement": rules.dropped_in("statement_list"),
        "parameter_list": _results,
        "parenthesized_expression": rules.parentheses(
            operators="binary_expression unary_expression selector_expression call_expression index_expression"
            " slice_expression type_assertion_expression",
            atoms="identifier int_literal float_literal call_expression selector_expression index_expression",
            ranked="binary_expression unary_expression",
        ),
    },
    definitions=each("function_declaration method_elem", rules.leaf)
    | each("type_spec type_alias", _type)
    | each("const_spec var_spec", _values)
    | {"method_declaration": _method},
    groups=kinds("const_declaration var_declaration var_spec_list type_declaration"),
    indivisible={"const_declaration": _is_counted},
)
