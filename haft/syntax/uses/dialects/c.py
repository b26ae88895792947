"""C and C++."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from haft.syntax import rules
from haft.syntax.rules import code, name, text
from haft.syntax.table import each, kinds
from haft.syntax.uses.dialect import CALL, EVERY, FIRST, ITEM, LAST, SELF, UNKNOWN, Dialect, Link, Path, Role, pick
from haft.syntax.uses.effects import Effect
from haft.syntax.uses.mentions import Write, words
from haft.syntax.uses.paths import path_of
from haft.syntax.uses.units import Collector, Place

_NOT_CODE = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
_NAME = re.compile(r"(\.|->|::)?\s*\b([A-Za-z_]\w*)(\s*\()?")
_ASSIGNED = re.compile(r"(?<![.>\w])(\w+)\s*(?:\+\+|--|(?:[-+*/%&|^]|<<|>>)?=(?!=))|(?:\+\+|--)\s*(\w+)")
_UNDEF = re.compile(r"#\s*undef\s+(\w+)")
_SPECIFIERS = "struct_specifier union_specifier class_specifier enum_specifier"


def _include(collector: Collector, node: Node, place: Place) -> bool:
    (source,) = pick(node, "path")
    collector.opened([node], place._replace(scope=()), source)
    return True


def _macro(collector: Collector, node: Node, place: Place) -> bool:
    """A macro belongs to no namespace."""
    word = name(node.child_by_field_name("name"))
    if undefined := _UNDEF.match(name(node)):
        word = undefined[1]
    if not word:
        return False
    unit = collector.add([node], place, Role.MACRO, dict.fromkeys([(*place.scope, word), (word,)]))
    body = _NOT_CODE.sub(" ", name(node.child_by_field_name("value")))
    parameters = {name(one) for listed in pick(node, "parameters") for one in code(listed)}
    assigned = {first or second for first, second in _ASSIGNED.findall(body)} - parameters
    unit.writes += tuple(Write((one,), Effect.ASSIGNS, at_load=False) for one in sorted(assigned))
    return True


def _invocation(collector: Collector, node: Node, place: Place) -> bool:
    """Outside a function it is a macro such as `EXPORT_SYMBOL(f)`, which says something of what it is given."""
    collector.add([node], place).writes = tuple(Write((word,), Effect.EXPORTS) for word in words(node)[1:])
    return True


def _using(collector: Collector, node: Node, place: Place) -> bool:
    (source,) = pick(node, LAST)
    path = tuple(re.findall(r"operator.*|\w+", name(source)))
    if rules.count(node, "namespace") and node.type == "using_declaration":
        collector.opened([node], place, source)
    else:
        collector.imported([node], place, name(node.child_by_field_name("name")) or path[-1], source=path)
    return True


def _section(collector: Collector, node: Node, place: Place) -> bool:
    collector.section = collector.stated([node], place._replace(around=()))
    return True


def _friend(collector: Collector, node: Node, place: Place) -> bool:
    """One with a body defines a function of the namespace around its class."""
    for definition in (child for child in node.named_children if child.type == "function_definition"):
        if collector.define(definition, place):
            unit = collector.units[-1]
            unit.names = [*unit.names, *((*place.scope[:-1], one[-1]) for one in unit.names)]
            return True
    return False


def _body(node: Node) -> Iterator[Path]:
    """The grammar leaves the body of a macro as text."""
    parameters = {name(one) for listed in pick(node.parent or node, "parameters") for one in code(listed)}
    for joint, word, call in _NAME.findall(_NOT_CODE.sub(" ", name(node))):
        if joint or word not in parameters:
            yield (*([UNKNOWN] if joint else []), word, *([CALL] if call else []))


def _constructed(node: Node) -> Iterator[Path]:
    """`A a;` makes an object, where `A *a;` does not."""
    declarators = [(pick(one, "declarator") or [one])[0] for one in pick(node, "declarator")]
    kinds_of = {one.type for one in pick(node, "declarator") + declarators}
    is_indirect = any(kind.startswith(("pointer", "reference")) for kind in kinds_of)
    is_prototype = "function_declarator" in kinds_of and node.parent and node.parent.type != "compound_statement"
    if not is_indirect and not is_prototype:
        yield from ((*path_of(DIALECT, one), CALL) for one in pick(node, "type"))


def _made(node: Node) -> Iterator[Path]:
    """`make_unique<A>(1)` and `sizeof(A)` depend on how an A is made."""
    if node.type == "sizeof_expression" or b"make_" in text(node.child_by_field_name("name")):
        found = rules.find(node, kinds("type_descriptor identifier"), kinds(_MADE_THROUGH))
        yield from ((*path_of(DIALECT, (pick(one, "type") or [one])[0]), CALL) for one in found)


_MADE_THROUGH = "sizeof_expression template_function template_argument_list parenthesized_expression"


def _bases(node: Node) -> Iterator[Node]:
    for owner in (node, *pick(node, "type")):
        for clause in (child for child in code(owner) if child.type == "base_class_clause"):
            yield from (child for child in code(clause) if child.type != "access_specifier")


DIALECT = Dialect(
    names=each("identifier type_identifier namespace_identifier primitive_type this", ())
    | {"field_identifier": (UNKNOWN,)},
    member_names=kinds("destructor_name operator_name"),
    links=each(f"template_function template_type template_method {_SPECIFIERS}", Link("name"))
    | {
        "field_expression": Link("argument field"),
        "qualified_identifier": Link("scope name"),
        "parenthesized_expression": Link(FIRST),
        "pointer_expression": Link("argument"),
        "subscript_expression": Link("argument", ITEM),
        "call_expression": Link("function", CALL),
        "new_expression": Link("type", CALL),
        "compound_literal_expression": Link("type", CALL),
        "type_descriptor": Link("type"),
    },
    keywords={"this": SELF},
    extra_paths=each("declaration field_declaration", _constructed)
    | each("template_function sizeof_expression", _made)
    | {"preproc_arg": _body, "field_initializer_list": lambda node: [(SELF, CALL)]},
    has_implicit_self=True,
    constructors=frozenset({"{}", "~{}", "operator()"}),
    functions=kinds("function_definition lambda_expression"),
    blocks=kinds(
        "compound_statement for_statement for_range_loop if_statement while_statement switch_statement catch_clause"
        " parameter_declaration"
    ),
    parameters=each("parameter_declaration optional_parameter_declaration", "declarator"),
    declarations=each("declaration for_range_loop field_declaration function_definition", "declarator"),
    declares=lambda node: not text(node).startswith(b"extern"),
    patterns=each("init_declarator pointer_declarator array_declarator", "declarator")
    | each("reference_declarator parenthesized_declarator structured_binding_declarator", EVERY),
    assignments={"assignment_expression": "left", "field_initializer": FIRST} | {"preproc_def": "name"},
    updates=each("update_expression pointer_expression", "argument"),
    update_tokens={"pointer_expression": kinds("&")},
    bodies=kinds("compound_statement"),
    readers=each("preproc_def preproc_function_def preproc_call", _macro)
    | each("using_declaration namespace_alias_definition", _using)
    | {
        "expression_statement": _invocation,
        "preproc_include": _include,
        "access_specifier": _section,
        "friend_declaration": _friend,
    },
    definitions={"enumerator": rules.leaf},
    roles={"namespace_definition": Role.NAMESPACE, "enumerator_list": Role.ENUM},
    bases=_bases,
    orders_variables=True,
    lists=kinds("declaration_list"),
    branches=each("preproc_if preproc_elif", "condition")
    | each("preproc_ifdef preproc_elifdef", "name")
    | {"preproc_else": "", "linkage_specification": "value"},
    counted={"enumerator": "value"},
    settings=re.compile(
        rb"^[ \t]*#[ \t]*pragma[ \t]+(?:pack|GCC[ \t]+(?:optimize|target|visibility))\b.*", re.MULTILINE
    ),
    has_macros=True,
)
