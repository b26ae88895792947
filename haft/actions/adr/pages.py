"""Where an ADR or a template has its title, its fields and its headings, in the lines as they are written."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from haft.engine.workspace import Workspace
from haft.records import adr_status
from haft.records.adr_fields import OTHER_DATE, OTHER_STATUS
from haft.records.markdown import header_span, prose, toml_header_span
from haft.records.markup import as_markdown
from haft.records.model import Decision

_RULE = r"""([-=~^*#+"'`:._])\1{2,}[ \t]*"""
_IN_HEADER = r"""["']?([^\W\d][\w -]{0,40}?)["']?[ \t]*(?::(?=\s|$)|=)[ \t]*"""
_ON_LINE = (
    r"(?:^[ \t]*(?:[-*+>] +)?|(?<= [|\u00b7\u2022] ))[*_:]{0,2}([^\W\d_][\w ()/-]{0,30}?)"
    r"(?:[*_]{0,2} ?(?::{1,2}(?![/\d])|\uff1a)(?:[*_]{1,2}(?=\s|$))?|(?:\*\*|__)(?= ))[ \t]*"
)
_NEXT_ON_LINE = r" [|\u00b7\u2022] (?=[*_]{0,2}[\w ]{1,30}[*_]{0,2}:)|[ \t\\]*$"
_BOLD_LABEL = r"(?:\*\*|__)([^*_\n]{1,40}?):?(?:\*\*|__):?[ \t]*"
_TABLE_RULE = r"\|[-:| ]+"
_DEEPEST = 7


class Markup(Enum):
    MARKDOWN = auto()
    RST = auto()
    ASCIIDOC = auto()

    @classmethod
    def of(cls, path: str) -> Markup:
        ending = path.rpartition(".")[2].lower()
        return {"rst": cls.RST, "adoc": cls.ASCIIDOC, "asciidoc": cls.ASCIIDOC}.get(ending, cls.MARKDOWN)


class Heading(NamedTuple):
    name: str
    level: int
    line: int
    start: int
    end: int
    """From `start` up to here are its lines, with those that adorn it."""

    @property
    def key(self) -> str:
        """What two spellings of one heading have in common."""
        return " ".join(re.findall(r"[^\W\d_]+", self.name.casefold()))


class Field(NamedTuple):
    label: str
    line: int
    start: int
    end: int
    """The value is between these two columns."""


class Page:
    """Lines are counted from 0."""

    def __init__(self, path: str, text: str, first: int | None = None, last: int | None = None) -> None:
        """Given `first` and `last`, it is the entry of a one-file log on those lines, which count from 1."""
        self.markup = Markup.of(path)
        self.offset = first - 1 if first else 0
        self.lines = text.split("\n")[self.offset : last]
        self._plain = prose(as_markdown(path, text), keep_unclosed=True).split("\n")[self.offset : last]
        self.body = 0
        """The first line below its header."""
        if not first and (end := header_span(text)[2] or toml_header_span(text)[2]):
            self.body = text.count("\n", 0, end) + 1
        self.is_toml = bool(self.body) and text.lstrip().startswith("+++")
        headings = list(self._headings())
        self.title = headings.pop(0) if headings and (first or headings[0].level == 1) else None
        self.sections = headings or list(self._bold_labels())
        self.facts: Heading | None = None
        """A first section that only lists fields. It counts as part of the top."""
        if self.sections and any(OTHER_STATUS.is_called(each.label) for each in self._fields_below(self.sections[0])):
            self.facts = self.sections.pop(0)
        self.top_end = self.sections[0].start if self.sections else len(self.lines)
        self.fields = [*self._header_fields(), *self._fields(self.body, self.top_end)]

    @classmethod
    def of(cls, workspace: Workspace, adr: Decision) -> Page:
        return cls(adr.path, text_of(workspace.record_cache.content(adr.path)), adr.line, adr.last_line or None)

    def value(self, field: Field) -> str:
        return self.lines[field.line][field.start : field.end]

    def below(self, heading: Heading) -> range:
        """The lines from a heading to the next."""
        following = (each.start for each in self.sections if each.start > heading.start)
        return range(heading.end, next(following, len(self.lines)))

    def status(self) -> Field | None:
        fields = [each for each in self.fields if OTHER_STATUS.is_called(each.label)]
        for heading in self.sections:
            if OTHER_STATUS.is_called(heading.key) or heading.key.startswith("status "):
                fields += self._deciding_line(heading)
            elif (label := re.match(_ON_LINE, heading.name)) and OTHER_STATUS.is_called(label[1]):
                line = self.lines[heading.line].rstrip()
                fields.append(Field(label[1], heading.line, len(line) - len(heading.name) + label.end(), len(line)))
        return min(fields, key=lambda each: each.label.lower() != "status", default=None)

    def date(self) -> str:
        """As it is written, or ""."""
        return next((self.value(each) for each in self.fields if OTHER_DATE.is_called(each.label)), "")

    def first_text(self, heading: Heading) -> str:
        return next((self.lines[at] for at in self.below(heading) if self._plain[at].strip()), "")

    def _deciding_line(self, heading: Heading) -> list[Field]:
        """Of the lines of a section on the status, the one that says what it is now."""
        lines = [at for at in self.below(heading) if self._plain[at].strip()]
        readings = {at: adr_status.read(self._plain[at]) for at in lines}
        if any(each.status for each in readings.values()):
            deciding = adr_status.deciding([each for each in readings.values() if each.status])
            lines = [at for at in lines if readings[at] is deciding]
        return [Field(heading.key, at, 0, len(self.lines[at].rstrip())) for at in lines[:1]]

    def _headings(self) -> Iterator[Heading]:
        for at in range(self.body, len(self.lines)):
            plain = self._plain[at]
            is_underlined = at + 1 < len(self.lines) and re.fullmatch(_RULE, self.lines[at + 1])
            if marked := re.match(r"(#{1,6})[ \t]+(\S.*)", plain):
                is_rst = self.markup is Markup.RST
                has_overline = is_rst and at > 0 and is_underlined and self.lines[at - 1] == self.lines[at + 1]
                name = re.sub(r" #+$", "", marked[2].rstrip())
                yield Heading(name, len(marked[1]), at, at - bool(has_overline), at + 1 + bool(is_rst))
            elif is_underlined and plain[:1].isalnum() and self._plain[at + 1].startswith(("==", "--")):
                yield Heading(plain.strip(), "=-".index(self._plain[at + 1][0]) + 1, at, at, at + 2)

    def _bold_labels(self) -> Iterator[Heading]:
        """A short entry has these in place of headings."""
        for at in range(self.body, len(self.lines)):
            if label := re.fullmatch(_BOLD_LABEL, self._plain[at]):
                yield Heading(label[1], _DEEPEST, at, at, at + 1)

    def _header_fields(self) -> Iterator[Field]:
        for at, line in enumerate(self.lines[: self.body]):
            if key := re.match(_IN_HEADER, line):
                yield Field(key[1], at, key.end(), max(len(line.rstrip()), key.end()))

    def _fields_below(self, heading: Heading) -> Iterator[Field]:
        lines = self.below(heading)
        is_for_facts = re.search(r"status|meta|info|details|header|summary|overview|general|adr", heading.key)
        return self._fields(lines.start, lines.stop if is_for_facts else lines.start)

    def _fields(self, start: int, stop: int) -> Iterator[Field]:
        for at in range(start, stop):
            line = self.lines[at]
            if not self._plain[at].strip() or (self.title and at == self.title.line):
                continue
            if line.startswith("|"):
                yield from self._cells(at)
                continue
            for label in re.finditer(_ON_LINE, line):
                end = re.compile(_NEXT_ON_LINE).search(line, label.end())
                yield Field(label[1], at, label.end(), end.start() if end else len(line))

    def _cells(self, at: int) -> Iterator[Field]:
        """A table has its labels in its first row, or in its first column."""
        cells = list(re.finditer(r"\|[ \t]*([^|]*?)[ \t]*(?=\||$)", self.lines[at].rstrip().removesuffix("|")))
        if is_table_rule(self.lines[at]) or len(cells) < 2:
            return
        first = at
        while first > 0 and self.lines[first - 1].startswith("|"):
            first -= 1
        names = [name.strip(" *_:") for name in self.lines[first].split("|")[1:]]
        has_label_above = any(map(OTHER_STATUS.is_called, names)) and not adr_status.read(names[1]).status
        if has_label_above and at > first:
            yield from (Field(name, at, *cell.span(1)) for name, cell in zip(names, cells, strict=False))
        elif not has_label_above:
            yield Field(cells[0][1].strip("*_:"), at, *cells[1].span(1))


def is_table_rule(line: str) -> bool:
    return line == "|===" or ("-" in line and bool(re.fullmatch(_TABLE_RULE, line)))


def text_of(content: bytes) -> str:
    return re.sub(r"\r\n?", "\n", content.decode("utf-8-sig", errors="replace"))
