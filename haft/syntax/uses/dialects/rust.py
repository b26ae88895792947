"""Rust."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from haft.syntax import rules
from haft.syntax.rules import code, name, text
from haft.syntax.table import each, kinds
from haft.syntax.uses.dialect import CALL, EVERY, FIRST, ITEM, SELF, UNKNOWN, Dialect, Link, Path, Role, pick
from haft.syntax.uses.effects import Effect
from haft.syntax.uses.mentions import Write, words
from haft.syntax.uses.units import Collector, Place

_PLACEHOLDER = re.compile(r"[{:.](\w+)(?=[}:$])")
_DEFINED = re.compile(r"\b(?:static|ref|mut|const|fn|struct|enum|type|mod|trait)\s+(?=(\w+))")
_LINT = re.compile(rb"#!\[\s*(?:allow|warn|deny|forbid|expect|doc)\b")
_RELATIVE = ("self", "super", "crate")


def _use(collector: Collector, node: Node, place: Place) -> bool:
    """Each leaf of the tree of paths stands alone. How they are grouped in braces means nothing."""
    attributes = [one for one in place.extent if one != node]
    visibility = b"".join(text(child) for child in node.children if child.type == "visibility_modifier")
    pending: list[tuple[Node, Path]] = [(one, ()) for one in pick(node, "argument")]
    for top, prefix in pending:
        if top.type == "use_list":
            pending += [(child, prefix) for child in code(top)]
            continue
        if top.type == "scoped_use_list":
            pending += [(one, (*prefix, *_steps(pick(top, "path")))) for one in pick(top, "list")]
            continue
        path = (*prefix, *_steps(pick(top, "path") if top.type == "use_as_clause" else [top]))
        path = path[:-1] if path[-1] == "self" and len(path) > 1 else path
        bound = name(top.child_by_field_name("alias")) or path[-1]
        source = tuple(step for step in path if step not in _RELATIVE)
        if bound in ("*", "_"):
            unit = collector.opened(attributes, place, "::".join(path), at=top)
        else:
            unit = collector.imported(attributes, place, bound, source=source, at=top)
            if visibility and source:
                unit.writes += (Write(source, Effect.EXPORTS),)
        unit.words = [visibility, "::".join(path).encode(), bound.encode()]
    return True


def _steps(nodes: list[Node]) -> Path:
    return tuple(step for node in nodes for step in re.findall(r"[\w#]+|\*", name(node)))


def _crate(collector: Collector, node: Node, place: Place) -> bool:
    if len(place.extent) > 1:  # `#[macro_use]`
        collector.opened(place.extent, place, name(node.child_by_field_name("name")))
    collector.imported(place.extent, place, name(pick(node, "name alias")[-1]))
    return True


def _inner_attribute(collector: Collector, node: Node, place: Place) -> bool:
    if not _LINT.match(text(node)):
        collector.set_from_here(collector.stated([node], place), until=node.parent)
    return True


def _macro(collector: Collector, node: Node, place: Place) -> bool:
    """A macro among the items may define a name, as `thread_local!` does, or add to any that it is given."""
    unit = collector.add(place.extent, place)
    unit.is_ordered = False
    unit.writes += tuple(Write((word,), Effect.ASSIGNS) for word in _DEFINED.findall(name(node)))
    unit.writes += tuple(Write((word,), Effect.PASSES) for word in words(node))
    return True


def _tokens(node: Node) -> Iterator[Path]:
    """The grammar leaves a macro's arguments as loose tokens. Its walk takes each for a plain name as well."""
    path: list[str] = []
    is_joined = False
    for token in node.children:
        word = name(token) if not token.child_count else ""
        if token.type in ("identifier", "self", "metavariable"):
            if not is_joined:
                yield from [tuple(path)] if len(path) > 1 else ()
                path = []
            path.append(SELF if word in ("self", "Self") and not path else word)
        elif token.type == "token_tree" and path:
            path.append(CALL)
        elif word in (".", "::"):
            path = path or [UNKNOWN]
        elif not token.is_extra:
            yield from [tuple(path)] if len(path) > 1 else ()
            path = []
        if token.type.endswith("string_literal"):
            yield from ((one,) for one in _PLACEHOLDER.findall(name(token)))
        is_joined = word in (".", "::") or (is_joined and token.is_extra)


def _relative(node: Node) -> Iterator[Path]:
    """`super::f` may be the `f` of any module around this one."""
    if text(node).startswith((b"self", b"super", b"crate")) and (steps := _steps([node]))[0] in _RELATIVE:
        yield (*(step for step in steps if step not in _RELATIVE), CALL)


def _with_fields(node: Node) -> list[tuple[str, Node | None]]:
    body = node.child_by_field_name("body")
    has_names = body is not None and body.type != "ordered_field_declaration_list"
    return [(name(node.child_by_field_name("name")), body if has_names else None)]


DIALECT = Dialect(
    names=each("identifier type_identifier self", ()),
    member_names=kinds("field_identifier shorthand_field_identifier"),
    links=each("scoped_identifier scoped_type_identifier", Link("path name"))
    | each("generic_type generic_type_with_turbofish reference_type pointer_type", Link("type"))
    | each("parenthesized_expression unary_expression try_expression await_expression", Link(FIRST))
    | {
        "field_expression": Link("value field"),
        "reference_expression": Link("value"),
        "generic_function": Link("function"),
        "index_expression": Link(FIRST, ITEM),
        "call_expression": Link("function", CALL),
        "struct_expression": Link("name", CALL),
    },
    keywords={"self": SELF, "Self": SELF},
    extra_paths=each("token_tree token_repetition", _tokens)
    | each("scoped_identifier scoped_type_identifier", _relative),
    destructured=kinds("struct_pattern"),
    constructors=kinds("drop"),
    functions=kinds("function_item closure_expression"),
    blocks=kinds("block for_expression function_type"),
    parameters={"parameter": "pattern", "closure_parameters": EVERY},
    declarations=each("let_declaration for_expression", "pattern"),
    patterns=each("tuple_pattern mut_pattern ref_pattern reference_pattern slice_pattern tuple_expression", EVERY),
    assignments={"assignment_expression": "left"},
    updates={"compound_assignment_expr": "left", "reference_expression": "value"},
    update_tokens={"reference_expression": kinds("mutable_specifier")},
    bodies=kinds("block"),
    readers={
        "use_declaration": _use,
        "extern_crate_declaration": _crate,
        "inner_attribute_item": _inner_attribute,
        "macro_invocation": _macro,
        "expression_statement": _macro,
    },
    definitions=each("struct_item union_item enum_item", _with_fields)
    | each("field_declaration enum_variant", rules.leaf),
    roles={
        "impl_item": Role.EXTENSION,
        "trait_item": Role.INTERFACE,
        "enum_item": Role.ENUM,
        "mod_item": Role.NAMESPACE,
        "function_signature_item": Role.FUNCTION,
        "macro_definition": Role.MACRO,
    },
    bases=lambda node: [*pick(node, "trait"), *(one for bounds in pick(node, "bounds") for one in code(bounds))],
    has_macros=True,
)
