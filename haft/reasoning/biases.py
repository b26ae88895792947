"""A reviewer's answers on three biases. Each stands, from one audit to the next, until it is given anew."""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from haft.reasoning.fpf.files import File
from haft.records import dates
from haft.wording import as_markdown

BIASES = {"pet_idea": "Pet Idea bias", "nih": "NIH bias", "confirmation": "Confirmation bias"}

_SIGNAL = re.compile(r"\. Signal: [^.]*\.(?: Answered on (?P<day>\d{4}-\d\d-\d\d)\.)?$")
_ANSWER = re.compile(r"(?i)\**(?P<answer>clear|found|not reviewed)\b\**(?: \((?P<aside>.*)\)$|[ :,.-]*(?P<rest>.*))")


class Answer(StrEnum):
    CLEAR = "clear"
    FOUND = "found"
    NOT_REVIEWED = "not reviewed"


_BOXES = {Answer.CLEAR: "[x]", Answer.FOUND: "[!]", Answer.NOT_REVIEWED: "[ ]"}

type Answers = Mapping[str, tuple[Answer, str]]
"""By bias, a reviewer's answer and its note."""


class Review(NamedTuple):
    answer: Answer = Answer.NOT_REVIEWED
    note: str = ""
    day: str = ""
    revision: int = 0
    """How often the bias has been answered. Times cannot order answers, since an audit can be made as of any time."""

    def is_from_another_day(self, today: str) -> bool:
        return self.answer is not Answer.NOT_REVIEWED and self.day not in {"", today}


def standing(reports: Iterable[File], given: Answers, now: int) -> dict[str, Review]:
    """The answers that are given now, and for the other biases the last that a report has."""
    reviews = dict.fromkeys(BIASES, Review())
    for report in reports:
        for name, review in _read(report):
            reviews[name] = max(review, reviews[name], key=_rank)
    for name, (answer, note) in given.items():
        reviews[name] = Review(answer, note, dates.day(now), reviews[name].revision + 1)
    return reviews


def line(name: str, review: Review, signal: str, today: str) -> str:
    """Its line in a report, which `standing` reads back."""
    note = f" ({as_markdown(review.note)})" if review.note else ""
    text = f"- {_BOXES[review.answer]} {BIASES[name]}: {review.answer}{note}. Signal: {signal}."
    if review.is_from_another_day(today):
        text += f" Answered on {review.day}."
    return text


def _rank(review: Review) -> tuple[bool, int, str, bool]:
    """Where two branches have each answered, a bias that was found outlasts a clear."""
    return review.answer is not Answer.NOT_REVIEWED, review.revision, review.day, review.answer is Answer.FOUND


def _read(report: File) -> Iterator[tuple[str, Review]]:
    """A person may have answered in the report itself. Words that are neither answer are kept as a note."""
    for name, label in BIASES.items():
        found = re.search(rf"(?im)^[-*] (?:\[.{{0,2}}\] )?\**{label}[*:]+ *(.*(?:\n[ \t]+\S.*)*)", report.body)
        if not found:
            continue
        text, day = " ".join(found[1].split()), _day_of(report)
        if signal := _SIGNAL.search(text):
            text, day = text[: signal.start()], signal["day"] or day
        answer = Answer.NOT_REVIEWED
        if said := _ANSWER.match(text):
            answer, text = Answer(said["answer"].lower()), said["aside"] or said["rest"] or ""
        if text or answer is not Answer.NOT_REVIEWED:
            yield name, Review(answer, re.sub(r"\\([^\w\s]|[_])", r"\1", text), day, _revision(report, name))


def _day_of(report: File) -> str:
    found = re.match(r"\d{4}-\d\d-\d\d", report.text("created"))
    return found[0] if found else ""


def _revision(report: File, name: str) -> int:
    revisions = report.header.fields.get("times_answered")
    number = str(revisions.get(name)) if isinstance(revisions, dict) else ""
    return int(number) if re.fullmatch(r"[0-9]{1,9}", number) else 0
