"""A file's definitions by their whole names, and the lookup of a name in a scope."""

import re
from functools import cache, cached_property

from haft.syntax.rules import text
from haft.syntax.uses import mentions
from haft.syntax.uses.dialect import TYPES, Path, Role
from haft.syntax.uses.mentions import Facts
from haft.syntax.uses.paths import leading_names
from haft.syntax.uses.units import Collector, Unit

_STATIC = re.compile(rb"[^={]*?\bstatic\b")
_WORD = re.compile(rb"[\w\x80-\xff]+")


class Names:
    def __init__(self, collected: Collector) -> None:
        self.collected = collected
        self.dialect = collected.dialect
        self.definitions: dict[Path, list[Unit]] = {}
        self.members: dict[Path, dict[Path, None]] = {}
        """For each name, those straight below it, in the order of the file."""
        self.ending_in: dict[str, dict[Path, None]] = {}
        for unit in collected.units:
            for name in unit.names:
                self._define(name, unit)
        self._attach_strays()
        self.roles = cache(self._roles)
        self.ancestors = cache(self._ancestors)
        self.family = cache(self._family)

    def _define(self, name: Path, unit: Unit) -> None:
        self.definitions.setdefault(name, []).append(unit)
        for length in range(len(name), 0, -1):
            self.members.setdefault(name[: length - 1], {})[name[:length]] = None
            self.ending_in.setdefault(name[length - 1], {})[name[:length]] = None

    def _attach_strays(self) -> None:
        """`int A::f()` after `using namespace n` adds to `n::A`, and so does `impl super::A` in a module."""
        for owner in [name for name in self.members if name and not self._is_declared(name)]:
            for home in [name for name in self.ending_in[owner[-1]] if self._is_declared(name)][:1]:
                for member in list(self.members[owner]):
                    for unit in self.definitions.get(member, ()):
                        self._define((*home, member[-1]), unit)
                        unit.scope = home

    def _is_declared(self, name: Path) -> bool:
        return any(unit.role is not Role.EXTENSION for unit in self.definitions.get(name, ()))

    def facts(self, unit: Unit) -> Facts:
        if unit.facts is None:
            unit.facts = mentions.scan(self.dialect, unit.nodes, unit.holes, unit.defined)
            tree = self.collected.tree
            for start, end in tree.unread_in(unit.nodes, unit.holes):
                guessed = mentions.guessed(tree.source[start:end], start)
                unit.facts.mentions += guessed.mentions
                unit.facts.writes += [write for write in guessed.writes if write.path[-1] in self.ending_in]
                unit.facts.flow = None
        return unit.facts

    def _roles(self, name: Path) -> frozenset[Role]:
        """A name that the file only adds members to is a type."""
        roles = frozenset(unit.role for unit in self.definitions.get(name, ()))
        return roles or frozenset({Role.EXTENSION} if name in self.members and name else ())

    def is_type(self, name: Path) -> bool:
        roles = self.roles(name)
        return bool(roles & TYPES) or (Role.FUNCTION in roles and name in self.members)

    def is_static(self, member: Path) -> bool:
        """Whether a member belongs to its type, and not to each object. In Python and Ruby all that are declared do."""
        units = [unit for unit in self.definitions.get(member, ()) if unit.nodes]
        if self.dialect.is_dynamic and not self.dialect.hoisted:
            return bool(units)
        return any(_STATIC.match(text(unit.nodes[-1])) for unit in units)

    def is_known(self, name: Path) -> bool:
        return name in self.definitions or name in self.members

    def lookup(self, word: str, scope: Path, *, at_load: bool) -> list[Path]:
        """All that a plain name may mean in a scope, the nearest first. An overload need not hide a further one."""
        found = []
        for length in range(len(scope), -1, -1):
            owner = scope[:length]
            if not owner or Role.NAMESPACE in self.roles(owner):
                found += [(*owner, word)]
            elif self.dialect.has_implicit_self:
                found += [(*each, word) for each in self.family(owner)]
            elif at_load or Role.ENUM in self.roles(owner):
                found += [(*owner, word)]
        return [name for name in found if self.is_known(name)]

    def bases(self, name: Path) -> list[Path]:
        found: list[Path] = []
        for unit in [*self.definitions.get(name, ()), *self.collected.headers.get(name, ())]:
            for base in filter(None, map(leading_names, unit.bases)):
                places = [(*name[:length], *base) for length in range(len(name), -1, -1)]
                known = [place for place in places if self.is_known(place)] or list(self.ending_in.get(base[-1], ()))
                found += [place for place in known if place != name]
        return found

    def _ancestors(self, name: Path) -> tuple[Path, ...]:
        """A type, and all that it inherits from in this file."""
        found = [name]
        seen = {name}
        for each in found:
            new = [base for base in dict.fromkeys(self.bases(each)) if base not in seen]
            seen.update(new)
            found += new
        return tuple(found)

    def _family(self, name: Path) -> tuple[Path, ...]:
        """The types whose members an object of this type may have, since it may be one of a subclass."""
        below = [name]
        seen = {name}
        for each in below:
            new = [heir for heir in self._heirs.get(each, ()) if heir not in seen]
            seen.update(new)
            below += new
        mixed_in = (base for heir in below for base in self.ancestors(heir))
        return tuple(dict.fromkeys(mixed_in))

    @cached_property
    def _heirs(self) -> dict[Path, list[Path]]:
        heirs: dict[Path, list[Path]] = {}
        for name in self.definitions:
            for base in dict.fromkeys(self.bases(name)):
                heirs.setdefault(base, []).append(name)
        return heirs

    def owner(self, unit: Unit) -> Path:
        """The type or object that `self` is in a unit, if that is known."""
        return () if Role.NAMESPACE in self.roles(unit.scope) and not self.dialect.has_implicit_self else unit.scope

    def spelling(self, word: str) -> list[Unit]:
        """The units that may hold a name. Only these have to be read to find what changes it."""
        first = _WORD.search(word.encode())
        return self._by_word.get(first[0], []) if first else []

    @cached_property
    def _by_word(self) -> dict[bytes, list[Unit]]:
        source, index = self.collected.tree.source, dict[bytes, list[Unit]]()
        for unit in self.collected.units:
            words: set[bytes] = set()
            for step in (step for write in unit.writes for step in write.path):
                words.update(_WORD.findall(step.encode()))
            for start, end in self.collected.ranges(unit):
                words.update(_WORD.findall(source, start, end))
            for word in words:
                index.setdefault(word, []).append(unit)
        return index


def is_constructor(name: Path) -> bool:
    return name[-1] in {"__init__", "constructor", "initialize", *name[-2:-1]}
