"""Ruby."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from haft.syntax.rules import code, name, text
from haft.syntax.table import each, kinds
from haft.syntax.uses.dialect import CALL, EVERY, FIRST, ITEM, SELF, SUPER, UNKNOWN, Dialect, Link, Path, Role, pick
from haft.syntax.uses.effects import Effect
from haft.syntax.uses.mentions import Write
from haft.syntax.uses.paths import leading_names, path_of
from haft.syntax.uses.units import Collector, Place

_SECTIONS = kinds("private protected public module_function")
_ON_EACH = _SECTIONS | kinds(
    "private_class_method public_class_method private_constant public_constant remove_method undef_method"
)
_ATTRIBUTES = kinds("attr attr_reader attr_writer attr_accessor")
_MIXINS = kinds("include extend prepend using")
_BODIES = "program body_statement block_body then else do begin ensure if_modifier unless_modifier"


def _section(collector: Collector, node: Node, place: Place) -> bool:
    word = name(node.child_by_field_name("method") or node)
    if word not in _SECTIONS:
        return False
    collector.section = None if word == "public" else collector.stated([], place, at=node)
    if collector.section:
        collector.section.words = [word.encode()]
    return True


def _call(collector: Collector, node: Node, place: Place) -> bool:
    method = name(node.child_by_field_name("method"))
    arguments = [one for listed in pick(node, "arguments") for one in code(listed)]
    if pick(node, "receiver") and text(node.children[0]) != b"self":
        return _sent(collector, node, place, arguments)
    if not arguments and _section(collector, node, place):
        return True
    if method in ("require", "require_relative") and arguments:
        collector.opened(place.extent, place._replace(scope=()), arguments[0])
        return True
    if method in _MIXINS:
        unit = collector.add(place.extent, place)
        unit.bases = [path for one in arguments if (path := leading_names(path_of(DIALECT, one)))]
        collector.headers.setdefault(place.scope, []).append(unit)
        if not place.scope:
            collector.wildcard(unit, method)
        return True
    members = [(name(one).strip(":'\""), one) for one in arguments if one.type in ("simple_symbol", "string")]
    if members and len(members) == len(arguments) and method in _ON_EACH | _ATTRIBUTES:
        for word, argument in members:
            _on_member(collector, place, method, word, argument)
        return True
    if not collector.define(node, place):
        unit = collector.add(place.extent, collector.in_section(place) if method == "define_method" else place)
        # Any other call in a class that names a method may define it, wrap it or hide it.
        named = [word for word, _ in members] + _listed(arguments)
        unit.writes += tuple(Write((SELF, word) if place.scope else (word,), Effect.ASSIGNS) for word in named)
    return True


def _sent(collector: Collector, node: Node, place: Place, arguments: list[Node]) -> bool:
    """`A.send(:private, :f)` may change the methods of A that it names."""
    receiver = node.children[0]
    named = [name(one)[1:] for one in arguments if one.type == "simple_symbol"]
    owner = leading_names(path_of(DIALECT, receiver))
    if not named or not owner or receiver.type not in ("constant", "scope_resolution"):
        return False
    collector.add(place.extent, place).writes = tuple(Write((*owner, word), Effect.ASSIGNS) for word in named)
    return True


def _on_member(collector: Collector, place: Place, method: str, word: str, argument: Node) -> None:
    """Each name of `attr_reader :a, :b` or of `private :a, :b` stands alone."""
    if method in _ATTRIBUTES:
        variable = (SELF, f"@{word}")
        writes = [] if method in ("attr", "attr_reader") else [Write(variable, Effect.ASSIGNS)]
        unit = collector.stated([], collector.in_section(place), [variable], writes, at=argument)
        unit.role, unit.names = Role.FUNCTION, [(*place.scope, word)]
    else:
        target = (SELF, word) if place.scope else (word,)
        unit = collector.stated([], place, writes=[Write(target, Effect.ASSIGNS)], at=argument)
        unit.is_ordered = True
    unit.words = [method.encode(), word.encode()]


def _listed(arguments: list[Node]) -> list[str]:
    """The methods that a list names, as `only:` and `except:` do."""
    lists = (one for one in arguments if one.type.endswith(("array", "splat_argument")))
    listed = [word for one in lists for word in re.findall(r"\w+[?!]?", name(one).replace("%i", ""))]
    options = (one for one in arguments if one.type == "pair" and text(one).startswith((b"only", b"except")))
    return listed + [word for option in options for word in re.findall(r"\w+[?!]?", name(option))[1:]]


def _method(collector: Collector, node: Node, place: Place) -> bool:
    """`a.b = 1` calls `b=`, and `def A.f` adds to A."""
    collector.define(node, place)
    unit = collector.units[-1]
    word = unit.names[0][-1]
    if re.fullmatch(r"\w+=", word):
        unit.names = [*unit.names, (*place.scope, word[:-1])]
    for owner in pick(node, "object"):
        if owner.type != "self" and (path := leading_names(path_of(DIALECT, owner))):
            unit.writes += (Write((*path, word), Effect.ASSIGNS),)
    return True


def _singleton(collector: Collector, node: Node, place: Place) -> bool:
    """`class << A` adds to A, wherever it stands."""
    first = len(collector.units)
    collector.define(node, place)
    owner = leading_names(path_of(DIALECT, pick(node, "value")[0]))
    for unit in collector.units[first:] if owner else ():
        unit.writes += tuple(Write((*owner, defined[-1]), Effect.ASSIGNS) for defined in unit.names)
    return True


def _undef(collector: Collector, node: Node, place: Place) -> bool:
    for argument in code(node):
        _on_member(collector, place, "undef", name(argument).lstrip(":"), argument)
    return True


_ASKS = frozenset({b"is_a?", b"kind_of?", b"instance_of?", b"include", b"extend", b"prepend"})


def _symbol(node: Node) -> Iterator[Path]:
    """A symbol that is an argument may name a method, as in `send(:f)` and `map(&:f)`."""
    holder = node.parent.type if node.parent else ""
    if holder in ("argument_list", "block_argument", "alias"):
        yield (UNKNOWN if holder == "block_argument" else SELF, name(node)[1:], CALL)


def _shorthand(node: Node) -> Iterator[Path]:
    """`f(a:)` passes `a`."""
    if not pick(node, "value"):
        yield from ((name(key),) for key in pick(node, "key"))


DIALECT = Dialect(
    names=each("identifier constant global_variable self super", ())
    | each("instance_variable class_variable", (SELF,)),
    links={
        "call": Link("receiver method", CALL),
        "scope_resolution": Link("scope name"),
        "element_reference": Link("object", ITEM),
    },
    keywords={"self": SELF, "super": SUPER},
    extra_paths={"simple_symbol": _symbol, "pair": _shorthand},
    has_implicit_self=True,
    calls_ignore_locals=True,
    synonyms={"new": "initialize"},
    merely_named={
        "call": lambda node: pick(node, "arguments") if text(node.child_by_field_name("method")) in _ASKS else [],
        **dict.fromkeys(("superclass", "exceptions", "pattern"), lambda node: [node]),
    },
    constructors=kinds("initialize"),
    functions=kinds("method singleton_method lambda"),
    blocks=kinds("block do_block"),
    parameters=each("method_parameters lambda_parameters", EVERY),
    declarations={"assignment": "left", "for": "pattern", "block_parameters": EVERY},
    patterns=each("left_assignment_list destructured_left_assignment rest_assignment destructured_parameter", EVERY)
    | each("optional_parameter keyword_parameter splat_parameter hash_splat_parameter block_parameter", "name"),
    updates=each("operator_assignment binary", "left"),
    update_tokens={"binary": kinds("<<")},
    statements=kinds(_BODIES),
    bodies=kinds("body_statement"),
    readers=each("method singleton_method", _method)
    | {"identifier": _section, "call": _call, "undef": _undef, "singleton_class": _singleton},
    bases=lambda node: [one for base in pick(node, "superclass") for one in pick(base, FIRST)],
    lists=kinds("then"),
    branches=each("if unless elsif", "condition") | {"else": ""},
    loops=kinds("begin"),
    is_dynamic=True,
    settings=re.compile(rb"^#.*frozen.string.literal:\s*\w+", re.MULTILINE),
)
