"""How rules stand, and which of them apply to a file."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from haft.checks.rules import RulesCheck
from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.git.paths import is_within
from haft.records.model import Decision, Rule, RuleKind
from haft.trust.case import Case
from haft.trust.lifecycle import with_waiver
from haft.trust.report import Report
lazy from haft.drift.bindings import covered_files, parse
lazy from haft.drift.glob import is_pattern
lazy from haft.rules.trial import Trial


class RuleState(StrEnum):
    HOLDS = "holds"
    BROKEN = "broken"
    """Also while every violation is waived."""
    UNCHECKED = "unchecked"
    OFF = "off"
    """Its decision is retired."""


class Outcome(Struct, frozen=True):
    """What a rule finds now."""

    decision: Decision
    rule: Rule
    state: RuleState
    violations: int = 0
    looked_at: int = 0
    """The number of files."""
    findings: tuple[Finding, ...] = ()


def outcomes(workspace: Workspace, report: Report, name: str) -> list[Outcome]:
    """For each rule of a decision."""
    assessment = report.assessments[name]
    decision = assessment.case.decision
    if assessment.case.retired:
        return [Outcome(decision, rule, RuleState.OFF) for rule in decision.rules]
    check = workspace.check(RulesCheck)
    return [_outcome(decision, rule, check.trial(rule), assessment.findings) for rule in decision.rules]


def all_outcomes(workspace: Workspace, report: Report) -> list[Outcome]:
    """For each rule of the live decisions."""
    names = sorted(workspace.check(RulesCheck).cases)
    return [outcome for name in names for outcome in outcomes(workspace, report, name)]


def tried(workspace: Workspace, drafts: Sequence[tuple[Case, Rule]]) -> list[Outcome]:
    """What some rules would find, each as a rule of its decision."""
    return _tried(workspace, drafts, workspace.check(RulesCheck).try_out([rule for _, rule in drafts]))


def _tried(workspace: Workspace, drafts: Sequence[tuple[Case, Rule]], trials: Mapping[Rule, Trial]) -> list[Outcome]:
    check = workspace.check(RulesCheck)
    found = []
    for case, rule in drafts:
        with_rule = replace(case, decision=replace(case.decision, rules=(rule,)))
        findings = [with_waiver(each, workspace.report.at) for each in check.findings_for(with_rule, trials)]
        found.append(_outcome(case.decision, rule, trials[rule.terms], findings))
    return found


def tried_alone(workspace: Workspace, case: Case, rule: Rule) -> tuple[Outcome, int]:
    """What one rule would find, and how many files it leaves out as vendored or generated, examples or fixtures."""
    trials = workspace.check(RulesCheck).try_out([rule])
    [outcome] = _tried(workspace, [(case, rule)], trials)
    return outcome, trials[rule.terms].selection.count_set_aside()


def missed_below(workspace: Workspace, rule: Rule) -> dict[str, int]:
    """For each place like `*.js`, which means only the top directory, how many files `**/*.js` would add."""
    places = rule.scope
    if rule.kind is RuleKind.FORBID_PATH and not rule.scope:
        places = tuple(target for target in rule.targets if not is_pattern(target))
    tree = workspace.tree
    names = [place for place in places if "/" not in place and (is_pattern(place) or not rule.scope)]
    counts = {name: sum("/" in path for path in covered_files(f"**/{name}", tree.within)) for name in names}
    return {name: count for name, count in counts.items() if count}


def applying(workspace: Workspace, report: Report, path: str) -> list[Outcome]:
    """The rules that cover a file, which need not exist, or a file in a directory."""
    check = workspace.check(RulesCheck)
    return [each for each in all_outcomes(workspace, report) if _applies(workspace, check.trial(each.rule), path)]


def applying_once_here(workspace: Workspace, cases: Iterable[Case], path: str) -> list[Outcome]:
    """As `applying`, for the further rules that versions from other branches have. What they find is a notice."""
    drafts = []
    for case in cases:
        here = workspace.cases.get(case.decision.id)
        known = {rule.terms for rule in here.decision.rules} if here else set()
        drafts += [(case, rule) for rule in case.decision.rules if not case.retired and rule.terms not in known]
    if not drafts:
        return []
    trials = workspace.check(RulesCheck).try_out(rule for _, rule in drafts)
    drafts = [(case, rule) for case, rule in drafts if _applies(workspace, trials[rule.terms], path)]
    found = _tried(workspace, drafts, trials)
    return [replace(each, findings=tuple(map(Finding.as_notice, each.findings))) for each in found]


def _applies(workspace: Workspace, trial: Trial, path: str) -> bool:
    inside = workspace.tree.within(path)
    if inside:
        return any(each in trial.selection.sorts and trial.judge.is_about(each) for each in inside)
    is_above_a_place = any(is_within(parse(place).root, path) for place in trial.selection.scope.places)
    return is_above_a_place or (trial.selection.would_have(path) is not None and trial.judge.is_about(path))


def _outcome(decision: Decision, rule: Rule, trial: Trial, findings: Sequence[Finding]) -> Outcome:
    violations = list(trial.violations())
    count = sum(each.count for each in violations if not each.is_unchecked)
    state = RuleState.HOLDS
    if violations:
        state = RuleState.BROKEN if count else RuleState.UNCHECKED
    own = (each for each in findings if each.violated and each.violated.rule == rule.id)
    return Outcome(decision, rule, state, count, trial.looked_at, tuple(sorted(own, key=Finding.order)))
