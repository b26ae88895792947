"""Which modules the decisions govern. A module is a directory that directly holds tracked source files."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum
from itertools import islice

from msgspec import Struct

from haft.catalog.changes import Changes
from haft.checks.rules import RulesCheck
from haft.drift.bindings import Lister, covered_files
from haft.engine.workspace import Workspace
from haft.git.attributes import vendored_or_generated
from haft.git.content import MissingObject
from haft.git.paths import parent
from haft.git.tracked import Tracked
from haft.records.layout import is_reserved
from haft.records.model import Rule, Subject
from haft.trust.case import State
from haft.trust.modules import is_source
from haft.trust.report import Report

RECENT_COMMITS = 200


class Cover(StrEnum):
    BLIND = "blind"
    PARTIAL = "partial"
    GOVERNED = "governed"


class Module(Struct, frozen=True, gc=False):
    path: str
    state: Cover
    decisions: int
    recent_commits: int | None
    """Counted for the blind ones, which it ranks."""


class Totals(Struct, frozen=True):
    percent: int
    modules: int
    governed: int
    partial: int
    blind: int


class Coverage:
    """`update` only notes what has changed. The counting waits until someone asks."""

    def __init__(self, workspace: Workspace) -> None:
        self._tree = workspace.tree
        self._repo = workspace.repo
        self._cases = workspace.cases
        self._catalog = workspace.catalog
        self._with_rules = workspace.check(RulesCheck).cases
        self._touched_by: dict[str, frozenset[str]] = {}
        self._recent: tuple[str, Counter[str]] = ("", Counter())
        self._start_over()

    def _start_over(self) -> None:
        self._tracked = Tracked(self._tree)
        self._sources: dict[str, int] = {}
        """The number of source files in each module."""
        self._foreign: set[str] = set()
        """The source files that git's attributes mark as vendored or generated."""
        self._directories: dict[str, tuple[str, ...]] = {}
        self._decisions: dict[str, list[str]] = {}
        """For each directory in which any bind a file, the live decisions that do."""
        self._changed = set(self._cases)
        self._bound = 0
        """How many modules have a decision."""

    def update(self, changes: Changes) -> None:
        # Attributes say which files are vendored or generated.
        if any(path.endswith(".gitattributes") for path in changes.files):
            self._start_over()
        self._changed.update(changes.decisions)

    def totals(self, report: Report) -> Totals:
        self._catch_up()
        modules = len(self._sources)
        partial = len(self._partial(report))
        percent = 100 * self._bound // modules if modules else 0
        return Totals(percent, modules, governed=self._bound - partial, partial=partial, blind=modules - self._bound)

    def modules(self, report: Report) -> list[Module]:
        """The blind ones first, the busiest at the top."""
        self._catch_up()
        partial = self._partial(report)
        blind = self._sources.keys() - self._decisions.keys()
        governed = self._sources.keys() - blind - partial
        commits = self._recent_commits() if blind else Counter()
        busiest_first = sorted(blind, key=lambda path: (-commits[path], path))
        found = [Module(path or ".", Cover.BLIND, 0, commits[path]) for path in busiest_first]
        for state, paths in ((Cover.PARTIAL, partial), (Cover.GOVERNED, governed)):
            found += [Module(path or ".", state, len(self._decisions[path]), None) for path in sorted(paths)]
        return found

    def _partial(self, report: Report) -> set[str]:
        stale = report.by_state[State.STALE]
        suspects = {directory for name in stale for directory in self._directories.get(name, ())}
        return {each for each in suspects if each in self._sources and stale.issuperset(self._decisions[each])}

    def _catch_up(self) -> None:
        added, removed = self._tracked.refresh()
        if not (added or removed or self._changed):
            return
        new_sources = _sources_among(added)
        self._foreign |= vendored_or_generated(self._repo, new_sources)
        self._count(new_sources, step=1)
        self._count(_sources_among(removed), step=-1)
        self._foreign.difference_update(removed)
        if added or removed:
            self._changed.update(self._with_rules)
        if self._directories:
            self._changed.update(name for path in (*added, *removed) for name in self._catalog.index.above(path))
        for name in self._changed:
            self._place(name)
        self._changed = set()

    def _count(self, sources: Iterable[str], step: int) -> None:
        """Add source files to their directories' counts, or take them away."""
        by_directory = Counter(parent(path) for path in sources if path not in self._foreign)
        for directory, files in by_directory.items():
            before = self._sources.pop(directory, 0)
            after = before + step * files
            if after:
                self._sources[directory] = after
            if directory in self._decisions:
                self._bound += bool(after) - bool(before)

    def _place(self, name: str) -> None:
        """Work out afresh in which directories a decision binds files."""
        for directory in self._directories.pop(name, ()):
            self._decisions[directory].remove(name)
            if not self._decisions[directory]:
                del self._decisions[directory]
                self._bound -= directory in self._sources
        if (case := self._cases.get(name)) and not case.retired:
            within = self._tracked.within
            files = [path for binding in case.decision.bindings for path in covered_files(binding, within)]
            files += [path for rule in case.decision.rules for path in _named_by(rule, within)]
            self._directories[name] = tuple(set(map(parent, files)))
            for directory in self._directories[name]:
                self._bound += directory in self._sources and directory not in self._decisions
                self._decisions.setdefault(directory, []).append(name)

    def _recent_commits(self) -> Counter[str]:
        objects = self._repo.objects
        if (head := objects.head()) != self._recent[0]:
            commits = islice(objects.walk(head), RECENT_COMMITS)
            self._touched_by = {commit: self._touched_by.get(commit) or self._touches(commit) for commit in commits}
            self._recent = head, Counter(directory for touched in self._touched_by.values() for directory in touched)
        return self._recent[1]

    def _touches(self, commit: str) -> frozenset[str]:
        """The directories that a commit changed. A merge repeats its branch, and a first commit has everything."""
        objects = self._repo.objects
        with suppress(MissingObject):
            if len(parents := objects.parents(commit)) == 1:
                return frozenset(parent(path) for path, _, _ in objects.changes(parents[0], commit))
        return frozenset()


def _named_by(rule: Rule, within: Lister) -> set[str]:
    """The files in the places that a rule names. One about the whole repository governs no module in particular."""
    places = rule.scope
    if not places and rule.kind.subject in {Subject.LAYERS, Subject.VALUE}:
        places = rule.targets
    inside, outside = (
        {path for each in some for path in covered_files(each, within)} for some in (places, rule.exceptions)
    )
    return inside - outside


def _sources_among(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if is_source(path) and not is_reserved(path)]
