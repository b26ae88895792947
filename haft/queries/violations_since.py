"""For a pull request or a commit: which violations of rules its base lacks."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from haft.checks.rules import RulesCheck
from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.git.committed import CommittedTree
from haft.git.content import Version
from haft.git.worktree import WorkTree
from haft.records.model import Rule
from haft.rules import findings
from haft.rules.findings import Share
from haft.rules.pairs import file_lines, line_texts, with_new_places_last
from haft.rules.trials import Trials
from haft.rules.violation import Violation
from haft.rules.waivers import Allowance, Key, allowances, with_waived_places_first
from haft.trust.case import Case
from haft.trust.lifecycle import with_waiver
lazy from haft.drift.likeness import ALIKE, Lines, Neighbours

_MOST_COMPARED = 10


class Judged(NamedTuple):
    """What one decision's rules have found in one version of the code. It holds when the trials go on to another."""

    case: Case
    tree: WorkTree
    violations: dict[Rule, list[Violation]]
    by_key: dict[Key, Violation]
    allowed: dict[Key, list[Allowance]]
    versions: dict[str, Version | None]
    """Of the files at fault."""
    commit: str
    """It is "" for the work tree."""

    @classmethod
    def of(cls, case: Case, trials: Trials) -> Judged:
        tree = trials.files.tree
        violations = {rule: list(trials.by_terms[rule.terms].violations()) for rule in case.decision.rules}
        by_key = {Key.of(rule.kind, each): each for rule, found in violations.items() for each in found}
        versions = {key.path: tree.version(key.path) for key in by_key}
        commit = tree.head() if isinstance(tree, CommittedTree) else ""
        return cls(case, tree, violations, by_key, allowances(case.refreshes, by_key, tree), versions, commit)

    @classmethod
    def in_workspace(cls, workspace: Workspace, decision: str) -> Judged | None:
        """None unless the decision is live there and has rules."""
        check = workspace.check(RulesCheck)
        return cls.of(check.cases[decision], check.trials()) if decision in check.cases else None

    def lines(self, violation: Violation) -> list[bytes]:
        return line_texts(self.tree, violation, self.versions[violation.path])

    def has(self, path: str) -> bool:
        return bool(self.tree.repo.objects.file(self.commit, path)) if self.commit else path in self.tree.files

    def hash(self, path: str) -> str:
        version = self.versions[path]
        return self.tree.hash(version) if version else ""

    def other_lines(self, key: Key) -> Lines:
        """Those of a file that violate nothing. Two files are not alike for having the same violation."""
        at_fault = {line for line, _ in self.by_key[key].places}
        lines = file_lines(self.tree, key.path, self.versions[key.path])
        return Lines.of(b"\n".join(text for line, text in enumerate(lines, 1) if line not in at_fault))


class _Before(NamedTuple):
    """What the base had of one target in one file."""

    violation: Violation
    errors: int


def since(workspace: Workspace, base: Workspace, at: int) -> list[Finding]:
    """The findings of all the rules. Only a violation that the base lacks is an error."""
    found = []
    for name in workspace.check(RulesCheck).cases:
        if now := Judged.in_workspace(workspace, name):
            found += compare(now, Judged.in_workspace(base, name), at)
    return found


def compare(now: Judged, base: Judged | None, at: int) -> list[Finding]:
    """One decision's findings. With no `base`, it had no rules there.

    A waiver that the base had excuses only what the base had too, so one that was fixed and comes back is an error.
    """
    return [with_waiver(finding, at) for finding in _Comparison(now, base, at).findings()]


class _Comparison:
    def __init__(self, now: Judged, base: Judged | None, at: int) -> None:
        self._now = now
        self._base = base
        self._at = at
        self._old_waivers = {refresh.id for refresh in base.case.refreshes} if base else set()
        self._before = self._read_base(base) if base else {}
        if base:
            self._follow_moves(base)

    def findings(self) -> Iterator[Finding]:
        for rule, violations in self._now.violations.items():
            yield from findings.of_rule(self._now.case, rule, violations, self._shares)

    def _read_base(self, base: Judged) -> dict[Key, _Before]:
        before: dict[Key, _Before] = {}
        for key, violation in base.by_key.items():
            waived = max((each.most for each in self._live(base.allowed.get(key, ()))), default=0)
            errors = max(violation.count - waived, 0) if base.case.implemented else 0
            before[key] = _Before(violation, errors)
        return before

    def _follow_moves(self, base: Judged) -> None:
        """A file that has moved takes its violations along, also if it was edited on the way."""
        now = self._now
        gone: dict[Key, list[str]] = {}
        for key in base.by_key.keys() - now.by_key.keys():
            if key.path and not now.has(key.path):
                gone.setdefault(key._replace(path=""), []).append(key.path)
        come: dict[Key, list[str]] = {}
        for key in now.by_key.keys() - base.by_key.keys() if gone else ():
            if key.path and not base.has(key.path):
                come.setdefault(key._replace(path=""), []).append(key.path)
        for key in gone.keys() & come.keys():
            for old, new in _moves(base, sorted(gone[key]), now, sorted(come[key]), key):
                self._before[key._replace(path=new)] = self._before[key._replace(path=old)]

    def _shares(self, rule: Rule, violation: Violation) -> Iterator[Share]:
        key = Key.of(rule.kind, violation)
        before = self._before.get(key)
        had = before.violation.count if before else 0
        live = self._live(self._now.allowed.get(key, ()))
        violation = with_waived_places_first(self._now.tree, violation, self._now.versions[key.path], live)
        if self._base and before and had < violation.count:
            violation = with_new_places_last(violation, self._now.lines(violation), self._base.lines(before.violation))
        allowed = [self._capped(each, had) for each in live]
        for share in findings.shares(violation, allowed):
            old = 0
            if before and not share.allowance and self._now.case.implemented:
                old = min(before.errors, max(had - share.numbers.start, 0))
            yield share._replace(numbers=share.numbers[:old], is_old=True)
            yield share._replace(numbers=share.numbers[old:])

    def _live(self, allowed: Sequence[Allowance]) -> list[Allowance]:
        return [each for each in allowed if self._at <= each.until]

    def _capped(self, allowance: Allowance, had: int) -> Allowance:
        is_old = allowance.waiver in self._old_waivers
        return allowance._replace(most=min(allowance.most, had)) if is_old else allowance


def _moves(base: Judged, gone: list[str], now: Judged, come: list[str], key: Key) -> Iterator[tuple[str, str]]:
    """Pairs of an old and a new path, each used once: first the files that are unchanged, then those that are alike."""
    by_hash: dict[str, list[str]] = {}
    for old in gone:
        by_hash.setdefault(base.hash(old), []).append(old)
    edited = []
    for new in come:
        if (digest := now.hash(new)) and by_hash.get(digest):
            yield by_hash[digest].pop(), new
        else:
            edited.append(new)
    left = {old for paths in by_hash.values() for old in paths}
    neighbours = Neighbours(left)
    old_lines = cache(lambda old: base.other_lines(key._replace(path=old)))
    for new in edited if left else ():
        lines = now.other_lines(key._replace(path=new))
        likeness = {old: lines.likeness(old_lines(old)) for old in neighbours.of(new, _MOST_COMPARED) if old in left}
        likest = max(likeness, key=likeness.__getitem__, default=None)
        if likest and likeness[likest] >= ALIKE:
            left.remove(likest)
            yield likest, new
