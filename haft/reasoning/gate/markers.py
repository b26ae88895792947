"""Markers such as [ASSUMPTION], and the statements that they mark."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from haft.reasoning.gate.document import Document, Line, Paragraph, Row, Section, stated

_ANY_MARKER = re.compile(r"(?i)\[\s*(?:assumption|gap|risk|trade[- _]?off|reversal[- _]condition)\s*\]")
_LABEL = re.compile(r"[A-Z][\w -]{0,24}: ")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z])")
_SPEAKS_OF_MARKERS = re.compile(r"\b(?:no|an?|any|without)$", re.IGNORECASE)
_PUNCTUATION = " :-\u2013\u2014"
_CLAIM_COLUMNS = ("statement", "claim", "conclusion")
_SUBJECT_COLUMNS = (*_CLAIM_COLUMNS, "assumption", "condition", "constraint", "source", "description", "action")


def marks(text: str, marker: str) -> int:
    return len(_pattern(marker).findall(text))


def statements(document: Document, marker: str) -> list[str]:
    """What each such marker marks, whole and without the marker, in the document's order."""
    found: list[Line] = []
    for section in document.sections:
        if section.name != "provenance":
            found += _in_prose(section, marker)
            found += [Line(row.number, text) for row in section.rows for text in _in_row(row, marker)]
    found.sort(key=lambda line: line.number)
    return [line.text for line in found if stated(line.text)]


def _pattern(marker: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)\[\s*{marker.replace('-', '[- _]')}\s*\]")


def _in_row(row: Row, marker: str) -> list[str]:
    if not marks(row.text, marker):
        return []
    # In a step or a claim, this marker stands where the evidence would. Words beside it only give its grounds.
    if marker == "ASSUMPTION" and (claim := _unmarked(row.cell(*_CLAIM_COLUMNS))):
        return [claim]
    cells = [text for text in row.cells.values() if marks(text, marker)]
    if any(map(_unmarked, cells)):
        return [statement for text in cells for statement in _in_text(text, marker)]
    return [_unmarked(row.cell(*_SUBJECT_COLUMNS)) or max(map(_unmarked, row.cells.values()), key=len)]


def _in_prose(section: Section, marker: str) -> Iterator[Line]:
    for at, paragraph in enumerate(section.paragraphs):
        for number, text in _unwrapped(paragraph):
            if _pattern(marker).fullmatch(text.strip(_PUNCTUATION)):
                yield from _introduced(paragraph, section.paragraphs[at + 1 :])
            else:
                yield from (Line(number, statement) for statement in _in_text(text, marker))


def _introduced(alone: Paragraph, below: Sequence[Paragraph]) -> Iterator[Line]:
    """A marker by itself introduces the list below it, or else one paragraph."""
    items = list(takewhile(lambda each: each.depth > alone.depth, below))
    for paragraph in items or below[:1]:
        yield from (line for line in _unwrapped(paragraph)[:1] if not _ANY_MARKER.match(line.text))


def _unwrapped(paragraph: Paragraph) -> list[Line]:
    """A line goes on from the one above, unless it starts with a label, or with a marker and its own words."""
    groups: list[list[Line]] = []
    for line in paragraph.lines:
        opens_with_marker = _ANY_MARKER.match(line.text) and re.search(r"\w", _unmarked(line.text))
        if not groups or opens_with_marker or _LABEL.match(line.text):
            groups.append([])
        groups[-1].append(line)
    return [Line(group[0].number, " ".join(line.text for line in group)) for group in groups]


def _in_text(text: str, marker: str) -> Iterator[str]:
    """A marker that opens a sentence marks all up to the next that does. Any other marks its own sentence."""
    sentences = _SENTENCE_END.split(text)
    if len(sentences) > 1 and not _unmarked(sentences[-1]):
        sentences[-2:] = [" ".join(sentences[-2:])]
    for at, sentence in enumerate(sentences):
        if not (found := _pattern(marker).search(sentence)):
            continue
        before, after = _unmarked(sentence[: found.start()]), _unmarked(sentence[found.end() :])
        is_labelled = sentence[: found.start()].rstrip().endswith(":")
        if not before or (is_labelled and after):
            rest = takewhile(lambda each: not _ANY_MARKER.search(each), sentences[at + 1 :])
            yield " ".join([after, *rest])
        elif not _SPEAKS_OF_MARKERS.search(before):
            yield _unmarked(sentence)


def _unmarked(text: str) -> str:
    return re.sub(r" ?(?:\(\0\)|\0)", "", _ANY_MARKER.sub("\0", text)).strip(_PUNCTUATION)
