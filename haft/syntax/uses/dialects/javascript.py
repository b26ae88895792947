"""JavaScript, TypeScript and TSX."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from haft.syntax import rules
from haft.syntax.rules import code, name, text
from haft.syntax.table import each, kinds
from haft.syntax.uses.dialect import (
    CALL,
    CONTAINERS,
    EVERY,
    FIRST,
    ITEM,
    LAST,
    SELF,
    SUPER,
    Dialect,
    Link,
    Path,
    Role,
    pick,
)
from haft.syntax.uses.effects import Effect
from haft.syntax.uses.mentions import Write
from haft.syntax.uses.paths import leading_names, path_of, targets
from haft.syntax.uses.units import Collector, Place

_IMPORTED = kinds("identifier import_specifier namespace_import")
_HERITAGE = kinds("class_heritage extends_clause implements_clause extends_type_clause")
_EXPORTS = re.compile(rb"(?:module\s*\.\s*)?exports\b")


def _import(collector: Collector, node: Node, place: Place) -> bool:
    source = [child for child in node.children if child.type in ("type", "string", "import_attribute")]
    for clause in code(node):
        if clause.type == "import_require_clause":
            collector.imported([clause], place, name(clause.named_children[0]))
        elif clause.type == "import_clause":
            for imported in rules.find(clause, _IMPORTED, kinds("import_clause named_imports")):
                bound = pick(imported, LAST) or [imported]
                collector.imported([imported, *source], place, name(bound[0]))
    return True


def _export(collector: Collector, node: Node, place: Place) -> bool:
    clauses = [child for child in node.named_children if child.type == "export_clause"]
    if clauses and not pick(node, "source"):
        how = b"type" if rules.count(node, "type") else b""
        for specifier in code(clauses[0]):
            collector.exported([specifier], place, (name(specifier.child_by_field_name("name")),), how)
        return True
    if pick(node, "source"):
        return True
    if declared := pick(node, "declaration"):
        return _variables(collector, declared[0], place)
    return _exported_value(collector, node, pick(node, LAST)[0], place)


def _expression(collector: Collector, node: Node, place: Place) -> bool:
    (expression,) = pick(node, FIRST)
    if expression.type == "string" and text(expression)[1:4] == b"use":
        collector.set_from_here(collector.stated([node], place))
        return True
    if expression.type != "assignment_expression":
        return False
    (left,), (right,) = pick(expression, "left"), pick(expression, "right")
    if _EXPORTS.match(text(left)):
        first = len(collector.units)
        _exported_value(collector, node, right, place)
        # A new `module.exports` drops what was put on `exports`.
        if text(left).startswith(b"exports") and collector.units[first].role not in CONTAINERS:
            collector.units[first].bases = [("module", "exports")]
        return True
    return False


def _exported_value(collector: Collector, node: Node, value: Node, place: Place) -> bool:
    """`export default f`, `exports.g = f` and `module.exports = {f, g: h}` export what they name."""
    first = len(collector.units)
    if not collector.define(node, place):
        collector.add(place.extent, place)
    made = collector.units[first:]
    if value.type != "object":
        arguments = (one for call in pick(value, "arguments") for one in code(call))
        for exported in (value, *arguments):
            if path := leading_names(path_of(DIALECT, exported)):
                made[0].writes += (Write(path, Effect.EXPORTS),)
        return True
    # The members of the object are no names of the file. Each stands alone, so that a further one changes no other.
    for unit in made:
        if unit.nodes and unit.nodes[0].parent == value:
            member = unit.nodes[0]
            exported = (pick(member, "value") or [member])[0]
            if exported.type in DIALECT.names:
                unit.writes += (Write((name(exported),), Effect.EXPORTS),)
                unit.names = [one for one in unit.names if one != (name(exported),)]
    return True


def _variables(collector: Collector, node: Node, place: Place) -> bool:
    """Each declarator of a statement stands alone, and so does each name that is taken from a `require`."""
    declarators = [child for child in node.named_children if child.type == "variable_declarator"]
    if not declarators or (len(declarators) == 1 and not _required(declarators[0])):
        return False
    for declarator in declarators:
        if not (source := _required(declarator)):
            head = collector.stated([node.children[0]], place)
            collector.define(declarator, place._replace(around=(head,), extent=[declarator]))
            continue
        (pattern,) = pick(declarator, "name")
        for part in code(pattern) if pattern.type == "object_pattern" else [pattern]:
            bound = (
                list(targets(DIALECT, part, DIALECT.patterns[part.type])) if part.type in DIALECT.patterns else [part]
            )
            if part is pattern and bound == [part]:
                collector.imported(place.extent if len(declarators) == 1 else [declarator], place, name(part))
            elif any(one.type.endswith("assignment_pattern") for one in (part, *code(part))):
                collector.add([part, source], place, Role.VARIABLE, [(*place.scope, name(one)) for one in bound])
            else:
                collector.imported([part, source], place, *map(name, bound))
    return True


def _required(declarator: Node) -> Node | None:
    for value in pick(declarator, "value"):
        arguments = [one.type for call in pick(value, "arguments") for one in code(call)]
        if value.type == "call_expression" and text(value.children[0]) == b"require" and arguments == ["string"]:
            return value
    return None


def _any_key(collector: Collector, node: Node, place: Place) -> bool:
    """A spread or a computed key may be any key of its object."""
    keys = [node] if node.type == "spread_element" else pick(node, "key name property")
    if not keys or keys[0].type not in ("spread_element", "computed_property_name"):
        return False
    first = len(collector.units)
    if not collector.define(node, place):
        collector.add(place.extent, place)
    if b"Symbol." not in text(keys[0]):
        collector.wildcard(collector.units[first], ".".join(place.scope) or "module.exports")
    return True


def _method(collector: Collector, node: Node, place: Place) -> bool:
    """TypeScript's `constructor(private a: A)` declares the member `a`."""
    for parameter in (one for parameters in pick(node, "parameters") for one in code(parameters)):
        if any(child.type in ("accessibility_modifier", "readonly") for child in parameter.children):
            member = (*place.scope, name(parameter.child_by_field_name("pattern")))
            collector.add([parameter], place, Role.VARIABLE, [member]).is_ordered = False
    return _any_key(collector, node, place)


def _enum_body(collector: Collector, node: Node, place: Place) -> bool:
    """A member of an enumeration that has no value."""
    if node.parent is None or node.parent.type != "enum_body":
        return False
    collector.add([node], place, Role.VARIABLE, [(*place.scope, name(node).strip("'\""))])
    return True


def _block(collector: Collector, node: Node, place: Place) -> bool:
    collector.add([node], place, Role.FUNCTION)
    return True


def _element(node: Node) -> Iterator[Path]:
    """A class that is a component is constructed, and renders."""
    for tag in pick(node, "name"):
        yield (*path_of(DIALECT, tag), CALL, "render", CALL) if text(tag)[:1].isupper() else ("React",)


_TYPES = kinds("type_identifier nested_type_identifier generic_type type_annotation type_query class_heritage")


def _bases(node: Node) -> Iterator[Node]:
    pending = [one for owner in (node, *pick(node, "value right")) for one in code(owner) if one.type in _HERITAGE]
    for top in pending:
        if top.type in _HERITAGE:
            pending += code(top)
        else:
            # A mixin is given its base as an argument.
            pending += [one for arguments in pick(top, "arguments") for one in code(arguments)]
            yield top


DIALECT = Dialect(
    names=each(
        "identifier type_identifier shorthand_property_identifier shorthand_property_identifier_pattern this super", ()
    ),
    member_names=kinds("property_identifier private_property_identifier"),
    links=each("member_expression nested_identifier", Link("object property"))
    | each("parenthesized_expression non_null_expression as_expression satisfies_expression", Link(FIRST))
    | {
        "nested_type_identifier": Link("module name"),
        "generic_type": Link("name"),
        "type_annotation": Link(FIRST),
        "subscript_expression": Link("object", ITEM),
        "call_expression": Link("function", CALL),
        "new_expression": Link("constructor", CALL),
    },
    keywords={"this": SELF, "super": SUPER},
    labels=each("function_declaration function_expression jsx_closing_element", "name"),
    extra_paths=each("jsx_opening_element jsx_self_closing_element", _element),
    destructured=kinds("object_pattern"),
    global_objects=(("module", "exports"), ("exports",), ("globalThis",), ("window",), ("global",)),
    merely_named={
        "binary_expression": lambda node: pick(node, "right") if rules.count(node, "instanceof") else [],
        **dict.fromkeys(_TYPES, lambda node: [node]),
    },
    constructors=kinds("constructor"),
    functions=kinds(
        "function_declaration generator_function_declaration function_expression generator_function arrow_function"
        " method_definition class_static_block"
    ),
    blocks=kinds(
        "statement_block for_statement for_in_statement catch_clause switch_body function_type constructor_type"
        " object_type class"
    ),
    parameters={"formal_parameters": EVERY} | each("required_parameter optional_parameter", "pattern"),
    declarations={"variable_declarator": "name", "for_in_statement": "left", "catch_clause": "parameter"},
    declares=lambda node: node.type != "for_in_statement" or node.child_by_field_name("kind") is not None,
    patterns=each("object_pattern array_pattern rest_pattern", EVERY)
    | each("assignment_pattern object_assignment_pattern", "left")
    | {"pair_pattern": "value"},
    assignments={"assignment_expression": "left"},
    updates={"augmented_assignment_expression": "left"} | each("update_expression unary_expression", "argument"),
    update_tokens={"unary_expression": kinds("delete")},
    bodies=kinds("statement_block"),
    runs_at_load=lambda function: function.type == "class_static_block" or _is_called_at_once(function),
    readers=each("lexical_declaration variable_declaration", _variables)
    | each("spread_element pair field_definition public_field_definition", _any_key)
    | each("property_identifier string", _enum_body)
    | {
        "import_statement": _import,
        "export_statement": _export,
        "expression_statement": _expression,
        "method_definition": _method,
        "class_static_block": _block,
    },
    definitions={
        "enum_declaration": rules.scope,
        "enum_assignment": lambda node: [(name(node.child_by_field_name("name")).strip("'\""), None)],
        "shorthand_property_identifier": lambda node: [(name(node), None)],
        "import_alias": lambda node: [(name(node.named_children[0]), None)],
    },
    roles=each("internal_module module", Role.NAMESPACE)
    | each("function_signature method_signature abstract_method_signature", Role.FUNCTION)
    | {"object": Role.OBJECT, "interface_declaration": Role.INTERFACE, "enum_declaration": Role.ENUM},
    bases=_bases,
    lists=kinds("statement_block"),
    branches={"if_statement": "condition", "catch_clause": "parameter"}
    | each("else_clause try_statement finally_clause", ""),
    handlers=kinds("catch_clause"),
    counted={"enum_assignment": "value", "property_identifier": "", "string": ""},
    is_dynamic=True,
    hoisted=kinds(
        "function_declaration generator_function_declaration function_signature type_alias_declaration"
        " interface_declaration method_definition method_signature property_signature pair"
    ),
)


def _is_called_at_once(function: Node) -> bool:
    above = function.parent
    while above and above.type == "parenthesized_expression":
        above = above.parent
    return above is not None and above.type == "call_expression"
