"""What a verdict document says. Nothing here judges it."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from haft.reasoning.gate.document import Document, Line, Row, Section, filled, key, labelled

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
    "Confidence": ("confidence", "confidence calibration"),
    "Review": ("review",),
}

_ID = r"(?<![\w-])({})[-\u2010-\u2015]?0*(\d+)(?![\w])"
_HYPOTHESIS = re.compile(r"(?:h[-\u2010-\u2015 ]?\d+|hypothesis \w+)\W*", re.IGNORECASE)
_OUTCOME = re.compile(r"\W*\b(not selected|selected|rejected)\W*$", re.IGNORECASE)
_SHOUTED = re.compile(r"\W*\b(NOT SELECTED|SELECTED|REJECTED)\b\W*")
_NUMBER = re.compile(r"([-\u2212]?\d{1,9}(?:[.,]\d{1,9})?)\s*(?:%|/\s*100)?(?:\s.*)?")

Scorer = Callable[[str], Decimal | None]
"""Gives the score of the evidence record that a text names, if it names one."""


class Source(NamedTuple):
    line: int
    id: str
    text: str
    reliability: str


class Hypothesis(NamedTuple):
    line: int
    name: str
    outcome: str
    """`selected`, `rejected` or ""."""
    reason: str
    scores: dict[str, Decimal]


def ids_in(text: str, letters: str = "E|S") -> list[str]:
    return [f"{letter.upper()}-{number}" for letter, number in re.findall(_ID.format(letters), text, re.IGNORECASE)]


def marks(text: str, marker: str) -> int:
    return len(re.findall(_marker(marker), text))


def _marker(marker: str) -> str:
    return rf"(?i)\[\s*{marker.replace('-', '[- _]')}\s*\]"


def reliability(text: str) -> str:
    """H, M or L, or "" if the text gives none."""
    return {"h": "H", "high": "H", "m": "M", "med": "M", "medium": "M", "l": "L", "low": "L"}.get(
        key(text).partition(" ")[0], ""
    )


def number_in(text: str) -> Decimal | None:
    found = _NUMBER.fullmatch(text.strip())
    return Decimal(found[1].replace(",", ".").replace("\u2212", "-")) if found else None


class Verdict:
    def __init__(self, text: str, scorer: Scorer = lambda _: None) -> None:
        self.document = Document(text)
        self._scorer = scorer
        self.sections = {name: self.document.find(*keys) for name, keys in SECTIONS.items()}
        self.lines = list(self.document.all_lines())

    def rows(self, name: str) -> list[Row]:
        return section.rows if (section := self.sections[name]) else []

    def field(self, *labels: str) -> str:
        return found.text if (found := self._labelled(*labels)) else ""

    def _labelled(self, *labels: str) -> Line | None:
        sections = (each for each in self.document.sections if key(each.heading.text) != "provenance")
        return next(filter(None, (labelled(each.lines, *labels) for each in sections)), None)

    @property
    def question(self) -> str:
        section = self.document.find("question", "framed question")
        return self.field("framed question", "question") or filled(
            " ".join(line.text for line in section.lines) if section else ""
        )

    @property
    def answer(self) -> str:
        lines = section.lines if (section := self.sections["[VERDICT]"]) else []
        return filled(" ".join(line.text for line in lines if not labelled([line], "confidence")))

    @cached_property
    def sources(self) -> list[Source]:
        found = []
        for row in self.rows("Evidence"):
            if names := ids_in(row.cell("id", "evidence id") or row.text, "E"):
                text = row.cell("source", "description", "evidence", "summary")
                score = number_in(row.cell("score")) if row.cell("score") else self._scorer(text)
                by_score = (
                    "L"
                    if score is None or not Decimal("0.5") <= score <= 1
                    else "H"
                    if score >= Decimal("0.9")
                    else "M"
                )
                found.append(Source(row.number, names[0], text, reliability(row.cell("reliability")) or by_score))
        return found

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        within, found = self.sections["Hypotheses Evaluated"], list[Section]()
        below = self.document.sections[self._position(within) + 1 :] if within else []
        for section in below:
            if within and section.level <= within.level:
                break
            if not found or section.level <= found[-1].level:
                found.append(section._replace(lines=list(section.lines)))
            else:
                found[-1].lines.extend([Line(section.heading.number, f"{section.heading.text}:"), *section.lines])
        return [each for each in map(_hypothesis, found) if each.name]

    @property
    def winner(self) -> str:
        selected = [each.name for each in self.hypotheses if each.outcome == "selected"]
        return selected[0] if len(selected) == 1 else ""

    @cached_property
    def factors(self) -> dict[str, Line]:
        """Those that are given, and the composite under "" if that is stated."""
        section, found = self.sections["Confidence"], {}
        pairs = [
            (row.number, row.cell("factor", "dimension"), row.cell("score", "value")) for row in self.rows("Confidence")
        ]
        pairs += [(n, text.partition(":")[0], text.partition(":")[2]) for n, text in (section.lines if section else ())]
        for number, label, value in pairs:
            name = next((each for each in FACTORS if key(label)[:5] == key(each)[:5]), None)
            name = "" if key(label).partition(" ")[0] in {"composite", "total", "overall", "confidence"} else name
            if name is not None and filled(value):
                found[name] = Line(number, value.strip())
        if "" not in found and (stated := self._labelled("confidence")) and stated.text:
            found[""] = stated
        return found

    @cached_property
    def actions(self) -> list[Line]:
        section = self.sections["Recommended Actions"]
        rows = [Line(row.number, row.cell("action")) for row in self.rows("Recommended Actions")]
        return [each for each in (*rows, *(section.lines if section else ())) if filled(each.text)]

    def marked(self, marker: str) -> list[str]:
        """What follows each such marker on its line, or else what precedes it."""
        found = (re.split(_marker(marker), line.text) for line in self.lines)
        texts = (
            filled(part.strip(" :-\u2014"))
            for parts in found
            for part in ([parts[0]] if parts[1:] == [""] else parts[1:])
        )
        return list(filter(None, texts))

    def count(self, marker: str) -> int:
        return sum(marks(line.text, marker) for line in self.lines)

    def answers(self, check: str) -> list[Line]:
        rows = self.rows("Review")
        return [
            Line(row.number, row.cell("answer", "result"))
            for row in rows
            if key(row.cell("check", "fallacy", "question")).removeprefix("the ").startswith(key(check))
        ]

    def _position(self, section: Section) -> int:
        return next(at for at, each in enumerate(self.document.sections) if each.heading == section.heading)


def _hypothesis(section: Section) -> Hypothesis:
    title = section.heading.text
    found = _SHOUTED.search(title) or _OUTCOME.search(title)
    status = labelled(section.lines, "status", "outcome")
    word = found[1].lower() if found else key(status.text) if status else ""
    name = f"{title[: found.start()]} {title[found.end() :]}".strip() if found else title
    name = name[prefix.end() :] if (prefix := _HYPOTHESIS.match(name)) else name
    reason, stated = (
        labelled(section.lines, "rejection reason", "reason", "why rejected"),
        labelled(section.lines, "score", "scores"),
    )
    pairs = re.findall(r"([^\W\d][\w -]*?)\s*[:=]\s*(\d(?:\.\d+)?)\b", stated.text if stated else "")
    scores = {key(label): Decimal(value) for label, value in pairs if key(label) in WEIGHTS}
    outcome = {"selected": "selected", "rejected": "rejected", "not selected": "rejected"}.get(word, "")
    return Hypothesis(section.heading.number, filled(name), outcome, reason.text if reason else "", scores)
