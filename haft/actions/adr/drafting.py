"""The text of a new ADR, with the headings of its log's template, or else those that its recent ADRs share."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from haft.actions.adr import escaping
from haft.actions.adr.pages import Field, Heading, Markup, Page
from haft.actions.adr.spelling import Spelling
from haft.actions.adr.top import Facts, Top, heading_like
from haft.records import adr_words
from haft.records.adr_fields import OTHER_DATE, OTHER_STATUS, any_of
from haft.records.model import Status

_DECISION = rf"(?:the )?{any_of(adr_words.DECISION_LABELS)}(?! (?:drivers?|makers?|criteria|factors)\b)(?: .*)?"
_LIKE_DECISION = (r"(?:proposed |chosen )?(?:solution|proposal|approach)", r"(?:\w+ )?position|summary")
_REASON = r"rationale|reasons?|reasoning|justification|why|begründung|justificación|justificativa|理由|근거|이유"
_PLACEHOLDER = r"[{<\[]|^(?:table of )?contents$"


class Section(NamedTuple):
    page: Page
    heading: Heading


class Drafting:
    def __init__(self, facts: Facts, spelling: Spelling, pages: Sequence[Page], old_number: int) -> None:
        """`pages` are the recent ADRs, newest first, and `old_number` is that of the first."""
        self._facts = facts
        self._spelling = spelling
        self._pages = pages
        self._markup = pages[0].markup
        self._top = Top(facts, spelling, pages, old_number)

    def text(self, template: Page | None, reason: str, further: Sequence[str], *, states_status: bool) -> str:
        """`further` are texts in Markdown that may each start with a heading.

        With `states_status`, it has a status even where the log has no place for one.
        """
        model = self._pages[0]
        if template and template.status() and not model.status():
            model = template
        sections = self._sections(template, model)
        lines = self._top.lines(model, is_template=model is template)
        if not model.status() and (states_status or self._facts.status is not Status.IMPLEMENTED):
            added = status_line([model, *self._pages], self._spelling, self._facts.status)
            if model.body:
                lines.insert(lines.index(lines[0], 1), added)
            else:
                lines += ["", added, ""]
        texts = self._texts(sections, reason)
        if not texts:
            lines = self._with_reason(lines, reason)
        for section in sections:
            lines += ["", *self._heading(section, section.heading.name)]
            if text := self._stated(section) or texts.get(section):
                is_spaced = not any(section.page.lines[section.heading.end :][:1])
                lines += [""] * is_spaced + [text]
        for text in further:
            lines += ["", *self._further(sections, text)]
        return _tidy(lines)

    def _sections(self, template: Page | None, model: Page) -> list[Section]:
        shared = self._shared()
        if template and template.sections:
            shared_keys = {section.heading.key for section in shared}
            level = min(heading.level for heading in template.sections)
            headings = [each for each in template.sections if each.level == level or each.key in shared_keys]
            shared = [Section(template, heading) for heading in _once(headings)]
        sections = [each for each in shared if not re.search(_PLACEHOLDER, each.heading.name.lower())]
        # The status stands once, where the model has it.
        sections = [each for each in sections if not _is_on_status(each.heading)]
        if (status := model.status()) and status.line >= model.top_end:
            heading = [each for each in model.sections if each.line <= status.line][-1]
            earlier = {each.key for each in model.sections if each.line < heading.line}
            sections.insert(sum(each.heading.key in earlier for each in sections), Section(model, heading))
        return sections

    def _shared(self) -> list[Section]:
        """Those that most recent ADRs have, in their usual order. The one on the decision is taken from any."""
        pages = [page for page in self._pages if page.markup is self._markup and page.sections]
        counts = Counter(heading.key for page in pages for heading in _once(page.sections))
        keys = {key for key, number in counts.items() if 2 * number > len(pages)}
        if not any(re.fullmatch(_DECISION, key) for key in keys):
            keys.update([key for key, _ in counts.most_common() if re.fullmatch(_DECISION, key)][:1])
        shared: list[Section] = []
        for page in pages:
            position = 0
            for heading in (each for each in _once(page.sections) if each.key in keys):
                known = [section.heading.key for section in shared]
                if heading.key in known:
                    position = known.index(heading.key) + 1
                else:
                    shared.insert(position, Section(page, heading))
                    position += 1
        if len(pages) == 1:
            # With nothing to compare, only the main headings are taken for the log's.
            level = min(each.heading.level for each in shared)
            return [each for each in shared if each.heading.level == level]
        return shared

    def _texts(self, sections: Sequence[Section], reason: str) -> dict[Section, str]:
        """The reason goes under the decision, unless it has a section of its own."""

        def named(*patterns: str) -> list[Section]:
            """The main sections go first."""
            found = [each for pattern in patterns for each in free if re.fullmatch(pattern, each.heading.key)]
            return sorted(found, key=lambda each: each.heading.level)

        free = [each for each in sections if not self._stated(each)]
        decision = next(iter(named(_DECISION, *_LIKE_DECISION) or free), None)
        title = escaping.paragraphs(" ".join(self._facts.title.split()), self._markup)
        reason = escaping.paragraphs(reason, self._markup)
        texts = {decision: title} if decision else {}
        place = next(iter(named(_REASON)), decision)
        if reason and place:
            texts[place] = reason
        return texts

    def _stated(self, section: Section) -> str:
        """The text of a section that is the status or the date."""
        page, heading = section
        if (status := page.status()) and status.line in page.below(heading):
            return self._spelling.status(page.value(status), self._facts.status)
        if OTHER_DATE.is_called(heading.key):
            return self._spelling.today(page.first_text(heading))
        return ""

    def _heading(self, section: Section, name: str) -> list[str]:
        page, heading = section
        if (status := page.status()) and status.line == heading.line:
            value = self._spelling.status(page.value(status), self._facts.status)
            name = name.removesuffix(page.value(status)) + value
        return heading_like(page, heading, name)

    def _with_reason(self, lines: list[str], reason: str) -> list[str]:
        """An ADR with no section for its text may have a field for it."""
        text = escaping.paragraphs(reason, self._markup)
        for pattern in (_REASON, _DECISION):
            for at, line in enumerate(lines):
                if text and ":" in line and re.fullmatch(pattern, line.strip("-*_: ").lower()):
                    return [*lines[:at], f"{line} {text}", *lines[at + 1 :]]
        return [*lines, "", text]

    def _further(self, sections: Sequence[Section], text: str) -> list[str]:
        if not text.startswith("## "):
            return [escaping.paragraphs(text, self._markup)]
        name, _, below = text.removeprefix("## ").partition("\n")
        heading = [f"**{name}**"]
        if sections:
            page, example = min(sections, key=lambda each: each.heading.level)
            heading = heading_like(page, example, name)
        return [*heading, "", escaping.paragraphs(below, self._markup)]


def status_line(pages: Sequence[Page], spelling: Spelling, status: Status, successor: str = "") -> str:
    """For the first of these pages, which has no status: a key of its header, or a line in the style of the others."""
    own = pages[0]
    if own.body:
        value = spelling.status('"accepted"' if own.is_toml else "accepted", status, successor)
        return f"status = {value}" if own.is_toml else f"status: {value}"
    for page in pages:
        field = page.status()
        if field and page.markup is own.markup and _opens_line(page, field):
            return page.lines[field.line][: field.start] + spelling.status(page.value(field), status, successor)
    label = spelling.language.label
    start = f":{label}:" if own.markup is Markup.RST else f"{label}:"
    if other := next((each for each in own.fields if _opens_line(own, each)), None):
        start = own.lines[other.line][: other.start].replace(other.label, label).rstrip()
    return f"{start} {spelling.status('', status, successor)}"


def _opens_line(page: Page, field: Field) -> bool:
    """Whether a field is the first on a line of the page's top, outside its header and its tables."""
    is_first = not any(each.line == field.line and each.start < field.start for each in page.fields)
    return is_first and page.body <= field.line < page.top_end and not page.lines[field.line].startswith("|")


def _is_on_status(heading: Heading) -> bool:
    return OTHER_STATUS.is_called(heading.key) or OTHER_STATUS.is_called(heading.name.partition(":")[0])


def _once(headings: Sequence[Heading]) -> list[Heading]:
    first: dict[str, Heading] = {}
    for heading in headings:
        first.setdefault(heading.key, heading)
    return list(first.values())


def _tidy(lines: Sequence[str]) -> str:
    """With one blank line wherever there are several."""
    kept: list[str] = []
    for is_blank, run in groupby(lines, key=lambda line: not line.strip()):
        kept += [""] if is_blank else run
    return "\n".join(kept).strip("\n") + "\n"
