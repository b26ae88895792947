"""Go."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from haft.syntax import rules
from haft.syntax.rules import code, name, text
from haft.syntax.table import each, kinds
from haft.syntax.uses.dialect import CALL, EVERY, FIRST, ITEM, UNKNOWN, Dialect, Link, Role, pick
from haft.syntax.uses.units import Collector, Place

_VERSION = re.compile(r"[/.]v\d+$")
_IOTA = re.compile(rb"\biota\b")


def _import(collector: Collector, node: Node, place: Place) -> bool:
    for spec in rules.find(node, kinds("import_spec"), kinds("import_declaration import_spec_list")):
        (source,) = pick(spec, "path")
        alias = name(spec.child_by_field_name("name"))
        # Only the package itself says what it is called. By custom that is a word of its path's last part.
        guesses = re.findall(r"\w+", _VERSION.sub("", name(source)[1:-1]).rpartition("/")[2])
        guesses = list(dict.fromkeys([*guesses, "".join(guesses), *re.findall(r"/(v\d+)\W$", name(source))]))
        if alias in (".", "_") or not (alias or any(f"{word}.".encode() in collector.tree.source for word in guesses)):
            collector.opened([spec], place, source)
        else:
            # The comments above `import "C"` are its code.
            nodes = [node] if text(source) == b'"C"' and spec.parent == node else [spec]
            collector.imported(nodes, place, *([alias] if alias else guesses))
    return True


def _declaration(collector: Collector, node: Node, place: Place) -> bool:
    """A constant with no value repeats the last one that has, and `iota` is its place in the group."""
    keyword = collector.stated([node.children[0]], place)
    specs = [spec for child in code(node) for spec in (code(child) if child.type == "var_spec_list" else [child])]
    repeated = None
    for index, spec in enumerate(specs):
        inside = place._replace(around=(keyword,), extent=[spec])
        if not collector.define(spec, inside):
            collector.add([spec], inside)
        unit = collector.units[-1]
        if spec.type != "const_spec":
            continue
        if pick(spec, "value"):
            repeated = unit
        elif repeated:
            unit.around += (repeated,)
        if repeated and _IOTA.search(text(repeated.nodes[0])):
            unit.words = [b"%d" % index]
    return True


def _package(collector: Collector, node: Node, place: Place) -> bool:
    collector.set_from_here(collector.stated([node], place))
    return True


def _type(node: Node) -> list[tuple[str, Node | None]]:
    (shape,) = pick(node, "type")
    body = {"interface_type": shape, "struct_type": shape.named_children[-1] if shape.named_child_count else None}
    return [(name(node.child_by_field_name("name")), body.get(shape.type))]


def _field(node: Node) -> list[tuple[str, Node | None]]:
    """An embedded field has the name of its type."""
    embedded = name(node.child_by_field_name("type")).partition("[")[0].rpartition(".")[2]
    return [(word, None) for word in [name(one) for one in pick(node, "name")] or [embedded]]


def _embedded(node: Node) -> Iterator[Node]:
    for _, body in _type(node) if pick(node, "type") else ():
        for member in code(body) if body else ():
            if member.type == "type_elem":
                yield from code(member)
            elif member.type == "field_declaration" and not pick(member, "name"):
                yield from pick(member, "type")


DIALECT = Dialect(
    names=each("identifier type_identifier package_identifier", ()),
    member_names=kinds("field_identifier"),
    links=each("parenthesized_expression pointer_type parenthesized_type", Link(FIRST))
    | each("index_expression slice_expression", Link("operand", ITEM))
    | {
        "selector_expression": Link("operand field"),
        "qualified_type": Link("package name"),
        "generic_type": Link("type"),
        "unary_expression": Link("operand"),
        "call_expression": Link("function", CALL),
        "composite_literal": Link("type", CALL),
    },
    extra_paths={"keyed_element": lambda node: [(UNKNOWN, name(node.named_children[0]))]},
    functions=kinds("function_declaration method_declaration func_literal"),
    blocks=kinds(
        "block if_statement for_statement expression_case type_case default_case communication_case function_type"
        " expression_switch_statement type_switch_statement"
    ),
    parameters=each("parameter_declaration variadic_parameter_declaration", "name"),
    declarations=each("var_spec const_spec", "name") | each("short_var_declaration range_clause", "left"),
    declares=lambda node: node.type != "range_clause" or bool(rules.count(node, ":=")),
    patterns={"expression_list": EVERY},
    assignments={"assignment_statement": "left"},
    updates=each("inc_statement dec_statement", FIRST) | {"unary_expression": "operand", "send_statement": "channel"},
    update_tokens={"unary_expression": kinds("&")},
    bodies=kinds("statement_list"),
    runs_at_load=lambda function: text(function.child_by_field_name("name")) == b"init",
    readers=each("const_declaration var_declaration type_declaration", _declaration)
    | {"import_declaration": _import, "package_clause": _package},
    definitions={"type_spec": _type, "field_declaration": _field},
    roles={"interface_type": Role.INTERFACE, "method_elem": Role.FUNCTION},
    bases=_embedded,
    settings=re.compile(rb"^//(?:go:build| \+build) .*", re.MULTILINE),
)
