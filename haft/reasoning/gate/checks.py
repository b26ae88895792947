"""The gate's four dimensions."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal

from haft.reasoning.gate import advice, calibration, chain, review, winner
from haft.reasoning.gate.document import Row, key
from haft.reasoning.gate.failures import Dimension, Failure, Fault
from haft.reasoning.gate.markers import marks
from haft.reasoning.gate.verdict import FACTORS, Source, VerdictFile, ids_in, mean_of, number_in, reliability

_NO_GAP = re.compile(r"|n a|(?:none|no|no (?:known )?gaps?)(?: identified| known| found)?")


def failures(verdict: VerdictFile) -> list[Failure]:
    checks = {
        Dimension.LOGIC: _logic,
        Dimension.EVIDENCE: _evidence,
        Dimension.COMPLETENESS: _completeness,
        Dimension.CONFIDENCE: _confidence,
    }
    return [fault.under(dimension) for dimension, check in checks.items() for fault in check(verdict)]


def _table(verdict: VerdictFile, name: str) -> Iterator[Fault]:
    if not verdict.rows(name):
        what = "has no table with a row in it" if verdict.sections[name] else "is missing"
        yield Fault(key(name).replace(" ", "_"), verdict.line_of(name), f'the section "{name}" {what}')


def _logic(verdict: VerdictFile) -> Iterator[Fault]:
    yield from _table(verdict, "Reasoning")
    if verdict.rows("Reasoning"):
        yield from chain.faults(verdict)
    if (number := len({each.name.casefold() for each in verdict.hypotheses})) < 3:
        line = verdict.line_of("Hypotheses Evaluated")
        yield Fault("three_hypotheses", line, f"only {number} of three hypotheses are weighed")
    yield from winner.faults(verdict)
    yield from review.fallacies(verdict)


def _evidence(verdict: VerdictFile) -> Iterator[Fault]:
    yield from _table(verdict, "Evidence")
    yield from _table(verdict, "Evidence Coverage")
    sources = {source.id: source for source in verdict.sources}
    times = Counter(source.id for source in verdict.sources)
    for source in sources.values():
        if times[source.id] > 1:
            yield Fault("duplicate_evidence", source.line, f"two items are called {source.id}")
        elif not source.text:
            yield Fault("evidence_source", source.line, f"{source.id} names no source")
    for row in verdict.rows("Constraints") if sources else ():
        for name in ids_in(row.cell("evidence"), "E"):
            if name not in sources:
                yield Fault("unknown_evidence", row.number, f"a constraint names {name}, which is not listed")
    for row in verdict.rows("Evidence Coverage"):
        yield from _claim(row, sources)


def _claim(row: Row, sources: Mapping[str, Source]) -> Iterator[Fault]:
    claim = f'the claim "{row.cell("claim")[:60]}"'
    named = ids_in(row.cell("supporting evidence", "support", "evidence"), "E")
    stated, is_assumed = reliability(row.cell("reliability")), marks(row.text, "ASSUMPTION")
    if unknown := [name for name in named if name not in sources]:
        yield Fault("unknown_evidence", row.number, f"{claim} names {unknown[0]}, which is not listed")
    elif not named and not (is_assumed and stated in {"", "L"}):
        yield Fault("unsupported_claim", row.number, f"{claim} names no evidence")
    elif not is_assumed and (stated == "L" or all(sources[name].reliability == "L" for name in named)):
        yield Fault("unmarked_assumption", row.number, f"{claim} has low reliability")
    if not _NO_GAP.fullmatch(key(gap := row.cell("gap"))) and not marks(gap, "GAP"):
        yield Fault("unmarked_gap", row.number, f"{claim} has a gap with no marker")


def _completeness(verdict: VerdictFile) -> Iterator[Fault]:
    if not verdict.question:
        yield Fault("question", 1, "there is no framed question")
    if not verdict.answer:
        yield Fault("verdict", verdict.line_of("[VERDICT]"), 'the section "[VERDICT]" is missing or empty')
    yield from _constraints(verdict)
    yield from _alternatives(verdict)
    if missing := ", ".join(name for name in FACTORS if name not in verdict.factors):
        yield Fault("four_factors", verdict.line_of("Confidence"), f'"Confidence" has no score for {missing}')
    if not verdict.marked("REVERSAL-CONDITION"):
        yield Fault("reversal_condition", 1, "there is no [REVERSAL-CONDITION]")
    if not verdict.actions:
        line = verdict.line_of("Recommended Actions")
        yield Fault("hand_offs", line, '"Recommended Actions" is missing or has no hand-off')
    yield from review.questions(verdict)


def _constraints(verdict: VerdictFile) -> Iterator[Fault]:
    yield from _table(verdict, "Constraints")
    for each in verdict.constraints:
        if each.is_hard and not each.is_settled:
            yield Fault("hard_constraint", each.line, f"the hard constraint {each.name} has neither PASS nor FAIL")


def _alternatives(verdict: VerdictFile) -> Iterator[Fault]:
    line, hypotheses = verdict.line_of("Hypotheses Evaluated"), verdict.hypotheses
    if len(hypotheses) < 3:
        yield Fault("three_alternatives", line, f'"Hypotheses Evaluated" has {len(hypotheses)} of three alternatives')
    if hypotheses and not verdict.winner:
        yield Fault("winner", line, "not exactly one hypothesis is SELECTED")
    for each in hypotheses:
        if not each.is_selected and not each.reason:
            yield Fault("rejection_reason", each.line, f'"{each.name}" is rejected with no reason')


def _confidence(verdict: VerdictFile) -> Iterator[Fault]:
    for name, (line, text) in verdict.factors.items():
        if (value := number_in(text)) is None or not 0 <= value <= 100:
            yield Fault("factor_range", line, f'{name} is "{text[:30]}"')
    yield from _red_flags(verdict)
    mean, earned = mean_of(verdict.factor_values), advice.confidence(verdict)
    for line, text in verdict.composites:
        if (value := number_in(text)) is None or not 0 <= value <= 100:
            yield Fault("factor_range", line, f'the composite is "{text[:30]}"')
        elif mean is not None and abs(value - mean) > Decimal("0.5") and value != earned:
            yield Fault("composite", line, f"the composite is given as {value}, and the mean is {mean}")


def _red_flags(verdict: VerdictFile) -> Iterator[Fault]:
    """Factors count as their bands allow, so that overstating one hides nothing."""
    counted, lowered = calibration.factors(verdict), calibration.lowered(verdict)
    mean = mean_of(counted)
    if mean is None or mean < 50:
        return
    for name, value in counted.items():
        if value is None or value > 25:
            continue
        line, ceiling = verdict.factors[name].number, lowered.get(name)
        if not ceiling:
            yield Fault("red_flag", line, f"red flag: {name} is {value} under a composite of {mean}")
        elif not ceiling.is_a_failure and not any(winner.faults(verdict)):
            message = f"red flag: {name} counts as {value}, since {ceiling.reason}, under a composite of {mean}"
            yield Fault("red_flag", line, message)
