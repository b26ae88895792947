"""What the search for calls has to be told about a language. Most of it is tables of the grammar's nodes."""

from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar, NamedTuple

from tree_sitter import Node

from haft.facts.code.names import RESULT, UNKNOWN, Name, Parts, Spelling
from haft.facts.code.source import Source, operands

VALUE, TYPE, METHOD = "v", "t", "m"
"""Some languages keep names apart by their use. METHOD is also for Rust's macros."""
ANY = VALUE + TYPE + METHOD
TOP = (-1, "")
"""The scope of a whole file."""
_NOT_REMEMBERED = 3

type Scope = tuple[int, str]
"""Where its node starts, and the node's type."""
type Field = str | int
"""The name of a child, or its index among the named ones."""


class Binding(NamedTuple):
    name: str
    scope: Scope | None
    """None for an assignment to a variable that is declared elsewhere."""
    at: int
    """It has its effect from here on."""
    value: Node | Name | None = None
    members: Parts = ()
    """What is taken from the value."""
    is_hoisted: bool = False
    """It hides an outer name in all of its scope."""
    is_certain: bool = True
    """It ends the effect of the bindings before it."""
    spaces: str = ANY


class Binder(NamedTuple):
    """A type of node that declares names."""

    names: Field
    value: str = ""
    is_hoisted: bool = False
    spaces: str = ANY
    is_own_scope: bool = False


class Wildcard(NamedTuple):
    module: Name
    at: int | None = None
    """None if the language implies it."""


class Dialect:
    NAMES: ClassVar[frozenset[str]] = frozenset({"identifier"})
    MEMBERS: ClassVar[Mapping[str, tuple[Field, Field]]] = {}
    """A receiver and its member."""
    WRAPPERS: ClassVar[Mapping[str, Field]] = {}
    """Nodes that stand for the same as one child."""
    CALLS: ClassVar[Mapping[str, Field | None]] = {}
    """What is called. With None the node is in MEMBERS too, and calls that member."""
    BINDERS: ClassVar[Mapping[str, Binder | None]] = {}
    """With None, the subclass reads the node in `bindings`."""
    PATTERNS: ClassVar[Mapping[str, str]] = {}
    """Nodes around the names that are declared, each with the field that has them. With "", all children do."""
    SCOPES: ClassVar[frozenset[str]] = frozenset()
    FUNCTIONS: ClassVar[frozenset[str]] = frozenset()
    """Scopes whose code runs later, and so sees what the scopes around it have bound in the end."""
    BLOCKS: ClassVar[frozenset[str]] = frozenset({"block"})
    """A name in one of these is no part of a binder around it."""
    GLOBALS: ClassVar[tuple[Parts, ...]] = ()
    """The names of the global namespace itself."""
    IMPORT_WORDS: ClassVar[tuple[str, ...]] = ()
    """Words that lead to each binder that imports."""
    MACRO: ClassVar[str] = ""
    """The node of CALLS whose name is followed by `!`."""
    READS_UNREAD: ClassVar[bool] = False
    """Whether code that does not parse is so usual that its calls are read from the text."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._scope_above: dict[Node, Node | None] = {}

    def imported(self) -> Iterable[Binding]:
        """The bindings that are not found by way of BINDERS."""
        return ()

    def wildcards(self) -> Iterable[Wildcard]:
        return ()

    def member(self, node: Node) -> tuple[Node | None, str] | None:
        """The receiver, and the name of its member."""
        if (fields := self.MEMBERS.get(node.type)) is None:
            return None
        member = child(node, fields[1])
        while member is not None and member.type in self.WRAPPERS:
            member = self.inner(member)
        return child(node, fields[0]), self.source.read(member)

    def inner(self, node: Node) -> Node | None:
        return child(node, self.WRAPPERS[node.type]) if node.type in self.WRAPPERS else None

    def callee(self, node: Node) -> Node | None:
        if node.type not in self.CALLS:
            return None
        field = self.CALLS[node.type]
        return node if field is None else child(node, field)

    def continues(self, parent: Node, node: Node) -> bool:
        """Whether a node is a part of the name that its parent is."""
        if (fields := self.MEMBERS.get(parent.type)) is not None:
            return node in (child(parent, fields[0]), child(parent, fields[1]))
        return self.inner(parent) == node

    def name_end(self, callee: Node) -> int:
        """Where the last part of a name ends. A call is on the line of that part."""
        fields = self.MEMBERS.get(callee.type)
        return ((fields and child(callee, fields[1])) or callee).end_byte

    def module_of(self, node: Node) -> Name | None:
        """For an expression that imports a module."""
        return None

    def calls_alone(self, token: Node) -> bool:
        """Whether a name with nothing around it is a call."""
        return False

    def is_loose(self, node: Node | None, at: int) -> bool:
        """Whether this is code that the grammar leaves as text or as tokens. `node` is None for unread code."""
        return False

    def may_bind_before_dot(self, at: int) -> bool:
        """Whether the name at an offset, which a dot follows, may be one that is being bound."""
        return False

    def space(self, root: Node) -> str:
        """What sort of name an expression starts with."""
        return VALUE

    def scopes_around(self, node: Node) -> Iterator[Node]:
        """The innermost first, and without that of the file."""
        while (around := self._nearest_scope(node)) is not None:
            yield around
            node = around

    def _nearest_scope(self, node: Node) -> Node | None:
        """Finding a parent starts at the root, so in a long chain of calls the way up is worth remembering."""
        passed = []
        found = None
        for each in self.source.ancestors(node):
            if each.type in self.SCOPES or each in self._scope_above:
                found = self._scope_above.get(each, each)
                break
            passed.append(each)
        self._scope_above |= dict.fromkeys(passed[_NOT_REMEMBERED:], found)
        return found

    def scope_of(self, node: Node) -> Scope:
        return scope(next(self.scopes_around(node), None))

    def bindings(self, node: Node) -> Iterator[Binding]:
        if (binder := self.BINDERS[node.type]) is None:
            return
        given = node.child_by_field_name(binder.value) if binder.value else None
        own_scope = scope(node) if binder.is_own_scope else self.scope_of(node)
        for pattern in children(node, binder.names):
            value = given if pattern.type in self.NAMES else None
            at = pattern.end_byte if given is None else given.end_byte
            for name in self.names_in(pattern):
                yield Binding(name, own_scope, at, value, is_hoisted=binder.is_hoisted, spaces=binder.spaces)

    def names_in(self, pattern: Node) -> Iterator[str]:
        pending = [pattern]
        while pending:
            node = pending.pop()
            if node.type in self.NAMES:
                yield self.source.read(node)
            elif node.type in self.PATTERNS:
                pending += children(node, self.PATTERNS[node.type])

    def spellings(self, name: Name) -> Iterator[Spelling]:
        parts = name.parts
        if name.origin:
            yield Spelling(parts[name.own :], name.origin, wildcard=name.wildcard)
        if name.is_short and len(parts) > name.own:
            yield Spelling(parts[name.own :])
        if name.origin.startswith("."):
            # Its parts are only the end of a name. A function that was imported by itself has no receiver.
            if len(parts) > name.own + 1 or name.origin.strip("."):
                yield Spelling((UNKNOWN, *parts))
            return
        for prefix in self.GLOBALS:
            if len(parts) > len(prefix) and parts[: len(prefix)] == prefix:
                parts = parts[len(prefix) :]
        yield Spelling(parts, wildcard=name.wildcard)
        if not name.wildcard:
            yield from (Spelling(prefix + parts, wildcard=len(prefix)) for prefix in self.GLOBALS)
        if parts != name.parts:
            yield Spelling(name.parts, wildcard=name.wildcard)


def scope(node: Node | None) -> Scope:
    return TOP if node is None else (node.start_byte, node.type)


def child(node: Node, field: Field) -> Node | None:
    if isinstance(field, str):
        return node.child_by_field_name(field)
    named = operands(node)
    return named[field] if -len(named) <= field < len(named) else None


def children(node: Node, field: Field) -> list[Node]:
    if field == "":
        return operands(node)
    if isinstance(field, str):
        return node.children_by_field_name(field)
    return [] if (found := child(node, field)) is None else [found]


def instance(binding: Binding, declared_type: Node | None) -> Binding:
    """A variable whose declaration gives its type."""
    return binding if declared_type is None else binding._replace(value=declared_type, members=(RESULT,))


def kinds(types: str) -> frozenset[str]:
    return frozenset(types.split())


def each[T](types: str, value: T) -> dict[str, T]:
    return dict.fromkeys(types.split(), value)
