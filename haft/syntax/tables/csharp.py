"""C#."""

import re

import tree_sitter_c_sharp
from tree_sitter import Node

from haft.syntax import literals, misread, rules
from haft.syntax.rules import text
from haft.syntax.table import Item, Table, directives, each, kinds
lazy from haft.syntax.repair import dialects
lazy from haft.syntax.repair.braces import Braces

_VALUE = literals.escapes(b"\\'\"abfnrtv", rb"0|x[0-9a-fA-F]{1,4}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}")
# Comments, strings that can span lines or hold code, and directives other than a plain #else.
_HARD_TO_CUT = re.compile(rb'/[/*]|[@$"]"|\\u|#(?!else\n)')
_TOKEN = re.compile(rb""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w.@\x80-\xff]+|[-+*/%^&|<>=!?:]+|\S""")
_COMMA_LISTS = (
    "initializer_expression enum_member_declaration_list anonymous_object_creation_expression switch_expression"
    " collection_expression property_pattern_clause list_pattern attribute_list"
)
_STATEMENTS = kinds(
    "invocation_expression assignment_expression postfix_unary_expression await_expression object_creation_expression"
)
_FIELDS = "field_declaration event_field_declaration"


def _verbatim(node: Node, parent: Node) -> list[Item]:
    source = text(node)
    if not source.endswith(b'"'):
        return rules.verbatim(node, parent)
    return literals.string(b'"', [source[2:-1].replace(b'""', b'"')])


def _other_branch(node: Node, parent: Node) -> list[Item]:
    """The grammar parses the first branch of an #if, and leaves the others as text."""
    source = text(node)
    if not _HARD_TO_CUT.search(source):
        return rules.shaped(node.type, _TOKEN.findall(source))
    if b"@" in source or b'"""' in source:
        return rules.verbatim(node, parent)
    return rules.shaped(node.type, [b"\n".join(line.strip() for line in source.split(b"\n") if line.strip())])


def _parentheses_matter(inner: Node, node: Node, parent: Node) -> bool:
    """`(f());` is no statement, and what follows an arrow may have to be one."""
    if parent.type in ("lambda_expression", "arrow_expression_clause"):
        return inner.type in _STATEMENTS
    return parent.type in ("expression_statement", "for_statement")


def _operator(node: Node) -> list[tuple[str, Node | None]]:
    symbol = node.child_by_field_name("operator") or node.child_by_field_name("type")
    return [("operator" + "".join(rules.name(symbol).split()), None)]


CSHARP = Table(
    grammar=tree_sitter_c_sharp.language,
    layout=lambda source: Braces(dialects.CSHARP, source),
    comments=kinds("comment documentation_comment"),
    directive=directives(rb"^//\s*(?:ReSharper (?:disable|restore)|<auto-?generated|csharpier-ignore|dotcover )"),
    misread=misread.any_of(misread.directive_after_code, misread.stray_comma(kinds(_COMMA_LISTS))),
    optional=each(_COMMA_LISTS, ","),
    rules=each("string_literal character_literal", literals.quoted(_VALUE))
    | each("integer_literal real_literal", literals.number(any_radix=False))
    | each("raw_string_literal interpolation_format_clause", rules.verbatim)
    | {
        "verbatim_string_literal": _verbatim,
        "interpolated_string_expression": rules.exact,
        "preproc_else": _other_branch,
        "preproc_arg": lambda node, _: [b"\0=" + text(node).strip()],
        "empty_statement": rules.dropped_in("block"),
        "parenthesized_expression": rules.parentheses(
            # (a?.b).c ends the chain, and (a)(b) may be a cast, so only names and numbers count as whole.
            operators="binary_expression prefix_unary_expression postfix_unary_expression conditional_expression"
            " cast_expression as_expression is_expression is_pattern_expression await_expression range_expression"
            " member_access_expression conditional_access_expression invocation_expression element_access_expression"
            " switch_expression with_expression interpolation constant_pattern relational_pattern",
            atoms="integer_literal string_literal",
            ranked="binary_expression conditional_expression",
            matter=_parentheses_matter,
        ),
    },
    definitions=each("class_declaration struct_declaration interface_declaration record_declaration", rules.scope)
    | each("method_declaration constructor_declaration property_declaration event_declaration", rules.leaf)
    | each("enum_declaration delegate_declaration local_function_statement", rules.leaf)
    | each("operator_declaration conversion_operator_declaration", _operator)
    | each(_FIELDS, rules.declarators(f"{_FIELDS} variable_declaration"))
    | {
        "indexer_declaration": lambda node: [("this", None)],
        "destructor_declaration": lambda node: [("~" + rules.leaf(node)[0][0], None)],
    },
    groups=kinds("namespace_declaration file_scoped_namespace_declaration declaration_list global_statement"),
    after=kinds("preproc_else"),
    unparsed=kinds("preproc_else"),
)
