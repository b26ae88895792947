"""Merges a record's Markdown: by section, and within a section by line."""

import re
from collections import Counter

from haft.merge import threeway
from haft.records.gohaft_text import is_appended_section
from haft.records.markdown import prose

_HEADING = re.compile(r"^(#{1,6})[ \t].*", re.MULTILINE)


def merge_body(base: str | None, ours: str, theirs: str, place: str = "the text", above: int = 0) -> str:
    """`above` is the level of the heading that these texts start with, if they are one section."""
    if not threeway.is_contested(base, ours, theirs):
        return theirs if ours == base else ours
    headings = [[each[0] for each in _headings(text, above)] for text in (base or "", ours, theirs)]
    if not any(headings):
        return threeway.lines(place, base, ours, theirs)
    # Where a new heading splits a section, only the lines tell in which half the other side's edit belongs.
    if base and _only_new_headings(*headings) and (_splits(base, ours) or _splits(base, theirs)):
        merged = threeway.lines(place, base, ours, theirs)
        if not threeway.MARKER.search(merged):
            return merged
    level = min(len(heading.split()[0]) for each in headings for heading in each)
    old = _sections(base or "", above, level)
    one, other = (threeway.renamed(old, _sections(text, above, level), _likeness) for text in (ours, theirs))
    parts = []
    for key in threeway.order(list(old), list(one), list(other)):
        name = key.split("\n")[0].lstrip("# \t") or place
        sides = one.get(key, ""), other.get(key, "")
        before = old.get(key, "") if base is not None or not all(sides) else None
        if key and not all(sides) and threeway.is_contested(before, *sides):
            parts.append(threeway.conflict(name, *sides))
            continue
        if key and before == "" and all(sides):
            before = min(side[: side.index("\n", len(side) - len(side.lstrip())) + 1] for side in sides)
        parts.append(merge_body(before, *sides, name, level))
    return "".join(parts)


def _headings(text: str, above: int) -> list[re.Match[str]]:
    found = list(_HEADING.finditer(prose(text)))
    return [each for each in found if len(each[1]) > above]


def _only_new_headings(base: list[str], ours: list[str], theirs: list[str]) -> bool:
    """Whether the old headings all stand as they were, and no heading could be taken for another."""
    old = set(base)
    new = [heading for side in (ours, theirs) for heading in side if heading not in old]
    is_kept = all([heading for heading in side if heading in old] == base for side in (ours, theirs))
    return is_kept and len(old) == len(base) and len(set(new)) == len(new)


def _splits(base: str, side: str) -> bool:
    old, is_under_new = set(base.split("\n")), False
    for line in filter(None, side.split("\n")):
        if _HEADING.match(line):
            is_under_new = line not in old
        elif is_under_new and line in old:
            return True
    return False


def _sections(text: str, above: int, level: int) -> dict[str, str]:
    """By heading and its count. What precedes the first is under "". A section starts with its blank lines."""
    sections, key, start, seen = {}, "", 0, Counter[str]()
    for heading in [*(each for each in _headings(text, above) if len(each[1]) == level), None]:
        end = heading.start() if heading else len(text)
        while heading and end > start and text[max(end - 2, 0) : end] in {"\n", "\n\n"}:
            end -= 1
        # Appended sections can share a heading, so their whole text identifies them.
        name = key + text[start:end] if is_appended_section(key) else key
        seen[name] += 1
        sections[name and f"{name}{seen[name]}"] = text[start:end]
        key, start = (text[heading.start() : heading.end()] + "\n" if heading else ""), end
    return sections


def _likeness(one: str, other: str) -> float:
    """The share of the shorter section's lines that the other has too, or that of their words."""
    lines = [{line for line in text.split("\n") if line and line[0] != "#"} for text in (one, other)]
    words = [set(re.findall(r"\w+", text)) for text in (one, other)]
    by_line = len(lines[0] & lines[1]) / max(min(map(len, lines)), 1)
    return max(by_line, 2 * len(words[0] & words[1]) / max(sum(map(len, words)), 1))
