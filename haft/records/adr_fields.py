"""Finds what an ADR states under a label: in its header, on a line, in a table, or as a section."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

from haft.records import adr_words
from haft.records.header import Header, tidy_key
from haft.records.markdown import line_at

_SECOND_HEADING = re.compile(r"^##[ \t]|^[^\s#*|-].*\n--+[ \t]*$", re.MULTILINE)
_TABLE = r"(?m)^\|(.+)\n(?:\|[-:| ]+\n|\n?)\|(.+)"
_HTML_CELL = r"(?i)</t[dh]>\s*+<t[dh]\b[^<>]*+>\s*+"
_HTML_TAG = r"(?i)</?(?:t[dhr]|table|tbody|thead|b|strong|em|span|p|li|div|font|kbd|mark)\b[^<>]*+>"
_STATEMENT = r"(?m)\n\s*\n|\n(?=[ \t]*[-*+] |\||\d{4}[-/.]\d|(?:Super[sc]ede[ds]|Replace[ds]) |[A-Z][a-z]+ *$)"
_FACT_SHEET = (
    r"(?im)^#+ [\W\d]*+(?:meta ?data|meta|info(?:rmation)?|details|header|summary|overview|general|adr\b.*)\W*$"
    r"(?:\n(?!#).*)*"
)
_SECTION_TEXT = re.compile(r"(?m)(?:\n(?!#|.+\n[-=]{2,}$|\*\*[^*\n]+:\*\*[ \t]*$).*)*")
_AFTER_LABEL = re.compile(r"(?m)\*\*|__|[*_ \t#]*+(?:$|[:\uff1a|(/)&<]|and )")
_OPTIONS = r"(?i)\b(?:options?|alternatives?|candidates?|pros and cons)\b"
_UNTICKED = ("[ ]", "[]", "☐", "⬜", "( )")
_MOST_STATEMENTS = 12
_MOST_HEADINGS = 50
_DEEPEST_HEADING = 6


def any_of(words: Iterable[str]) -> str:
    """A pattern for these words, with the longer ones first."""
    longest_first = sorted(words, key=len, reverse=True)
    return "(?:" + "|".join(longest_first).replace(" ", "[-_ ]") + ")"


def spellings(phrases: Iterable[str]) -> tuple[str, ...]:
    """All that `any_of` takes, as plain text. Looking for that first spares most pages a pattern, and its compiling."""
    return tuple(dict.fromkeys(phrase.replace(" ", joint) for phrase in phrases for joint in " -_"))


class Label:
    """One field's names, of which the earlier are preferred in a header. Patterns are compiled at their first use."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.keys = tuple(map(tidy_key, names))
        self.spellings = spellings(names)

    @cached_property
    def _name(self) -> str:
        return any_of(self.names)

    @cached_property
    def line(self) -> re.Pattern[str]:
        start = r"(?:^[^\w\n`]{0,12}?|[|·•] )"
        end = r"(?:[*_]*+[ \t]*+[:：|]|(?:\*\*|__)(?= ))"  # noqa: RUF001
        return re.compile(rf"(?im){start}[*_]*+{self._name}{end}[*_ \t]*+(?:[-\u2013\u2014] )?(\S.*)")

    @cached_property
    def section(self) -> re.Pattern[str]:
        # A heading may give its name in two languages, or have another label beside it.
        name = rf"(?:[^\n(/]{{1,20}}[(/] ?)?{self._name}(?: ?[(/][^\n:]{{1,30}}| (?:and|&) \w+)?"
        marked = rf"#+[ \t]++[^\w\n]{{0,6}}(?:[\d.]+ )?[*_]*{name}[*_:：)# \t]*"  # noqa: RUF001
        bold = rf"(?:[-*] )?[*_]{{1,2}}{self._name}:?[*_]{{1,2}}:?[ \t]*"
        bare = rf"{self._name}:?\n[-=]+|{bold}|(?:[-*] )?{self._name}:[ \t]*"
        return re.compile(rf"(?im)^(?:{marked}|{bare})$")

    @cached_property
    def heading(self) -> re.Pattern[str]:
        return re.compile(rf"(?im)^#+ [*_]*{self._name}[*_]* ?[:：][*_ ]*(\S.*)")  # noqa: RUF001

    def is_called(self, text: str) -> bool:
        return tidy_key(text.strip(" *_:")) in self.keys


# The usual English names are tried first. They cost less, and a word like "state" or "data" has other uses too.
STATUS, OTHER_STATUS = Label(["status"]), Label(adr_words.STATUS_LABELS)
DATE, OTHER_DATE = Label(["date"]), Label(adr_words.DATE_LABELS)


class Page:
    """An ADR's header, and its text as `prose` gives it."""

    def __init__(self, header: Header, text: str, first_line: int) -> None:
        self.header = header
        self.text = text
        self.first_line = first_line
        # That letter alone would become two, and positions have to stay as they are.
        self._lowered = text.replace("\u0130", "i").lower() + "\n"

    def having(self, words: Iterable[str]) -> list[str]:
        """Those of some lower-case words that are in the text."""
        return list(filter(self._lowered.__contains__, words))

    def line_of(self, statement: str) -> int:
        """The line of the file on which a statement starts."""
        start = "(?i)" + r"\s+".join(map(re.escape, statement[:40].split()))
        if found := re.search(start, self.header.source):
            return line_at(self.header.source, found.start())
        found = re.search(start, self.text)
        return self.first_line + self.text.count("\n", 0, found.start() if found else 0)

    @cached_property
    def top(self) -> str:
        """What stands above the first section, and in a first section that only lists facts."""
        return _without_html(self.text[: self._end_of_top])

    @cached_property
    def _end_of_top(self) -> int:
        first = _SECOND_HEADING.search(self.text)
        if not first:
            return len(self.text)
        is_usual = self.text.startswith(("## Status\n", "## Context"), first.start())
        if not is_usual and (facts := re.compile(_FACT_SHEET).match(self.text, first.start())):
            return facts.end()
        # With no title above it, the first heading is the title.
        if not self.text[: first.start()].strip() and (second := _SECOND_HEADING.search(self.text, first.end())):
            return second.start()
        return first.start()

    def in_header(self, keys: Iterable[str]) -> list[str]:
        for key in keys if self.header.fields else ():
            if value := self.header.fields.get(key):
                return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
        return []

    def stated(self, label: Label) -> list[str]:
        """Each statement under a label."""
        if values := self.in_header(label.keys):
            return values
        names = label.spellings
        if len(names) > 1:
            names = tuple(filter(self.outline.__contains__, names))
        lines = self._lines_with(names)
        if not lines:
            return []
        start, line = lines[0]
        if line.startswith("## ") and line[3:] in label.names:
            return self._statements_from(start + len(line))
        if start < self._end_of_top:
            if values := self._in_columns(label):
                return values
            if field := label.line.search(self.top):
                return [field[1].strip()]
        return self._in_section(label, lines) or self._in_heading(label, lines)

    @cached_property
    def outline(self) -> str:
        """The top, the headings and the short lines, in lower case. It is much faster to search than the whole text."""
        end = self._end_of_top
        return self._lowered[:end] + "\n".join(
            re.findall(r"\n(#.*|\S.{0,59}+(?=\n))", self._lowered[max(end - 1, 0) :])
        )

    def _lines_with(self, names: Iterable[str]) -> list[tuple[int, str]]:
        """The lines on which any of some lower-case names may be a label, each with its position."""
        text = self._lowered
        found: dict[int, str] = {}
        for name in names:
            position = 0
            while (at := text.find(name, position)) >= 0:
                position = at + len(name)
                if _AFTER_LABEL.match(text, position):
                    start = text.rfind("\n", 0, at) + 1
                    position = text.find("\n", position)
                    found[start] = text[start:position]
        return sorted(found.items())

    def _in_section(self, label: Label, lines: list[tuple[int, str]]) -> list[str]:
        for start, line in islice((each for each in lines if _may_be_heading(each[1])), _MOST_HEADINGS):
            if (heading := label.section.match(self.text, start)) and not self._is_below_an_option(start, line):
                return self._statements_from(heading.end())
        return []

    def _statements_from(self, start: int) -> list[str]:
        section = _SECTION_TEXT.match(self.text, start)
        return _statements(section[0]) if section else []

    def _in_heading(self, label: Label, lines: list[tuple[int, str]]) -> list[str]:
        for start, line in islice((each for each in lines if each[1].startswith("#")), _MOST_HEADINGS):
            if (field := label.heading.match(self.text, start)) and not self._is_below_an_option(start, line):
                return [field[1].strip()]
        return []

    def _is_below_an_option(self, start: int, line: str) -> bool:
        """Each option that was weighed may have a status of its own."""
        level = len(line) - len(line.lstrip("#")) or _DEEPEST_HEADING + 1
        # The first heading is the title.
        for marks, heading in reversed(re.findall(r"(?m)^(#{1,6}) (.*)", self.text[:start])[1:]):
            if len(marks) < level:
                if re.search(_OPTIONS, heading):
                    return True
                level = len(marks)
        return False

    def _in_columns(self, label: Label) -> list[str]:
        """From a table that has the label above its value, and not beside it."""
        table = re.search(_TABLE, self.top) if "|" in self.top else None
        if not table:
            return []
        names, cells = table[1].split("|"), table[2].split("|")
        at = next((at for at, name in enumerate(names[: len(cells)]) if label.is_called(name)), None)
        if at is None or not cells[at].strip():
            return []
        beside = "".join(names[at + 1 : at + 2]).strip(" *_").lower()
        if beside.partition(" ")[0] in adr_words.STATUSES or beside[:1].isdigit():
            return []
        # Two rows that both start with a label are two fields.
        if at == 0 and (OTHER_DATE.is_called(cells[0]) or OTHER_STATUS.is_called(cells[0])):
            return []
        return [cells[at].strip()]


def _may_be_heading(line: str) -> bool:
    """Or a label that stands by itself. What is indented, or in a sentence, is neither."""
    return line.startswith("#") or (not line[0].isspace() and len(line.split(maxsplit=4)) <= 4)


def _without_html(text: str) -> str:
    return re.sub(_HTML_TAG, "", re.sub(_HTML_CELL, " | ", text)) if "</" in text else text


def _statements(section: str) -> list[str]:
    if (word := section.strip()).isalpha():
        return [word]
    parts = (" ".join(each.split()) for each in re.split(_STATEMENT, _without_html(section)))
    chosen = (each for each in parts if each.strip("-|:=* ") and not each.lstrip("-*+ ").startswith(_UNTICKED))
    return [each[5:] if each[1:5].lower() == " [x]" else each for each in islice(chosen, _MOST_STATEMENTS)]
