"""Finds the statements that change a name without defining it."""

from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from haft.syntax.uses.dialect import CALL, INSTANCE, MARKS, SELF, UNKNOWN, Path, Role
from haft.syntax.uses.effects import Effect
from haft.syntax.uses.mentions import Facts, Handover, Write
from haft.syntax.uses.names import Names, is_constructor
from haft.syntax.uses.paths import leading_names
from haft.syntax.uses.slices import part_of, slice_of
from haft.syntax.uses.units import Unit

_VALUES = frozenset({Role.VARIABLE, Role.OBJECT})
_ALSO_CONSTRUCT = frozenset({"__new__", "__post_init__", "{init}"})
_MOST_ALIASES = 8
_MOST_PASSED_ON = 50
_MOST_NAMESAKES = 16


class Reach(IntEnum):
    """How far to go on from a step. After a guess it is less far, or each symbol would cover its whole file.

    Each route of a web application would cover all the others, for one, since each is a call on the application.
    """

    TEXT = auto()
    """The unit is covered, and nothing that it uses."""
    VALUES = auto()
    """The constants and variables that it reads are covered too, and no function that it calls."""
    SURE = auto()
    """What it uses is covered too, as far as that takes no further guess."""
    ALL = auto()


class Change(NamedTuple):
    unit: Unit
    write: Write
    target: Path
    """The whole name of what it changes. It starts with UNKNOWN for a member of an object of no known type."""


class Changer(NamedTuple):
    unit: Unit
    reach: Reach
    target: Path
    function: Unit | None = None
    """The function that holds the change, or is the unit."""


class _Index(NamedTuple):
    at: dict[Path, list[Change]]
    below: dict[Path, list[Change]]


class Changes:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._index = cache(self._build_index)
        self._of_unit = cache(lambda unit: list(self._resolve_all(unit)))
        self._slice = cache(lambda function, statement: slice_of(function, names.facts(function), statement))
        self._statement = cache(lambda function, statement: part_of(function, names.facts(function), [statement]))
        self._aliases = cache(self._find_aliases)
        self.callers = cache(lambda function: list(self._callers(function)))

    def of(self, path: Path, *, with_parts: bool, is_bound: bool) -> Iterator[Changer]:
        """What changes a path or what holds it. With `with_parts`, also what changes anything in it.

        A bound symbol covers more than a name that it uses: what exports it, and any call that may change it.
        """
        for change in self._near(path, with_parts):
            is_itself = is_bound and change.target[: len(path)] == path
            if reach := self._reach(change, is_bound, is_itself):
                yield self._changer(change, reach)
        yield from self._through_aliases(path)

    def is_reassigned(self, name: Path) -> bool:
        return any(
            not change.write.is_deep or change.write.path[0] == SELF
            for change in self._index(name[-1]).at.get(name, ())
        )

    def members_called(self, word: str) -> list[Path]:
        """The members with this name that exist only because a method assigns to them."""
        changes = (change for found in self._index(word).at.values() for change in found)
        own = (change.target for change in changes if change.write.path[0] == SELF and change.target[-1] == word)
        return list(dict.fromkeys(own))

    def _near(self, path: Path, with_parts: bool) -> list[Change]:
        found: list[Change] = []
        for length, word in enumerate(path, 1):
            found += self._index(word).at.get(path[:length], ())
            if length > 1 and self._names.is_type(path[: length - 1]):
                index = self._index(word)
                found += [*index.at.get((UNKNOWN, word), ()), *index.below.get((UNKNOWN, word), ())]
        if with_parts and path:
            found += self._index(path[-1]).below.get(path, ())
        return found

    def _reach(self, change: Change, is_bound: bool, is_itself: bool) -> Reach | None:
        """None if the change is not to be covered. `is_itself` is whether it changes the bound symbol or a part."""
        names, write = self._names, change.write
        if not is_bound and self._is_state(change):
            return _reach_of_state(change)
        roles = names.roles(change.target)
        is_member = len(change.target) > 1 and not roles
        is_value = is_member or bool(roles & _VALUES)
        match write.effect:
            case Effect.ASSIGNS:
                return Reach.ALL
            case Effect.EXPORTS:
                return Reach.ALL if is_bound else None
            case Effect.FILLS | Effect.MUTATES:
                # In a function, `os.remove(path)` changes a file and not `os`.
                return Reach.ALL if is_value or write.at_load or is_itself else None
        if any(names.facts(unit).is_scalar for unit in names.definitions.get(change.target, ())):
            return None
        is_external = not names.is_known(change.target[:1]) or Role.IMPORT in names.roles(change.target[:1])
        may_change_value = is_value and write.at_load and write.effect is not Effect.DECORATES and not is_external
        return Reach.SURE if is_itself or may_change_value else None

    def _is_state(self, change: Change) -> bool:
        """Whether a function changes a member of an object that has been constructed."""
        names, unit, target = self._names, change.unit, change.target
        if change.write.at_load or any(is_constructor(name) or name[-1] in _ALSO_CONSTRUCT for name in unit.names):
            return False
        if target[0] == UNKNOWN:
            return True
        owners = [length for length in range(1, len(target)) if names.is_type(target[:length])]
        return bool(owners) and not names.is_static(target[: owners[-1] + 1])

    def _changer(self, change: Change, reach: Reach) -> Changer:
        unit, statement = change.unit, change.write.statement
        if unit.role is not Role.FUNCTION or (change.write.at_load and not statement):
            return Changer(unit, reach, change.target)
        if statement and reach is Reach.VALUES and not _replaces(change):
            alone = self._statement(unit, statement)
        else:
            alone = self._slice(unit, statement) if statement else unit
        return Changer(alone, reach, change.target, unit)

    def _through_aliases(self, path: Path) -> Iterator[Changer]:
        """After `b = a`, what changes `b` changes `a`."""
        pending, seen = [path], {path}
        for original in pending:
            for place, unit, alias in (each for word in original for each in self._aliases(word)):
                overlaps = original[: len(place)] == place[: len(original)]
                if not overlaps or alias in seen or len(seen) > _MOST_ALIASES:
                    continue
                seen.add(alias)
                pending.append(alias)
                for change in self._near(alias, with_parts=True):
                    if change.write.is_deep and (reach := self._reach(change, False, False)):
                        yield Changer(unit, reach, change.target)
                        yield self._changer(change, reach)

    def _find_aliases(self, word: str) -> list[tuple[Path, Unit, Path]]:
        """For each alias of a place that has this word in its name: the place, the unit, and the alias."""
        found = []
        for unit in self._names.spelling(word):
            for alias, origin in self._names.facts(unit).aliases:
                places = self._places(unit, origin, at_load=True) if word in origin else []
                for place in places:
                    found += [(place, unit, name) for name in self._places(unit, (alias,), at_load=True)]
        return found

    def _callers(self, function: Unit) -> Iterator[Unit]:
        """The statements that run a function as the file is loaded. Of the function they use only the name."""
        for word in {name[-1] for name in function.names}:
            for unit in self._names.spelling(word):
                used = self._names.facts(unit).mentions
                calls = {
                    each
                    for each in used
                    if each.at_load and (word, CALL) in zip(each.path, each.path[1:], strict=False)
                }
                if calls and unit is not function:
                    facts = Facts([each for each in used if each not in calls])
                    yield Unit(
                        unit.nodes,
                        unit.scope,
                        unit.around,
                        holes=unit.holes,
                        is_ordered=True,
                        facts=facts,
                        start=unit.start,
                    )

    def _build_index(self, word: str) -> _Index:
        index = _Index({}, {})
        for unit in self._names.spelling(word):
            for change in self._of_unit(unit):
                target = change.target
                if target[-1] == word:
                    index.at.setdefault(target, []).append(change)
                for length in range(1, len(target)):
                    if target[length - 1] == word:
                        index.below.setdefault(target[:length], []).append(change)
        return index

    def _resolve_all(self, unit: Unit) -> Iterator[Change]:
        defined = set(unit.names)
        facts = self._names.facts(unit)
        handed = (each.write for each in facts.handovers if self._is_changed_by_callee(unit, each))
        for write in dict.fromkeys((*facts.writes, *unit.writes, *handed)):
            targets = self._places(unit, write.path, at_load=write.at_load)
            # To define a name is not to change it, nor its namesake in a scope further out.
            if targets and not (write.effect is Effect.ASSIGNS and targets[0] in defined):
                yield from (Change(unit, write, target) for target in targets)

    def _is_changed_by_callee(self, caller: Unit, handover: Handover) -> bool:
        """Whether a function of this file changes an argument, or passes it on to one that does."""
        pending = [(caller, handover)]
        seen: set[int] = set()
        for unit, (write, callee, slot) in pending:
            for function in self._functions(unit, callee, at_load=write.at_load):
                parameters = self._names.facts(function).parameters
                if isinstance(slot, int):
                    # The last one may take any number of arguments.
                    taking = parameters[slot : slot + 1] or parameters[-1:]
                else:
                    taking = [each for each in parameters if each.name == slot]
                for parameter in taking:
                    if parameter.is_changed:
                        return True
                    if id(parameter) not in seen and len(seen) < _MOST_PASSED_ON:
                        seen.add(id(parameter))
                        pending += [(function, each) for each in parameter.handovers]
        return False

    def _functions(self, unit: Unit, callee: Path, *, at_load: bool) -> list[Unit]:
        """The definitions that a call may run."""
        names, word = self._names, callee[-1]
        if len(callee) == 1:
            found = names.lookup(word, unit.scope, at_load=at_load)
        elif callee[:-1] == (SELF,):
            found = [(*owner, word) for owner in names.ancestors(names.owner(unit))]
        elif Role.IMPORT in names.roles(callee[:1]) or len(names.ending_in.get(word, ())) > _MOST_NAMESAKES:
            found = [callee]
        else:
            found = [name for name in names.ending_in.get(word, ()) if len(name) > 1]
        return [each for name in found for each in names.definitions.get(name, ())[-_MOST_NAMESAKES:]]

    def _members(self, owner: Path, members: Path) -> list[Path]:
        """A member of an object is one of its type, and of each base that declares it."""
        if not members:
            return []
        bases = (base for base in self._names.ancestors(owner)[1:] if self._names.is_known((*base, members[0])))
        return [(*each, *members) for each in (owner, *bases)]

    def _places(self, unit: Unit, path: Path, *, at_load: bool) -> list[Path]:
        """The whole names of what a path leads into."""
        names = self._names
        path = tuple(step for step in path if step != "prototype")
        start, rest = path[0], path[1:]
        if start == SELF and names.owner(unit):
            return self._members(names.owner(unit), _held(rest))
        held = () if start in MARKS else _held(path)
        found = []
        if held:
            roots = names.lookup(start, unit.scope, at_load=at_load)
            if not roots and (at_load or names.dialect.has_implicit_self):
                roots = list(dict.fromkeys([(*unit.scope, start), (start,)]))
            found = [(*root, *held[1:]) for root in roots or [(start,)]]
        after = path[len(held) :]
        if after[:1] == (INSTANCE,):
            types = [name for name in found if names.is_type(name)]
            members = _held(after[1:])
            if types or not members:
                return [each for owner in types for each in self._members(owner, members)]
            found = []
        # The object's type is not known, so the member may be that of any type.
        last = next((step for step in reversed(_held_anywhere(rest)) if step not in MARKS), None)
        is_import = bool(found) and Role.IMPORT in names.roles(found[0][:1])
        if last and not is_import and not any(names.is_known(name) for name in found if name[-1] == last):
            found.append((UNKNOWN, last))
        return found


def _replaces(change: Change) -> bool:
    """Whether it gives a member a new value, and does not just add to it or put something into it."""
    write = change.write
    return write.effect is Effect.ASSIGNS and write.is_store and write.path[-1] == change.target[-1]


def _reach_of_state(change: Change) -> Reach | None:
    """The methods of a class all change its fields, so to follow their calls would be to cover the whole class."""
    is_sure = change.write.effect in {Effect.ASSIGNS, Effect.FILLS} and change.target[0] != UNKNOWN
    return Reach.VALUES if is_sure or _replaces(change) else None


def _held(path: Path) -> Path:
    """The names at the start of a path, less that of a method which is called."""
    held = leading_names(path)
    return held[:-1] if path[len(held) : len(held) + 1] == (CALL,) else held


def _held_anywhere(path: Path) -> Path:
    return tuple(step for step, after in zip(path, (*path[1:], ""), strict=False) if after != CALL)
