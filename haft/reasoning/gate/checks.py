"""The gate's four dimensions. What can be computed is, and the rest is a reviewer's answer or a failure."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from enum import StrEnum

from msgspec import Struct

from haft.reasoning.gate.document import key, without_asides
from haft.reasoning.gate.verdict import FACTORS, Verdict, ids_in, marks, number_in, reliability
from haft.trust import graph

FALLACIES = {
    "Circular reasoning": "Make each step add a fact",
    "False dichotomy": "Weigh the options that were left out",
    "Hasty generalization": "Narrow the claim to what the evidence covers",
    "Appeal to authority": "Say why it works, not who says so",
    "Composition fallacy": "Show that the whole has what its parts have",
    "Affirming the consequent": "Rule out the other causes",
    "Survivorship bias": "Consider the cases in which it failed",
    "Ambiguity shift": "Give each term one meaning",
}
QUESTIONS = {"Answers the question": "Answer the framed question", "Can be acted on": "Say who does what next"}
WINNER = "Winner holds"
FLAGGED_CEILING = Decimal(49)

_VERDICT = "VERDICT"
_CLEAR, _FOUND = (
    {"clear", "none", "absent", "pass", "ok", "no", "not found", "none found"},
    {"found", "present", "fail", "yes"},
)
_YES, _NO = {"yes", "pass", "ok"}, {"no", "fail"}
_NO_GAP = re.compile(r"|n a|(?:none|no|no (?:known )?gaps?)(?: identified| known| found)?")
_SETTLED = {"pass", "passed", "passes", "fail", "failed", "fails"}


class Dimension(StrEnum):
    LOGIC = "logic"
    EVIDENCE = "evidence"
    COMPLETENESS = "completeness"
    CONFIDENCE = "confidence"


class Failure(Struct, frozen=True):
    dimension: Dimension
    check: str
    message: str
    line: int
    remedy: str


_Fault = tuple[str, str, int, str]


def failures(verdict: Verdict) -> list[Failure]:
    checks = {
        Dimension.LOGIC: _logic,
        Dimension.EVIDENCE: _evidence,
        Dimension.COMPLETENESS: _completeness,
        Dimension.CONFIDENCE: _confidence,
    }
    return [Failure(dimension, *fault) for dimension, check in checks.items() for fault in check(verdict)]


def mean(verdict: Verdict) -> Decimal | None:
    """The composite, if all four factors are there and in range."""
    values = [number_in(verdict.factors[name].text) if name in verdict.factors else None for name in FACTORS]
    good = [value for value in values if value is not None and 0 <= value <= 100]
    return sum(good, Decimal(0)) / 4 if len(good) == 4 else None


def is_winner_flagged(verdict: Verdict) -> bool:
    return any(_word(answer.text, _NO) for answer in verdict.answers(WINNER))


def _word(text: str, words: set[str]) -> bool:
    """Whether an answer starts with one of these. A question, or a template's choices, is no answer."""
    first = re.split(r"[,;:.(]|\s[-\u2013\u2014]", text.lstrip("(["))[0]
    return "/" not in first and "?" not in first and key(first) in words


def _start(verdict: Verdict, name: str) -> int:
    return section.heading.number if (section := verdict.sections[name]) else 1


def _table(verdict: Verdict, name: str) -> Iterator[_Fault]:
    if not verdict.rows(name):
        what = "has no table with a row in it" if verdict.sections[name] else "is missing"
        yield (
            key(name).replace(" ", "_"),
            f'the section "{name}" {what}',
            _start(verdict, name),
            "Fill it in, as in `haft gate --template`",
        )


def _reviewed(verdict: Verdict, checks: dict[str, str], good: set[str], bad: set[str], words: str) -> Iterator[_Fault]:
    for name, remedy in checks.items():
        check, answers = key(name).replace(" ", "_"), verdict.answers(name)
        if against := next((each for each in answers if _word(each.text, bad)), None):
            yield check, f'the reviewer answered "{against.text}" to "{name}"', against.number, remedy
        elif not answers or not all(_word(each.text, good) for each in answers):
            line = answers[0].number if answers else _start(verdict, "Review")
            yield check, f'"{name}" is not reviewed', line, f"Have a reviewer answer {words} under Review"


def _logic(verdict: Verdict) -> Iterator[_Fault]:
    yield from _table(verdict, "Reasoning")
    if verdict.rows("Reasoning"):
        yield from _chain(verdict)
    if (number := len({each.name.casefold() for each in verdict.hypotheses})) < 3:
        yield (
            "three_hypotheses",
            f"only {number} of three hypotheses are weighed",
            _start(verdict, "Hypotheses Evaluated"),
            "Add an alternative",
        )
    yield from _reviewed(verdict, FALLACIES, _CLEAR, _FOUND, "clear or found")


def _chain(verdict: Verdict) -> Iterator[_Fault]:
    sources = {source.id: source for source in verdict.sources}
    premises: dict[str, list[str]] = {}
    lines, assumed = {}, set()
    for row in verdict.rows("Reasoning"):
        label = row.cell("step", "id", "column")
        name = _VERDICT if key(label) == "verdict" else next(iter(_premises_in(label)), label)
        if name in premises:
            yield "duplicate_step", f"two steps are called {name}", row.number, "Number them apart"
        basis = without_asides(row.cell("from", "based on", "support", "premise"))
        premises[name] = [
            *premises.get(name, ()),
            *_premises_in(basis),
            *[_VERDICT] * ("verdict" in key(basis).split()),
        ]
        lines[name] = row.number
        assumed |= {name} if marks(row.text, "ASSUMPTION") else set()
    for name, own in premises.items():
        for unknown in (each for each in own if each not in premises and each not in sources):
            yield (
                "unknown_premise",
                f"{name} rests on {unknown}, which does not exist",
                lines[name],
                "Name a step or evidence that is listed",
            )

    def steps_under(name: str) -> list[str]:
        return [each for each in premises.get(name, ()) if each in premises]

    grounded = set()
    for component in graph.components(premises, steps_under):
        if len(component) > 1 or component[0] in premises[component[0]]:
            ring = sorted(component, key=lines.__getitem__)
            yield (
                "cycle",
                f"these steps rest on each other: {', '.join(ring[:8])}",
                lines[ring[0]],
                "Rest one of them on evidence alone",
            )
        if any(
            name in assumed or any(each in sources or each in grounded for each in premises[name]) for name in component
        ):
            grounded.update(component)
    for name in (each for each in premises if each not in grounded):
        yield (
            "ungrounded_step",
            f"{name} reaches no evidence and no [ASSUMPTION]",
            lines[name],
            "Name its evidence, or mark it [ASSUMPTION]",
        )
    if _VERDICT not in premises:
        yield (
            "verdict_step",
            "no step is called VERDICT",
            _start(verdict, "Reasoning"),
            "End the steps with the verdict and what it rests on",
        )
        return
    under = {
        sources[name].text.casefold()
        for name in graph.reach([_VERDICT], lambda name: premises.get(name, []))
        if name in sources
    }
    if len(under - {""}) < 2:
        yield (
            "distinct_sources",
            f"the verdict rests on {len(under - {''})} of two distinct sources",
            lines[_VERDICT],
            "Rest it on more of the evidence",
        )


def _premises_in(text: str) -> list[str]:
    """A number by itself is a step."""
    return ids_in(re.sub(r"(?i)(?:^|(?<=[,;]))\s*(?:step )?(\d+)\.?\s*(?=[,;]|$)", r" S-\1", text))


def _evidence(verdict: Verdict) -> Iterator[_Fault]:
    yield from _table(verdict, "Evidence")
    yield from _table(verdict, "Evidence Coverage")
    sources, times = {source.id: source for source in verdict.sources}, Counter(source.id for source in verdict.sources)
    for source in sources.values():
        if times[source.id] > 1:
            yield "duplicate_evidence", f"two items are called {source.id}", source.line, "Number them apart"
        elif not source.text:
            yield "evidence_source", f"{source.id} names no source", source.line, "Say what it is"
    for row in verdict.rows("Constraints"):
        for name in (each for each in ids_in(row.cell("evidence"), "E") if sources and each not in sources):
            yield (
                "unknown_evidence",
                f"a constraint names {name}, which is not listed",
                row.number,
                "Name evidence from the table",
            )
    for row in verdict.rows("Evidence Coverage"):
        claim, named = (
            f'"{row.cell("claim")[:60]}"',
            ids_in(row.cell("supporting evidence", "support", "evidence"), "E"),
        )
        stated, is_assumed = reliability(row.cell("reliability")), marks(row.text, "ASSUMPTION")
        is_low = stated == "L" or all(sources[name].reliability == "L" for name in named if name in sources)
        if unknown := [name for name in named if name not in sources]:
            yield (
                "unknown_evidence",
                f"the claim {claim} names {unknown[0]}, which is not listed",
                row.number,
                "Name evidence from the table",
            )
        elif not named and not (is_assumed and stated in {"", "L"}):
            yield (
                "unsupported_claim",
                f"the claim {claim} names no evidence",
                row.number,
                "Name some, or mark it [ASSUMPTION] at L",
            )
        elif is_low and not is_assumed:
            yield "unmarked_assumption", f"the claim {claim} has low reliability", row.number, "Mark it [ASSUMPTION]"
        if not _NO_GAP.fullmatch(key(gap := row.cell("gap"))) and not marks(gap, "GAP"):
            yield "unmarked_gap", f"the claim {claim} has a gap with no marker", row.number, "Mark it [GAP]"


def _completeness(verdict: Verdict) -> Iterator[_Fault]:
    if not verdict.question:
        yield "question", "there is no framed question", 1, "Add `**Framed question**: ...`"
    if not verdict.answer:
        yield (
            "verdict",
            'the section "[VERDICT]" is missing or empty',
            _start(verdict, "[VERDICT]"),
            "Give the answer in a paragraph",
        )
    yield from _table(verdict, "Constraints")
    for row in verdict.rows("Constraints"):
        is_soft = key(row.cell("hard soft", "hard", "type", "kind")) == "soft"
        if not is_soft and not _word(row.cell("status", "result"), _SETTLED):
            name = row.cell("id") or row.cell("constraint")
            yield "hard_constraint", f"the hard constraint {name} has neither PASS nor FAIL", row.number, "Settle it"
    start, hypotheses = _start(verdict, "Hypotheses Evaluated"), verdict.hypotheses
    if len(hypotheses) < 3:
        yield (
            "three_alternatives",
            f'"Hypotheses Evaluated" has {len(hypotheses)} of three alternatives',
            start,
            "Add one, with a heading of its own",
        )
    if hypotheses and not verdict.winner:
        yield "winner", "not exactly one hypothesis is SELECTED", start, "Mark one SELECTED, and the others REJECTED"
    for each in hypotheses:
        if each.outcome != "selected" and not each.reason:
            yield (
                "rejection_reason",
                f'"{each.name}" is rejected with no reason',
                each.line,
                "Add `**Rejection reason**: ...`",
            )
    if missing := [name for name in FACTORS if name not in verdict.factors]:
        yield (
            "four_factors",
            f'"Confidence" has no score for {", ".join(missing)}',
            _start(verdict, "Confidence"),
            "Score each from 0 to 100",
        )
    if not verdict.marked("REVERSAL-CONDITION"):
        yield "reversal_condition", "there is no [REVERSAL-CONDITION]", 1, "Say what would undo this verdict"
    if not verdict.actions:
        yield (
            "hand_offs",
            '"Recommended Actions" is missing or has no hand-off',
            _start(verdict, "Recommended Actions"),
            "Say who does what next",
        )
    yield from _reviewed(verdict, QUESTIONS, _YES, _NO, "yes or no")


def _confidence(verdict: Verdict) -> Iterator[_Fault]:
    composite = mean(verdict)
    for name, (line, text) in (*verdict.factors.items(), *(("", each) for each in verdict.composites)):
        value = number_in(text)
        if value is None or not 0 <= value <= 100:
            yield "factor_range", f'{name or "the composite"} is "{text[:30]}"', line, "Give a number from 0 to 100"
        elif composite is None:
            continue
        elif (
            not name
            and abs(value - composite) > Decimal("0.5")
            and not (is_winner_flagged(verdict) and value == FLAGGED_CEILING)
        ):
            yield "composite", f"the composite is given as {value}, and the mean is {composite}", line, "Give the mean"
        elif name and value <= 25 and composite >= 50:
            yield (
                "red_flag",
                f"red flag: {name} is {value} under a composite of {composite}",
                line,
                "Mend that weakness, or lower the others",
            )
