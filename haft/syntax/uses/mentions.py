"""The names that a statement reads and changes, less those that are local to it.

Where a scope is in doubt it is taken to be the smaller one. A local that is missed only makes a symbol cover more.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from haft.syntax.rules import count, name, text
from haft.syntax.table import kinds
from haft.syntax.uses import effects
from haft.syntax.uses.dialect import CALL, EVERY, FIRST, INSTANCE, ITEM, LAST, MARKS, SELF, UNKNOWN, Dialect, Path, pick
from haft.syntax.uses.effects import Effect
from haft.syntax.uses.model import joined
from haft.syntax.uses.paths import Chain, chain, leading_names, path_of, targets, without_global_object

_JUMPS = kinds("return_statement return_expression return goto_statement try_expression co_return_statement")
_ARGUMENT_LISTS = kinds("argument_list arguments")
_ARGUMENTS = kinds("argument keyword_argument")
_SCALAR = re.compile(r"integer|float|number|string|char|rune|true|false|bool|none|null|nil|int_literal|real_literal")
_ARITHMETIC = re.compile(r"binary|unary|parenthesized|expression_list")
_WORD = re.compile(r"[\w$]+")
_CHANGED = re.compile(r"([.>]?)(?<![\w$])([\w$]++)(?:\[[^]\n]{0,80}\])*+\s*+(?:[-+*/%&|^]?=(?!=)|\+\+|--|\.(\w+)\()")
_HOLDS_ONE = kinds("expression_list init_declarator pointer_declarator reference_declarator mut_pattern")
_CHOICES = kinds("conditional_expression ternary_expression conditional boolean_operator")
_SEQUENCES = kinds("tuple list array expression_list")
_MODULES = frozenset(
    [
        "Array",
        "Arrays",
        "Collections",
        "Object",
        "Reflect",
        "_",
        "bisect",
        "functools",
        "heapq",
        "maps",
        "mem",
        "random",
        "slices",
        "sort",
        "std",
    ]
)
_MOST_ORIGINS = 8


class Mention(NamedTuple):
    path: Path
    at: int
    at_load: bool
    """It is evaluated when the file is loaded, and not in a function."""
    is_stored: bool = False
    """It is only assigned to, so that its earlier value does not matter."""
    is_value: bool = False
    """If it is a class, whatever gets it may make objects of it, as `map(A, items)` and `raise A` do."""


class Write(NamedTuple):
    path: Path
    effect: Effect
    at_load: bool = True
    statement: Node | None = None
    """The statement of a function's body that holds it."""
    is_deep: bool = True
    """It changes the value, where an assignment to a plain name only replaces it."""
    is_store: bool = False
    """It is a plain assignment, and no update."""


type Slot = int | str
"""Which parameter an argument is for: its position, or its keyword."""


class Handover(NamedTuple):
    """An argument of a call. It is a change if the function that is called changes its parameter."""

    write: Write
    callee: Path
    slot: Slot


@dataclass(slots=True)
class Parameter:
    name: str
    is_changed: bool = False
    handovers: list[Handover] = field(default_factory=list)


@dataclass(slots=True)
class Flow:
    """How the statements of a function's body depend on each other."""

    local_uses: list[tuple[int, str]] = field(default_factory=list)
    """Each offset at which a local is used, in order, with its name."""
    sources: dict[str, list[Node]] = field(default_factory=dict)
    """For each local, the parameter and the statements that give it a value or change it."""
    jumps: list[Node] = field(default_factory=list)
    """The statements that may leave the function."""


@dataclass(slots=True)
class Facts:
    mentions: list[Mention] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    aliases: list[tuple[str, Path]] = field(default_factory=list)
    """The names of the file that it binds to a part of something else, or to an object of some type."""
    is_scalar: bool = False
    """It defines a number, a string or the like, which no call can change."""
    flow: Flow | None = None
    """None if the statements of its function cannot be told apart."""
    handovers: list[Handover] = field(default_factory=list)
    parameters: list[Parameter] = field(default_factory=list)
    """Those of the function that it defines, in order."""


class _Frame(NamedTuple):
    """Where in a statement a node is."""

    scope: Node | None = None
    depth: int = 0
    """The number of functions around it."""
    runs_from: int | None = None
    """The offset from which the code waits for a call."""
    statement: Node | None = None
    is_merely_named: bool = False


def scan(dialect: Dialect, nodes: Sequence[Node], holes: Sequence[Node], defined: Sequence[Node]) -> Facts:
    """`holes` are left out. `defined` are the nodes that give the statement's definitions their names."""
    reader = _Scan(dialect, {each.id for each in (*holes, *defined)})
    reader.read(nodes)
    return reader.facts()


def guessed(text: bytes, at: int) -> Facts:
    """For code that did not parse. Each word may be a name or a member, and may be called."""
    source = text.decode(errors="replace")
    starts = [(*start, word) for word in dict.fromkeys(_WORD.findall(source)) for start in ((), (UNKNOWN,))]
    facts = Facts([Mention((*path, CALL), at, False) for path in starts])
    for dot, word, method in dict.fromkeys(_CHANGED.findall(source)):
        if not method or effects.mutates_receiver(method):
            facts.writes.append(Write((UNKNOWN, word) if dot else (word,), Effect.ASSIGNS, at_load=False))
    return facts


def words(node: Node) -> list[str]:
    return list(dict.fromkeys(_WORD.findall(name(node))))


class _Scan:
    def __init__(self, dialect: Dialect, skipped: set[int]) -> None:
        self._dialect = dialect
        self._skipped = skipped
        self._stored: set[int] = set()
        self._decorators: set[int] = set()
        """The offsets at which they start."""
        self._found = Facts()
        self._write_offsets: list[int] = []
        self._locals: dict[str, list[tuple[int, int]]] = {}
        """For each name, the ranges in which it is local."""
        self._origins: dict[str, set[Path]] = {}
        """For each local, what it was given."""
        self._globals: set[str] = set()
        self._merely_named: set[int] = set()
        self._handovers: list[tuple[int, Handover]] = []
        """Each with its offset."""
        self._parameters: dict[str, int] = {}
        """The offset of each parameter of the outermost function."""
        self._flow = Flow()

    def read(self, nodes: Sequence[Node]) -> None:
        dialect = self._dialect
        pending = [(node, _Frame()) for node in reversed(nodes)]
        while pending:
            node, frame = pending.pop()
            if node.id in self._skipped:
                continue
            kind = node.type
            outside = frame
            if kind in dialect.functions or kind in dialect.blocks or kind in dialect.comprehensions:
                frame = self._enter(node, frame)
            # A loop declares its variable in its own scope, and a parameter or a function in the one around it.
            self._note(node, kind, outside if kind in dialect.parameters or kind in dialect.functions else frame)
            if node.id in self._merely_named:
                frame = frame._replace(is_merely_named=True)
            if kind in dialect.names or kind in dialect.links:
                children = self._refer(node, frame)
                if frame.is_merely_named and kind in dialect.links and dialect.links[kind].mark == CALL:
                    frame = frame._replace(is_merely_named=False)
            else:
                children = node.named_children
            if kind in dialect.bodies and frame.depth == 1 and not frame.statement:
                pending += [(child, frame._replace(statement=child)) for child in reversed(children)]
            else:
                pending += [(child, frame) for child in reversed(children)]

    def _enter(self, node: Node, frame: _Frame) -> _Frame:
        if node.type not in self._dialect.functions:
            return frame._replace(scope=node)
        runs_from = frame.runs_from
        if runs_from is None and not self._dialect.runs_at_load(node):
            runs_from = (node.child_by_field_name("body") or node).start_byte
        inside = _Frame(node, frame.depth + 1, runs_from, frame.statement)
        for parameter in pick(node, "parameter"):  # JavaScript's `a => b`.
            self._bind_parameter(parameter, node, inside)
        return inside

    def _note(self, node: Node, kind: str, frame: _Frame) -> None:
        """Takes in what a node does besides holding its children."""
        dialect = self._dialect
        if kind in dialect.labels:
            self._skipped.update(label.id for label in pick(node, dialect.labels[kind]) if not label.child_count)
        if kind in dialect.extra_paths:
            self._mention(node, frame, dialect.extra_paths[kind](node))
        if kind in dialect.merely_named:
            self._merely_named.update(part.id for part in dialect.merely_named[kind](node))
        if kind in dialect.destructured:
            keys = (each for part in node.named_children for each in pick(part, "key left name") or [part])
            self._mention(node, frame, ((UNKNOWN, name(key)) for key in keys))
        if kind in dialect.parameters:
            for target in targets(dialect, node, dialect.parameters[kind]):
                self._bind_parameter(target, node, frame)
        elif kind in dialect.declarations:
            self._declare(node, frame)
        elif kind in dialect.assignments:
            for target in targets(dialect, node, dialect.assignments[kind]):
                operator = text(node.child_by_field_name("operator"))
                if operator in (b"", b"="):
                    self._stored.add(target.id)
                self._assign(target, frame, self._origin(node, target) if target.id in self._stored else None)
        elif kind in dialect.updates:
            tokens = dialect.update_tokens.get(kind)
            if not tokens or any(child.type in tokens or name(child) in tokens for child in node.children[:2]):
                for target in targets(dialect, node, dialect.updates[kind]):
                    self._assign(target, frame, None, in_place=_is_in_place(node))
        elif kind == "decorator":
            self._decorators.update(child.start_byte for child in pick(node, FIRST))
        elif kind in dialect.globals:
            self._globals.update(map(name, node.named_children))
        elif kind in _JUMPS and frame.statement and frame.depth == 1:
            self._flow.jumps.append(frame.statement)

    def _mention(self, node: Node, frame: _Frame, paths: Iterable[Path]) -> None:
        at_load = _at_load(node, frame)
        self._found.mentions += [Mention(path, node.start_byte, at_load) for path in paths]

    def _refer(self, node: Node, frame: _Frame) -> list[Node]:
        found = chain(self._dialect, node)
        if found.path[-1] != CALL and node.start_byte in self._decorators:
            found = found._replace(path=(*found.path, CALL), calls=[*found.calls, node])
        is_stored = node.id in self._stored
        is_value = self._dialect.is_dynamic and not (is_stored or found.calls or frame.is_merely_named)
        self._found.mentions.append(Mention(found.path, node.start_byte, _at_load(node, frame), is_stored, is_value))
        for link in found.links:
            if extra_paths := self._dialect.extra_paths.get(link.type):
                self._mention(link, frame, extra_paths(link))
        if found.calls:
            self._call(found, node, frame)
        return found.others

    def _call(self, found: Chain, node: Node, frame: _Frame) -> None:
        path, owner = found.path, node.parent
        while owner and owner.type.startswith("await"):
            owner = owner.parent
        is_for_effect = owner is not None and owner.type in self._dialect.statements
        positions = (index for index, step in enumerate(path) if step == CALL)
        # Only the first call has a receiver with a name. Those after it work on what it returned.
        receiver = _before_call(path)
        first = path.index(CALL)
        changes_argument = effects.mutates_first_argument(path[first - 1]) and _is_plain_call(path, first)
        # `Object.assign(a, b)` leaves `Object` alone.
        if changes_argument:
            receiver = ()
        for index, call in zip(positions, found.calls, strict=False):
            callee = path[index - 1]
            if receiver and effects.mutates_receiver(callee):
                self._write(receiver, effects.change_by(callee), node, frame)
            for number, (slot, argument) in enumerate(self._arguments(call)):
                if argument != (UNKNOWN,):
                    write = Write(argument, Effect.FILLS, _at_load(node, frame), frame.statement)
                    self._handovers.append((node.start_byte, Handover(write, path[:index], slot)))
                    # A function fills a local of its own in this way, and mostly just checks a parameter.
                    is_own = argument[0] in self._locals and argument[0] not in self._parameters
                    if is_own and is_for_effect and not effects.only_reads(callee):
                        self._gives_value(argument[0], frame.statement)
                if number == 0 and index == first and changes_argument:
                    self._write(argument, Effect.ASSIGNS, node, frame)
                elif is_for_effect and _at_load(node, frame) and not effects.only_reads(callee):
                    self._write(argument, Effect.PASSES, node, frame)
        if receiver and is_for_effect and not effects.only_reads(path[first - 1]):
            self._write(receiver, Effect.CALLS, node, frame)
        elif receiver and node.start_byte in self._decorators:
            self._write(receiver, Effect.DECORATES, node, frame)

    def _arguments(self, call: Node) -> Iterator[tuple[Slot, Path]]:
        lists = (child for child in call.named_children if child.type in _ARGUMENT_LISTS)
        arguments = (child for each in lists for child in each.named_children if not child.is_extra)
        for position, argument in enumerate(arguments):
            keyword = pick(argument, "name") if argument.type in _ARGUMENTS else []
            slot = name(keyword[0]) if keyword else position
            values = pick(argument, LAST) if argument.type in _ARGUMENTS else [argument]
            if argument.type == "object":
                yield slot, (UNKNOWN,)
                values = [each for member in argument.named_children for each in pick(member, "value") or [member]]
            for path in (path_of(self._dialect, value) for value in values):
                yield slot, path if _is_part(path) else (UNKNOWN,)

    def _bind_parameter(self, target: Node, binder: Node, frame: _Frame) -> None:
        if self._dialect.names.get(target.type) != ():
            return
        self._skipped.add(target.id)
        function = frame.scope
        body = function.child_by_field_name("body") if function else None
        # One that is not in a function's header belongs to a type or a prototype.
        if function and body and function.type in self._dialect.functions and target.end_byte <= body.start_byte:
            self._locals.setdefault(name(target), []).append((body.start_byte, function.end_byte))
            self._origins.setdefault(name(target), set()).add(self._typed(binder) or (UNKNOWN,))
            is_receiver = name(target) in self._dialect.keywords or binder.parent in pick(function, "receiver")
            if frame.depth == 1 and not is_receiver:
                self._parameters.setdefault(name(target), target.start_byte)
            is_list = self._dialect.parameters.get(binder.type) == EVERY
            parameter = _child_holding(binder, target) if is_list else binder
            # Of a parameter only the default gives a value. Its annotation gives none.
            for source in [frame.statement] if frame.statement else [target, *_default(parameter)]:
                self._gives_value(name(target), source)

    def _gives_value(self, local: str, source: Node | None) -> None:
        if source:
            self._flow.sources.setdefault(local, []).append(source)

    def _declare(self, node: Node, frame: _Frame) -> None:
        dialect, scope = self._dialect, frame.scope
        for target in targets(dialect, node, dialect.declarations[node.type]):
            word = name(target)
            for origin in self._choices(node) if target.type == "identifier" else ():
                self._origins.setdefault(word, set()).add(origin)
                self._found.aliases.append((word, origin))
            is_name = target.type == "identifier" or target.type.endswith("identifier_pattern")
            if is_name and scope and word not in self._globals and dialect.declares(node):
                self._skipped.add(target.id)
                self._gives_value(word, frame.statement)
                self._origins.setdefault(word, set()).add(self._origin(node, target))
                ranges = self._locals.setdefault(word, [])
                ranges.append((_declared_from(node), scope.end_byte))
                if scope.type in dialect.comprehensions:
                    ranges.append((scope.start_byte, node.start_byte))
            elif target.type == "function_declarator":
                self._skipped.update(each.id for each in pick(target, "declarator") if not each.child_count)
            else:
                self._stored.add(target.id)
                self._assign(target, frame, self._origin(node, target))
        if not scope and (values := _values(node)):
            self._found.is_scalar = all(map(_is_scalar, values))

    def _assign(self, target: Node, frame: _Frame, origin: Path | None, *, in_place: bool = False) -> None:
        """`origin` is None for an update. One that is `in_place` changes the value, whichever name it goes by."""
        path = path_of(self._dialect, target)
        if path[-1] == CALL:  # Ruby's `a.b = 1`.
            path = path[:-1]
        is_plain = target.type in self._dialect.names
        if is_plain and origin:
            self._origins.setdefault(path[0], set()).add(origin)
            if origin != (UNKNOWN,):
                self._found.aliases.append((path[0], origin))
        self._write(path, Effect.ASSIGNS, target, frame, is_deep=in_place or not is_plain, is_store=bool(origin))
        if origin and without_global_object(self._dialect, path) != path:
            self._write(origin, Effect.EXPORTS, target, frame)

    def _write(
        self, path: Path, effect: Effect, node: Node, frame: _Frame, *, is_deep: bool = True, is_store: bool = False
    ) -> None:
        self._found.writes.append(Write(path, effect, _at_load(node, frame), frame.statement, is_deep, is_store))
        self._write_offsets.append(node.start_byte)

    def _origin(self, binder: Node, target: Node) -> Path:
        """What a name stands for: a part of something else, an object of some type, or UNKNOWN."""
        values = _values(binder)
        if len(values) == 1 and values[0].type == "expression_list":
            values = values[0].named_children
        path = path_of(self._dialect, values[0]) if len(values) == 1 else (UNKNOWN,)
        is_whole_value = target.parent == binder or (target.parent or binder).type in _HOLDS_ONE
        is_whole_value = is_whole_value and not binder.type.startswith(("for", "enhanced_for", "range"))
        if _is_part(path):
            return path if is_whole_value else (*path, ITEM)
        if is_whole_value and path[-1] == CALL and leading_names(path) == path[:-1]:
            return (*path[:-1], INSTANCE)
        return self._typed(binder) or (UNKNOWN,)

    def _choices(self, binder: Node) -> list[Path]:
        """What a name may stand for after `for each in (a, b)` or `either = a or b`."""
        is_loop = binder.type.startswith("for")
        paths: list[Path] = []
        for value in _values(binder):
            if value.type in _CHOICES or (is_loop and value.type in _SEQUENCES):
                parts = [part for part in value.named_children if not part.is_extra]
                # Python has no field for the condition, which stands between the two.
                is_python = value.type == "conditional_expression" and count(value, "else")
                conditions = parts[1:2] if is_python else pick(value, "condition")
                paths += [path_of(self._dialect, part) for part in parts if part not in conditions]
        return [path for path in paths if _is_part(path)]

    def _typed(self, binder: Node) -> Path:
        holder = binder.parent if binder.type == "variable_declarator" and not pick(binder, "type") else binder
        declared = pick(holder or binder, "type")
        path = path_of(self._dialect, declared[0]) if declared else ()
        return (*path, INSTANCE) if path and leading_names(path) == path else ()

    def facts(self) -> Facts:
        found = self._found
        self._locals = {word: joined(ranges) for word, ranges in self._locals.items()}
        found.parameters = [Parameter(word) for word in sorted(self._parameters, key=self._parameters.__getitem__)]
        self._take_handovers()
        writes: list[Write] = []
        for write, at in zip(found.writes, self._write_offsets, strict=True):
            is_local = self._is_local(write.path, at)
            if is_local:
                self._gives_value(write.path[0], write.statement)
            if is_local and write.is_deep and write.effect in {Effect.ASSIGNS, Effect.FILLS, Effect.MUTATES}:
                for parameter in self._parameters_behind(write.path[0]):
                    parameter.is_changed = True
            if write.is_deep or not is_local:
                writes += [write._replace(path=path) for path in self._meanings(write.path, at)]
        mentions: list[Mention] = []
        for mention in found.mentions:
            word = mention.path[0]
            if self._is_local(mention.path, mention.at):
                self._flow.local_uses.append((mention.at, word))
                if len(mention.path) == 1:
                    continue
            mentions += [mention._replace(path=path) for path in self._meanings(mention.path, mention.at)]
            if (short := without_global_object(self._dialect, mention.path)) != mention.path:
                mentions.append(mention._replace(path=short))
        found.mentions = sorted(mentions, key=lambda mention: mention.at)
        found.writes = [write._replace(path=without_global_object(self._dialect, write.path)) for write in writes]
        found.aliases = [(word, origin) for word, origin in found.aliases if word not in self._locals]
        self._flow.local_uses.sort()
        found.flow = self._flow
        return found

    def _take_handovers(self) -> None:
        for at, handover in self._handovers:
            write = handover.write
            if self._is_local(write.path, at):
                for parameter in self._parameters_behind(write.path[0]):
                    parameter.handovers.append(handover)
            paths = (path for path in self._meanings(write.path, at) if path != (UNKNOWN,))
            self._found.handovers += [handover._replace(write=write._replace(path=path)) for path in paths]

    def _parameters_behind(self, local: str) -> list[Parameter]:
        """Those that a local is, or is a part of."""
        behind = [local]
        for word in behind:
            starts = {origin[0] for origin in self._origins.get(word, ()) if INSTANCE not in origin}
            if len(behind) < _MOST_ORIGINS:
                behind += sorted(starts.difference(behind))
        return [parameter for parameter in self._found.parameters if parameter.name in behind]

    def _is_local(self, path: Path, at: int) -> bool:
        ranges = self._locals.get(path[0])
        if not ranges or (self._dialect.calls_ignore_locals and path[1:2] == (CALL,)):
            return False
        index = bisect_right(ranges, at, key=lambda each: each[0])
        return index > 0 and at < ranges[index - 1][1]

    def _meanings(self, path: Path, at: int) -> list[Path]:
        """A path, with what a local at its start stands for in that local's place."""
        if not self._is_local(path, at):
            return [path]
        found: set[Path] = set()
        pending, seen = [path], {path[0]}
        while pending and len(found) < _MOST_ORIGINS:
            word, *rest = pending.pop()
            for origin in sorted(self._origins[word]):
                if origin[0] not in self._locals:
                    found.add((*origin, *rest))
                elif origin[0] in seen:
                    # In `a = a`, the second may be a name of the file.
                    found |= {(*origin, *rest), (UNKNOWN, *rest)}
                else:
                    seen.add(origin[0])
                    pending.append((*origin, *rest))
        return sorted(found) if len(found) < _MOST_ORIGINS else [(UNKNOWN, *path[1:])]


def _at_load(node: Node, frame: _Frame) -> bool:
    return frame.runs_from is None or node.start_byte < frame.runs_from


def _child_holding(parent: Node, inner: Node) -> Node:
    return parent.child_with_descendant(inner) or parent


def _default(parameter: Node) -> list[Node]:
    return pick(parameter, "value right default_value") or (pick(parameter, LAST) if count(parameter, "=") else [])


def _is_in_place(update: Node) -> bool:
    """Ruby's `a << 1` and Python's `a += [1]` are, where `a += 1` only gives the name a new value."""
    right = update.child_by_field_name("right")
    return update.type == "binary" or (right is not None and right.type.startswith(("list", "set", "dictionary")))


def _declared_from(binder: Node) -> int:
    """A loop's variable is in scope in the loop's body, and any other once it has its value."""
    body = binder.child_by_field_name("body")
    return body.start_byte if body else binder.end_byte


def _values(binder: Node) -> list[Node]:
    if binder.type == "variable_declarator" and binder.named_child_count == 2 and count(binder, "="):
        return binder.named_children[1:]  # C# has no field for it.
    return [value for holder in (binder, *pick(binder, "declarator")) for value in pick(holder, "value right")]


def _before_call(path: Path) -> Path:
    """The receiver of a path's first call. That is all before a method which only gives a part of its own."""
    for index, step in enumerate(path):
        if step == CALL and (CALL not in path[index + 1 :] or not effects.gives_a_part(path[index - 1])):
            return path[: index - 1] if path[index - 1] not in MARKS else path[:index]
    return ()


def _is_plain_call(path: Path, index: int) -> bool:
    """Whether it is a function, or a method of a class such as `Object`. `a.copy(b)` leaves `b` alone."""
    return index == 1 or (index == 2 and path[0] in _MODULES)


def _is_part(path: Path) -> bool:
    """Whether a path leads to something with a name, or into it."""
    if path[0] in MARKS and path[0] != SELF:
        return False
    return all(step != CALL or (at > 1 and effects.gives_a_part(path[at - 1])) for at, step in enumerate(path))


def _is_scalar(value: Node) -> bool:
    pending = [value]
    while pending:
        node = pending.pop()
        if _ARITHMETIC.search(node.type):
            pending += node.named_children
        elif not node.is_extra and not _SCALAR.search(node.type):
            return False
    return True
