"""Merges a record's Markdown: by section, and within a section by line."""

import re
from collections import Counter

from haft.git.merging import line_edits
from haft.merge import threeway
from haft.records.markdown import prose

_HEADING = re.compile(r"^#{1,6}[ \t].*", re.MULTILINE)
# Each of the Go haft's entries stands for itself, though two of one day have the same heading.
_ENTRY = re.compile(r"## (?:Impact Measurement|Waiver)\b")


def merge_body(base: str | None, ours: str, theirs: str) -> str:
    if not threeway.is_contested(base, ours, theirs):
        return theirs if ours == base else ours
    old = _sections(base or "")
    one, other = (_named_as(old, _sections(text)) for text in (ours, theirs))
    merged = []
    for key in threeway.order(list(old), list(one), list(other)):
        place = key.split("\n")[0].lstrip("# \t") or "the text"
        # A section that only one side has is new, unless the base has it too.
        before = old.get(key, "") if base is not None or key not in one or key not in other else None
        sides = one.get(key, ""), other.get(key, "")
        if key and not all(sides) and threeway.is_contested(before, *sides):
            merged.append(threeway.conflict(place, *sides))
        elif key not in old and all(sides) and base is not None:
            heading = sides[0][: sides[0].index(key.split("\n")[0])] + key.split("\n")[0] + "\n"
            shared = heading if all(side.startswith(heading) for side in sides) else ""
            merged.append(threeway.lines(place, shared, *sides))
        else:
            merged.append(threeway.lines(place, before, *sides))
    return "".join(merged)


def _sections(text: str) -> dict[str, str]:
    """By heading and its count. What precedes the first is under "". A section starts with its blank lines."""
    sections, key, start, seen = {}, "", 0, Counter[str]()
    headings = [*_HEADING.finditer(prose(text)), None]
    for heading in headings:
        end = heading.start() if heading else len(text)
        while heading and end > start and text[max(end - 2, 0) : end] in {"\n", "\n\n"}:
            end -= 1
        name = key + text[start:end] if _ENTRY.match(key) else key
        seen[name] += 1
        sections[name and f"{name}{seen[name]}"] = text[start:end]
        key, start = (text[heading.start() : heading.end()] + "\n" if heading else ""), end
    return sections


def _named_as(base: dict[str, str], side: dict[str, str]) -> dict[str, str]:
    """Give a section whose heading was reworded its old key, so that it meets the other side's edits."""
    old, names = list(base), dict[str, str]()
    for start, end, new in line_edits(old, list(side)):
        gone, fresh = [key for key in old[start:end] if key not in side], [key for key in new if key not in base]
        names |= dict(zip(fresh, gone, strict=False))
    return {names.get(key, key): text for key, text in side.items()}
