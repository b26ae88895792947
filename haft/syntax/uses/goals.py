"""From a name that code uses to the units that it depends on.

Goals and units form a graph. Each goal is worked out once for a file, and only if some symbol reaches it.
"""

from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from haft.syntax.uses.changes import Changes, Reach
from haft.syntax.uses.dialect import CALL, CONTAINERS, INSTANCE, ITEM, MARKS, SELF, SUPER, UNKNOWN, Path, Role
from haft.syntax.uses.mentions import Mention
from haft.syntax.uses.model import OPEN
from haft.syntax.uses.names import Names, is_constructor
from haft.syntax.uses.paths import leading_names
from haft.syntax.uses.units import Unit

_LONGEST = 12
"""The steps of a path after so many are looked up by their names alone."""
_ENUM_ENDINGS = ("Enum", "Flag")
_LONGEST_THROUGH_ALIAS = 4
"""Aliases can form cycles, which would make ever longer paths."""


class Aim(IntEnum):
    READ = auto()
    STORE = auto()
    """The definitions, without what else changes the name."""
    HEADER = auto()
    """A type or an object, without its members."""
    OPEN = auto()
    """The imports of a scope that list no names."""
    WHOLE = auto()
    """With all its members, and all that it inherits."""
    BOUND = auto()
    """The symbol itself."""
    ANY_MEMBER = auto()
    """Every member that has this name, of whichever type."""


class Goal(NamedTuple):
    aim: Aim
    name: Path
    rest: Path = ()
    """The steps that the code takes from there."""
    reach: Reach = Reach.ALL


class Cover(NamedTuple):
    """A unit, as part of the piece with some label."""

    label: str
    unit: Unit
    reach: Reach = Reach.ALL
    function: Unit | None = None
    """For a change that a function makes, that function. Where it stands in the file does not matter."""
    is_change: bool = False


type Step = Goal | Cover


def label(name: Path) -> str:
    return ".".join(name)


class Goals:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.changes = Changes(names)
        self.expand = cache(lambda goal: list(dict.fromkeys(self._expand(goal))))
        self.of_unit = cache(self._of_unit)

    def _of_unit(self, unit: Unit) -> list[Step]:
        steps = [step for mention in self.distinct(unit) for step in self.of_mention(unit, mention)]
        if unit.role not in CONTAINERS:
            steps += [step for base in unit.bases for step in self.of_mention(unit, Mention(base, 0, True))]
        return list(dict.fromkeys(steps))

    def values_of(self, unit: Unit) -> list[Step]:
        """The steps to the constants and variables that a unit reads by name. The fields of an object are none."""
        names = self.names
        found: list[Step] = []
        for goal in self.of_unit(unit):
            if isinstance(goal, Goal) and goal.aim is Aim.READ and not {CALL, INSTANCE}.intersection(goal.rest):
                whole = (*goal.name, *leading_names(goal.rest))
                parts = (whole[:length] for length in range(len(goal.name), len(whole) + 1))
                if any(names.roles(part) & {Role.VARIABLE, Role.MACRO} for part in parts):
                    found.append(goal)
        return found

    def distinct(self, unit: Unit) -> list[Mention]:
        return list(dict.fromkeys(mention._replace(at=0) for mention in self.names.facts(unit).mentions))

    def of_mention(self, unit: Unit, mention: Mention) -> Iterator[Step]:
        names = self.names
        aim = Aim.STORE if mention.is_stored else Aim.READ
        start, *steps = (step for step in mention.path if step != "prototype" or len(mention.path) == 1)
        rest = tuple(steps[:_LONGEST])
        yield from _any_members(tuple(steps[_LONGEST - 1 :]), aim)
        owner = names.owner(unit)
        if start == SELF and owner:
            if rest:
                yield Goal(aim, owner, rest if rest[0] == CALL else (INSTANCE, *rest))
        elif start == SUPER and owner:
            yield from self._inherited(unit, owner, rest)
        elif start in MARKS:
            yield from _any_members(rest, aim)
            if start == SELF and leading_names(rest):
                # In `module.exports = {...}`, the members of `this` are the file's own symbols.
                yield from (Goal(aim, name, rest[1:]) for name in names.lookup(rest[0], unit.scope, at_load=False))
        else:
            found = names.lookup(start, unit.scope, at_load=mention.at_load)
            yield from (Goal(aim, name, rest) for name in found)
            if mention.is_value and rest[len(leading_names(rest)) :] in {(), (ITEM,)}:
                values = ((*name, *leading_names(rest)) for name in found)
                yield from (Goal(Aim.READ, value, (CALL,)) for value in values if Role.TYPE in names.roles(value))
            if owner and start in names.dialect.synonyms:
                yield Goal(aim, owner, (start, *rest))
            if not found:
                yield from self._undefined(unit, start, rest, aim)

    def _inherited(self, unit: Unit, owner: Path, rest: Path) -> Iterator[Step]:
        if rest[:1] == (CALL,) and len(rest) > 1:
            rest = rest[1:]
        own_names = [(name[-1], CALL) for name in unit.names if not leading_names(rest)]
        for base in self.names.ancestors(owner)[1:]:
            yield from (Goal(Aim.READ, base, steps) for steps in (rest, *own_names))

    def _undefined(self, unit: Unit, word: str, rest: Path, aim: Aim) -> Iterator[Step]:
        """A name with no definition in scope may be assigned somewhere, or come from an import that lists no names."""
        names = self.names
        yield Goal(aim, (word,), rest)
        if unit.scope and names.dialect.has_implicit_self:
            yield from (Goal(aim, (*owner, word)) for owner in names.family(unit.scope))
        for name in names.ending_in.get(word, ()):
            if names.roles(name[:-1]) & {Role.NAMESPACE, Role.ENUM} or (
                not names.dialect.is_dynamic and names.is_type(name)
            ):
                yield Goal(aim, name, rest)
        scopes = (unit.scope[:length] for length in range(len(unit.scope) + 1))
        yield from (Goal(Aim.OPEN, scope) for scope in scopes if scope in names.collected.open_imports)

    def _expand(self, goal: Goal) -> Iterator[Step]:
        names, (aim, name, rest, _) = self.names, goal
        if aim is Aim.ANY_MEMBER:
            yield from self._members_called(goal)
        elif aim is Aim.OPEN:
            yield from (Cover(OPEN + source, unit) for source, unit in names.collected.open_imports[name])
        elif aim in {Aim.WHOLE, Aim.BOUND}:
            yield from self._definitions(name, is_whole=True)
            yield from self._changers(name, name, with_parts=True, is_bound=aim is Aim.BOUND)
            yield from (Goal(Aim.WHOLE, each) for each in (*names.members.get(name, ()), *names.bases(name)))
        elif aim is Aim.HEADER:
            yield from self._definitions(name, is_whole=False)
            yield from self._changers(name, name, with_parts=False, is_bound=False)
        elif names.is_type(name) or names.roles(name) & CONTAINERS:
            yield Goal(Aim.HEADER, name)
            yield from self._within(goal)
        else:
            yield from self._definitions(name, is_whole=False)
            if aim is Aim.READ or rest:
                yield from self._changers(name, (*name, *leading_names(rest)), with_parts=True, is_bound=False)
            yield from self._beyond(goal)

    def _definitions(self, name: Path, *, is_whole: bool) -> Iterator[Cover]:
        """An `impl` or a namespace is covered with the members in it, and not for naming its type."""
        for unit in (*self.names.definitions.get(name, ()), *self.names.collected.headers.get(name, ())):
            if is_whole or unit.role not in {Role.EXTENSION, Role.NAMESPACE}:
                yield Cover(label(name), unit)
        yield from self._shadows(name)

    def _changers(self, name: Path, path: Path, *, with_parts: bool, is_bound: bool) -> Iterator[Cover]:
        for changer in self.changes.of(path, with_parts=with_parts, is_bound=is_bound):
            # What replaces a whole class goes by the name of the class, and not by that of each member.
            changed = changer.target if name[: len(changer.target)] == changer.target else name
            yield Cover(label(changed), changer.unit, changer.reach, changer.function, is_change=True)

    def _shadows(self, name: Path) -> Iterator[Cover]:
        """What may define any name in a scope counts unless a definition comes after it."""
        wildcards = self.names.collected.wildcards.get(name[:-1], ())
        own = self.names.definitions.get(name, ())
        last = max(
            (unit.start for unit in own if not any(each.role is Role.STATEMENT for each in unit.around)), default=-1
        )
        return (Cover(source, unit) for source, unit in wildcards if unit.start > last)

    def _within(self, goal: Goal) -> Iterator[Step]:
        """The members that code names, of a type, a namespace or an object."""
        names, (aim, name, rest, _) = self.names, goal
        roles = names.roles(name)
        if rest[:2] == (ITEM, CALL) and Role.TYPE in roles:  # `Box[int]()`
            rest = rest[1:]
        is_instance = rest[:1] == (INSTANCE,)
        if is_instance or (rest[:1] == (CALL,) and names.is_type(name)):
            if not is_instance:
                yield from self._constructors(name)
            is_instance, rest = True, rest[1:]
        if not leading_names(rest):
            if Role.OBJECT in roles and aim is not Aim.STORE and (rest or not is_instance):
                yield Goal(Aim.WHOLE, name)
            yield from _any_members(rest, aim)
            return
        word, rest = rest[0], rest[1:]
        owners = names.family(name) if is_instance else names.ancestors(name)
        words = [word, *filter(None, [names.dialect.synonyms.get(word)])]
        members = [(*owner, each) for owner in owners for each in words]
        known = [member for member in members if names.is_known(member)]
        # A member with no definition may be one that a method assigns to.
        yield from (Goal(aim, member, rest, self._reach(name, member)) for member in members)
        if Role.INTERFACE in roles or Role.MACRO in names.roles((word,)) or (not known and Role.IMPORT in roles):
            yield from _any_members((word, *rest), aim)
        if not known and Role.ENUM in roles and not is_instance:
            yield Goal(Aim.WHOLE, name)

    def _reach(self, owner: Path, member: Path) -> Reach:
        """That an object is one of a subclass, which overrides the member, is a guess."""
        return Reach.ALL if member[:-1] in self.names.ancestors(owner) else Reach.TEXT

    def _constructors(self, name: Path) -> Iterator[Step]:
        names = self.names
        for owner in names.ancestors(name):
            yield Goal(Aim.READ, owner)
            members = [(*owner, each.format(owner[-1])) for each in sorted(names.dialect.constructors)]
            written = [member for member in members if member in names.definitions]
            yield from (Goal(Aim.READ, member, (CALL,)) for member in written)
            # Where none is written, the fields and their order make the constructor.
            has_constructor = any(map(is_constructor, written)) or Role.FUNCTION in names.roles(owner)
            if not has_constructor or self._is_enum(owner):
                for member in names.members.get(owner, ()):
                    fields = [unit for unit in names.definitions.get(member, ()) if unit.role is Role.VARIABLE]
                    yield from (Cover(label(owner), unit) for unit in fields)

    def _is_enum(self, name: Path) -> bool:
        """To call one of Python's is to look among its members."""
        units = (unit for each in self.names.ancestors(name) for unit in self.names.definitions.get(each, ()))
        return any(base[-1].endswith(_ENUM_ENDINGS) for unit in units for base in unit.bases)

    def _beyond(self, goal: Goal) -> Iterator[Step]:
        """The steps after a variable or a function."""
        names, (aim, name, rest, _) = self.names, goal
        units = names.definitions.get(name, ())
        aliases = [(unit, *alias) for unit in units if rest for alias in names.facts(unit).aliases]
        origins = [(unit, origin) for unit, word, origin in aliases if word == name[-1] != origin[0]]
        for unit, origin in origins:
            yield from self.of_mention(unit, Mention((*origin, *rest)[:_LONGEST_THROUGH_ALIAS], 0, True))
        if names.roles(name) == {Role.IMPORT} or self._is_built_in(name):
            if rest and names.is_known((*name, rest[0])):  # `import a` and `import a.b`
                yield Goal(aim, (*name, rest[0]), rest[1:])
            # The members of another module are not this file's, but what they return may be anything.
            rest = rest[len(leading_names(rest)) :]
        elif len(units) == len(origins) == 1 and len(origins[0][1]) == 2 and origins[0][1][1] == INSTANCE:
            # After `a = A()` the type of `a` is known.
            rest = rest if self.changes.is_reassigned(name) else rest[1:]
        yield from _any_members(rest, aim)

    def _is_built_in(self, name: Path) -> bool:
        """As `int` and `Math` are. In some languages a name in lower case may be a member that is inherited."""
        if len(name) > 1 or self.names.is_known(name) or self.changes.is_reassigned(name):
            return False
        dialect = self.names.dialect
        return name[0][:1].isupper() if dialect.has_implicit_self else dialect.is_dynamic

    def _members_called(self, goal: Goal) -> Iterator[Goal]:
        names, (word,) = self.names, goal.name
        aim = Aim.STORE if goal.rest == (UNKNOWN,) else Aim.READ
        rest = () if aim is Aim.STORE else goal.rest
        found = [name for name in names.ending_in.get(word, ()) if len(name) > 1 or Role.MACRO in names.roles(name)]
        if not found and len(assigned := self.changes.members_called(word)) == 1:
            found = assigned
        # A name that many types have, such as `to_dict`, says little about which is meant.
        reach = {1: Reach.ALL, 2: Reach.SURE, 3: Reach.SURE}.get(len(found), Reach.TEXT)
        return (Goal(aim, name, rest, reach) for name in found)


def _any_members(steps: Path, aim: Aim) -> Iterator[Goal]:
    for index, word in enumerate(steps):
        if word in MARKS:
            continue
        after = steps[index + 1 : index + 2]
        if aim is Aim.STORE and not after:
            yield Goal(Aim.ANY_MEMBER, (word,), (UNKNOWN,))
        else:
            yield Goal(Aim.ANY_MEMBER, (word,), after if after == (CALL,) else ())
