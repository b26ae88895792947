"""Whether the selected hypothesis wins by the verdict's own constraints and scores, and how narrowly."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from haft.reasoning.gate import review
from haft.reasoning.gate.document import key
from haft.reasoning.gate.failures import Fault
from haft.reasoning.gate.verdict import WEIGHTS, Hypothesis, VerdictFile, ids_in

_OUTCOME = re.compile(r"\b(?:pass(?:es|ed)?|fail(?:s|ed)?)\b", re.IGNORECASE)
_FAILS = re.compile(r"\bfail(?:s|ed)?\b", re.IGNORECASE)


class Flip(NamedTuple):
    """A change of one score by one point after which the leader no longer leads."""

    hypothesis: str
    dimension: str
    step: int


def faults(verdict: VerdictFile) -> Iterator[Fault]:
    selected = verdict.selected
    for constraint in verdict.constraints:
        if constraint.is_hard and _fails(constraint.status, selected):
            yield Fault("failed_constraint", constraint.line, f"the winner fails the hard constraint {constraint.name}")
    if not selected:
        return
    if _fails(selected.hard_constraints, selected):
        yield Fault("failed_constraint", selected.line, "the winner fails a hard constraint")
    for rival in verdict.hypotheses:
        if _outscores(rival, selected):
            yield Fault("outscored", rival.line, f'the winner scores below "{rival.name}"')


def is_in_doubt(verdict: VerdictFile) -> bool:
    return review.is_winner_flagged(verdict) or any(faults(verdict))


def totals(verdict: VerdictFile) -> dict[str, Decimal]:
    """The weighted sum, from 100 to 500, of each hypothesis that has all five scores, each from 1 to 5."""
    return {each.name: _weighted(each) for each in verdict.hypotheses if _is_fully_scored(each)}


def flips(verdict: VerdictFile) -> list[Flip]:
    sums = totals(verdict)
    if len(sums) < 2:
        return []
    leader, second, *_ = sorted(sums, key=lambda name: (-sums[name], name != verdict.winner))
    found = []
    for each in filter(_is_fully_scored, verdict.hypotheses):
        if each.name == leader:
            step, lead = -1, sums[leader] - sums[second]
        else:
            step, lead = 1, sums[leader] - sums[each.name]
        for dimension, value in each.scores.items():
            if 1 <= value + step <= 5 and WEIGHTS[dimension] >= lead:
                found.append(Flip(each.name, dimension, step))
    return found


def _fails(status: str, selected: Hypothesis | None) -> bool:
    """A status speaks of the winner, unless it goes through the hypotheses, as in "PASS (H-2), FAIL (H-1)"."""
    for clause in _clauses(status):
        if selected and selected.id in ids_in(clause, "H") and _OUTCOME.search(clause):
            return bool(_FAILS.search(clause))
    return bool(_FAILS.match(key(status)))


def _clauses(status: str) -> Iterator[str]:
    """Each outcome with the hypotheses that it is for. Those stand before it or after it, as they do at the first."""
    for part in status.split(";"):
        outcomes = list(_OUTCOME.finditer(part))
        ids_lead = bool(outcomes and ids_in(part[: outcomes[0].start()], "H"))
        cuts = [each.end() for each in outcomes[:-1]] if ids_lead else [each.start() for each in outcomes[1:]]
        clauses = [part[start:end] for start, end in pairwise([0, *cuts, len(part)])]
        # In "PASS (H-2 fails)", the remark has an order of its own.
        is_paired = all(ids_in(clause, "H") for clause in clauses)
        yield from clauses if is_paired else re.split(r"[,/]", part)


def _outscores(rival: Hypothesis, selected: Hypothesis) -> bool:
    """By the totals that the verdict states, or by the scores behind them."""
    if rival.total is not None and selected.total is not None and rival.total > selected.total:
        return True
    shared = rival.scores.keys() & selected.scores.keys()
    return sum(WEIGHTS[name] * (rival.scores[name] - selected.scores[name]) for name in shared) > 0


def _is_fully_scored(hypothesis: Hypothesis) -> bool:
    return len(hypothesis.scores) == len(WEIGHTS) and all(1 <= value <= 5 for value in hypothesis.scores.values())


def _weighted(hypothesis: Hypothesis) -> Decimal:
    return sum((WEIGHTS[name] * value for name, value in hypothesis.scores.items()), Decimal(0))
