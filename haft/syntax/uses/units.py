"""Cuts a file into units: the statements that a symbol can cover one by one."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from haft.syntax.rules import code, text
from haft.syntax.table import kinds
from haft.syntax.uses import mentions
from haft.syntax.uses.dialect import CALL, CONTAINERS, Dialect, Path, Role, pick
from haft.syntax.uses.effects import Effect
from haft.syntax.uses.mentions import Facts, Mention, Write
from haft.syntax.uses.paths import leading_names, path_of
from haft.syntax.uses.tree import Range, Tree

_CONDITION = re.compile(rb"^[ \t]*#[ \t]*(if|elif|else|endif)\b((?:(?!//).)*)", re.MULTILINE)
_OUTSIDE_SECTIONS = kinds("singleton_method assignment operator_assignment")
_MOST_DIRECTIVES = 50
_TOKEN = re.compile(rb"\w+|\S")


@dataclass(eq=False, slots=True)
class Unit:
    nodes: Sequence[Node]
    scope: Path
    """The type or the namespace in which its names are looked up."""
    around: tuple[Unit, ...] = ()
    """The conditions, sections and headers straight around it."""
    role: Role = Role.STATEMENT
    names: list[Path] = field(default_factory=list)
    """What it defines."""
    holes: Sequence[Node] = ()
    """The parts of its nodes that are not its own. A class is a header with a hole, and a unit for each member."""
    words: Sequence[bytes] = ()
    """They count as part of its text."""
    bases: Sequence[Path] = ()
    is_ordered: bool = False
    """Whether it takes effect only once the file has been run up to it."""
    facts: Facts | None = None
    """They are read from its nodes when they are first needed."""
    writes: tuple[Write, ...] = ()
    """Those that its nodes do not show."""
    defined: Sequence[Node] = ()
    """The nodes that spell its names."""
    has_directives: bool = True
    """Whether the comments beside it that a tool acts on are part of it."""
    extent: Range | None = None
    """Where it is, if its words stand for it and its nodes do not."""
    start: int = 0


class Place(NamedTuple):
    scope: Path = ()
    around: tuple[Unit, ...] = ()
    extent: Sequence[Node] = ()
    """The statement that is being read, with the attributes that belong to it."""


class Collector:
    def __init__(self, tree: Tree, dialect: Dialect) -> None:
        self.tree = tree
        self.dialect = dialect
        self.units: list[Unit] = []
        self.wildcards: dict[Path, list[tuple[str, Unit]]] = {}
        """For each scope, the units that may define any name in it, each with what to call it."""
        self.open_imports: dict[Path, list[tuple[str, Unit]]] = {}
        """Likewise, those that cannot replace a name which the file defines."""
        self.headers: dict[Path, list[Unit]] = {}
        """For each type, the units beside its definition that all its members depend on, such as Ruby's `include`."""
        self.section: Unit | None = None
        """The `private` or the like that holds until the end of the body which is being read."""
        self._definers = {**tree.table.definitions, **dialect.definitions}
        self._settings = list(_settings(tree.source, dialect))
        self._directives: list[tuple[Unit, int]] = []
        """The statements that hold for what comes after them, each with the offset at which that ends."""
        self._counted: dict[Path, int] = {}
        self.statements(tree.root.named_children, Place())
        if tree.unread:
            self._add_unread()

    def _add_unread(self) -> None:
        """What did not parse belongs to its definition. Outside one, it may do anything to every name in it."""
        tree = self.tree
        owned = {each for unit in self.units if unit.names for each in tree.unread_in(unit.nodes, unit.holes)}
        for start, end in (each for each in tree.unread if each not in owned):
            text = tree.source[start:end]
            facts = Facts(mentions.guessed(text, start).mentions)
            facts.writes = [Write(each.path[:-1], Effect.ASSIGNS) for each in facts.mentions]
            self.units.append(Unit((), (), words=[text], facts=facts, extent=(start, end), start=start))

    def add(
        self,
        nodes: Sequence[Node],
        place: Place,
        role: Role = Role.STATEMENT,
        names: Iterable[Path] = (),
        at: Node | None = None,
    ) -> Unit:
        """`at` is where it is, if its words will stand for it."""
        start = (at or nodes[0]).start_byte
        directives = (unit for unit, end in self._directives[-_MOST_DIRECTIVES:] if start < end)
        around = (*place.around, *self._settings_at(start), *directives)
        unit = Unit(nodes, place.scope, around, role, list(names), start=start)
        unit.extent = (start, at.end_byte) if at else None
        unit.is_ordered = self.dialect.is_dynamic or role in {Role.STATEMENT, Role.MACRO}
        self.units.append(unit)
        return unit

    def stated(
        self,
        nodes: Sequence[Node],
        place: Place,
        uses: Iterable[Path] = (),
        writes: Iterable[Write] = (),
        at: Node | None = None,
    ) -> Unit:
        """A unit whose facts are given, and not read from its nodes."""
        unit = self.add(nodes, place, at=at)
        unit.is_ordered = False
        unit.facts = Facts([Mention(path, unit.start, False) for path in uses])
        unit.writes = tuple(writes)
        return unit

    def imported(
        self, nodes: Sequence[Node], place: Place, *names: str, source: Path = (), at: Node | None = None
    ) -> Unit:
        """One name of an import. `source` is what it stands for, if that may be in this file."""
        unit = self.stated(nodes, place, [source] if source else [], at=at)
        unit.role, unit.has_directives = Role.IMPORT, False
        unit.names = [(*place.scope, name) for name in names]
        unit.is_ordered = self.dialect.is_dynamic and not self.dialect.hoisted
        if source and unit.facts:
            unit.facts.aliases = [(name, source) for name in names]
        return unit

    def exported(self, nodes: Sequence[Node], place: Place, path: Path, how: bytes, at: Node | None = None) -> None:
        self.stated(nodes, place, writes=[Write(path, Effect.EXPORTS)], at=at).words = [b"export", how]

    def opened(self, nodes: Sequence[Node], place: Place, source: Node | str, at: Node | None = None) -> Unit:
        """An import that brings in names without listing them."""
        written = source if isinstance(source, str) else text(source).decode(errors="replace")
        unit = self.imported(nodes, place, at=at)
        unit.is_ordered = False
        self.open_imports.setdefault(place.scope, []).append(("".join(written.split()).strip("\"'"), unit))
        return unit

    def set_from_here(self, directive: Unit, until: Node | None = None) -> None:
        """Makes a statement such as `"use strict"` a condition of all that comes after it."""
        directive.has_directives = False
        self._directives.append((directive, until.end_byte if until else len(self.tree.source)))

    def count(self, member: Unit, place: Place) -> None:
        """For a member whose value is its place among those of its type."""
        self._counted[place.scope] = self._counted.get(place.scope, 0) + 1
        member.words = [b"%d" % self._counted[place.scope]]

    def ranges(self, unit: Unit) -> list[Range]:
        found = self.tree.ranges(unit.nodes, unit.holes) + self.tree.unread_in(unit.nodes, unit.holes)
        return [*found, unit.extent] if unit.extent else found

    def in_section(self, place: Place) -> Place:
        return place._replace(around=(*place.around, self.section)) if self.section else place

    def wildcard(self, unit: Unit, label: str) -> None:
        self.wildcards.setdefault(unit.scope, []).append((label, unit))

    def unparsed(self, node: Node, place: Place) -> None:
        """Code that the grammar cannot tell apart may do anything to every name in it."""
        paths = [(word,) for word in mentions.words(node)]
        self.stated([node], place, paths, [Write(path, Effect.ASSIGNS) for path in paths])

    def statements(self, siblings: list[Node], place: Place) -> None:
        table, anchor, offset = self.tree.table, None, 0
        for index, node in enumerate(siblings):
            kind = node.type
            if kind in table.comments or kind in table.before or (kind in table.after and kind not in table.unparsed):
                continue
            count = len(self.units)
            self.visit(node, place._replace(extent=self.tree.extent(siblings, index)))
            if kind in self.dialect.counted and len(self.units) > count:
                member = self.units[count]
                if pick(node, self.dialect.counted[kind]):
                    anchor, offset = member, 0
                else:
                    offset += 1
                    member.words = [b"%d" % offset]
                    member.around += (anchor,) if anchor else ()

    def visit(self, node: Node, place: Place) -> None:
        dialect, kind = self.dialect, node.type
        if (reader := dialect.readers.get(kind)) and reader(self, node, place):
            return
        if kind in self.tree.table.unparsed:
            self.unparsed(node, place)
        elif kind in dialect.lists:
            self.statements(node.named_children, place)
        elif kind in dialect.branches:
            self._branch(node, place)
        elif kind in dialect.loops:
            whole = self.add(place.extent, place)
            self._loop(node, place._replace(around=(whole,)))
        elif not self.define(node, place):
            self.add(place.extent, place)

    def _loop(self, node: Node, place: Place) -> None:
        """Finds the definitions in a statement that counts as a whole."""
        for child in node.named_children:
            if child.type in self.dialect.lists or child.type in self.tree.table.groups | self.dialect.loops:
                self._loop(child, place)
            else:
                self.define(child, place._replace(extent=[child]))

    def _branch(self, node: Node, place: Place) -> Unit:
        """Returns the unit of its condition."""
        dialect = self.dialect
        condition = pick(node, dialect.branches[node.type])
        head = self.add([node.children[0], *condition], place)
        head.is_ordered = False
        inside = place._replace(around=(head,))
        children = [child for child in node.named_children if child not in condition]
        alternatives = pick(node, "alternative")
        plain: list[Node] = []
        earlier = head
        for child in children:
            if child.type in dialect.handlers:
                self.statements(plain, inside)
                plain = []
                attempt = self.add(code(node)[:1], inside)
                # The block's own statements say what it changes.
                attempt.facts = Facts(mentions.scan(dialect, attempt.nodes, (), ()).mentions)
                attempt.is_ordered = False
                earlier = self._branch(child, inside._replace(around=(earlier, attempt)))
            elif child.type in dialect.branches and (child in alternatives or child.type.endswith("_clause")):
                self.statements(plain, inside)
                plain = []
                earlier = self._branch(child, inside._replace(around=(earlier,)))
            else:
                plain.append(child)
        self.statements(plain, inside)
        return head

    def define(self, node: Node, place: Place) -> bool:
        """Adds the units of a statement's definitions. Returns whether it has any."""
        found = list(self._definitions(node))
        if not found:
            return False
        if (
            not any(definition.type in _OUTSIDE_SECTIONS or body for definition, _, body in found[:1])
            or self.dialect.has_macros
        ):
            place = self.in_section(place)
        holes = list({body.id: body for _, _, body in found if body}.values())
        defined = [each for definition, _, _ in found[:1] for each in pick(definition, "name key property")]
        defined = [each for each in defined if not each.child_count]
        leaves = [(definition, name) for definition, name, body in found if name and not body]
        if leaves:
            names = [(*place.scope, *name) for _, name in leaves]
            unit = self.add(place.extent, place._replace(scope=names[0][:-1]), self._role(leaves[0][0], None), names)
            unit.holes, unit.defined = holes, defined if unit.role is not Role.VARIABLE else ()
            is_ordered = unit.is_ordered or (unit.role is Role.VARIABLE and self.dialect.orders_variables)
            unit.is_ordered = is_ordered and leaves[0][0].type not in self.dialect.hoisted
            unit.bases = [(*name, CALL) for _, name, body in found if name and body]
        for definition, name, body in found:
            if body:
                self._container(definition, name, body, place).defined = defined
        return True

    def _container(self, definition: Node, name: Path, body: Node, place: Place) -> Unit:
        scope = (*place.scope, *name)
        header = self.add(place.extent, place, self._role(definition, body), [scope] if name else [])
        header.holes = [body]
        header.is_ordered = header.is_ordered and definition.type not in self.dialect.hoisted
        bases = (leading_names(path_of(self.dialect, base)) for base in self.dialect.bases(definition))
        header.bases = [base for base in bases if base]
        outer_section, self.section = self.section, None
        self.statements(body.named_children, Place(scope, (header,)))
        self.section = outer_section
        return header

    def _definitions(self, node: Node) -> Iterator[tuple[Node, Path, Node | None]]:
        table = self.tree.table
        if define := self._definers.get(node.type):
            for name, body in define(node):
                if name or body:
                    yield node, tuple(name.split(".")) if name else (), body
        elif node.type in table.wrappers or node.type == "argument_list":
            for child in node.named_children:
                yield from self._definitions(child)

    def _role(self, definition: Node, body: Node | None) -> Role:
        roles = self.dialect.roles
        if body:
            role = roles.get(definition.type) or roles.get(body.type)
            return role if role in CONTAINERS else Role.TYPE
        if definition.type in roles:
            return roles[definition.type]
        parts = [definition, *pick(definition, "value right declarator")]
        is_function = any(each.type in self.dialect.functions or each.type == "function_declarator" for each in parts)
        return Role.FUNCTION if is_function else Role.VARIABLE

    def _settings_at(self, offset: int) -> tuple[Unit, ...]:
        index = bisect_right(self._settings, offset, key=lambda setting: setting[0])
        return self._settings[index - 1][1] if index else ()


def _settings(source: bytes, dialect: Dialect) -> Iterator[tuple[int, tuple[Unit, ...]]]:
    """Each offset at which the lines that hold for the code change, with the last of those lines."""
    found = list(dialect.settings.finditer(source)) if dialect.settings else []
    if dialect.has_flat_conditions:
        found += _CONDITION.finditer(source)
    lasting: tuple[Unit, ...] = ()
    conditions: list[tuple[Unit, ...]] = [()]
    for match in sorted(found, key=re.Match.start):
        words = _TOKEN.findall(match[0])
        uses = [Mention((word.decode(errors="replace"),), 0, False) for word in words[2:]]
        unit = Unit((), (), words=words, facts=Facts(uses), extent=match.span(), start=match.start())
        if match.re is not _CONDITION:
            unit.around, lasting = lasting, (unit,)
        elif match[1] == b"if":
            unit.around = conditions[-1]
            conditions.append((unit,))
        elif match[1] != b"endif":
            unit.around, conditions[-1] = conditions[-1], (unit,)
        elif len(conditions) > 1:
            conditions.pop()
        yield match.start(), lasting + conditions[-1]
