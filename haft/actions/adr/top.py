"""The top of a new ADR: its header, its title and its fields, modelled on those of another page."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from haft.actions.adr import escaping
from haft.actions.adr.pages import Field, Heading, Markup, Page, is_table_rule
from haft.actions.adr.spelling import DATE, Spelling
from haft.records import adr_words, binding_keys
from haft.records.adr_fields import OTHER_DATE, OTHER_STATUS
from haft.records.compose import scalar
from haft.records.header import quote, tidy_key
from haft.records.model import Status
from haft.wording import columns, one_line

_LABEL = r"\[?(?:[A-Za-z]{1,10}[-_ #:]{0,2}){0,2}?"
_AFTER_LABEL = r"[a-z]?\]?(?:[.:)\uff1a]? +[-\u2013\u2014|] +|[.:)\uff1a] *| +)"
_AUTHORS = frozenset({"author", "authors", "author(s)"})
_OF_ONE_ADR = frozenset(map(tidy_key, (*adr_words.SUPERSEDES, *adr_words.SUPERSEDED_BY, *binding_keys.IN_ADR)))
_OF_PEOPLE = r"decid|maker|approv|review|consult|inform"
"""Who has taken part is never copied from another ADR."""
_FEWEST_FOR_CONSTANT = 2


class Facts(NamedTuple):
    """Of the new ADR."""

    title: str
    status: Status
    number: int | None
    author: str


class Top:
    def __init__(self, facts: Facts, spelling: Spelling, pages: Sequence[Page], old_number: int) -> None:
        """`pages` are the recent ADRs, newest first, and `old_number` is that of the first."""
        self._facts = facts
        self._spelling = spelling
        self._pages = pages
        self._old_number = old_number

    def lines(self, model: Page, *, is_template: bool) -> list[str]:
        lines = self._header(model, is_template)
        if not model.title and not any(tidy_key(each.label) == "title" for each in model.fields):
            lines += ["", *self._own_title(model.markup), ""]
        return lines + self._below_header(model, is_template)

    def _header(self, model: Page, is_template: bool) -> list[str]:
        if not model.body:
            return []
        lines = []
        for field in (each for each in model.fields if each.line < model.body):
            if self._is_wanted(field, is_template):
                start = model.lines[field.line][: field.start].rstrip()
                lines.append(f"{start} {self._in_header(model, field)}".rstrip())
        fence = "+++" if model.is_toml else "---"
        return [fence, *lines, fence]

    def _below_header(self, model: Page, is_template: bool) -> list[str]:
        lines = []
        for at in range(model.body, model.top_end):
            line = model.lines[at]
            fields = [each for each in model.fields if each.line == at]
            is_table_head = any(map(is_table_rule, model.lines[at + 1 : at + 2])) and line.startswith("|")
            if model.title and model.title.start <= at < model.title.end:
                lines += self._title(model, model.title) if at == model.title.line else []
            elif is_table_head and not any(self._stated(model, each) for each in fields):
                lines.append(line)
            elif fields and any(self._is_wanted(each, is_template) for each in fields):
                lines.append(self._filled(model, fields))
            elif re.fullmatch(r"\.\. _.*\d:|\[\[.*\d\]\]", line) and self._facts.number:
                lines.append(self._renumbered(line))
            elif not fields and self._is_layout(model, at):
                lines.append(line)
        return lines

    def _is_layout(self, model: Page, at: int) -> bool:
        """Whether a line is blank, is a rule, or stands in every ADR, as a licence does."""
        line = model.lines[at]
        if not line.strip() or is_table_rule(line) or (model.facts and model.facts.start <= at < model.facts.end):
            return True
        if len(self._pages) < _FEWEST_FOR_CONSTANT:
            return False
        # Half of a comment or of a paragraph is of no use, so all the lines up to a blank one must be the same.
        before = next((each for each in range(at, model.body - 1, -1) if not model.lines[each].strip()), model.body - 1)
        block = "\n".join(model.lines[before + 1 : model.top_end]).partition("\n\n")[0]
        is_closed = block.count("<!--") == block.count("-->") and block.count("```") % 2 == 0
        return is_closed and all(block in "\n".join(page.lines[: page.top_end]) for page in self._pages)

    def _is_wanted(self, field: Field, is_template: bool) -> bool:
        if tidy_key(field.label) in _OF_ONE_ADR:
            return False
        is_essential = OTHER_STATUS.is_called(field.label) or tidy_key(field.label) == "title"
        return is_template or is_essential or 2 * len(self._values(field)) > len(self._pages)

    def _values(self, field: Field) -> list[str]:
        """What the recent ADRs have under a field's label."""
        by_label = ({each.label.lower(): page.value(each) for each in page.fields} for page in self._pages)
        return [values[field.label.lower()] for values in by_label if field.label.lower() in values]

    def _stated(self, model: Page, field: Field) -> str:
        """The value of a field that haft can fill in, or ""."""
        key, old = tidy_key(field.label), model.value(field)
        if OTHER_STATUS.is_called(field.label):
            return self._spelling.status(old, self._facts.status)
        if OTHER_DATE.is_called(field.label) or re.search(r"(?:^|_)(?:date|updated|modified)(?:_|$)", key):
            marks = re.match(rf"""([*_"']*)(?:{DATE})\1""", old)
            return self._spelling.today(old).join([marks[1]] * 2) if marks else self._spelling.today(old)
        is_numbered = re.fullmatch(rf"""["']?{_LABEL}0*{self._old_number}["']?""", old)
        if self._facts.number and is_numbered and not self._is_constant(field):
            return self._renumbered(old)
        return ""

    def _is_constant(self, field: Field) -> bool:
        values = self._values(field)
        return len(values) == len(self._pages) >= _FEWEST_FOR_CONSTANT and len(set(values)) == 1

    def _in_header(self, model: Page, field: Field) -> str:
        key, old = tidy_key(field.label), model.value(field)
        is_list = old.startswith("[") or (not old and model.lines[field.line + 1].lstrip().startswith("-"))
        if key == "title":
            title = self._labelled(old.strip("\"'"), one_line(self._facts.title))
            is_plain = (
                not model.is_toml and not old.startswith(('"', "'")) and re.fullmatch(r"[A-Z][\w ,.-]* \w+", title)
            )
            return title if is_plain else quote(title)
        if stated := self._stated(model, field):
            return stated
        if key in _AUTHORS:
            author = quote(self._facts.author) if model.is_toml else scalar(self._facts.author)
            return f"[{author}]" if is_list else author
        if old in {"true", "false"} and (key == "rules" or not self._is_constant(field)):
            return "false"
        is_whole = not is_list and not old.startswith(("|", ">", "{", '"""'))
        if is_whole and self._is_constant(field) and not re.search(_OF_PEOPLE, key):
            return old
        if is_list:
            return "[]"
        return '""' if model.is_toml or old.startswith(('"', "'")) else ""

    def _filled(self, model: Page, fields: Sequence[Field]) -> str:
        line = model.lines[fields[0].line]
        for field in reversed(fields):
            value = self._stated(model, field)
            if field.label.lower() in _AUTHORS:
                value = escaping.title(self._facts.author, model.markup).replace("|", "\\|")
            elif line.startswith(":") and not value and self._is_constant(field):
                value = model.value(field)
            if line.startswith("|"):
                value = value.ljust(field.end - field.start)
            line = line[: field.start] + value + line[field.end :]
        return line if line.endswith("  ") and model.value(fields[-1]) else line.rstrip()

    def _title(self, model: Page, old: Heading) -> list[str]:
        newest = self._pages[0]
        model, old = (newest, newest.title) if newest.title else (model, old)
        name = self._labelled(old.name, escaping.title(self._facts.title, model.markup))
        if date := re.search(rf" [(\[](?:{DATE})[)\]]$", old.name):
            name += self._spelling.redated(date[0])
        return heading_like(model, old, name)

    def _own_title(self, markup: Markup) -> list[str]:
        """For a log whose ADRs have only their files' names, which cannot hold every title."""
        title = escaping.title(self._facts.title, markup)
        if markup is Markup.RST:
            return ["=" * columns(title), title, "=" * columns(title)]
        return [f"= {title}" if markup is Markup.ASCIIDOC else f"# {title}"]

    def _labelled(self, old: str, title: str) -> str:
        """With the number or the date that an old title starts with, brought up to date."""
        if dated := re.match(rf"{_LABEL}(?:{DATE}){_AFTER_LABEL}", old):
            return self._spelling.redated(dated[0]) + title
        label = re.match(rf"{_LABEL}0*{self._old_number}{_AFTER_LABEL}", old)
        return self._renumbered(label[0]) + title if label and self._facts.number else title

    def _renumbered(self, text: str) -> str:
        return re.sub(r"\d+", lambda old: str(self._facts.number).zfill(len(old[0])), text, count=1)


def heading_like(page: Page, example: Heading, name: str) -> list[str]:
    line = page.lines[example.line]
    if example.end - example.start > 1:
        rule = page.lines[example.line + 1][0] * max(columns(name), 3)
        return [rule] * (example.line - example.start) + [name, rule]
    if marks := re.match(r"[#=]+[ \t]+", line):
        return [marks[0] + name]
    return [line.replace(example.name, name).rstrip()]
