"""JavaScript, TypeScript and TSX."""

import re
from collections.abc import Sequence
from dataclasses import replace

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Node

from haft.syntax import literals, misread, rules
from haft.syntax.rules import code, count, shaped, text, without
from haft.syntax.table import Item, Rule, Table, directives, each, kinds
from haft.syntax.tables.javascript_misread import COMMA_LISTS, MISREAD
from haft.syntax.tables.javascript_stand_ins import stand_ins
lazy from haft.syntax.repair import dialects
lazy from haft.syntax.repair.braces import Braces

_VALUE = literals.escapes(
    b"\\'\"`/bfnrtv",
    # A module refuses the other octal escapes, so they equal only themselves.
    rb"0(?!\d)|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|u\{[0-9a-fA-F]+\}",
    also={b"\n": b""},
)
_PLAIN_KEY = re.compile(rb"[A-Za-z_$][\w$]*|0|[1-9]\d{0,14}")
_KEYED = kinds(
    "pair pair_pattern method_definition property_signature method_signature public_field_definition"
    " field_definition enum_assignment enum_body"
)
_CHAIN = kinds("member_expression subscript_expression call_expression non_null_expression")
_CASTS = kinds("as_expression satisfies_expression")
# Each cast lists what is under it, so in a long chain none needs to go all the way down.
_MOST_CASTS = 6
_RELATIONS = (b"<", b">", b"<=", b">=", b"in", b"instanceof")
_OPEN = _CASTS | kinds(
    "binary_expression unary_expression update_expression await_expression ternary_expression type_assertion"
    " arrow_function yield_expression assignment_expression augmented_assignment_expression union_type"
    " intersection_type"
)
_TIGHT = _CASTS | kinds(
    "binary_expression unary_expression update_expression await_expression new_expression type_assertion"
)
_IN_A_HEAD = kinds("sequence_expression variable_declarator lexical_declaration variable_declaration")
_LIKE_A_PARAMETER = kinds("type_identifier predefined_type object_type tuple_type this_type")
_MISREAD_TYPE = re.compile(rb"\b(?:unique|new|readonly)\b")
_LINE_BREAK = re.compile(rb"(?<![ \t])[ \t]*\n[ \t\n]*")
_NAMES = kinds("identifier shorthand_property_identifier_pattern")
_PATTERNS = kinds("object_pattern array_pattern pair_pattern rest_pattern object_assignment_pattern assignment_pattern")
_EXPORTS = re.compile(r"^(?:module\.)?exports\.|prototype\.")


def _string(node: Node, parent: Node) -> list[Item]:
    body = text(node)[1:-1]
    if parent.type == "jsx_attribute":
        return literals.string(b"jsx", [body.replace(b"&quot;", b'"').replace(b"&apos;", b"'")])
    if parent.type == "expression_statement":  # With an escape in it, "use strict" is no directive.
        return literals.string(b"directive", [body])
    if parent.type in _KEYED and _PLAIN_KEY.fullmatch(body) and body != b"new":
        keys = ("key", "name", "property")
        if parent.type == "enum_body" or any(parent.child_by_field_name(key) == node for key in keys):
            return [body]
    return literals.string(b"", [_VALUE(body)])


def _regex(node: Node, parent: Node) -> list[Item]:
    if any(child.is_extra for child in node.children):
        return rules.verbatim(node, parent)
    return [b"\0=" + text(node.child(1)), b"\0=" + bytes(sorted(text(node).rpartition(b"/")[2]))]


def _array(node: Node, parent: Node) -> list[Item]:
    items: list[Item] = []
    filled = False
    for child in node.children:
        if child.type == ",":
            items += [] if filled else [b"\0hole"]
            filled = False
        else:
            items.append(child)
            filled = filled or (child.is_named and not child.is_extra)
    return shaped(node.type, items)


def _arrow(node: Node, parent: Node) -> list[Item] | None:
    """Gives `(a) => b` the form of `a => b`."""
    if _is_operand(node, parent):
        return _refused(node)
    parameters = node.child_by_field_name("parameters")
    if not parameters or parameters.named_child_count != 1:
        return None
    only = parameters.named_children[0]
    if only.type == "required_parameter" and only.child_count == 1:
        only = only.children[0]
    if only.type != "identifier":
        return None
    return shaped(node.type, [only if child == parameters else child for child in node.children])


def _new(node: Node, parent: Node) -> list[Item] | None:
    link = node.child_by_field_name("constructor")
    while link and link.type in _CHAIN:
        if link.type == "call_expression" or _is_optional(link):
            return _refused(node)
        link = link.child(0)
    if node.child_by_field_name("arguments"):
        return None
    return shaped(node.type, [*node.children, *shaped("arguments", [b"(", b")"])])


def _is_optional(link: Node) -> bool:
    return bool(count(link, "optional_chain") or count(link, "?."))


def _await(node: Node, parent: Node) -> list[Item] | None:
    """The grammar reads `await a as T` as `await (a as T)`, where the cast is really the outer one."""
    cast = node.children[-1]
    if cast.type not in _CASTS:
        return None
    if cast.children[0].type not in _CHAIN | {"identifier"}:
        return rules.verbatim(node, parent)
    value, *rest = cast.children
    return shaped(cast.type, [*shaped(node.type, [*node.children[:-1], value]), *rest])


def _own_rules(source: bytes) -> dict[str, Rule]:
    """An old script may have a function called `await`, and then its parentheses are those of a call."""
    is_a_name = re.search(rb"await(?:(?<=function await)\b|\s*=[^=>])", source)
    return {"await_expression": rules.verbatim} if is_a_name else {}


def _leading(node: Node, parent: Node) -> list[Item] | None:
    """In `a => {b: c}` the language sees a block where the grammar sees an object, so `({b: c})` must differ.

    The same goes for the start of a statement, and for a function or class straight after `export default`.
    """
    first, above = node, parent
    while above.start_byte == node.start_byte and above.type != "expression_statement" and above.parent:
        first, above = above, above.parent
    if node.type != "object":
        leads = above.type in ("export_statement", "expression_statement")
        return [b"\0leading", *shaped(node.type, node.children)] if leads else None
    leads = above.type == "expression_statement" or (above.type == "arrow_function" and first.next_sibling is None)
    return rules.verbatim(node, parent) if leads else None


def _postfix(node: Node, parent: Node) -> list[Item] | None:
    """TypeScript's grammar reads `a + b!` as `(a + b)!`, and does the like with type arguments, casts and `readonly`.

    Where it may have, its tree cannot stand in for the parentheses, so the operators around them are listed as written.
    """
    operand = node.child(node.child_count - 1 if node.type == "readonly_type" else 0)
    if not operand or operand.type not in _OPEN:
        return None
    written: list[str] = []
    stack = [operand]
    casts = 0
    while stack:
        top = stack.pop()
        written.append(top.type if top.type in _OPEN or top.type.startswith("parenthesized") else "")
        casts += top.type in _CASTS
        if top.type in _OPEN and (casts <= _MOST_CASTS or top.type not in _CASTS):
            stack += code(top)
    if _CASTS.issuperset(filter(None, written)):
        return None
    return [b"\0written " + " ".join(written).encode(), *shaped(node.type, node.children)]


def _refused(node: Node) -> list[Item]:
    """For what the language takes only in parentheses, where the grammar does without them."""
    return [b"\0bare", *shaped(node.type, node.children)]


def _is_operand(node: Node, parent: Node) -> bool:
    if parent.type in _CHAIN or parent.type == "ternary_expression":
        return parent.start_byte == node.start_byte
    return parent.type in _TIGHT


def _heritage(node: Node, parent: Node) -> list[Item] | None:
    return _refused(node) if any(child.type in _OPEN for child in node.children) else None


def _needs_parentheses(node: Node, operator: bytes) -> bool:
    if operator == b"**":
        return node.children[0].type in ("unary_expression", "await_expression", "type_assertion")
    # The first part of a loop's head ends at an `in`.
    part = node
    while part.parent and (part.parent.type in _OPEN or part.parent.type in _IN_A_HEAD):
        part = part.parent
    return part.parent is not None and part.parent.child_by_field_name("initializer") == part


def _associative(node: Node, parent: Node) -> list[Item] | None:
    """Lists the operands of `a && (b && c)`, or the members of a union, whatever their grouping."""
    if node.type == "binary_expression":
        operator = text(node.child_by_field_name("operator"))
        if operator in (b"**", b"in") and _needs_parentheses(node, operator):
            return _refused(node)
        if operator not in (b"&&", b"||", b"??"):
            return None
    else:
        operator = b"|" if node.type == "union_type" else b"&"
    token = operator.decode()
    items: list[Item] = []
    stack = [node]
    while stack:
        top = stack.pop()
        inner, among = rules.unwrap(top) if top.type.startswith("parenthesized") else (top, [top])
        if top.type in ("constructor_type", "readonly_type") and operator in b"|&" and top.end_byte < node.end_byte:
            return rules.verbatim(node, parent)  # The grammar ends these too early.
        if inner.type != node.type or not count(inner, token):
            items.append(top)
        elif inner is top:
            stack += reversed(without(top, token))
        else:
            stack += reversed(among)
    alone = sum(not item.is_extra for item in items if isinstance(item, Node)) == 1
    return items if alone else shaped(node.type, [operator, *items])


def _jsx(node: Node, parent: Node) -> list[Item]:
    """An element's text is what is left when JSX has trimmed its lines, with each {" "} as a space."""
    source, base = text(node), node.start_byte
    parts: list[Item] = []
    at = 0
    for child in node.children:
        if child.type in ("jsx_text", "html_character_reference"):
            continue
        lines = _LINE_BREAK.split(source[at : child.start_byte - base])
        parts.append(b" ".join(filter(None, lines)))
        at = child.end_byte - base
        is_space = child.type == "jsx_expression" and text(child)[1:-1].strip() in (b'" "', b"' '")
        parts.append(b" " if is_space else child)
    return literals.string(b"element", parts)


def _parentheses_matter(inner: Node, node: Node, parent: Node) -> bool:
    if parent.type == "expression_statement":
        return inner.type in ("string", "internal_module")
    if inner.type == "sequence_expression" and parent.type in ("jsx_expression", "for_in_statement"):
        return True
    if parent.type == "pair" and (owner := parent.parent) and misread.parent_type(owner) == "import_attribute":
        return True
    if parent.type in _OPEN and inner.type in _OPEN - _CASTS and inner.children[-1].type in _CASTS:
        return True  # A cast that the grammar gave to the last operand may belong further out.
    if inner.type == parent.type == "binary_expression":
        operators = {text(each.child_by_field_name("operator")) for each in (inner, parent)}
        # TypeScript's grammar groups a < b < c to the right, and `??` may not be mixed with `||` or `&&`.
        return operators.issubset(_RELATIONS) or operators in ({b"??", b"||"}, {b"??", b"&&"})
    if inner.type in _CASTS and parent.type in _CASTS:
        return parent.parent is not None and parent.parent.type in _OPEN - _CASTS
    is_head = parent.type in _CHAIN and parent.child(0) == node
    while inner.type in _CHAIN and (is_head or parent.type in _OPEN):
        # They end an optional chain: (a?.b).c throws where a?.b.c does not.
        if is_head and _is_optional(inner):
            return True
        inner = inner.children[0]
        if inner.type in _OPEN:  # The grammar took `await a<T>()` for a call: see `_postfix`.
            return True
    return False


def _type_parentheses_matter(inner: Node, node: Node, parent: Node) -> bool:
    if _MISREAD_TYPE.search(text(inner)) or parent.type == "implements_clause":
        return True
    # Before the arrow of a function, `(B) =>` starts the type of another function.
    while parent.end_byte == node.end_byte and parent.parent:
        parent = parent.parent
    return parent.type == "arrow_function" and inner.type in _LIKE_A_PARAMETER


def _key(node: Node | None) -> str:
    """The same name however a formatter quotes or wraps it."""
    written = rules.name(node)
    return re.sub(r"[\s'\"]", "", written) if written.startswith("[") else written.strip("'\"")


def _member(node: Node) -> list[tuple[str, Node | None]]:
    key = node.child_by_field_name("name") or node.child_by_field_name("property")
    return [(_key(key), None)]


def _scope(node: Node) -> list[tuple[str, Node | None]]:
    return [(_key(node.child_by_field_name("name")), node.child_by_field_name("body"))]


def _members(value: Node | None) -> Node | None:
    if value and value.type == "class":
        return value.child_by_field_name("body")
    return value if value and value.type == "object" else None


def _variable(node: Node) -> list[tuple[str, Node | None]]:
    target = node.child_by_field_name("name")
    if target and target.type == "identifier":
        return [(rules.name(target), _members(node.child_by_field_name("value")))]
    found = rules.find(target, _NAMES, _PATTERNS)
    return [(rules.name(each), None) for each in found if not _is_default(each)]


def _is_default(node: Node) -> bool:
    return node.parent is not None and node.parent.child_by_field_name("right") == node


def _assigned(node: Node) -> list[tuple[str, Node | None]]:
    """CommonJS exports, and methods put on a prototype."""
    target = "".join(rules.name(node.child_by_field_name("left")).split())
    members = _members(node.child_by_field_name("right"))
    if target == "module.exports":
        return [(target, None), ("", members)]
    name, found = _EXPORTS.subn("", target)
    return [(name, members)] if found else []


def _pair(node: Node) -> list[tuple[str, Node | None]]:
    return [(_key(node.child_by_field_name("key")), None)]


def _default(node: Node) -> Sequence[tuple[str, Node | None]]:
    """An expression that is reached among the definitions is the value of `export default`, or is thrown away."""
    return [("default", _members(node))] if node.parent and node.parent.type == "export_statement" else []


_OPERATORS = (
    "binary_expression unary_expression update_expression await_expression ternary_expression member_expression"
    " subscript_expression call_expression new_expression"
)
_SEMICOLONS = (
    "expression_statement lexical_declaration variable_declaration return_statement throw_statement break_statement"
    " continue_statement debugger_statement do_statement import_statement export_statement class_body"
    " type_alias_declaration function_signature ambient_declaration import_alias using_declaration class_static_block"
)

JAVASCRIPT = Table(
    grammar=tree_sitter_javascript.language,
    layout=lambda source: Braces(dialects.JAVASCRIPT, source),
    comments=kinds("comment"),
    directive=directives(
        rb"@ts-|^///\s*<|\b(?:eslint|oxlint|tslint|stylelint)[-:]|^/\*\s*(?:eslint|globals?|jshint|exported)\s"
        rb"|\b(?:prettier|biome|deno-lint|deno-fmt)-ignore|\b[cv]8 ignore"
        rb"|(?P<node>\bistanbul ignore|[@#]__[A-Z_]+__|\bwebpack[A-Z])"
        rb"|@(?:jsx|flow\b|noflow\b|vite-ignore|jest-environment|vitest-environment|deno-types|refresh\b)|\$Flow"
        rb"|^//[#@] source(?:Mapping)?URL|^(?:///?|/\*)\s*#(?:if|ifn?def|else|elif|endif)\b"
    ),
    misread=MISREAD,
    stand_ins=stand_ins,
    own_rules=_own_rules,
    optional=each(_SEMICOLONS, ";") | each(COMMA_LISTS, ",") | each("object_type interface_body", ", ;"),
    rules=each("array array_pattern", _array)
    | each("binary_expression union_type intersection_type", _associative)
    | each("class_heritage extends_clause", _heritage)
    | each("object function_expression generator_function class", _leading)
    | each("template_string template_literal_type", rules.exact)
    | {
        "string": _string,
        "regex": _regex,
        "number": literals.number(any_radix=True, one_type=True),
        "arrow_function": _arrow,
        "yield_expression": lambda node, parent: _refused(node) if _is_operand(node, parent) else None,
        "new_expression": _new,
        "await_expression": _await,
        "jsx_element": _jsx,
        "empty_statement": rules.dropped_in("program statement_block switch_case switch_default"),
        "parenthesized_expression": rules.parentheses(
            operators=f"{_OPERATORS} as_expression satisfies_expression non_null_expression type_assertion"
            " instantiation_expression",
            atoms="identifier this number string template_string regex true false null undefined array object"
            " function_expression class member_expression subscript_expression call_expression jsx_element"
            " jsx_self_closing_element",
            ranked=f"{_OPERATORS} assignment_expression augmented_assignment_expression arrow_function"
            " sequence_expression",
            also={"as_expression satisfies_expression": "await_expression as_expression new_expression"}
            | {"ternary_expression": "as_expression satisfies_expression"},
            matter=_parentheses_matter,
        ),
        "parenthesized_type": rules.parentheses(
            operators="union_type intersection_type array_type lookup_type index_type_query readonly_type"
            " conditional_type optional_type infer_type",
            atoms="type_identifier predefined_type generic_type literal_type object_type tuple_type type_query",
            ranked="union_type intersection_type conditional_type",
            also={"conditional_type": "function_type"},
            matter=_type_parentheses_matter,
        ),
    },
    definitions=each("function_declaration generator_function_declaration function_signature", rules.leaf)
    | each("type_alias_declaration enum_declaration", rules.leaf)
    | each("class_declaration abstract_class_declaration interface_declaration internal_module module", _scope)
    | each("method_definition method_signature abstract_method_signature property_signature", _member)
    | each("field_definition public_field_definition", _member)
    | each("function_expression generator_function arrow_function class object call_expression", _default)
    | {"variable_declarator": _variable, "assignment_expression": _assigned, "pair": _pair},
    wrappers=kinds(
        "export_statement ambient_declaration lexical_declaration variable_declaration expression_statement"
    ),
    groups=kinds("statement_block if_statement else_clause try_statement catch_clause finally_clause"),
    before=kinds("decorator"),
)
TYPESCRIPT = replace(
    JAVASCRIPT,
    grammar=tree_sitter_typescript.language_typescript,
    rules={
        **JAVASCRIPT.rules,
        **each(
            "call_expression instantiation_expression non_null_expression readonly_type as_expression"
            " satisfies_expression",
            _postfix,
        ),
    },
)
TSX = replace(TYPESCRIPT, grammar=tree_sitter_typescript.language_tsx)
