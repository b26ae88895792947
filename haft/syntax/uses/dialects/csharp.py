"""C#."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from haft.syntax import rules
from haft.syntax.rules import code, name, text
from haft.syntax.table import each, kinds
from haft.syntax.uses.dialect import (
    CALL,
    EVERY,
    FIRST,
    ITEM,
    LAST,
    SELF,
    SUPER,
    UNKNOWN,
    Dialect,
    Link,
    Path,
    Role,
    pick,
)
from haft.syntax.uses.paths import leading_names, path_of
from haft.syntax.uses.units import Collector, Place


def _using(collector: Collector, node: Node, place: Place) -> bool:
    (source,) = pick(node, LAST)
    if alias := pick(node, "name"):
        collector.imported([node], place, name(alias[0]), source=leading_names(path_of(DIALECT, source)))
    else:
        collector.opened([node], place, source)
    return True


def _define(collector: Collector, node: Node, place: Place) -> bool:
    collector.imported([node], place, name(node).split("//")[0].split()[-1])
    return True


def _method(collector: Collector, node: Node, place: Place) -> bool:
    """An extension method adds a member to the type of its first parameter."""
    collector.define(node, place)
    for first in (one for parameters in pick(node, "parameters") for one in pick(parameters, FIRST)):
        if any(text(child) == b"this" for child in first.children):
            extended = (leading_names(path_of(DIALECT, one)) for one in pick(first, "type"))
            member = name(node.child_by_field_name("name"))
            collector.units[-1].names += [(*path, member) for path in extended if path]
    return True


def _attribute(node: Node) -> Iterator[Path]:
    for named in pick(node, "name"):
        *owner, last = path_of(DIALECT, named)
        yield from ((*owner, word, CALL) for word in (last, f"{last}Attribute"))


def _created(node: Node) -> Iterator[Path]:
    """`A a = new(1)` does not name its type again."""
    above = node.parent
    while above and not (declared := pick(above, "type returns")):
        above = above.parent
    if above:
        yield (*path_of(DIALECT, declared[0]), CALL)


def _initialized(node: Node) -> Iterator[Path]:
    yield from ((UNKNOWN, name(left)) for one in code(node) for left in pick(one, "left"))


def _bases(node: Node) -> Iterator[Node]:
    for base in (one for child in code(node) if child.type == "base_list" for one in code(child)):
        yield from pick(base, FIRST) if base.type == "primary_constructor_base_type" else [base]


def _is_static_constructor(node: Node) -> bool:
    return node.type == "constructor_declaration" and any(text(child) == b"static" for child in node.children)


DIALECT = Dialect(
    names=each("identifier this base", ()),
    links=each("parenthesized_expression generic_name nullable_type", Link(FIRST))
    | {
        "member_access_expression": Link("expression name"),
        "qualified_name": Link("qualifier name"),
        "conditional_access_expression": Link(EVERY),
        "member_binding_expression": Link("name"),
        "element_access_expression": Link("expression", ITEM),
        "invocation_expression": Link("function", CALL),
        "object_creation_expression": Link("type", CALL),
    },
    keywords={"this": SELF, "base": SUPER},
    labels={"argument": "name"},
    extra_paths={
        "attribute": _attribute,
        "implicit_object_creation_expression": _created,
        "initializer_expression": _initialized,
        "constructor_initializer": lambda node: [(SELF, CALL)],
        "element_access_expression": lambda node: [(UNKNOWN, "this")],
    },
    has_implicit_self=True,
    constructors=frozenset({"{}", "~{}", "Dispose", "DisposeAsync"}),
    functions=kinds(
        "method_declaration constructor_declaration destructor_declaration operator_declaration lambda_expression"
        " conversion_operator_declaration local_function_statement accessor_declaration anonymous_method_expression"
        " arrow_expression_clause"
    ),
    blocks=kinds("block for_statement foreach_statement catch_clause using_statement switch_body"),
    parameters={"parameter": "name"},
    declarations=each("variable_declarator catch_declaration declaration_expression", "name")
    | {"foreach_statement": "left"},
    patterns={"tuple_expression": EVERY, "argument": LAST},
    assignments={"assignment_expression": "left"},
    updates=each("prefix_unary_expression postfix_unary_expression argument", LAST),
    update_tokens=each("prefix_unary_expression postfix_unary_expression", kinds("++ -- &"))
    | {"argument": kinds("ref out")},
    statements=kinds("expression_statement arrow_expression_clause"),
    bodies=kinds("block"),
    runs_at_load=_is_static_constructor,
    readers=each("preproc_define preproc_undef", _define) | {"using_directive": _using, "method_declaration": _method},
    definitions={"enum_declaration": rules.scope, "enum_member_declaration": rules.leaf},
    roles={"enum_declaration": Role.ENUM},
    bases=_bases,
    orders_variables=True,
    lists=kinds("declaration_list global_statement"),
    branches=each("namespace_declaration file_scoped_namespace_declaration", "name"),
    counted={"enum_member_declaration": "value"},
    settings=re.compile(rb"^[ \t]*#[ \t]*nullable\b[ \t\w]*", re.MULTILINE),
    has_flat_conditions=True,
)
