"""Rust."""

import re
from collections.abc import Sequence
from functools import partial

import tree_sitter_rust
from tree_sitter import Node

from haft.syntax import literals, misread, rules
from haft.syntax.rules import code, count, shaped, text, without
from haft.syntax.table import Embedded, Item, Rule, Table, directives, each, kinds
from haft.syntax.tables import rust_docs
lazy from haft.syntax.repair import dialects
lazy from haft.syntax.repair.braces import Braces

_VALUE = literals.escapes(b"\\'\"nrt", rb"0|x[0-9a-fA-F]{2}|u\{[0-9a-fA-F]+\}", byte=b"x")
_NUMBER = literals.number(any_radix=True)
_CONTINUATION = re.compile(rb"(\\\\)|\\\n[ \t\n]*")
_JUMPS = kinds("return_expression break_expression continue_expression")
_LOOPS = kinds("for_expression while_expression")
_COMPARISONS = (b"==", b"!=", b"<", b"<=", b">", b">=")
_IN_A_CONDITION = kinds("binary_expression unary_expression let_condition let_chain range_expression")
_WITH_A_CONDITION = _LOOPS | kinds("if_expression match_expression expression_statement")
_COMMA_LISTS = (
    "arguments parameters closure_parameters type_arguments type_parameters where_clause field_declaration_list"
    " ordered_field_declaration_list enum_variant_list field_initializer_list array_expression match_arm"
    " tuple_expression tuple_type tuple_pattern tuple_struct_pattern struct_pattern slice_pattern for_lifetimes"
)
_OWNER = kinds("generic_type reference_type pointer_type scoped_type_identifier dynamic_type")
_OPERATOR = re.compile(rb"<<=|>>=|\.\.[.=]|[-+*/%^&|<>=!]=|::|->|=>|<-|&&|\|\||<<|>>|\.\.|.", re.DOTALL)
_PUNCTUATION = re.compile(rb"[-+*/%^&|<>=!.:]+")
# The macros of the standard library and of the usual crates whose arguments are ordinary expressions.
# Any other macro may tell one token from another, so each of its tokens counts.
_EXPRESSION_MACROS = kinds(
    "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne matches vec format format_args print"
    " println eprint eprintln write writeln panic unreachable unimplemented todo dbg concat env include_str"
    " include_bytes compile_error cfg trace debug info warn error anyhow bail ensure format_err json params"
)


def _string(node: Node, parent: Node) -> list[Item]:
    prefix, _, body = text(node).lstrip().partition(b'"')
    body = body.rpartition(b'"')[0]
    if b"r" in prefix:
        return literals.string(prefix.rstrip(b"r#"), [body])
    return literals.string(prefix, [_VALUE(_CONTINUATION.sub(rb"\1", body))])


def _tuple(node: Node, parent: Node) -> list[Item] | None:
    """The comma in `(a,)` makes a tuple."""
    size = sum(not child.is_extra for child in without(node, "(", ")", ",", "attribute_item"))
    return shaped(node.type, node.children) if size == 1 else None


def _statement(node: Node, parent: Node) -> Sequence[Item]:
    # The last semicolon of a block discards its value, unless there is none to discard.
    return without(node, ";") if node.children[0].type in _JUMPS | _LOOPS else node.children


def _empty(node: Node, parent: Node) -> list[Item] | None:
    """A second semicolon means nothing, but the grammar may give a block's or a macro's first one this type."""
    if parent.type != "block":  # Between items, Rust refuses it.
        return [b";"]
    before = misread.previous(node)
    if before and before.type == "expression_statement" and before.children[0].type not in _LOOPS:
        return [] if count(before, ";") else [b";"]
    return [b";"] if before and before.type == "macro_invocation" else []


def _block(node: Node, parent: Node) -> Sequence[Item] | None:
    """Drops the braces around the one expression of a closure or a match arm."""
    if parent.type not in ("closure_expression", "match_arm"):
        return None
    comments: list[Node] = []
    inner = node
    while inner.type == "block" and len(inside := code(inner)) == 1:
        only = inside[0]
        if only.type == "expression_statement":
            if count(only, ";") and only.children[0].type not in _JUMPS | _LOOPS:
                break
            only = only.children[0]
        elif only.type.endswith(("_item", "_declaration", "_statement", "label")):
            break
        comments += (child for child in inner.children if child.is_extra)
        inner = only
    return None if inner is node else [*comments, inner]


def _tokens(node: Node, lenient: bool) -> list[Item]:
    """A macro's tokens. The grammar cuts operators anywhere, so they are cut again as the compiler does."""
    source, base = text(node), node.start_byte
    items: list[Item] = []
    at = 0
    for child in node.children:
        start, end = child.start_byte - base, child.end_byte - base
        if start > at and (hidden := source[at:start].strip()):
            items.append(hidden)
        if not child.is_named and source[start:end] and _PUNCTUATION.fullmatch(source, start, end):
            if start == at and items and isinstance(last := items[-1], bytes) and _PUNCTUATION.fullmatch(last):
                items[-1:] = _OPERATOR.findall(last + source[start:end])
            else:
                items += _OPERATOR.findall(source[start:end])
        else:
            items.append(child)
        at = end
    if hidden := source[at:].strip():
        items.append(hidden)
    if lenient:
        solid = [child for child in node.children if not child.is_extra]
        if len(solid) > 2 and solid[-2].type == ",":
            items.remove(solid[-2])
    return shaped(node.type, items)


def _token_tree(node: Node, parent: Node, known: frozenset[str] = _EXPRESSION_MACROS) -> list[Item]:
    if parent.type == "macro_invocation":
        if rules.name(parent.child_by_field_name("macro")).rpartition("::")[2] not in known:
            return _tokens(node, lenient=False)
        inside = text(node)[1:-1]
        source = b"[%b\n];" if count(node, ";") else b"f(%b\n);"
        return [Embedded(source % inside, _tokens(node, lenient=True))]
    owner: Node | None = parent
    for _ in range(8):
        if owner and owner.type == "token_tree":
            owner = owner.parent
    return _tokens(node, lenient=owner is not None and owner.type == "attribute")


def _own_rules(source: bytes) -> dict[str, Rule]:
    """A macro that the file defines is not the well-known one of that name."""
    defined = {name.decode() for name in re.findall(rb"macro_rules!\s*(\w+)", source)}
    if defined.isdisjoint(_EXPRESSION_MACROS):
        return {}
    return {"token_tree": partial(_token_tree, known=_EXPRESSION_MACROS - defined)}


def _parentheses_matter(inner: Node, node: Node, parent: Node) -> bool:
    """Rust needs them in a chain of comparisons, before the `else` of a `let`, and around `S {}` in a condition."""
    if all(text(each.child_by_field_name("operator")) in _COMPARISONS for each in (inner, parent)):
        return True
    if parent.type == "let_declaration" and parent.child_by_field_name("alternative"):
        return True
    if b"{" not in text(inner):
        return False
    above: Node | None = parent
    while above and above.type in _IN_A_CONDITION:
        above = above.parent
    return above is not None and above.type in _WITH_A_CONDITION


def _attribute(node: Node, parent: Node) -> list[Item] | None:
    """Gives `#[derive(A, B)]` the form of `#[derive(A)] #[derive(B)]`."""
    match = re.fullmatch(rb"#\[derive\(([\w:,]*)\)\]", b"".join(text(node).split()))
    return [b"\0derive " + name for name in match[1].split(b",") if name] if match else None


def _use(node: Node, parent: Node) -> list[Item]:
    """The tokens alone, without the braces of `a::{b}`."""
    items: list[Item] = []
    stack = node.children[::-1]
    while stack:
        top = stack.pop()
        if top.is_extra or not top.child_count:
            items.append(top)
        elif top.type == "use_list" and len(code(top)) == 1 and code(top)[0].type != "self":
            stack += reversed(top.named_children)
        else:
            children = top.children
            if top.type == "use_list" and (solid := [c for c in children if not c.is_extra])[-2].type == ",":
                children = [child for child in children if child != solid[-2]]
            stack += reversed(children)
    return shaped(node.type, items)


def _impl(node: Node) -> list[tuple[str, Node | None]]:
    target = node.child_by_field_name("type")
    owner = next(rules.find(target, kinds("type_identifier"), _OWNER), target)
    return [("".join(rules.name(owner).split()), node.child_by_field_name("body"))]


RUST = Table(
    grammar=tree_sitter_rust.language,
    layout=lambda source: Braces(dialects.RUST, source),
    comments=kinds("line_comment block_comment"),
    directive=directives(rb"^//[@~]|\bgrcov-excl|\bcbindgen:"),
    read_comments=rust_docs.read_rows,
    own_rules=_own_rules,
    unreadable=lambda source: not rules.is_utf8(source),
    misread=misread.any_of(
        rust_docs.MISPLACED,
        misread.token(rb"'(?:(?<=\w')|(?=[\s/]))", lambda quote: misread.parent_type(quote) in ("label", "lifetime")),
        misread.stray_comma(kinds(f"{_COMMA_LISTS} use_list")),
    ),
    optional=each(_COMMA_LISTS, ",") | {"macro_definition": ";"},
    rules=each("string_literal raw_string_literal", _string)
    | each("tuple_expression tuple_type tuple_pattern", _tuple)
    | each("integer_literal float_literal", _NUMBER)
    | each("token_tree_pattern token_repetition token_repetition_pattern", lambda node, _: _tokens(node, False))
    | {
        "char_literal": literals.quoted(_VALUE),
        "expression_statement": _statement,
        "empty_statement": _empty,
        "block": _block,
        "token_tree": _token_tree,
        "attribute_item": _attribute,
        "use_declaration": _use,
        "or_pattern": lambda node, _: node.children[1:] if node.children[0].type == "|" else None,
        "extern_modifier": lambda node, _: [b"extern"] if text(node).split()[1:] in ([], [b'"C"']) else None,
        "parenthesized_expression": rules.parentheses(
            operators="binary_expression unary_expression reference_expression field_expression call_expression"
            " index_expression try_expression await_expression type_cast_expression range_expression"
            " assignment_expression compound_assignment_expr let_condition let_chain",
            atoms="identifier self integer_literal string_literal call_expression index_expression",
            ranked="binary_expression unary_expression",
            matter=_parentheses_matter,
        ),
    },
    definitions=each("function_item function_signature_item const_item static_item type_item", rules.leaf)
    | each("struct_item enum_item union_item associated_type macro_definition", rules.leaf)
    | each("trait_item mod_item foreign_mod_item", rules.scope)
    | {"impl_item": _impl},
    before=kinds("attribute_item"),
)
