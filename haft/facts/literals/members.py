"""The members of a value that is written out: an object, a dict, a struct, or a call with named arguments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from haft.facts.literals.dialects import Family
from haft.facts.literals.expressions import dotted
from haft.syntax.rules import code, name

_PLAIN_KEY = re.compile(r"""(["'`])([^"'`\\]*)\1|(\d+)""")
_SUBSCRIPT = re.compile(r"""\[(?:(["'`])([^"'`\\]*)\1|(\d+))\]""")
_CLASS = re.compile(r"(?:^|\.)(?:[A-Z]\w*|dict)$")
_READ_ONLY = frozenset({"MappingProxyType", "types.MappingProxyType", "frozendict"})


class Member(NamedTuple):
    node: Node
    key: str | None
    """None if it may be any, as for a spread or a computed key."""
    value: Node | None = None


def members(value: Node, family: Family) -> list[Member] | None:
    """None if it has none. JavaScript's objects are among the definitions already."""
    kind, inner = value.type, code(value)
    if kind in {"parenthesized_expression", "literal_element"} and len(inner) == 1:
        return members(inner[0], family)
    if family is Family.PYTHON and kind == "dictionary":
        return [_entry(each, each.child_by_field_name("key"), each.child_by_field_name("value")) for each in inner]
    if family is Family.PYTHON and kind == "call":
        return _arguments(value)
    if family is Family.GO and kind == "unary_expression" and name(value.children[0]) == "&":
        return members(inner[0], family)
    if family is Family.GO and kind == "composite_literal":
        return members(inner[-1], family)
    if family is Family.GO and kind == "literal_value":
        return list(_elements(inner))
    if family is Family.RUST and kind == "struct_expression":
        fields = (each for each in code(inner[-1]) if each.type == "field_initializer")
        return [Member(each, name(each.child_by_field_name("field")), code(each)[-1]) for each in fields]
    return None


def path_of(target: Node) -> str:
    """`a["b"].c` as `a.b.c`."""
    return _SUBSCRIPT.sub(lambda found: f".{found[2] or found[3] or ''}", dotted(target))


def _entry(node: Node, key: Node | None, value: Node | None) -> Member:
    found = _PLAIN_KEY.fullmatch(name(key)) if key else None
    return Member(node, found[2] or found[3], value) if found else Member(node, None)


def _arguments(call: Node) -> list[Member] | None:
    """What any other function than a class makes of its arguments is not known."""
    function = name(call.child_by_field_name("function"))
    arguments = code(call.child_by_field_name("arguments") or call)
    if function in _READ_ONLY and len(arguments) == 1 and arguments[0].type != "keyword_argument":
        return members(arguments[0], Family.PYTHON)
    if function not in _READ_ONLY and not _CLASS.search(function):
        return None
    # Python refuses a name that is given twice, so `**` overrides none of these.
    named = (each for each in arguments if each.type == "keyword_argument")
    return [Member(each, name(each.child_by_field_name("name")), code(each)[-1]) for each in named]


def _elements(elements: list[Node]) -> Iterator[Member]:
    for element in elements:
        if element.type == "keyed_element":
            key, value = (code(each)[0] for each in code(element))
            yield Member(element, name(key), value) if key.type == "identifier" else _entry(element, key, value)
