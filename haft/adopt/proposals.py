"""From clues to proposals: each is tried on the history, and narrowed or dropped if it would be a nuisance."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple

from haft.actions.plan import Progress
from haft.adopt.adoption import Adoption, Proposal
from haft.adopt.clues import Clues, text_of
from haft.adopt.drafts import Reading
from haft.adopt.first_bindings import first_bindings
from haft.adopt.passages import passages
from haft.adopt.replay import Replay, is_noisy, noisy_from
from haft.adopt.rule_proposals import ProposedRule, propose_rules
from haft.drift.bindings import Form, parse
from haft.engine.workspace import Workspace
from haft.git.log import Step
from haft.records.layout import is_adr
from haft.records.model import Decision
from haft.records.topics import is_about_process
lazy from haft.adopt.narrowing import Narrowing

_COMMITS_NAMED = 5
_LEAST_ALERTS = 2
"""A binding that has alerted less often is left alone, however noisy the repository is."""


class _Noise:
    """The commits on which any decision alerts."""

    def __init__(self, replay: Replay, decisions: Sequence[Decision]) -> None:
        self._replay = replay
        trials = {each.id: replay.trial(each, each.bindings) for each in decisions}
        self.alerts = {name: [step.commit.id for step in trial.alerts] for name, trial in trials.items()}
        self._by_commit = Counter(commit for commits in self.alerts.values() for commit in commits)
        self._commits = max((trials[each.id].commits for each in decisions if each.bindings), default=0)

    def loud_bindings(self, decision: Decision) -> list[str]:
        """Those that alert on most commits, by themselves or together with everyone else's."""
        is_too_much = is_noisy(len(self._by_commit), self._commits)
        least = _LEAST_ALERTS if is_too_much else noisy_from(self._replay.commits_since(decision))
        wide = [binding for binding in decision.bindings if parse(binding).form is not Form.SYMBOL]
        return [binding for binding in wide if self._replay.alerts_at_least(decision, binding, least)]

    def rebind(self, decision: Decision, proposals: Sequence[Proposal]) -> bool:
        """Count on some proposals, unless they would be no quieter. Returns whether they are."""
        old = set(proposals[0].replaces)
        new = {each.binding for each in proposals}.difference(decision.bindings)
        before, after = (self._replay.trial(decision, each).alerts for each in (old, new))
        if is_quieter := len(after) < len(before):
            self._by_commit -= Counter(self.alerts[decision.id])
            alerts = self._replay.trial(decision, {*decision.bindings, *new} - old).alerts
            self._by_commit.update(step.commit.id for step in alerts)
        return is_quieter


class Proposals(NamedTuple):
    bindings: Adoption
    rules: list[ProposedRule]
    """Those that held once and are broken now come first."""
    about_process: list[str]
    """The decisions that no code can break."""


def propose(
    workspace: Workspace,
    chosen: Sequence[Decision],
    main_line: Callable[[], list[Step]],
    progress: Callable[[str], Progress],
) -> Proposals:
    """`progress` is given the name of each stage."""
    live = [case.decision for _, case in sorted(workspace.cases.items()) if not case.retired]
    about_process = {each.id for each in live if _is_about_process(each)}
    texts = {each.id: passages(each.title, text_of(workspace, each)) for each in live if each.id not in about_process}
    for _ in progress("Reading the history")(range(1)):
        replay = Replay(workspace, main_line)
    readings = {each.id: Reading(each, texts[each.id], replay.since(each)) for each in live if each.id in texts}
    names = {each.id for each in chosen}
    rules = propose_rules(workspace, replay, list(readings.values()), names, progress("Trying rules"))
    ruled = {each.outcome.decision.id for each in rules} | {each.id for each in live if each.rules}
    about_code = [each for each in chosen if each.id not in about_process]
    found = _propose_bindings(workspace, replay, about_code, readings, ruled, progress("Trying bindings"))
    found.unmatched[:] = [name for name in found.unmatched if name not in ruled]
    return Proposals(found, rules, sorted(names & about_process))


def _is_about_process(decision: Decision) -> bool:
    """Only an ADR's title has been looked at so far."""
    is_bare = not decision.bindings and not decision.rules
    return decision.has_no_code or (is_bare and not is_adr(decision.path) and is_about_process(decision.title))


def _propose_bindings(
    workspace: Workspace,
    replay: Replay,
    chosen: Sequence[Decision],
    readings: Mapping[str, Reading],
    ruled: Set[str],
    progress: Progress,
) -> Adoption:
    clues, found = Clues(workspace, replay), Adoption([], [], [])
    noise = _Noise(replay, [case.decision for case in workspace.cases.values() if not case.retired])
    due = [each for each in chosen if not each.bindings or noise.loud_bindings(each)]
    clues.learn_definitions([readings[each.id].text for each in due])
    # The loudest go first, so that no more are narrowed than it takes.
    due.sort(key=lambda each: -len(noise.alerts[each.id]))
    for decision in map(due.__getitem__, progress(range(len(due)))):
        if not decision.bindings:
            candidates = list(
                first_bindings(workspace, clues, replay, readings[decision.id], has_rule=decision.id in ruled)
            )
        elif loud := noise.loud_bindings(decision):
            candidates = Narrowing(workspace, replay, clues, readings[decision.id]).of(loud)
        else:
            continue
        kept: list[Proposal] = []
        for binding, reason, replaces in candidates:
            trial = replay.trial(decision, [binding])
            commits = [step.commit for step in trial.alerts[:_COMMITS_NAMED]]
            proposal = Proposal(decision.id, binding, len(trial.alerts), trial.commits, commits, reason, replaces)
            # To leave out a part of a narrower set would be to choose the rest for changing seldom.
            (found.dropped if trial.is_noisy and not replaces else kept).append(proposal)
        if not kept or (decision.bindings and not noise.rebind(decision, kept)):
            found.unmatched.append(decision.id)
        else:
            found.proposals.extend(kept)
    found.proposals.sort(key=lambda each: each.decision)
    found.unmatched.sort()
    return found
