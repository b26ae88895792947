"""Ruby."""

import re
from collections.abc import Sequence

import tree_sitter_ruby
from tree_sitter import Node

from haft.syntax import literals, misread, rules
from haft.syntax.rules import code, shaped, text
from haft.syntax.table import Item, Table, directives, each, kinds
lazy from haft.syntax.repair import indents

_BYTE = rb"[0-7]{1,3}|x[0-9a-fA-F]{1,2}"
_VALUE = literals.escapes(b"\\'\"#abefnrtv", _BYTE, byte=_BYTE, also={b"\n": b"", b"s": b" "})
_SINGLE = re.compile(rb"\\([\\'])")
_CONTROL = re.compile(rb"\\[cCM]")
_VARIABLES = kinds("constant scope_resolution class_variable instance_variable global_variable identifier")
_TARGETS = kinds("left_assignment_list destructured_left_assignment rest_assignment")
_STATEMENTS = "program body_statement block_body then else do begin ensure method singleton_method class module"
_PARENTHESES = rules.parentheses(operators="binary", atoms="integer float", ranked="binary")
_WHOLE = kinds("assignment operator_assignment if unless while until elsif if_modifier unless_modifier binary")
_UNRANKED = {b"and", b"or", b"**", b"==", b"===", b"!=", b"<=>", b"=~", b"!~"}
_EXPRESSIONS = kinds("binary identifier constant integer float string instance_variable conditional")
_COMMA_LISTS = "array hash argument_list"
# The breaks before what could go on with the line above.
_LINES = rb"""\n(?<!\\\n)(?=[ \t]*+(?:[^\w\s#.)\]}@$"']|(?:in|do|if|unless|while|until|rescue)\b))"""
_LISTS = kinds("program body_statement block_body then else do begin ensure parenthesized_statements interpolation")
_HAS_A_BODY = kinds(
    "method singleton_method class module singleton_class if unless elsif case case_match when in_clause rescue"
    " while until for block do_block begin_block end_block"
)
_ENDS_A_STATEMENT = kinds(') ] } " / ` end -> return yield break next redo retry nil true false self super')
_ENDS_A_HEAD = kinds(", = . superclass method_parameters exception_variable in if_guard unless_guard")
_GOES_ON = kinds(") ] } | : . &. && || and or")
_TEXTS = kinds("string regex subshell delimited_symbol string_array symbol_array heredoc_body")


def _string(node: Node, parent: Node) -> list[Item] | None:
    parts: list[Item] = []
    for piece in [node] if node.type == "string" else node.children:
        source, base = text(piece), piece.start_byte
        if source.startswith(b"'"):
            parts.append(_SINGLE.sub(rb"\1", source[1:-1]))
        elif source.startswith(b'"') and not _CONTROL.search(source):
            at = 1
            for child in piece.children:
                if child.type == "interpolation":
                    parts += (_VALUE(source[at : child.start_byte - base]), child)
                    at = child.end_byte - base
            parts.append(_VALUE(source[at:-1]))
        else:
            return rules.exact(node, parent) if piece is node else None
    return literals.string(b"", parts)


def _parentheses(node: Node, parent: Node) -> Sequence[Item] | None:
    """They can hold statements and change how a command's arguments are read, so few are dropped."""
    inner = rules.unwrap(node)[0]
    if parent.type not in _WHOLE or inner.type not in _EXPRESSIONS:
        return None
    if parent.type == "binary" or inner.type == "binary":
        operators = {text(each.child_by_field_name("operator")) for each in (inner, parent) if each.type == "binary"}
        if operators & _UNRANKED or any(child.type == "call" for child in code(inner)):
            return None
    return _PARENTHESES(node, parent)


def _spaced(node: Node, parent: Node) -> list[Item] | None:
    """What `a -1` and `a [1]` mean depends on whether `a` is a variable, so their spacing is kept."""
    left, operator = node.children[0], node.children[1]
    if left.type != "identifier" or operator.start_byte == left.end_byte:
        return None
    if operator.type == "[" or (operator.type in "- + * & / % <<" and node.children[2].start_byte == operator.end_byte):
        return shaped(node.type, [b"\0spaced", *node.children])
    return None


def _keyword_call(node: Node, parent: Node) -> list[Item] | None:
    """`defined?(a) && b` asks about `a`, and `defined? (a) && b` about it all. So it is with `not`."""
    word, operand = node.children[0], node.children[-1]
    if word.type in ("not", "defined?") and operand.start_byte > word.end_byte and text(operand).startswith(b"("):
        return shaped(node.type, [b"\0spaced", *node.children])
    return None


def _conditional(node: Node, parent: Node) -> list[Item] | None:
    """Against a name, `:` makes a symbol or a label, and `?` a character or a method."""
    for sign in node.children:
        if sign.type in ("?", ":"):
            before, after = sign.prev_sibling, sign.next_sibling
            if (before and before.end_byte == sign.start_byte) or (after and after.start_byte == sign.end_byte):
                return rules.verbatim(node, parent)
    return None


def _is_cut_short(parent: Node, before: Node, after: Node) -> bool:
    """Whether Ruby ends the statement at this line break, where the grammar reads on."""
    token = misread.last_token(before)
    if not token.is_named and token.type not in _ENDS_A_STATEMENT:
        return False
    if parent.type in _HAS_A_BODY:
        return after.type in _ENDS_A_HEAD
    return after.type not in _GOES_ON and parent.type not in _TEXTS


def _is_far_from_its_text(node: Node) -> bool:
    """A heredoc starts on the next line, even if that is in the middle of something."""
    if node.type != "heredoc_beginning":
        return False
    row = node.start_point[0] + 1
    first = rules.root_of(node).descendant_for_point_range((row, 0), (row, 1))
    while first and first.type != "heredoc_body":
        first = first.parent
    return first is None


def _assigned(node: Node) -> list[tuple[str, Node | None]]:
    found = rules.find(node.child_by_field_name("left"), _VARIABLES, _TARGETS)
    return [(rules.name(each).replace("::", "."), None) for each in found]


RUBY = Table(
    grammar=tree_sitter_ruby.language,
    layout=lambda source: indents.Ruby(source),  # noqa: PLW0108  (it defers the import)
    comments=kinds("comment"),
    directive=directives(
        rb"^#!|(?P<top>coding\s*[:=])|(?i:(?:frozen.string.literal|warn.indent|shareable.constant.value)\s*:)"
        rb"|#\s*(?:rubocop|standard|typed|steep|reek)\s*:|:nocov:|^#: |@rbs\b"
    ),
    misread=misread.any_of(
        misread.line_ends(_LINES, _LISTS, _is_cut_short),
        misread.token(rb"<<(?=\S)", _is_far_from_its_text),
        misread.token(rb"\\(?=\n)", lambda node: node.type in ("string_array", "symbol_array")),
        misread.token(rb"\(\s*;", lambda node: node.type in (";", "empty_statement")),
        misread.stray_comma(kinds(_COMMA_LISTS)),
    ),
    optional=each(f"{_STATEMENTS} singleton_class", ";") | each(_COMMA_LISTS, ","),
    rules=each("string chained_string", _string)
    | each("heredoc_body regex subshell delimited_symbol bare_string bare_symbol", rules.exact)
    | each("integer float", literals.number(any_radix=True))
    | each("binary element_reference", _spaced)
    | {"unary": _keyword_call, "conditional": _conditional}
    | {"empty_statement": rules.nothing, "parenthesized_statements": _parentheses},
    definitions=each("method singleton_method alias", rules.leaf)
    | each("class module singleton_class", rules.scope)
    | each("assignment operator_assignment", _assigned),
    # A call wraps the definition in `private def a`.
    wrappers=kinds("call if_modifier unless_modifier"),
    groups=kinds("argument_list if unless elsif then else begin"),
    after=kinds("heredoc_body"),
)
