"""Python."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from haft.syntax.rules import code, count, name, text
from haft.syntax.table import each, kinds
from haft.syntax.uses.dialect import CALL, EVERY, FIRST, ITEM, LAST, SELF, SUPER, Dialect, Link, Path, pick
from haft.syntax.uses.units import Collector, Place

_BY_NAME = re.compile(rb"(?:globals|locals|vars)\(\s*\)|exec\(|setattr\(\s*sys\.modules")
_NAMES_NONE = re.compile(rb"exec\(|\w+\(\s*\)\s*(?:\.update\(\s*(?!\w+\s*=)|\[\s*[^'\"\s])")
_ASKS_ABOUT_TYPES = re.compile(rb"(?:\w+\.)?(?:isinstance|issubclass|cast|super|TypeVar|NewType|suppress|raises)")
_WORD = re.compile(r"\w+")


def _import(collector: Collector, node: Node, place: Place) -> bool:
    module = pick(node, "module_name")
    keyword = b"lazy" if text(node).startswith(b"lazy") else b""
    for imported in pick(node, "name"):
        bound = pick(imported, "alias") or pick(imported, FIRST)
        unit = collector.imported([*module, imported], place, name(bound[0]))
        unit.words = [keyword]
        if node.type == "import_statement" and imported.type == "dotted_name":
            # `import a.b` and `import a.c` both bind `a`, and neither is about the other.
            unit.names = [(*place.scope, *map(name, code(imported)))]
    if module and any(child.type == "wildcard_import" for child in node.children):
        collector.wildcard(collector.imported([node], place), f"{name(module[0])}.*")
    return True


def _statement(collector: Collector, node: Node, place: Place) -> bool:
    source = text(node)
    if source.startswith(b"__all__"):
        strings = [node]
        for top in strings:
            strings += top.named_children
        for string in (one for one in strings if one.type == "string_content"):
            collector.exported([], place, (name(string),), b"remove" if b".remove" in source else b"", at=string)
    elif _BY_NAME.match(source):
        collector.unparsed(node, place)
        if _NAMES_NONE.match(source):
            # Like `from local import *`, it may replace any name that stands before it.
            collector.wildcard(collector.add([node], place), f"{_WORD.findall(name(node))[0]}()")
        return True
    elif source.rstrip().endswith(b"auto()") and collector.define(node, place):
        # Its value is its place among the members.
        collector.count(collector.units[-1], place)
        return True
    return False


def _annotation(node: Node) -> Iterator[Path]:
    """`from __future__ import annotations` bears on every annotation, and a string may name a type."""
    yield ("annotations",)
    if node.named_child_count == 1 and node.named_children[0].type == "string":
        yield from ((word,) for word in _WORD.findall(name(node)))


def _type_arguments(call: Node) -> list[Node]:
    is_about_types = _ASKS_ABOUT_TYPES.fullmatch(text(call.child_by_field_name("function")))
    return pick(call, "arguments") if is_about_types else []


def _is_outside_class_body(declaration: Node) -> bool:
    """What a class in a function declares, its methods do not see."""
    above = declaration.parent
    while above and above.type not in ("function_definition", "lambda", "class_definition"):
        above = above.parent
    return above is None or above.type != "class_definition"


def _bases(node: Node) -> Iterator[Node]:
    for argument in (one for arguments in pick(node, "superclasses") for one in code(arguments)):
        yield from pick(argument, "value") if argument.type == "keyword_argument" else [argument]


DIALECT = Dialect(
    names={"identifier": ()},
    links={
        "attribute": Link("object attribute"),
        "dotted_name": Link(EVERY),
        "call": Link("function", CALL),
        "subscript": Link("value", ITEM),
        "parenthesized_expression": Link(FIRST),
        "type": Link(FIRST),
    },
    keywords={"self": SELF, "cls": SELF, "super": SUPER},
    labels={"keyword_argument": "name", "function_definition": "name"},
    extra_paths={"type": _annotation},
    merely_named={
        "type": lambda node: [node],
        "call": _type_arguments,
        "binary_operator": lambda node: pick(node, "left right") if count(node, "|") else [],
        "comparison_operator": lambda node: [] if count(node, "in") or count(node, "not in") else code(node),
        "subscript": lambda node: pick(node, "subscript"),
        "except_clause": lambda node: pick(node, "value"),
        "class_definition": lambda node: pick(node, "superclasses"),
        "class_pattern": lambda node: pick(node, FIRST),
    },
    constructors=kinds("__new__ __init__ __post_init__ __call__ __enter__ __exit__ __aenter__ __aexit__"),
    functions=kinds("function_definition lambda"),
    comprehensions=kinds("list_comprehension set_comprehension dictionary_comprehension generator_expression"),
    blocks=kinds("class_definition"),
    parameters=each("default_parameter typed_default_parameter", "name")
    | each("parameters lambda_parameters", EVERY)
    | {"typed_parameter": FIRST},
    declarations=each("assignment for_statement for_in_clause", "left")
    | {"named_expression": "name", "as_pattern": "alias"}
    | each("import_statement import_from_statement function_definition", "name"),
    declares=_is_outside_class_body,
    patterns=each(
        "pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern as_pattern_target tuple"
        " list expression_list",
        EVERY,
    )
    | {"aliased_import": "alias", "dotted_name": FIRST},
    globals=kinds("global_statement"),
    # The grammar reads `type(self).a = 1` as the alias of a type.
    assignments={"type_alias_statement": "left"},
    updates={"augmented_assignment": "left", "delete_statement": LAST},
    bodies=kinds("block"),
    readers=each("import_statement import_from_statement future_import_statement", _import)
    | {"expression_statement": _statement},
    bases=_bases,
    lists=kinds("block"),
    branches=each("if_statement elif_clause", "condition")
    | each("else_clause try_statement finally_clause", "")
    | {"except_clause": "value", "with_statement": FIRST},
    handlers=kinds("except_clause"),
    loops=kinds("for_statement while_statement match_statement"),
    is_dynamic=True,
)
