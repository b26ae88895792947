"""From clues to proposals: each is tried on the history, and narrowed or dropped if it would be a nuisance."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from haft.adopt.clues import Clue, Clues, is_aside
from haft.adopt.replay import Replay
from haft.drift.bindings import literal, scope
from haft.git.log import Commit
from haft.git.paths import is_within
from haft.records.model import Decision
from haft.workspace.engine import Workspace
from haft.workspace.plan import Progress

_ENOUGH = 2.0
_ENOUGH_WITHIN = 1.2
"""Under a binding that a person chose, less will do."""
_MOST_EACH = 4
_COMMITS_NAMED = 5


class Proposal(Struct, frozen=True):
    """The fields are those of the JSON output."""

    decision: str
    binding: str
    alerts: int
    """How many it would have raised since the decision, each one accepted."""
    commits: int
    """How many commits have changed any code since then."""
    changed_by: list[Commit]
    reason: str
    replaces: list[str] = []


class Adoption(Struct, frozen=True):
    proposals: list[Proposal]
    dropped: list[Proposal]
    """Those that would have alerted on most commits."""
    unmatched: list[str]
    """The decisions that need a proposal and have none."""


def propose(workspace: Workspace, decisions: Sequence[Decision], progress: Progress) -> Adoption:
    replay = Replay(workspace)
    clues, found = Clues(workspace, replay), Adoption([], [], [])
    noisy = {each.id: [b for b in each.bindings if replay.trial(each, [b]).is_noisy] for each in decisions}
    texts = {each.id: clues.text_of(each) for each in decisions if not each.bindings or noisy[each.id]}
    clues.learn_definitions(list(texts.values()))
    due = [each for each in decisions if each.id in texts]
    for decision in map(due.__getitem__, progress(range(len(due)))):
        before = len(found.proposals)
        for binding, reason, replaces in _candidates(
            workspace, clues, replay, decision, texts[decision.id], noisy[decision.id]
        ):
            trial = replay.trial(decision, [binding])
            commits = [step.commit for step in trial.alerts[:_COMMITS_NAMED]]
            proposal = Proposal(decision.id, binding, len(trial.alerts), trial.commits, commits, reason, replaces)
            (found.dropped if trial.is_noisy else found.proposals).append(proposal)
        found.unmatched.extend([decision.id] * (len(found.proposals) == before))
    return found


def _candidates(
    workspace: Workspace, clues: Clues, replay: Replay, decision: Decision, text: str, noisy: Sequence[str]
) -> Iterator[tuple[str, str, list[str]]]:
    scopes = {binding: scope(binding, workspace.tree.within) for binding in decision.bindings}
    weighed = clues.paths(decision, text)
    for binding in (each for each in noisy if each in workspace.tree.files):
        weighed.setdefault(binding, []).append(Clue(_ENOUGH_WITHIN, "it is bound"))
    chosen: list[str] = []
    for path in sorted(weighed, key=lambda path: (-_weight(weighed[path]), path)):
        over = [binding for binding, meaning in scopes.items() if meaning.covers(literal(path)) and not meaning.symbol]
        # To narrow a binding, a path has to lie under it, and under none that stays.
        if decision.bindings and not (over and set(over) <= set(noisy)):
            continue
        is_near = any(
            is_within(literal(path), literal(each)) or is_within(literal(each), literal(path)) for each in chosen
        )
        if (
            is_near
            or (over and is_aside(path))
            or len(chosen) == _MOST_EACH
            or _weight(weighed[path]) < (_ENOUGH_WITHIN if over else _ENOUGH)
        ):
            continue
        chosen.append(path)
        reason = "; ".join(
            dict.fromkeys(filter(None, (clue.reason for clue in sorted(weighed[path], reverse=True)[:2])))
        )
        is_wide = bool(over) or path.rpartition("/")[2] not in text or replay.trial(decision, [path]).is_noisy
        symbols = clues.symbols(path, text)[:_MOST_EACH] if is_wide and path in workspace.tree.files else []
        yield from ((f"{path}#{symbol}", "the text names it", over) for symbol in symbols)
        if not symbols and literal(path) not in map(literal, decision.bindings):
            yield path, reason, over


def _weight(clues: Iterable[Clue]) -> float:
    return sum(clue.weight for clue in clues)
