"""A verdict document's sections, tables and lines, as people write them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from haft.records.model import RecordError

_PLACEHOLDER = re.compile(r"\{[^{}]*\}|\.\.\.|\u2026|[-\u2013\u2014?]+|(?:tbd|todo)\.?", re.IGNORECASE)
_LABELS = {"score", "position", "key evidence", "decision type", "framed question", "date", "confidence"}
_NOTHING = {"none", "n a", "na", "nothing", "unknown", "not applicable", "none yet"}
_LONGEST_LINE = 4000
_MOST_CELLS = 50_000
_BELOW_HEAD = re.compile(r"[-:>\s]*+\|[-:|\s]*+")


class Line(NamedTuple):
    number: int
    text: str


class Row(NamedTuple):
    number: int
    cells: dict[str, str]
    """By column, each named as `key` gives."""

    def cell(self, *starts: str) -> str:
        """The cell of the first column that is called so, or else that has a word which starts so."""
        names = [name for name in starts if name in self.cells]
        names += [name for start in starts for name in self.cells if f" {start}" in f" {name}"]
        return filled(self.cells[names[0]]) if names else ""

    @property
    def text(self) -> str:
        return " ".join(self.cells.values())


class Paragraph(NamedTuple):
    lines: list[Line]
    depth: int
    """It grows with each list or quotation around the paragraph."""


class Section(NamedTuple):
    heading: Line
    name: str
    """The heading's key."""
    level: int
    lines: list[Line]
    """Of its paragraphs and lists, up to the next heading."""
    rows: list[Row]
    paragraphs: list[Paragraph]
    """The same lines, as they belong together."""


def key(text: str) -> str:
    """A heading or a label, without its case, numbering and punctuation."""
    return " ".join(re.findall(r"[^\W\d_]+", without_asides(text).casefold().replace("isation", "ization")))


def opening_words(answer: str) -> str:
    """The key of what stands before any explanation. A question, or a template's choices, has none."""
    first = re.split(r"[,;:.(]|\s[-\u2013\u2014]", answer.lstrip("(["))[0]
    return "" if "/" in first or "?" in first else key(first)


def without_asides(text: str) -> str:
    return re.sub(r"(?<=\S)\s?\([^()]*\)", "", text)


def stated(text: str) -> str:
    """The text, or "" if it only says that there is nothing to say."""
    return "" if key(text) in _NOTHING else filled(text)


def filled(text: str) -> str:
    """The text, or "" if it only holds a place."""
    return "" if _PLACEHOLDER.fullmatch(text := text.strip()) else text


class Document:
    def __init__(self, text: str) -> None:
        """Raises RecordError."""
        _refuse_vast_tables(text)
        self.sections = [Section(Line(1, ""), "", 0, [], [], [])]
        tokens = iter(_parser().parse(text))
        for token in tokens:
            if token.type == "heading_open":
                heading = Line(_start(token), " ".join(line.text for line in _lines(next(tokens))))
                self.sections.append(Section(heading, key(heading.text), int(token.tag[1]), [], [], []))
            elif token.type == "table_open":
                self.sections[-1].rows.extend(_table(tokens))
            elif token.type == "inline":
                lines = list(_lines(token))
                self.sections[-1].lines.extend(lines)
                self.sections[-1].paragraphs.append(Paragraph(lines, token.level))

    def find(self, *names: str) -> Section | None:
        """All the sections with one of these headings as one, with what is below them."""
        found, level = [], 0
        for section in self.sections:
            if not level or section.level <= level:
                level = section.level if section.name in names else 0
            if level:
                found.append(section)
        if not found:
            return None
        return found[0]._replace(
            lines=[each for part in found for each in part.lines], rows=[each for part in found for each in part.rows]
        )

    def all_lines(self) -> Iterator[Line]:
        """Table cells too, but not the provenance block, which only counts the others."""
        for section in self.sections:
            if section.name != "provenance":
                yield from section.lines
                yield from (Line(row.number, text) for row in section.rows for text in row.cells.values())


def labelled(lines: Iterable[Line], *labels: str) -> Line | None:
    """The value of the first `Label: value` line, which may stand on the next line."""
    is_next = False
    for number, text in lines:
        label, colon, value = text.partition(":")
        if is_next:
            return Line(number, "" if colon and key(label) in _LABELS else filled(text))
        if colon and key(label) in labels:
            if value.strip():
                return Line(number, filled(value))
            is_next = True
    return None


def _refuse_vast_tables(text: str) -> None:
    """The parser fills up short rows, so a small file can have millions of cells."""
    columns = cells = 0
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip(" \t"):
            columns = 0
        elif _BELOW_HEAD.fullmatch(line):
            columns = max(columns, sum("-" in cell for cell in line.split("|")))
        if (cells := cells + columns) > _MOST_CELLS:
            raise RecordError(number, f"the tables have more than {_MOST_CELLS:,} cells")


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable(["code", "reference"])


def _start(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def _plain(token: Token) -> str:
    if token.type in {"text", "code_inline"}:
        return token.content
    return {"softbreak": "\n", "hardbreak": "\n", "html_inline": " "}.get(token.type, "")


def _lines(inline: Token) -> Iterator[Line]:
    for offset, text in enumerate("".join(map(_plain, inline.children or ())).split("\n")):
        if words := " ".join(text.replace("\u200b", "").split()):
            yield Line(_start(inline) + offset, words[:_LONGEST_LINE])


def _table(tokens: Iterator[Token]) -> Iterator[Row]:
    columns: list[str] = []
    cells: list[str] = []
    number = 0
    for token in tokens:
        if token.type == "tr_open":
            cells, number = [], _start(token)
        elif token.type == "inline":
            cells.append(" ".join(line.text for line in _lines(token)))
        elif token.type == "tr_close" and not columns:
            columns = [key(cell) or f"column {at}" for at, cell in enumerate(cells)]
        elif token.type == "tr_close" and any(map(filled, cells)):
            yield Row(number, dict(zip(columns, cells, strict=False)))
        elif token.type == "table_close":
            return
