"""What the names in one file stand for. Only the names that are asked about are looked at."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from importlib import import_module
from itertools import islice
from operator import attrgetter

from tree_sitter import Node

from haft.facts.code.dialects.dialect import TOP, VALUE, Binding, Dialect, Scope, Wildcard, scope
from haft.facts.code.names import MOST_PARTS, RESULT, UNKNOWN, Name, Parts
from haft.facts.code.source import Source
from haft.facts.code.text import encoded, family, offsets

type Names = tuple[Name, ...]
"""There are several where a name is bound in several branches."""

_NAMELESS = (Name((UNKNOWN,)),)
_MOST_NAMES = 64
_MOST_BRANCHES = 64
_LONGEST_ALIAS_CHAIN = 40
_DEEPEST_IN_BINDER = 16
_OFTEN = 100


class Meanings:
    """All the questions about one source share it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.dialect: Dialect = import_module(f"haft.facts.code.dialects.{family(source.language)}").Own(source)
        self._by_binder: dict[Node, list[Binding]] = {}
        self._by_scope: dict[tuple[Scope, str, str], list[Binding]] = {}
        self._values: dict[Binding, Names] = {}
        self._times_asked: dict[str, int] = {}
        self._last_bound: dict[str, int] = {}
        self._settled: dict[tuple[str, Parts, str], Names] = {}
        self._depth = 0

    @cached_property
    def imported(self) -> list[Binding]:
        return list(self.dialect.imported())

    @cached_property
    def wildcards(self) -> list[Wildcard]:
        return list(self.dialect.wildcards())

    def of(self, node: Node, *, as_called: bool = False) -> Names:
        """What an expression stands for. With `as_called`, a node that is a call stands for what it calls."""
        dialect = self.dialect
        members: Parts = ()
        while len(members) < MOST_PARTS:
            if node.type in dialect.NAMES:
                return self.of_name(self.source.read(node), members, node, dialect.space(node))
            if module := dialect.module_of(node):
                return (module.plus(members),)
            following = dialect.inner(node)
            if following is None and not as_called and (following := dialect.callee(node)) is not None:
                members = (RESULT, *members)
            as_called = False
            if (following is None or following == node) and (member := dialect.member(node)):
                following, name = member
                if following is None:
                    return self.of_name(name, members, node, dialect.space(node))
                members = (name, *members)
            if following is None:
                break
            node = following
        return (Name((UNKNOWN, *members)),)

    def of_name(self, name: str, members: Parts, where: Node | None, space: str = VALUE) -> Names:
        """With no place, it is what the name means at the end of the file."""
        self._times_asked[name] = times = self._times_asked.get(name, 0) + 1
        if times > _OFTEN and where is not None and where.start_byte >= self._settled_from(name):
            if (key := (name, members, space)) not in self._settled:
                self._settled[key] = self._of_name(name, members, None, space)
            return self._settled[key]
        return self._of_name(name, members, where, space)

    def _settled_from(self, name: str) -> int:
        """The offset from which a name means the same everywhere. Finding it takes a look at the whole file."""
        if name not in self._last_bound:
            end = len(self.source.text)
            named = (each for each in self._named(name, 0, None) if each.name == name)
            self._last_bound[name] = max((each.at if each.scope == TOP else end for each in named), default=0)
        return self._last_bound[name]

    def _of_name(self, name: str, members: Parts, where: Node | None, space: str) -> Names:
        bindings = self._visible(name, where, space)
        found = [each for binding in bindings for each in self.value(binding)]
        if all(binding.scope is None for binding in bindings):
            found.append(Name((name,)))
            found += [each.module.plus((name,)) for each in self.wildcards]
        elif members and (own := _NAMELESS[0]) in found:
            # A variable keeps its own name, for a target such as `*.logger.debug`.
            found[found.index(own)] = own.plus((name,))
        return tuple(each.plus(members) for each in islice(dict.fromkeys(found), _MOST_NAMES))

    def value(self, binding: Binding) -> Names:
        if isinstance(binding.value, Name):
            return (binding.value.plus(binding.members),)
        if binding.value is None or self._depth > _LONGEST_ALIAS_CHAIN:
            return _NAMELESS
        if binding not in self._values:
            self._values[binding] = _NAMELESS  # This ends a cycle.
            self._depth += 1
            found = [each.plus(binding.members) for each in self.of(binding.value)]
            self._depth -= 1
            named = [each for each in found if len(each.parts) < MOST_PARTS]
            is_plain = len(named) == len(found) and all(each.parts[-1] != RESULT for each in named)
            self._values[binding] = tuple(named) if is_plain else (*named, *_NAMELESS)
        return self._values[binding]

    def binders_around(self, node: Node) -> Iterator[Node]:
        for each in islice(self.source.ancestors(node), _DEEPEST_IN_BINDER):
            if each.type in self.dialect.BLOCKS:
                return
            if each.type in self.dialect.BINDERS:
                yield each

    def bindings_of(self, binder: Node) -> list[Binding]:
        if binder not in self._by_binder:
            self._by_binder[binder] = list(self.dialect.bindings(binder))
        return self._by_binder[binder]

    def _visible(self, name: str, where: Node | None, space: str) -> list[Binding]:
        """The bindings that may be in effect at a place."""
        end = len(self.source.text)
        at = end if where is None else where.start_byte
        scopes: Iterable[Node] = () if where is None else self.dialect.scopes_around(where)
        for node in (*scopes, None):
            listed = self._in_scope(node, name, space)
            count = bisect_right(listed, at, key=attrgetter("at"))
            if count:
                return _since_last_certain(listed[max(count - _MOST_BRANCHES, 0) : count])
            if listed and listed[0].is_hoisted:
                return listed[:_MOST_BRANCHES]
            if node is not None and node.type in self.dialect.FUNCTIONS:
                at = end
        return []

    def _in_scope(self, node: Node | None, name: str, space: str) -> list[Binding]:
        key = scope(node), name, space
        if key not in self._by_scope:
            start, end = (0, None) if node is None else node.byte_range
            named = [each for each in self._named(name, start, end) if each.name == name and space in each.spaces]
            own = [each for each in named if each.scope == key[0]]
            if own or key[0] == TOP:
                own += [each for each in named if each.scope is None]
            self._by_scope[key] = sorted(own, key=attrgetter("at"))
        return self._by_scope[key]

    def _named(self, name: str, start: int, end: int | None) -> Iterator[Binding]:
        """All that may bind a name between two offsets."""
        yield from self._imported_by_name.get(name, ())
        text, word = self.source.text, encoded(name)
        seen = set()
        for at in offsets(text, word, start, end):
            # Most uses of a module are followed by a dot, and passing over them spares parsing their functions.
            if text.startswith(b".", at + len(word)) and not self.dialect.may_bind_before_dot(at):
                continue
            if (token := self.source.node_at(at, at + len(word))) is None:
                continue
            parent = self.source.parent(token)
            if parent is not None and parent.type in self.dialect.CALLS and self.dialect.callee(parent) == token:
                continue
            for binder in self.binders_around(token):
                if binder not in seen:
                    seen.add(binder)
                    yield from self.bindings_of(binder)

    @cached_property
    def _imported_by_name(self) -> dict[str, list[Binding]]:
        by_name: dict[str, list[Binding]] = {}
        for binding in self.imported:
            by_name.setdefault(binding.name, []).append(binding)
        return by_name


def _since_last_certain(bindings: list[Binding]) -> list[Binding]:
    for index in reversed(range(len(bindings))):
        if bindings[index].is_certain:
            return bindings[index:]
    return bindings
