"""From a path to the decisions that may cover it, without looking at the others."""

from collections.abc import Iterable

from haft.drift.bindings import parse
from haft.git.paths import parent, self_and_parents


class BindingIndex:
    def __init__(self) -> None:
        self._decisions: dict[str, tuple[str, ...]] = {}
        self._bindings: dict[str, tuple[str, ...]] = {}
        self._below: dict[str, list[str]] = {}
        """For each directory, the roots and further directories that were ever bound directly in it."""

    def set(self, decision: str, bindings: tuple[str, ...]) -> None:
        old = self._bindings.get(decision, ())
        if old == bindings:
            return
        alone = (decision,)  # Most roots have one decision, and can share this.
        for root in _roots(old):
            self._decisions[root] = tuple(other for other in self._decisions[root] if other != decision)
        self._bindings[decision] = bindings
        for root in _roots(bindings):
            self._decisions[root] = self._entry(root) + alone

    def above(self, path: str) -> frozenset[str]:
        """The decisions with a binding rooted at this path or at a directory above it."""
        return frozenset(decision for place in self_and_parents(path) for decision in self._decisions.get(place, ()))

    def near(self, path: str) -> frozenset[str]:
        """Those, and the decisions with a binding rooted below it."""
        found, pending = [*self.above(path)], [path]
        while pending:
            for place in self._below.get(pending.pop(), ()):
                found += self._decisions[place]
                pending.append(place)
        return frozenset(found)

    def reaches(self, path: str) -> bool:
        """Whether a binding may cover something at or below this path."""
        return path in self._below or any(self._decisions.get(place) for place in self_and_parents(path))

    def _entry(self, root: str) -> tuple[str, ...]:
        for place in self_and_parents(root):
            if place in self._decisions:
                break
            self._decisions[place] = ()
            if place:
                self._below.setdefault(parent(place), []).append(place)
        return self._decisions[root]


def _roots(bindings: Iterable[str]) -> frozenset[str]:
    return frozenset(root for binding in bindings for root in parse(binding).roots)
