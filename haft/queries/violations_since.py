"""For a pull request or a commit: which violations of rules its base lacks."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from haft.checks.rules import RulesCheck
from haft.engine.workspace import Workspace
from haft.facts.question import Content
from haft.facts.reader import LARGEST
from haft.findings.finding import Finding
from haft.git.content import MissingObject
from haft.records.model import Rule
from haft.rules import findings
from haft.rules.findings import Share
from haft.rules.violation import Violation
from haft.rules.waivers import Allowance, Key
from haft.trust.case import Case
from haft.trust.lifecycle import with_waiver


class _Before(NamedTuple):
    """What the base had of one target in one file."""

    violation: Violation
    errors: int


def since(workspace: Workspace, base: Workspace, at: int) -> list[Finding]:
    """The findings of all the rules. Only a violation that the base lacks is an error.

    A waiver that the base had excuses only what the base had too, so one that was fixed and comes back is an error.
    """
    cases = workspace.check(RulesCheck).cases.values()
    return [with_waiver(found, at) for case in cases for found in _Comparison(workspace, base, case, at).findings()]


class _Comparison:
    def __init__(self, workspace: Workspace, base: Workspace, case: Case, at: int) -> None:
        self._workspace = workspace
        self._base = base
        self._case = case
        self._at = at
        self._check = workspace.check(RulesCheck)
        self._allowed = self._check.allowances(case)
        self._before = self._read_base()
        self._follow_moves()

    def findings(self) -> Iterator[Finding]:
        for rule in self._case.decision.rules:
            violations = self._check.trial(rule).violations()
            yield from findings.of_rule(self._case, rule, violations, self._shares)

    def _read_base(self) -> dict[Key, _Before]:
        check = self._base.check(RulesCheck)
        case = check.cases.get(self._case.decision.id)
        if not case:
            return {}
        allowed = check.allowances(case)
        before: dict[Key, _Before] = {}
        for rule in case.decision.rules:
            for violation in check.trial(rule).violations():
                key = Key.of(rule.kind, violation)
                waived = max((each.most for each in self._live(allowed.get(key, ()))), default=0)
                errors = max(violation.count - waived, 0) if case.implemented else 0
                before[key] = _Before(violation, errors)
        return before

    def _follow_moves(self) -> None:
        """A file that has moved unchanged takes its violations along."""
        tree, old_tree = self._workspace.tree, self._base.tree
        gone: dict[Key, list[Key]] = {}
        for key in self._before:
            if key.path not in tree.files and (version := old_tree.version(key.path)):
                gone.setdefault(key._replace(path=old_tree.hash(version)), []).append(key)
        for rule in self._case.decision.rules if gone else ():
            for violation in self._check.trial(rule).violations():
                key = Key.of(rule.kind, violation)
                version = None if key in self._before else tree.version(key.path)
                if version and (former := gone.get(key._replace(path=tree.hash(version)))):
                    self._before[key] = self._before[former.pop()]

    def _shares(self, rule: Rule, violation: Violation) -> Iterator[Share]:
        key = Key.of(rule.kind, violation)
        before = self._before.get(key)
        had = before.violation.count if before else 0
        if before and had < violation.count:
            violation = self._with_new_places_last(violation, before.violation)
        allowed = [self._capped(each, had) for each in self._live(self._allowed.get(key, ()))]
        for share in findings.shares(violation, allowed):
            old = 0
            if before and not share.allowance and self._case.implemented:
                old = min(before.errors, max(had - share.numbers.start, 0))
            yield share._replace(numbers=share.numbers[:old], is_old=True)
            yield share._replace(numbers=share.numbers[old:])

    def _live(self, allowed: Sequence[Allowance]) -> list[Allowance]:
        return [each for each in allowed if self._at <= each.until]

    def _capped(self, allowance: Allowance, had: int) -> Allowance:
        is_new = allowance.waiver not in self._base.catalog.records
        return allowance if is_new else allowance._replace(most=min(allowance.most, had))

    def _with_new_places_last(self, now: Violation, before: Violation) -> Violation:
        """The count says how many are new, and the text of their lines says which."""
        old_lines, new_lines = _lines(self._base, before.path), _lines(self._workspace, now.path)
        old_texts = Counter(old_lines.get(line) for line, _ in before.places)
        kept, added = [], []
        for place in now.places:
            text = new_lines.get(place[0])
            if old_texts[text] > 0:
                old_texts[text] -= 1
                kept.append(place)
            else:
                added.append(place)
        return replace(now, places=(*kept, *added))


def _lines(workspace: Workspace, path: str) -> Mapping[int, bytes]:
    with suppress(OSError, MissingObject):
        text = Content(workspace.tree.read(path, LARGEST)).text
        return {number: line.strip() for number, line in enumerate(text.split(b"\n"), 1)}
    return {}
