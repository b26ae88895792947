"""Cuts a log that is one file into its decisions, each of which has a heading such as `### ADR-004: Use Redis`."""

import re
from collections import Counter
from typing import NamedTuple

from haft.records import adr_folders, adr_words, dates, layout
from haft.records.adr_fields import Page, any_of
from haft.records.header import NO_HEADER

_HEADING = re.compile(r"(?m)^(#{1,6})[ \t]+(\S.*)|^([^\s#*|>-].*)\n(=|-)[-=]{2,}[ \t]*$")
_ANCHOR = re.compile(r"\{#[^{}]*\}|</?a\b[^<>]*>|\]\([^()]*\)| #+$")
_ADR = r"(?:[a-z]{1,10}-)?adr(?:[-_ ]?[a-z]{1,8}(?=[-_]?\d))?"
_AFTER = r"(?![-/]?\d|\.\d)[]*_`~]*+(?:[ \t]*[-\u2013\u2014:.)|·\uff1a]+|(?=\s|$))\s*"
_ADR_LABEL = re.compile(rf"(?i)[\W\d]{{0,12}}?({_ADR}[-_ #:]{{0,2}}(\d{{1,8}}(?:-\d{{1,4}}){{0,3}}[a-z]?)){_AFTER}")
_OTHER_LABEL = re.compile(
    rf"[^\w]{{0,6}}(((?:[A-Z]{{1,6}}-)?(?:[A-Z]{{1,4}}[-_]?|(?i:{any_of(adr_words.DECISION_LABELS)}) ?#?))?"
    rf"(\d{{1,8}}(?:-\d{{1,4}}){{0,3}}[a-z]?)){_AFTER}"
)
_FIELD = re.compile(
    rf"(?im)^[^\w\n]{{0,8}}{any_of((*adr_words.DECISION_LABELS, 'status', 'rationale', 'why', 'chosen'))}[*_ ]*+(?::|$)"
)
_DATE_AT_END = re.compile(r"\s*[(\[][^()\[\]]{0,12}\d{4}[^()\[\]]{0,40}[)\]]$")
_NO_ENTRY = re.compile(r"(?i)\W*(?:(?:adr |decision )?template|title|short title|format|how to .*|index|example)\W*")
_FILE_LINK = re.compile(r"\]\(([^()\s#]{1,300})\.(?:md|markdown|mdx|rst|adoc)\b")
_LONGEST_SLUG = 40


class Entry(NamedTuple):
    id: str
    number: str
    title: str
    heading: str
    page: Page
    """Its text, with its own heading as the title."""
    last_line: int


class _Section(NamedTuple):
    level: int
    heading: str
    start: int
    end: int


def find(path: str, page: Page) -> list[Entry]:
    """Nothing, for a file that is one ADR or none."""
    is_named_so = adr_folders.is_named_as_log(path)
    text = page.text
    sections = _sections(text)
    chosen = _outermost([each for each in sections if _ADR_LABEL.match(each.heading)])
    if not is_named_so and len(chosen) < 2:
        return []
    chosen = chosen or _by_their_fields(text, sections)
    entries: dict[str, Entry] = {}
    line, position = page.first_line, 0
    for section in chosen:
        line += text.count("\n", position, section.start)
        position = section.start
        if entry := _entry(text, section, line):
            # Two entries may have the same number and title, as when one amends the other.
            names = (entry.id, *(f"{entry.id}-{count}" for count in range(2, 10)), f"{entry.id}-{line}")
            name = next(name for name in names if name not in entries)
            entries[name] = entry._replace(id=name)
    return list(entries.values())


def _sections(text: str) -> list[_Section]:
    sections: list[_Section] = []
    unended: list[int] = []
    for found in _HEADING.finditer(text):
        level = len(found[1]) if found[1] else "=-".index(found[4]) + 1
        while unended and sections[unended[-1]].level >= level:
            at = unended.pop()
            sections[at] = sections[at]._replace(end=found.start())
        unended.append(len(sections))
        heading = _ANCHOR.sub(lambda part: "]" * (part[0][0] == "]"), (found[2] or found[3])[:500].rstrip())
        sections.append(_Section(level, heading.strip(), found.start(), len(text)))
    return sections


def _outermost(sections: list[_Section]) -> list[_Section]:
    """A section within another is part of it, unless it has a number of its own."""
    kept: list[_Section] = []
    for section in sections:
        if kept and section.start < kept[-1].end:
            label = _ADR_LABEL.match(section.heading)
            if not label or label[1] in kept[-1].heading or any(label[1] in each.heading for each in kept[-50:]):
                continue
            kept[-1] = kept[-1]._replace(end=section.start)
        kept.append(section)
    return kept


def _by_their_fields(text: str, sections: list[_Section]) -> list[_Section]:
    """Where no heading says "ADR": those with a label such as `D-7`, or else with a decision or a date."""
    labels = [(each, _OTHER_LABEL.match(each.heading)) for each in sections]
    series = Counter(label[2] for _, label in labels if label and label[2])
    if series and series.most_common(1)[0][1] > 1:
        usual = series.most_common(1)[0][0]
        levels = {each.level for each, label in labels if label and label[2] == usual}
        return _outermost([each for each, label in labels if label and label[2] and each.level in levels])
    stating = [
        each
        for each in sections
        if not _FIELD.match(each.heading) and _FIELD.search(text[each.start : each.end].partition("\n")[2])
    ]
    stating = stating or [each for each in sections if dates.without_leading(each.heading) != each.heading]
    if not stating:
        return []
    # Outer headings group the decisions, by year or by topic, so the deepest of the most frequent levels is theirs.
    counts = Counter(each.level for each in stating)
    level = max(counts, key=lambda each: (counts[each], each))
    labelled = [each for each, label in labels if label and each.level == level]
    chosen = sorted({*labelled, *(each for each in stating if each.level == level)}, key=lambda each: each.start)
    return chosen if labelled or len(chosen) > 1 else []


def _entry(text: str, section: _Section, line: int) -> Entry | None:
    heading = section.heading
    label = _ADR_LABEL.match(heading) or _OTHER_LABEL.match(heading)
    name, number = (label[1], label.groups()[-1]) if label else ("", "")
    title = heading[label.end() :] if label else heading
    title = _DATE_AT_END.sub("", dates.without_leading(title)).strip("*_~ -:\u2013\u2014")
    if title.count("]") > title.count("["):
        title = title.removesuffix("]")
    below = text[section.start : section.end].partition("\n")[2]
    if _NO_ENTRY.fullmatch(title) or _points_elsewhere(text[section.start : section.end], number):
        return None
    # Its subheadings move up with its own heading. The underline of that stays as an empty line.
    below = re.sub(r"\A[-=]{3,}[ \t]*$", "", below, flags=re.MULTILINE)
    below = re.sub(rf"(?m)^#{{{section.level - 1}}}(?=##)", "", below)
    page = Page(NO_HEADER, f"# {heading}\n{below}", line)
    words = "-".join(re.findall(r"[^\W_]+", re.sub(r"[(\[][^])]*[])]", "", title).lower()))
    if len(words) > _LONGEST_SLUG:
        words = words[: _LONGEST_SLUG + 1].rpartition("-")[0] or words[:_LONGEST_SLUG]
    name = "-".join(filter(None, (*re.findall(r"[^\W_]+", name), words))) or f"line-{line}"
    last_line = line + page.text.rstrip("-*_ \t\n").count("\n")
    return Entry(name, number.lstrip("0") if number.isdigit() else "", title or name, heading, page, last_line)


def _points_elsewhere(text: str, number: str) -> bool:
    """In an index, each heading has a link to the file of that ADR."""
    numbers = (adr_folders.number_of(layout.adr_id(f"{link}.md")) for link in _FILE_LINK.findall(text))
    return number.isdigit() and str(int(number)) in numbers and "adr" in text.lower()
