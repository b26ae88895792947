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
_STATEMENT = re.compile(
    r"\n\s*\n|\n(?=[ \t]*[-*+] |\||\d{4}[-/.]\d|(?:Super[sc]ede[ds]|Replace[ds]) |[A-Z][a-z]+ *$)", re.MULTILINE
)
_FACT_SHEET = re.compile(
    r"(?im)^#+ [\W\d]*+(?:meta ?data|meta|info(?:rmation)?|details|header|summary|overview|general|adr\b.*)\W*$"
    r"(?:\n(?!#).*)*"
)
_OPTIONS = r"(?i)\b(?:options?|alternatives?|candidates?|pros and cons)\b"
_UNTICKED = ("[ ]", "[]", "☐", "⬜", "( )")
_MOST_STATEMENTS = 12
_DEEPEST_HEADING = 6


def any_of(words: Iterable[str]) -> str:
    """A pattern for these words, with the longer ones first."""
    longest_first = sorted(words, key=len, reverse=True)
    return "(?:" + "|".join(longest_first).replace(" ", "[-_ ]") + ")"


class Label:
    """One field's names, of which the earlier are preferred in a header. Patterns are compiled at their first use."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.keys = tuple(map(tidy_key, names))
        self._name = any_of(names)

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
        return re.compile(rf"(?im)^(?:{marked}|{bare})$((?:\n(?!#|.+\n[-=]{{2,}}$|\*\*[^*\n]+:\*\*[ \t]*$).*)*)")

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

    @cached_property
    def _lowered(self) -> str:
        return self.text.lower()

    def may_have(self, phrases: Iterable[str]) -> bool:
        """Whether the first word of any is in the text. Most pages are then spared a pattern, and its compiling."""
        return any(phrase.partition(" ")[0] in self._lowered for phrase in phrases)

    def mentions(self, words: Iterable[str]) -> bool:
        """Whether any of some lower-case words is in the text or in the header."""
        header = self.header.source.lower()
        return any(word in self._lowered or word in header for word in words)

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
        first = _SECOND_HEADING.search(self.text)
        if not first:
            return _without_html(self.text)
        facts = _FACT_SHEET.match(self.text, first.start())
        end = facts.end() if facts else first.start()
        # With no title above it, the first heading is the title.
        if not facts and not self.text[:end].strip() and (second := _SECOND_HEADING.search(self.text, first.end())):
            end = second.start()
        return _without_html(self.text[:end])

    def in_header(self, keys: Iterable[str]) -> list[str]:
        for key in keys:
            if value := self.header.fields.get(key):
                return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
        return []

    def stated(self, label: Label) -> list[str]:
        """Each statement under a label."""
        if (values := self.in_header(label.keys)) or not self.may_have(label.names):
            return values
        if values := self._in_columns(label):
            return values
        if field := label.line.search(self.top):
            return [field[1].strip()]
        if section := self._own(label.section):
            return _statements(section[1])
        field = self._own(label.heading)
        return [field[1].strip()] if field else []

    def _own(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The first match, apart from those below an option that was weighed. Each may have a status of its own."""
        for found in islice(pattern.finditer(self.text), _MOST_STATEMENTS):
            if found[0].startswith("## ") or not _is_below_an_option(self.text[: found.start()], found[0]):
                return found
        return None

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


def _is_below_an_option(above: str, line: str) -> bool:
    level = len(line) - len(line.lstrip("#")) or _DEEPEST_HEADING + 1
    # The first heading is the title.
    for marks, heading in reversed(re.findall(r"(?m)^(#{1,6}) (.*)", above)[1:]):
        if len(marks) < level:
            if re.search(_OPTIONS, heading):
                return True
            level = len(marks)
    return False


def _without_html(text: str) -> str:
    return re.sub(_HTML_TAG, "", re.sub(_HTML_CELL, " | ", text)) if "</" in text else text


def _statements(section: str) -> list[str]:
    parts = (" ".join(each.split()) for each in _STATEMENT.split(_without_html(section)))
    chosen = (each for each in parts if each.strip("-|:=* ") and not each.lstrip("-*+ ").startswith(_UNTICKED))
    return [each[5:] if each[1:5].lower() == " [x]" else each for each in islice(chosen, _MOST_STATEMENTS)]
