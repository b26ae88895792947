"""How much of its stated confidence a verdict has earned.

The method gives each factor four bands. Where the document shows which band applies, the factor counts for no more
than the top of that band.
"""

from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from haft.reasoning.gate import chain, review, winner
from haft.reasoning.gate.verdict import FACTORS, VerdictFile


class Ceiling(NamedTuple):
    value: int
    reason: str
    is_a_failure: bool = False
    """Whether another check fails for the same reason."""


def lowered(verdict: VerdictFile) -> dict[str, Ceiling]:
    """The factors that are stated above their band."""
    ceilings = (_evidence(verdict), _logic(verdict), _constraints(verdict), _sensitivity(verdict))
    found = {}
    for name, ceiling in zip(FACTORS, ceilings, strict=True):
        stated = verdict.factor_values[name]
        if ceiling and stated is not None and ceiling.value < stated <= 100:
            found[name] = ceiling
    return found


def factors(verdict: VerdictFile) -> dict[str, Decimal | None]:
    """What each factor counts for."""
    return verdict.factor_values | {name: Decimal(ceiling.value) for name, ceiling in lowered(verdict).items()}


def _evidence(verdict: VerdictFile) -> Ceiling | None:
    """Evidence that the verdict does not rest on cannot lift it."""
    sources = chain.support(verdict).sources or verdict.sources
    levels = Counter(source.reliability for source in sources)
    total = len(sources)
    if not total:
        return Ceiling(25, "there is no evidence", is_a_failure=True)
    if levels["L"] * 2 > total:
        return Ceiling(25, "the evidence is mostly L")
    if levels["H"] * 2 > total:
        return None
    if levels["L"] * 3 >= total:
        return Ceiling(50, "a third or more of the evidence is L")
    return Ceiling(75, "no more than half of the evidence is H")


def _logic(verdict: VerdictFile) -> Ceiling | None:
    if any(chain.faults(verdict)) or any(review.fallacies(verdict)):
        return Ceiling(25, "the reasoning has not passed", is_a_failure=True)
    if (assumed := chain.support(verdict).assumptions) > 1:
        return Ceiling(50, f"the verdict rests on {assumed} assumptions")
    return None


def _constraints(verdict: VerdictFile) -> Ceiling | None:
    constraints = verdict.constraints
    if not constraints or any(each.is_hard and not each.is_settled for each in constraints):
        return Ceiling(25, "the hard constraints are not all settled", is_a_failure=True)
    if not all(each.status for each in constraints):
        return Ceiling(50, "a soft constraint has no status")
    return None


def _sensitivity(verdict: VerdictFile) -> Ceiling | None:
    dimensions = {flip.dimension for flip in winner.flips(verdict)}
    if len(dimensions) > 1:
        return Ceiling(25, f"one point on any of {len(dimensions)} scores changes the winner")
    if dimensions:
        return Ceiling(75, "one point on one score changes the winner")
    return None
