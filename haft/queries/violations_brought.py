"""For the hooks: what a commit has done to the rules, whatever the work tree holds besides."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from haft.catalog.changes import Changes
from haft.checks.rules import RulesCheck
from haft.engine.workspace import Workspace
from haft.errors import CallerNeeded, HaftError
from haft.findings.finding import Finding, in_all
from haft.git.content import MissingObject
from haft.git.worktree import Mode
from haft.queries.snapshot import Snapshot
from haft.queries.violations_since import Judged, compare
from haft.records import layout
from haft.records.model import Baseline, Decision
from haft.rules.waivers import Key
from haft.trust.case import Case


class Brought(Struct, frozen=True):
    errors: list[Finding]
    """The violations that no base has."""
    moved: list[Finding]
    """The waived violations whose file has just moved."""
    fixed: list[tuple[str, Key]]
    """With their decisions, the violations that have become fewer."""
    in_older_code: list[Finding] = []
    """Those of the errors that the code had before. What is new is the rule, or the end of the waiver."""
    decisions: dict[str, Decision] = {}
    """Those of the errors, as the commit has them."""


class _Latest:
    """The daemon keeps the commit that was judged last, which as a rule is the parent of the next."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._snapshot: Snapshot | None = None

    def update(self, changes: Changes) -> None:
        # ADRs are in no scope, and a file may have become one, or stopped being one.
        if not all(map(layout.is_stored, changes.records)):
            self._snapshot = None

    def at(self, commit: str) -> Snapshot:
        snapshot, self._snapshot = self._snapshot, None
        known = snapshot.tree.head() if snapshot else ""
        if snapshot and known and self._workspace.repo.objects.has(known):
            snapshot.go_to(commit)
        else:
            snapshot = Snapshot(self._workspace, commit)
        self._snapshot = snapshot
        return snapshot


def brought(workspace: Workspace, bases: Sequence[str], commit: str, *, has_other_rules: bool) -> Brought:
    """A merge has several bases, and answers only for what all of them lack. A first commit has the base "".

    `has_other_rules` is whether the work tree's rules and waivers may differ from the commit's.
    """
    try:
        if has_other_rules:
            workspace = _opened(workspace, commit)
        first, *others = (_against(workspace, base, commit) for base in bases)
    except MissingObject, HaftError:  # A partial clone may lack trees.
        return Brought([], [], [])
    errors = in_all([first.errors, *(each.errors for each in others)])
    moved = in_all([first.moved, *(each.moved for each in others)])
    decisions = {name: workspace.cases[name].decision for each in errors if (name := each.decision)}
    return Brought(sorted(errors, key=Finding.order), moved, first.fixed, first.in_older_code, decisions)


def _opened(workspace: Workspace, commit: str) -> Workspace:
    if workspace.tree.mode is Mode.BACKGROUND:
        raise CallerNeeded
    return Workspace.of_commit(workspace.repo, commit, workspace.report.at)


def _against(workspace: Workspace, base: str, commit: str) -> Brought:
    """Both commits are held to the workspace's rules, unless their own records may give another answer."""
    at = workspace.report.at
    has_records = _has_other_records(workspace, base, commit)
    pairs = _by_present_rules(workspace, base, commit, is_all=has_records)
    found = [compare(now, before, at) for now, before in pairs]
    # A violation that seems old is new if the rule is, or if its waiver has gone.
    old_places = {finding.place() for findings in found for finding in findings if finding.old}
    if has_records and old_places:
        pairs = _by_own_rules(workspace, base, commit)
        found = [compare(now, before, at) for now, before in pairs]
    result = Brought([], [], [])
    for (now, before), findings in zip(pairs, found, strict=True):
        result.errors.extend(finding for finding in findings if finding.is_violation)
        if before:
            result.moved.extend(each for each in findings if _has_moved(each) and each.path not in before.versions)
            result.fixed.extend((now.case.decision.id, key) for key in _fewer(now, before))
    result.in_older_code.extend(finding for finding in result.errors if finding.place() in old_places)
    return result


def _has_moved(finding: Finding) -> bool:
    return bool(finding.violated and finding.violated.waived_as and not finding.is_violation)


def _fewer(now: Judged, before: Judged) -> list[Key]:
    return [key for key, old in before.by_key.items() if key not in now.by_key or now.by_key[key].count < old.count]


def _has_other_records(workspace: Workspace, base: str, commit: str) -> bool:
    """Baselines are the commonest records in a commit, and have no bearing on rules."""
    for path, _, _ in workspace.repo.objects.changes(base, commit):
        if layout.is_stored(path) or workspace.adrs.holds(path):
            parsed = workspace.catalog.files.get(path)
            if not (parsed and isinstance(parsed.content, Baseline)):
                return True
    return False


def _by_present_rules(
    workspace: Workspace, base: str, commit: str, *, is_all: bool
) -> list[tuple[Judged, Judged | None]]:
    """The decisions whose violations differ, or all that have any. Only what the commits differ in is judged twice."""
    cases = [case for case in workspace.check(RulesCheck).cases.values() if case.implemented]
    terms = {rule.terms for case in cases for rule in case.decision.rules}
    if not terms:
        return []
    latest = workspace.view(_Latest)
    latest.at(base).judge(terms)
    snapshot = latest.at(commit)
    changed = snapshot.judge(terms)
    if is_all:
        changed |= {terms for terms, trial in snapshot.trials.by_terms.items() if any(trial.violations())}
    cases = [case for case in cases if any(rule.terms in changed for rule in case.decision.rules)] if changed else []
    if not cases:
        return []
    after = [Judged.of(case, snapshot.trials) for case in cases]
    snapshot = latest.at(base)
    snapshot.judge(terms)
    before = [Judged.of(_with_waivers_of(workspace, base, case), snapshot.trials) for case in cases]
    return list(zip(after, before, strict=True))


def _with_waivers_of(workspace: Workspace, commit: str, case: Case) -> Case:
    waivers = (each for each in case.refreshes if each.violations and workspace.repo.objects.file(commit, each.path))
    return replace(case, refreshes=tuple(waivers))


def _by_own_rules(workspace: Workspace, base: str, commit: str) -> list[tuple[Judged, Judged | None]]:
    after = _opened(workspace, commit)
    before = _opened(workspace, base) if base else None
    judged = (Judged.in_workspace(after, name) for name in workspace.check(RulesCheck).cases)
    return [(now, Judged.in_workspace(before, now.case.decision.id) if before else None) for now in judged if now]
