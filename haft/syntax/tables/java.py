"""Java."""

import re

import tree_sitter_java
from tree_sitter import Node

from haft.syntax import literals, misread, rules
from haft.syntax.rules import text
from haft.syntax.table import Table, directives, each, kinds
lazy from haft.syntax.repair import dialects
lazy from haft.syntax.repair.braces import Braces

_VALUE = literals.escapes(b"\\'\"bfnrt", rb"[0-3][0-7]{0,2}|[4-7][0-7]?|u[0-9a-fA-F]{4}")
# The compiler reads \u escapes before anything else, so these end a comment or a string, or start an escape.
# It also refuses one without its four digits, even in a comment.
_EARLY_ESCAPE = re.compile(rb"(?<!\\)(?:\\\\)*\\u++(?:00(?:0[aAdD]|2[2aAfF]|5[cC])|(?![0-9a-fA-F]{4}))")
_STATEMENTS = kinds("method_invocation assignment_expression update_expression object_creation_expression")
_NOTHING_MAY_FOLLOW = kinds("return_statement throw_statement break_statement continue_statement import_declaration")


def _is_unreachable(semicolon: Node) -> bool:
    before = misread.previous(semicolon) if semicolon.type == ";" else None
    return before is not None and before.type in _NOTHING_MAY_FOLLOW


def _parentheses_matter(inner: Node, node: Node, parent: Node) -> bool:
    """`(f());` is no statement, and in `(a).b` the `a` cannot be a class or a package."""
    if parent.type in ("field_access", "method_invocation", "method_reference"):
        return inner.type in ("identifier", "field_access")
    if parent.type == "lambda_expression":  # Its body may have to be a statement.
        return inner.type in _STATEMENTS
    if parent.type == "unary_expression":  # The lowest number can only be written straight after its sign.
        return text(inner).startswith((b"2147483648", b"9223372036854775808"))
    return parent.type in ("expression_statement", "for_statement", "switch_label")


JAVA = Table(
    grammar=tree_sitter_java.language,
    layout=lambda source: Braces(dialects.JAVA, source),
    comments=kinds("line_comment block_comment"),
    directive=directives(
        rb"CHECKSTYLE[:.]|\bNOPMD\b|^//\s*noinspection|\$NON-NLS|@formatter:|spotless:|^//(?:DEPS|JAVA) "
        rb"|(?P<tag>@deprecated\b)"
    ),
    unreadable=lambda source: b"\\u" in source and _EARLY_ESCAPE.search(source) is not None,
    misread=misread.token(rb";" + misread.GAP + rb";", _is_unreachable),
    optional=each("array_initializer element_value_array_initializer enum_body", ",")
    | each("block class_body interface_body program enum_body_declarations resource_specification", ";"),
    rules=each("string_literal character_literal", literals.quoted(_VALUE))
    | each(
        "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal"
        " decimal_floating_point_literal hex_floating_point_literal",
        literals.number(any_radix=False),
    )
    | {
        "enum_body_declarations": lambda node, _: rules.without(node, ";"),
        "parenthesized_expression": rules.parentheses(
            operators="binary_expression unary_expression update_expression ternary_expression cast_expression"
            " instanceof_expression field_access method_invocation array_access method_reference"
            " object_creation_expression",
            atoms="identifier this decimal_integer_literal string_literal method_invocation field_access array_access",
            ranked="binary_expression unary_expression ternary_expression",
            matter=_parentheses_matter,
        ),
    },
    definitions=each("class_declaration interface_declaration enum_declaration record_declaration", rules.scope)
    | each("method_declaration constructor_declaration compact_constructor_declaration", rules.leaf)
    | each("annotation_type_element_declaration enum_constant", rules.leaf)
    | each("field_declaration constant_declaration", rules.declarators("field_declaration constant_declaration"))
    | {"annotation_type_declaration": rules.scope},
    groups=kinds("enum_body_declarations"),
)
