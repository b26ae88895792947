"""What each decision's `depends_on` comes to, with successors standing in for the superseded."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from haft.findings.finding import Finding, invalid
from haft.trust import graph
from haft.trust.case import Case, State


class _Resolved(Struct, frozen=True, gc=False):
    targets: tuple[str, ...] = ()
    consulted: frozenset[str] = frozenset()
    faults: tuple[Finding, ...] = ()
    unreadable: tuple[str, ...] = ()


_NONE = _Resolved()


class Dependencies:
    def __init__(self, cases: Mapping[str, Case], unreadable: Mapping[str, int]) -> None:
        self._cases = cases
        self._unreadable = unreadable
        self._resolved: dict[str, _Resolved] = {}
        self._watchers: dict[str, set[str]] = {}
        """For each id, the decisions that looked at it to resolve a dependency."""

    def of(self, name: str) -> tuple[str, ...]:
        return self._resolved.get(name, _NONE).targets

    def has_any(self, name: str) -> bool:
        return name in self._resolved

    def faults(self, name: str) -> tuple[Finding, ...]:
        return self._resolved.get(name, _NONE).faults

    def unreadable(self, name: str) -> tuple[str, ...]:
        """Its dependencies that are there but cannot be read. They may be refuted, so they are not left out."""
        return self._resolved.get(name, _NONE).unreadable

    def dependents(self, name: str) -> Iterable[str]:
        return self._watchers.get(name, ())

    def update(self, changed: Iterable[str]) -> set[str]:
        """Resolve again what these decisions bear on. Returns those whose dependencies have changed."""
        moved = set()
        for name in {each for one in changed for each in (one, *self.dependents(one))}:
            old, new = self._resolved.pop(name, _NONE), self._resolve(name)
            if new is not _NONE:
                self._resolved[name] = new
            if new != old:
                moved.add(name)
                for target in old.consulted:
                    self._watchers[target].discard(name)
                for target in new.consulted:
                    self._watchers.setdefault(target, set()).add(name)
        return moved

    def _resolve(self, name: str) -> _Resolved:
        case = self._cases.get(name)
        if not case or case.retired or not case.decision.depends_on:
            return _NONE
        decision, targets, consulted, faults = case.decision, set(), set(), []
        for named in decision.depends_on:
            if (target := self._cases.get(named)) and not target.retired:
                consulted.add(named)
                targets.add(named)
                continue
            line = graph.reach([named], lambda each: self._cases[each].successors if each in self._cases else ())
            live = {each for each in line if each in self._cases and not self._cases[each].retired}
            consulted |= line
            # A decision may well rest on the one that it has replaced.
            targets |= live if named == name else live - {name}
            if not live:
                cause = f"it depends on {named}, which {self._fate(named)}"
                missing = "" if named in self._cases else named
                faults.append(invalid(decision.path, decision.depends_on_line, cause, decision=name, missing=missing))
        unreadable = sorted(each for each in consulted if each not in self._cases and self._unreadable.get(each))
        return _Resolved(tuple(sorted(targets)), frozenset(consulted), tuple(faults), tuple(unreadable))

    def _fate(self, name: str) -> str:
        if name not in self._cases:
            return "is not the whole id of a readable decision"
        return "is deprecated" if self._cases[name].retired is State.DEPRECATED else "has no live successor"
