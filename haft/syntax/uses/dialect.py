"""What the search for a symbol's uses needs to be told about a language. All keys are types of node."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from haft.syntax.table import Definer

if TYPE_CHECKING:
    from haft.syntax.uses.units import Collector, Place

type Path = tuple[str, ...]
"""A name and what follows it: `a.b(1)[2]` is `("a", "b", CALL, ITEM)`. A definition's whole name is a path too."""

# No name can be one of these steps.
CALL, ITEM = "\0call", "\0item"
SELF, SUPER = "\0self", "\0super"
INSTANCE = "\0instance"
"""After a type, an object of that type."""
UNKNOWN = "\0unknown"
"""Starts a path whose first value has no name."""
MARKS = frozenset({CALL, ITEM, SELF, SUPER, INSTANCE, UNKNOWN})

FIRST, LAST, EVERY = "\0first", "\0last", "\0every"
"""In place of a field's name, these pick among a node's named children."""


class Role(IntEnum):
    STATEMENT = auto()
    VARIABLE = auto()
    FUNCTION = auto()
    MACRO = auto()
    IMPORT = auto()
    OBJECT = auto()
    """A value with members, as JavaScript's `{a: 1}`. To use it and name no member is to use them all."""
    TYPE = auto()
    INTERFACE = auto()
    """A type that others can implement without saying so."""
    ENUM = auto()
    NAMESPACE = auto()
    EXTENSION = auto()
    """It adds members to a type that is defined elsewhere, as Rust's `impl` does."""


TYPES = frozenset({Role.TYPE, Role.INTERFACE, Role.ENUM, Role.EXTENSION})
CONTAINERS = TYPES | {Role.OBJECT, Role.NAMESPACE}


class Link(NamedTuple):
    """A node that is part of a path."""

    fields: str
    """Those that hold the path's steps, in order."""
    mark: str = ""
    """The step that follows them."""


type Reader = Callable[[Collector, Node, Place], bool]
"""Makes the units of a statement that the tables cannot describe. False leaves it to them after all."""


@dataclass(frozen=True)
class Dialect:
    # How code refers to things.
    names: Mapping[str, Path]
    """Nodes whose text is a name, each with the steps that stand before it when it starts a path."""
    links: Mapping[str, Link]
    member_names: frozenset[str] = frozenset()
    """Names that mean something only after another step."""
    keywords: Mapping[str, str] = field(default_factory=dict)
    """By their text, the names that are SELF or SUPER."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Fields with a name that refers to nothing, as that of a keyword argument."""
    extra_paths: Mapping[str, Callable[[Node], Iterable[Path]]] = field(default_factory=dict)
    """What a node refers to that its children do not show, as in the text of a macro."""
    destructured: frozenset[str] = frozenset()
    """Patterns whose words name members."""
    global_objects: tuple[Path, ...] = ()
    """Paths whose members are the file's own names."""
    has_implicit_self: bool = False
    """Whether a method can name a member with no receiver."""
    calls_ignore_locals: bool = False
    """Whether `f()` is a method even where a variable `f` is in scope."""
    constructors: frozenset[str] = frozenset()
    """The names of the members that making an object runs. `{}` is the name of its type."""
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """Members that run another, as Ruby's `new` runs `initialize`."""
    merely_named: Mapping[str, Callable[[Node], Iterable[Node]]] = field(default_factory=dict)
    """In a dynamic language, the parts of a node where a class is no value that something may call."""

    # Where a name is local.
    functions: frozenset[str] = frozenset()
    blocks: frozenset[str] = frozenset()
    """Other nodes at whose end the names that are declared in them go out of scope."""
    comprehensions: frozenset[str] = frozenset()
    """Blocks that use their variables before they declare them."""
    parameters: Mapping[str, str] = field(default_factory=dict)
    declarations: Mapping[str, str] = field(default_factory=dict)
    declares: Callable[[Node], bool] = lambda declaration: True
    """Whether it does. A loop may assign to a variable from outside it."""
    patterns: Mapping[str, str] = field(default_factory=dict)
    """The fields through which a parameter, a declaration or an assignment reaches its targets."""
    globals: frozenset[str] = frozenset()
    """Statements that say that some names are not local."""

    # How code changes things.
    assignments: Mapping[str, str] = field(default_factory=dict)
    updates: Mapping[str, str] = field(default_factory=dict)
    """They read their target too, or hand out a way to change it."""
    update_tokens: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For the nodes that are updates only with one of these among their children."""
    statements: frozenset[str] = frozenset({"expression_statement"})
    """A call that is straight in one of these is made for its effect."""
    bodies: frozenset[str] = frozenset()
    """The nodes that hold a function's statements."""
    runs_at_load: Callable[[Node], bool] = lambda function: False

    # How a file is made up.
    readers: Mapping[str, Reader] = field(default_factory=dict)
    definitions: Mapping[str, Definer] = field(default_factory=dict)
    """In addition to those of the language's table, or in their place."""
    roles: Mapping[str, Role] = field(default_factory=dict)
    """By a definition's type, or else by its body's. Without an entry, one with a body is a type."""
    bases: Callable[[Node], Iterable[Node]] = lambda definition: ()
    lists: frozenset[str] = frozenset()
    """Nodes that only hold statements."""
    branches: Mapping[str, str] = field(default_factory=dict)
    """Nodes that hold statements under a condition, each with the fields of that condition."""
    handlers: frozenset[str] = frozenset()
    """Branches that depend on how the first block of their statement ended."""
    loops: frozenset[str] = frozenset()
    """Nodes that hold statements which all depend on each other."""
    counted: Mapping[str, str] = field(default_factory=dict)
    """Members that take their value from their place, unless they have this field."""
    is_dynamic: bool = False
    """Whether a definition is a statement that runs, so that a later one replaces an earlier one."""
    orders_variables: bool = False
    """Whether in any other language variables get their values in the order of the file."""
    hoisted: frozenset[str] = frozenset()
    """In a dynamic language, the definitions that hold from the start of the file."""
    settings: re.Pattern[bytes] | None = None
    """Finds a line that holds for all the code after it."""
    has_macros: bool = False
    """Whether a name can mean something else from one line on, even in a function."""
    has_flat_conditions: bool = False
    """Whether the grammar leaves `#if` and `#endif` beside the code between them."""


def pick(node: Node, fields: str) -> list[Node]:
    """The children in some fields, without comments."""
    found: list[Node] = []
    for name in fields.split():
        if name[0] != "\0":
            found += node.children_by_field_name(name)
            continue
        children = [child for child in node.named_children if not child.is_extra]
        found += {FIRST: children[:1], LAST: children[-1:], EVERY: children}[name]
    return [child for child in found if child.is_named or child.type in ("this", "base")]
