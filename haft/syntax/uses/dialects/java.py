"""Java."""

from collections.abc import Iterator

from tree_sitter import Node

from haft.syntax import rules
from haft.syntax.rules import code
from haft.syntax.table import each, kinds
from haft.syntax.uses.dialect import CALL, EVERY, FIRST, ITEM, SELF, SUPER, Dialect, Link, Path, Role
from haft.syntax.uses.paths import path_of
from haft.syntax.uses.units import Collector, Place

_SUPERTYPES = kinds("superclass super_interfaces extends_interfaces type_list")


def _import(collector: Collector, node: Node, place: Place) -> bool:
    source = path_of(DIALECT, code(node)[0])
    if rules.count(node, "asterisk"):
        collector.opened([node], place, ".".join(source))
    else:
        collector.imported([node], place, source[-1])
    return True


def _package(collector: Collector, node: Node, place: Place) -> bool:
    collector.set_from_here(collector.stated([node], place))
    return True


def _initializer(collector: Collector, node: Node, place: Place) -> bool:
    """One that is not static is part of every constructor."""
    names = [(*place.scope, "{init}")] if node.type == "block" else []
    collector.add([node], place, Role.FUNCTION, names).is_ordered = True
    return True


def _reference(node: Node) -> Iterator[Path]:
    if rules.count(node, "new"):
        yield (*path_of(DIALECT, code(node)[0]), CALL)


def _annotation(node: Node) -> Iterator[Path]:
    """It takes the defaults of its type."""
    yield (*path_of(DIALECT, code(node)[0]), CALL)


def _bases(node: Node) -> Iterator[Node]:
    pending = [child for child in code(node) if child.type in _SUPERTYPES]
    for top in pending:
        if top.type in _SUPERTYPES:
            pending += code(top)
        else:
            yield top


DIALECT = Dialect(
    names=each("identifier type_identifier this super", ()),
    links=each("scoped_type_identifier method_reference", Link(EVERY))
    | each("parenthesized_expression generic_type", Link(FIRST))
    | {
        "field_access": Link("object field"),
        "scoped_identifier": Link("scope name"),
        "array_access": Link("array", ITEM),
        "method_invocation": Link("object name", CALL),
        "object_creation_expression": Link("type", CALL),
        "explicit_constructor_invocation": Link("constructor", CALL),
    },
    keywords={"this": SELF, "super": SUPER},
    labels={"element_value_pair": "key"},
    extra_paths={"method_reference": _reference, "enum_constant": lambda node: [(SELF, CALL)]}
    | each("annotation marker_annotation", _annotation),
    has_implicit_self=True,
    calls_ignore_locals=True,
    constructors=frozenset({"{}", "{{init}}", "close"}),
    functions=kinds(
        "method_declaration constructor_declaration compact_constructor_declaration lambda_expression"
        " static_initializer"
    ),
    blocks=kinds(
        "block constructor_body for_statement enhanced_for_statement catch_clause switch_block class_body"
        " try_with_resources_statement"
    ),
    parameters={"formal_parameter": "name", "inferred_parameters": EVERY},
    declarations=each("variable_declarator enhanced_for_statement catch_formal_parameter resource", "name"),
    assignments={"assignment_expression": "left"},
    updates={"update_expression": FIRST},
    bodies=kinds("block constructor_body"),
    runs_at_load=lambda function: function.type == "static_initializer",
    readers=each("static_initializer block", _initializer)
    | {"import_declaration": _import, "package_declaration": _package},
    roles={"enum_declaration": Role.ENUM},
    bases=_bases,
    orders_variables=True,
    lists=kinds("enum_body_declarations"),
)
