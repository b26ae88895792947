"""From drafts to proposed rules: each is tried on today's code, and one that is broken is traced to its commit."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from haft.actions.plan import Progress
from haft.adopt.drafts import Draft, Reading
from haft.adopt.import_rules import ImportRules
from haft.adopt.library_rules import LibraryRules
from haft.adopt.named_places import Places
from haft.adopt.path_rules import PathRules
from haft.adopt.replay import Replay
from haft.adopt.value_rules import ValueRules
from haft.engine.workspace import Workspace
from haft.git.log import Commit
from haft.queries.rules import Outcome, RuleState
from haft.records.model import RefreshAction, Rule
from haft.records.rules import BadRule, as_fields, read_rule
from haft.trust.case import Case
lazy from haft.queries import rules
lazy from haft.queries.rule_history import breaking_commit


class ProposedRule(NamedTuple):
    outcome: Outcome
    reason: str
    quote: str
    broken_in: Commit | None

    @property
    def holds(self) -> bool:
        return self.outcome.state is RuleState.HOLDS


def propose_rules(
    workspace: Workspace, replay: Replay, readings: Sequence[Reading], chosen: set[str], progress: Progress
) -> list[ProposedRule]:
    """For the `chosen` decisions. The others are read too, since one of them may be the one that chose a library."""
    cases = workspace.cases
    drafts = {}
    for draft in _drafts(workspace, replay, readings, chosen):
        if draft.decision.id in chosen and _is_new(cases[draft.decision.id], draft.rule):
            with suppress(BadRule):
                drafts[draft.decision.id, draft.rule] = draft._replace(rule=_as_read(draft.rule, draft))
    tried = _tried(workspace, list(drafts.values()))
    found = []
    for draft, outcome in map(tried.__getitem__, progress(range(len(tried)))):
        if outcome.state is RuleState.HOLDS:
            found.append(ProposedRule(outcome, draft.reason, draft.quote, None))
        elif outcome.state is RuleState.BROKEN and cases[draft.decision.id].implemented:
            # A rule that has never held is more likely a misreading than a fault.
            commit = draft.broken_in
            if not commit and not draft.may_never_have_held:
                commit = breaking_commit(workspace, outcome.rule)
            if commit or draft.may_never_have_held:
                found.append(ProposedRule(outcome, draft.reason, draft.quote, commit))
    return sorted(found, key=lambda each: (not each.broken_in, each.holds, each.outcome.decision.id))


def _drafts(workspace: Workspace, replay: Replay, readings: Sequence[Reading], chosen: set[str]) -> Iterator[Draft]:
    yield from LibraryRules(workspace, replay, readings).drafts()
    readings = [each for each in readings if each.decision.id in chosen]
    places = Places(workspace.tree.files)
    finders = ValueRules(workspace, replay, readings), ImportRules(places), PathRules(replay, places)
    for reading in readings:
        for finder in finders:
            yield from finder.drafts(reading)


def _is_new(case: Case, rule: Rule) -> bool:
    """Whoever has removed one of a decision's rules has thought about them."""
    if any(each.action is RefreshAction.REMOVE_RULE for each in case.refreshes):
        return False
    return not any(each.kind is rule.kind and set(each.targets) & set(rule.targets) for each in case.decision.rules)


def _as_read(rule: Rule, draft: Draft) -> Rule:
    """As it would come back from a header, with its id. Raises BadRule."""
    fields = {key: value if isinstance(value, str) else [*value] for key, value in as_fields(rule).items()}
    return read_rule(fields, draft.decision.id)  # type: ignore[arg-type]


def _tried(workspace: Workspace, drafts: list[Draft]) -> list[tuple[Draft, Outcome]]:
    if not drafts:
        return []
    outcomes = rules.tried(workspace, [(workspace.cases[each.decision.id], each.rule) for each in drafts])
    settled, again = [], []
    for draft, outcome in zip(drafts, outcomes, strict=True):
        if draft.fallback and outcome.state is not RuleState.HOLDS:
            again.append(draft._replace(rule=_as_read(draft.fallback, draft), fallback=None))
        else:
            settled.append((draft, outcome))
    return settled + _tried(workspace, again)
