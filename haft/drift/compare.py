"""One decision's baseline against the code."""

from enum import StrEnum
from functools import cached_property

from haft.drift.bindings import Scope, literal, scope
from haft.drift.ledger import Entries
from haft.git.content import Version
from haft.git.paths import SortedPaths
from haft.git.worktree import WorkTree
from haft.records.layout import is_reserved
from haft.records.model import Decision, Entry
from haft.trust.findings import Finding, Kind, Severity


class Source(StrEnum):
    """Where a baseline comes from."""

    RECORDED = "recorded"
    HISTORY = "history"
    LOCAL = "local"
    UNKNOWN = "unknown"


PROVISIONAL = frozenset({Source.HISTORY, Source.LOCAL})

_MESSAGES = {
    Kind.MODIFIED: "{} has changed since the baseline",
    Kind.FILE_MISSING: "{} was in the baseline and is gone",
    Kind.ADDED: "{} is covered by a binding and is not in the baseline",
}


def judge(entries: tuple[Entry, ...], now: Version | None, tree: WorkTree) -> Kind | None:
    """How a file differs from its current entries, or None if it matches one of them."""
    present = [entry for entry in entries if entry.blob]
    if now is None:
        return Kind.FILE_MISSING if present and len(present) == len(entries) else None
    if not present:
        return Kind.ADDED
    return None if any(tree.same(now, Version(entry.blob, entry.hash)) for entry in present) else Kind.MODIFIED


class Comparison:
    """It stays true while files are only edited, provided that each is rechecked."""

    def __init__(self, decision: Decision, source: Source, entries: Entries, tree: WorkTree) -> None:
        self.decision = decision
        self.source = source
        self.entries = entries
        self._tree = tree
        self.drift: dict[str, Kind] = {}
        self._plain: list[str] = []
        self._others: set[str] = set()
        self.unmatched: list[str] = []
        self.is_known = source is not Source.UNKNOWN
        if self.is_known:
            self._compare()

    def _compare(self) -> None:
        files, entries = self._tree.files, self.entries
        for binding in self.decision.bindings:
            # Nearly every binding is one file that has not changed.
            if (known := entries.get(binding)) and known[0].blob and known[0].blob == files.get(binding):
                self._plain.append(binding)
                continue
            meaning = self.scope(binding)
            paths = {*meaning.select(self._tree.within), *meaning.select(self._baseline_within)}
            if not paths:
                self.unmatched.append(binding)
            for path in paths - self._others:
                self._others.add(path)
                self.recheck(path)

    @cached_property
    def covered(self) -> set[str]:
        """The files under the bindings, then or now."""
        return self._others.union(self._plain) if self._plain else self._others

    def recheck(self, path: str) -> None:
        if kind := judge(self.entries.get(path, ()), self._tree.version(path), self._tree):
            self.drift[path] = kind
        else:
            self.drift.pop(path, None)

    def scope(self, binding: str) -> Scope:
        return scope(binding, self._tree.within, self._baseline_within)

    def binding_of(self, path: str) -> str | None:
        """The narrowest binding that covers a path."""
        if path in self.decision.bindings and not is_reserved(path):
            return path
        covering = [binding for binding in self.decision.bindings if self.scope(binding).covers(path)]
        return max(covering, key=lambda binding: len(self.scope(binding).root), default=None)

    def findings(self) -> list[Finding]:
        owner = self.decision.id
        if not self.is_known:
            message = "no history here: `git fetch --unshallow`, or `haft baseline --all` in a full clone"
            return [Finding(Kind.BASELINE_UNKNOWN, Severity.ERROR, owner, self.decision.path, message)]
        found = [
            Finding(kind, Severity.ERROR, owner, path, _MESSAGES[kind].format(path), None, _change(kind))
            for path, kind in self.drift.items()
        ]
        for binding in self.unmatched:
            cause = (
                "is among the records, where no binding reaches" if is_reserved(literal(binding)) else "matches no file"
            )
            found.append(Finding(Kind.UNMATCHED_BINDING, Severity.NOTICE, owner, binding, f"{binding} {cause}"))
        return found

    def _baseline_within(self, place: str) -> list[str]:
        if any(entry.blob for entry in self.entries.get(place, ())):
            return [place]
        return self._baseline_paths.below(place)

    @cached_property
    def _baseline_paths(self) -> SortedPaths:
        return SortedPaths([path for path, entries in self.entries.items() if any(entry.blob for entry in entries)])


def _change(kind: Kind) -> str | None:
    return "material" if kind is Kind.MODIFIED else None
