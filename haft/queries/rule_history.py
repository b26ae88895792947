"""The commit that broke a rule. Old versions are judged, since a reformat or a rename would mislead blame."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from haft.catalog.changes import Changes
from haft.checks.rules import RulesCheck
from haft.drift import bindings
from haft.drift.likeness import Newcomers
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.git import log
from haft.git.content import MissingObject, TreeEntry, Version, stored
from haft.git.log import Commit
from haft.git.paths import is_within, renamed_part
from haft.git.repository import Repository
from haft.queries.snapshot import Snapshot
from haft.records.model import Rule, Subject
from haft.rules.pairs import earlier_places, line_texts
from haft.rules.trial import Trial
from haft.rules.violation import NO_FILE, Violation

_UNCOMMITTED = -1
FEW_FILES = 30
_MOST_VERSIONS = 500
"""Once a search has judged so many old versions of files, it goes on with only the first few files."""


class Origin(NamedTuple):
    """Where one place of a violation comes from."""

    commit: Commit | None
    """None for an edit that is not committed, and where this clone's history cannot tell."""
    path: str
    """The name that its file had then."""
    age: int
    """Higher for an older one."""


type Violated = tuple[Rule, Violation]


def origins(workspace: Workspace, sought: Iterable[Violated]) -> dict[Violated, list[Origin]]:
    """For violations in a workspace, each with its rule's terms, the origin of each place."""
    return workspace.view(_Known).origins(set(sought))


def breaking_commit(workspace: Workspace, rule: Rule) -> Commit | None:
    """The commit that broke a rule which held until then and is broken now. No decision need have the rule."""
    trial = workspace.check(RulesCheck).try_out([rule])[rule.terms]
    broken = [(rule.terms, each) for each in trial.violations() if not each.is_unchecked]
    found = (origin for own in origins(workspace, broken).values() for origin in own)
    oldest = max(found, key=lambda origin: origin.age, default=None)
    if not oldest or not oldest.commit or not (parents := workspace.repo.objects.parents(oldest.commit.id)):
        return None
    before = Snapshot(workspace, parents[0])
    before.judge({rule.terms})
    return None if any(before.trials.by_terms[rule.terms].violations()) else oldest.commit


def files_in(repo: Repository, commit: str, place: bindings.Binding) -> dict[str, str]:
    return {path: blob for path, blob in repo.objects.files(commit, place.root).items() if place.covers(path)}


def emptied_by(repo: Repository, head: str, place: bindings.Binding) -> Commit | None:
    """The commit that took the last file from a place. None if HEAD has one there, or no commit had."""
    with suppress(MissingObject, HaftError):
        removal = None if files_in(repo, head, place) else log.last_removal(repo, head, place.root, place.covers)
        if removal and not files_in(repo, removal.id, place):
            return removal
    return None


class _Name(NamedTuple):
    """What stays the same about a violation from one commit to the next."""

    target: str
    path: str
    is_unchecked: bool
    empty_place: str

    @classmethod
    def of(cls, violation: Violation) -> _Name:
        return cls(violation.target, violation.path, violation.is_unchecked, violation.empty_place)


type _Found = dict[tuple[Rule, _Name], tuple[Violation, list[Origin]]]


class _Trail(Struct, eq=False):
    """A violation, as far back as it has been followed."""

    rule: Rule
    violation: Violation
    version: Version | None
    open: dict[int, int]
    """For each place at HEAD whose origin is still sought, the index that it has in `violation`."""
    found: list[Origin]
    """By the places at HEAD."""
    is_in_doubt: bool = False
    """The commits just after this one could not be checked, so any of them may be the origin."""


class _Known:
    """What has been found for HEAD's violations. No edit in the work tree changes that."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._head = ""
        self._found: dict[tuple[Rule, _Name], tuple[Violation, list[Origin]] | None] = {}

    def update(self, changes: Changes) -> None:
        """It compares HEAD itself when it is asked."""

    def origins(self, sought: Collection[Violated]) -> dict[Violated, list[Origin]]:
        head = self._workspace.tree.head()
        if head != self._head or self._workspace.repo.is_partial:
            self._head, self._found = head, {}
        unknown = {(rule, _Name.of(each)): each for rule, each in sought if (rule, _Name.of(each)) not in self._found}
        self._found |= dict.fromkeys(unknown) | (self._search(unknown) if head else {})
        return {(rule, violation): self._of(rule, violation) for rule, violation in sought}

    def _search(self, sought: Mapping[tuple[Rule, _Name], Violation]) -> _Found:
        found: _Found = {}
        in_files, missing = [], []
        for (rule, name), violation in sought.items():
            if name.empty_place:
                removal = emptied_by(self._workspace.repo, self._head, bindings.parse(name.empty_place))
                found[rule, name] = violation, [Origin(removal, name.path, 0)]
            elif name.path == NO_FILE:
                missing.append((rule, name))
            else:
                in_files.append((rule, name))
        for some in filter(None, (in_files, missing)):
            found |= _Search(self._workspace, some).run()
        return found

    def _of(self, rule: Rule, violation: Violation) -> list[Origin]:
        tree, path = self._workspace.tree, violation.path
        uncommitted = Origin(None, path, _UNCOMMITTED)
        if not (known := self._found[rule, _Name.of(violation)]):
            return [uncommitted] * len(violation.places)
        committed, found = known
        version = stored(tree.repo.objects.file(self._head, path)) if path else None
        earlier = earlier_places(line_texts(tree, violation, tree.version(path)), line_texts(tree, committed, version))
        return [uncommitted if index is None else found[index] for index in earlier]


class _Search:
    """Goes back along the first parents, and judges a file again only when something changes that bears on it.

    What a merge brought is then followed into the branch that had it.
    """

    def __init__(self, workspace: Workspace, sought: Collection[tuple[Rule, _Name]]) -> None:
        self._workspace = workspace
        self._objects = workspace.repo.objects
        self._sought = sought
        # Whether something is missing can be told only from all the files.
        is_whole = any(name.path == NO_FILE for _, name in sought)
        self._followed = {name.path for _, name in sought}
        self._snapshot = Snapshot(workspace, workspace.tree.head(), None if is_whole else self._is_skipped)
        self._judged: dict[Rule, dict[_Name, Violation]] = {}
        self._merges: list[tuple[log.Parentage, int, list[_Trail]]] = []
        self._versions_judged = 0

    def run(self) -> _Found:
        """For those that HEAD has, the violation there and the origins of its places."""
        self._judge({rule for rule, _ in self._sought})
        found = {}
        trails = []
        for rule, name in self._sought:
            if violation := self._judged[rule].get(name):
                indexes = range(len(violation.places))
                own = [Origin(None, name.path, 0) for _ in indexes]
                version = self._snapshot.tree.version(name.path)
                trails.append(_Trail(rule, violation, version, {index: index for index in indexes}, own))
                found[rule, name] = violation, own
        # A partial clone may lack trees.
        with suppress(MissingObject, HaftError):
            self._follow(trails, first_age=0)
            while self._merges:
                self._follow_branches(*self._merges.pop())
        return found

    def _is_skipped(self, path: str) -> bool:
        return path not in self._followed

    def _judge(self, rules: set[Rule], again: Collection[str] = ()) -> set[Rule]:
        changed = self._snapshot.judge(rules, set(again))
        for rule in changed:
            self._judged[rule] = _by_name(self._snapshot.trials.by_terms[rule])
        return changed

    def _focus_on(self, trails: Sequence[_Trail]) -> set[Rule]:
        """Judge no other files and rules than theirs from now on. Returns the rules."""
        rules, paths = {trail.rule for trail in trails}, {trail.violation.path for trail in trails}
        added, self._followed = paths - self._followed, paths
        self._judge(rules, again=added)
        return rules

    def _follow(self, trails: list[_Trail], first_age: int) -> None:
        """From the snapshot's commit, which has these violations."""
        if not trails:
            return
        rules = self._focus_on(trails)
        with closing(log.first_parents(self._workspace.repo, self._snapshot.tree.head())) as steps:
            for age, (step, before) in enumerate(steps, first_age):
                if not step.parents:
                    self._reach_start(step, trails, age)
                    return
                self._snapshot.go_to(step.parents[0], before)
                if not (changed := self._judge(rules) | {trail.rule for trail in trails if trail.is_in_doubt}):
                    continue
                brought = self._step_back([trail for trail in trails if trail.rule in changed], step.commit.id, before)
                self._settle(step, brought, age)
                self._versions_judged += len(self._followed & before.keys())
                if not (trails := self._affordable([trail for trail in trails if trail.open], age + 1)):
                    return
                rules = self._focus_on(trails)

    def _affordable(self, trails: list[_Trail], age: int) -> list[_Trail]:
        """Those to follow further. The others get no commit. The newest violations have theirs by then."""
        if self._versions_judged <= _MOST_VERSIONS:
            return trails
        kept = set(sorted({trail.violation.path for trail in trails})[:FEW_FILES])
        for trail in trails:
            if trail.violation.path not in kept:
                _name_origin(trail, None, age)
        return [trail for trail in trails if trail.violation.path in kept]

    def _reach_start(self, step: log.Parentage, trails: Sequence[_Trail], age: int) -> None:
        """The edge of a shallow clone only seems to add every file. And what was never there has not been removed."""
        is_cut = self._objects.is_cut(step.commit.id)
        for trail in trails:
            is_known = not is_cut and not trail.is_in_doubt and trail.violation.path != NO_FILE
            _name_origin(trail, step.commit if is_known else None, age)

    def _settle(self, step: log.Parentage, brought: list[_Trail], age: int) -> None:
        for trail in brought:
            _name_origin(trail, None if trail.is_in_doubt else step.commit, age)
        if len(step.parents) > 1 and (sure := [trail for trail in brought if not trail.is_in_doubt]):
            self._merges.append((step, age, sure))

    def _follow_branches(self, merge: log.Parentage, age: int, trails: list[_Trail]) -> None:
        """What no parent has was made in the merge itself."""
        for parent in merge.parents[1:]:
            self._snapshot.go_to(parent)
            before = self._objects.entries_in(parent, unlike=merge.commit.id)
            self._focus_on(trails)
            rest = self._step_back(trails, merge.commit.id, before)
            in_branch = [trail for trail in trails if trail.open]
            for trail in in_branch:
                _name_origin(trail, None, age)
            self._follow(in_branch, age)
            if not (trails := rest):
                return

    def _step_back(self, trails: Sequence[_Trail], child: str, before: Mapping[str, TreeEntry]) -> list[_Trail]:
        """Take the trails from a commit to the snapshot's. The places that end there are split off, and returned."""
        sources = self._renames(trails, child, before)
        brought = []
        for trail in trails:
            rule, name = trail.rule, _Name.of(trail.violation)
            if source := sources.get(name.path):
                rule, name = self._before_rename(rule, name, source)
                self._followed.add(source)
                self._judge({rule, *self._snapshot.trials.by_terms}, again=[source])
            if ended := self._go_on(trail, rule, name):
                brought.append(ended)
        return brought

    def _go_on(self, trail: _Trail, rule: Rule, name: _Name) -> _Trail | None:
        tree = self._snapshot.tree
        earlier, version = self._judged[rule].get(name), tree.version(name.path)
        if earlier == trail.violation and version == trail.version:
            trail.is_in_doubt = False
            return None
        if not earlier and not name.is_unchecked and self._is_unchecked(rule, name.path):
            trail.is_in_doubt = True
            # A partial clone lacks the older versions too, so there the search ends.
            if not self._snapshot.trials.not_fetched:
                return None
        indexes = self._earlier_indexes(trail, earlier, version)
        ended = replace(trail, open={place: index for place, index in trail.open.items() if indexes[index] is None})
        trail.open = {place: old for place, index in trail.open.items() if (old := indexes[index]) is not None}
        if earlier:
            trail.rule, trail.violation, trail.version, trail.is_in_doubt = rule, earlier, version, False
        return ended if ended.open else None

    def _earlier_indexes(self, trail: _Trail, earlier: Violation | None, version: Version | None) -> list[int | None]:
        if not earlier:
            return [None] * len(trail.violation.places)
        if len(earlier.places) == len(trail.violation.places) == 1:
            return [0]
        tree = self._snapshot.tree
        return earlier_places(line_texts(tree, trail.violation, trail.version), line_texts(tree, earlier, version))

    def _is_unchecked(self, rule: Rule, path: str) -> bool:
        """Whether a file may hold a violation unseen. What is missing may be in any file."""
        return any(name.is_unchecked and path in {name.path, NO_FILE} for name in self._judged[rule])

    def _renames(self, trails: Sequence[_Trail], child: str, before: Mapping[str, TreeEntry]) -> dict[str, str]:
        """For the files of the trails that the snapshot's commit lacks, the names that they have in it."""
        files = self._snapshot.tree.files
        lost = {trail.violation.path: trail.version for trail in trails if trail.violation.path not in files}
        lost.pop(NO_FILE, None)
        if not lost:
            return {}
        removed = {
            path: Version(entry.blob)
            for path, entry in before.items()
            if entry.blob and not self._objects.file(child, path)
        }
        candidates = Newcomers(self._workspace.contents, removed, partial(self._objects.files, child))
        found = {path: candidates.likest(path, version) for path, version in lost.items() if version}
        return {path: source for path, source in found.items() if source}

    def _before_rename(self, rule: Rule, name: _Name, source: str) -> tuple[Rule, _Name]:
        """A place that the rule names may have been renamed with the file. Then the rule meant the old place."""
        new, old = renamed_part(name.path, source)

        def as_it_was(place: str) -> str:
            root = bindings.parse(place).root
            if not root or self._snapshot.tree.within(root):
                return place
            if root == name.path:
                return bindings.moved(place, source)
            if new and is_within(root, new):
                return bindings.moved(place, (old + root.removeprefix(new)).lstrip("/"))
            return place

        rule = replace(rule, scope=tuple(map(as_it_was, rule.scope)), exceptions=tuple(map(as_it_was, rule.exceptions)))
        if rule.kind.subject in {Subject.VALUE, Subject.LAYERS}:
            rule = replace(rule, targets=tuple(map(as_it_was, rule.targets)))
            name = name._replace(target=as_it_was(name.target))
        return rule, name._replace(path=source)


def _by_name(trial: Trial) -> dict[_Name, Violation]:
    return {_Name.of(violation): violation for violation in trial.violations()}


def _name_origin(trail: _Trail, commit: Commit | None, age: int) -> None:
    for place in trail.open:
        trail.found[place] = Origin(commit, trail.violation.path, age)
