"""The files that a rule covers."""

from collections import Counter
from collections.abc import Callable, Iterable, Set

from msgspec import Struct
from msgspec.structs import replace

from haft.drift import bindings
from haft.git.worktree import WorkTree
from haft.records.layout import is_reserved
from haft.records.model import Rule
from haft.records.set_aside import is_set_aside
from haft.rules.places import covers

type Sorter = Callable[[str], str | None]


class Scope(Struct, frozen=True):
    places: tuple[str, ...]
    """With none, it is the whole repository."""
    exceptions: tuple[str, ...] = ()
    sets_aside: bool = False
    """Whether it leaves out what is vendored or generated, examples and test fixtures."""

    @classmethod
    def of(cls, rule: Rule) -> Scope:
        return cls(rule.scope, rule.exceptions, sets_aside=not rule.scope)

    def covers(self, path: str) -> bool:
        is_inside = not self.places or any(covers(place, path) for place in self.places)
        return is_inside and not self.leaves_out(path)

    def leaves_out(self, path: str) -> bool:
        if is_reserved(path) or (self.sets_aside and is_set_aside(path)):
            return True
        return any(covers(place, path) for place in self.exceptions)

    def candidates(self, tree: WorkTree, sort_of: Sorter) -> Iterable[str]:
        """The files in its places, before any is left out."""
        if not self.places:
            return tree.files

        def readable(directory: str) -> Iterable[str]:
            # A file's name is quicker to test than a glob.
            return filter(sort_of, tree.within(directory))

        return {path for place in self.places for path in bindings.parse(place).among(tree.within).select(readable)}


class Selection:
    """The files in a scope that one kind of rule can read. Rules with the same scope share it."""

    def __init__(self, scope: Scope, sort_of: Sorter, tree: WorkTree, is_adr: Callable[[str], bool]) -> None:
        self.scope = scope
        self._sort_of = sort_of
        self._tree = tree
        self._is_adr = is_adr
        self.sorts = {
            path: sort
            for path in scope.candidates(tree, sort_of)
            if (sort := sort_of(path)) and not scope.leaves_out(path) and not is_adr(path)
        }
        """The sort of each file."""
        self.counts = Counter(self.sorts.values())
        """How many files there are of each sort that it has."""

    def update(self, changed: Set[str]) -> set[str]:
        """Returns those of the changed files that it has, or had."""
        touched = set()
        for path in changed:
            if old_sort := self.sorts.pop(path, None):
                self.counts[old_sort] -= 1
                touched.add(path)
            if path in self._tree.files and (sort := self.would_have(path)):
                self.sorts[path] = sort
                self.counts[sort] += 1
                touched.add(path)
        if touched:
            self.counts = +self.counts
        return touched

    def would_have(self, path: str) -> str | None:
        """The sort of a file at this path, if it would be among these."""
        return self._sort_of(path) if self.scope.covers(path) and not self._is_adr(path) else None

    def count_set_aside(self) -> int:
        if not self.scope.sets_aside:
            return 0
        whole = Selection(replace(self.scope, sets_aside=False), self._sort_of, self._tree, self._is_adr)
        return len(whole.sorts) - len(self.sorts)
