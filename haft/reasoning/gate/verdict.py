"""What a verdict document says. Nothing here judges it."""

import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from haft.reasoning.gate import markers
from haft.reasoning.gate.document import Document, Line, Row, Section, filled, key, labelled, opening_words, stated

FACTORS = ("Evidence Quality", "Logical Coherence", "Constraint Coverage", "Sensitivity Analysis")
WEIGHTS = {"evidence": 30, "constraints": 25, "risk": 20, "reversibility": 15, "second order": 10}
SECTIONS = {
    "[VERDICT]": ("verdict",),
    "Evidence": ("evidence", "evidence inventory", "evidence sources"),
    "Constraints": ("constraints",),
    "Hypotheses Evaluated": ("hypotheses evaluated", "hypotheses", "alternatives", "alternatives evaluated"),
    "Reasoning": ("reasoning", "inference chain", "reasoning chain"),
    "Evidence Coverage": ("evidence coverage", "coverage matrix", "evidence coverage matrix", "evidence matrix"),
    "Recommended Actions": ("recommended actions", "hand offs", "handoffs", "handoff recommendations"),
    "Confidence": ("confidence", "confidence calibration", "confidence score", "confidence factors"),
    "Review": ("review",),
}

_ID = r"(?<![\w-])({})[-\u2010-\u2015]?0*(\d+)(?![\w])"
_HYPOTHESIS = re.compile(r"(?:h[-\u2010-\u2015 ]?\d+|hypothesis \w+)[-\u2010-\u2015:.) ]*", re.IGNORECASE)
_OUTCOME = re.compile(r"\b(not selected|selected|rejected)\W*$", re.IGNORECASE)
_SHOUTED = re.compile(r"\b(NOT SELECTED|SELECTED|REJECTED)\b\W*")
_TRIMMED = " -:,([\u2013\u2014\u2705\u274c"
_FACTOR_NAMES = {key(name): name for name in FACTORS} | dict(
    zip(("evidence", "logic", "constraints", "sensitivity"), FACTORS, strict=True)
)
_SETTLED = {"pass", "passed", "passes", "fail", "failed", "fails"}
_RELIABILITIES = {"h": "H", "high": "H", "m": "M", "med": "M", "medium": "M", "l": "L", "low": "L"}
_SCORE = r"\d{1,3}(?:\.\d{1,9})?"
_COMPOSITE = re.compile(r"(?:composite|total|overall|confidence)(?: confidence| score)*")
_NUMBER = re.compile(r"([-\u2212]?\d{1,9}(?:[.,]\d{1,9})?)\s*(?:%|/\s*100)?(?:\s.*)?")

type Scorer = Callable[[str], Decimal | None]
"""Gives the score of the evidence record that a text names, if it names one."""


class Source(NamedTuple):
    line: int
    id: str
    text: str
    reliability: str


class Hypothesis(NamedTuple):
    line: int
    name: str
    is_selected: bool
    reason: str
    scores: dict[str, Decimal]
    total: Decimal | None
    """As stated, which need not be what the scores add up to."""
    id: str
    hard_constraints: str
    """What its own section says of them."""


class Constraint(NamedTuple):
    line: int
    name: str
    is_hard: bool
    status: str

    @property
    def is_settled(self) -> bool:
        return opening_words(self.status) in _SETTLED


def ids_in(text: str, letters: str = "E|S") -> list[str]:
    return [f"{letter.upper()}-{number}" for letter, number in re.findall(_ID.format(letters), text, re.IGNORECASE)]


def reliability(text: str) -> str:
    """H, M or L, or "" if the text gives none."""
    return _RELIABILITIES.get(key(text).partition(" ")[0], "")


def _reliability_of(score: Decimal | None) -> str:
    if score is None or not Decimal("0.5") <= score <= 1:
        return "L"
    return "H" if score >= Decimal("0.9") else "M"


def number_in(text: str) -> Decimal | None:
    found = _NUMBER.fullmatch(text.strip())
    return Decimal(found[1].replace(",", ".").replace("\u2212", "-")) if found else None


def mean_of(factors: Mapping[str, Decimal | None]) -> Decimal | None:
    """The composite, if all four factors are there and in range."""
    good = [value for value in factors.values() if value is not None and 0 <= value <= 100]
    return sum(good, Decimal(0)) / len(good) if len(good) == len(FACTORS) else None


class VerdictFile:
    def __init__(self, text: str, scorer: Scorer = lambda _: None) -> None:
        self.document = Document(text)
        self._scorer = scorer
        self.sections = {name: self.document.find(*keys) for name, keys in SECTIONS.items()}
        self.lines = list(self.document.all_lines())

    def rows(self, name: str) -> list[Row]:
        return section.rows if (section := self.sections[name]) else []

    def line_of(self, name: str) -> int:
        return section.heading.number if (section := self.sections[name]) else 1

    def field(self, *labels: str) -> str:
        for section in self.document.sections:
            if section.name != "provenance" and (found := labelled(section.lines, *labels)):
                return found.text
        return ""

    @cached_property
    def question(self) -> str:
        section = self.document.find("question", "framed question")
        under_heading = " ".join(line.text for line in section.lines) if section else ""
        return self.field("framed question", "question") or filled(under_heading)

    @cached_property
    def answer(self) -> str:
        lines = section.lines if (section := self.sections["[VERDICT]"]) else []
        return filled(" ".join(line.text for line in lines if not labelled([line], "confidence")))

    @cached_property
    def sources(self) -> list[Source]:
        found = []
        for row in self.rows("Evidence"):
            if names := ids_in(row.cell("id", "evidence id") or row.text, "E"):
                text = row.cell("source", "description", "evidence", "summary")
                found.append(Source(row.number, names[0], text, self._reliability(row, text)))
        return found

    def _reliability(self, row: Row, source: str) -> str:
        """What the row says, but no more than the score of the record that it names."""
        recorded = self._scorer(source)
        score = number_in(row.cell("score")) if row.cell("score") else recorded
        level = reliability(row.cell("reliability")) or _reliability_of(score)
        if recorded is None:
            return level
        return min(level, _reliability_of(recorded), key="LMH".index)

    @cached_property
    def constraints(self) -> list[Constraint]:
        found = []
        for row in self.rows("Constraints"):
            is_soft = key(row.cell("hard soft", "hard", "type", "kind")) == "soft"
            name = row.cell("id") or row.cell("constraint")
            found.append(Constraint(row.number, name, not is_soft, row.cell("status", "result")))
        return found

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        if not (within := self.sections["Hypotheses Evaluated"]):
            return []
        below = (each for each in self.document.sections if each.heading.number > within.heading.number)
        found: list[Section] = []
        for section in takewhile(lambda each: each.level > within.level, below):
            if not found or section.level <= found[-1].level:
                found.append(section._replace(lines=list(section.lines)))
            else:
                found[-1].lines.extend([Line(section.heading.number, f"{section.heading.text}:"), *section.lines])
        table = _score_table(self.document)
        return [_with_tabled_scores(each, table) for each in map(_hypothesis, found) if each and each.name]

    @property
    def selected(self) -> Hypothesis | None:
        selected = [each for each in self.hypotheses if each.is_selected]
        return selected[0] if len(selected) == 1 else None

    @property
    def winner(self) -> str:
        return self.selected.name if self.selected else ""

    @cached_property
    def factors(self) -> dict[str, Line]:
        """The table's, or else those that a line gives as a number."""
        found: dict[str, Line] = {}
        for label, value in self._numbers:
            if label in _FACTOR_NAMES:
                found.setdefault(_FACTOR_NAMES[label], value)
        return found

    @cached_property
    def factor_values(self) -> dict[str, Decimal | None]:
        return {name: number_in(self.factors[name].text) if name in self.factors else None for name in FACTORS}

    @cached_property
    def composites(self) -> list[Line]:
        """Wherever the confidence as a whole is stated."""
        tops = [each for each in self.document.sections if each.level < 2 or each.name == "verdict"]
        above = _labelled_numbers(line for section in tops for line in section.lines)
        return [value for label, value in (*self._numbers, *above) if _COMPOSITE.fullmatch(label)]

    @cached_property
    def _numbers(self) -> list[tuple[str, Line]]:
        section = self.sections["Confidence"]
        rows = [
            (key(row.cell("factor", "dimension")), Line(row.number, row.cell("score", "value")))
            for row in self.rows("Confidence")
        ]
        lines = [section.heading, *section.lines] if section else []
        return [(label, value) for label, value in rows if value.text] + _labelled_numbers(lines)

    @cached_property
    def actions(self) -> list[Line]:
        section = self.sections["Recommended Actions"]
        rows = [Line(row.number, row.cell("action")) for row in self.rows("Recommended Actions")]
        lines = [each for each in (section.lines if section else ()) if not each.text.endswith(":")]
        return [each for each in (*rows, *lines) if filled(each.text)]

    def marked(self, marker: str) -> list[str]:
        return markers.statements(self.document, marker)

    def count(self, marker: str) -> int:
        return sum(markers.marks(line.text, marker) for line in self.lines)

    def answers(self, check: str) -> list[Line]:
        rows = self.rows("Review")
        return [
            Line(row.number, row.cell("answer", "result"))
            for row in rows
            if key(row.cell("check", "fallacy", "question")).removeprefix("the ").startswith(key(check))
        ]


def _labelled_numbers(lines: Iterable[Line]) -> list[tuple[str, Line]]:
    parts = ((number, *text.partition(":")) for number, text in lines)
    return [
        (key(label), Line(number, value.strip())) for number, label, _, value in parts if number_in(value) is not None
    ]


def _hypothesis(section: Section) -> Hypothesis | None:
    """None for a heading that has no sign of being one."""
    title = section.heading.text[:300]
    found, status = _SHOUTED.search(title) or _OUTCOME.search(title), labelled(section.lines, "status", "outcome")
    word = found[1].lower() if found else key(status.text) if status else ""
    name = f"{title[: found.start()]} {title[found.end() :]}".strip(_TRIMMED) if found else title
    name = name[prefix.end() :] if (prefix := _HYPOTHESIS.match(name)) else name
    reason = labelled(section.lines, "rejection reason", "reason", "why rejected")
    given = labelled(section.lines, "score", "scores")
    if not (word or prefix or reason or given):
        return None
    scored = given.text[:300] if given else ""
    pairs = re.findall(rf"([^\W\d][\w -]*?)\s*[:=]\s*({_SCORE})\b", scored)
    constraints = labelled(section.lines, "hard constraints", "hard constraint", "constraints", "constraint check")
    return Hypothesis(
        line=section.heading.number,
        name=filled(name),
        is_selected=word == "selected",
        reason=stated(reason.text) if reason else "",
        scores={key(label): Decimal(value) for label, value in pairs if key(label) in WEIGHTS},
        total=_score_in(scored),
        id=next(iter(ids_in(title, "H")), ""),
        hard_constraints=constraints.text if constraints else "",
    )


def _score_in(text: str) -> Decimal | None:
    found = re.match(rf"{_SCORE}\b", re.sub(r"^(\d+),(?=\d)", r"\1.", text))
    return Decimal(found[0]) if found else None


def _score_table(document: Document) -> dict[str, Row]:
    """The rows of any table with a hypothesis in each, by its id or its name."""
    found = {}
    for section in document.sections:
        for row in section.rows:
            if label := row.cell("hypothesis", "option", "alternative"):
                found[next(iter(ids_in(label, "H")), label.casefold())] = row
    return found


def _with_tabled_scores(hypothesis: Hypothesis, table: Mapping[str, Row]) -> Hypothesis:
    row = table.get(hypothesis.id) or table.get(hypothesis.name.casefold())
    if not row:
        return hypothesis
    tabled = {name: value for name in WEIGHTS if (value := _score_in(row.cell(name))) is not None}
    total = hypothesis.total or _score_in(row.cell("total", "composite", "weighted", "score"))
    return hypothesis._replace(scores=hypothesis.scores or tabled, total=total)
