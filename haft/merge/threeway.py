"""Three-way merges of values, orders and lines. None of them depends on which side is ours."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from haft.git.merging import line_edits
from haft.records.gohaft_text import listed_bindings

MARKER = re.compile(r"^(?:<{7} ours \((.*)\)|={7}|>{7} theirs)$", re.MULTILINE)
# Blank lines belong to the line below them. On their own they would match each other anywhere.
_LINE = re.compile(r"\s*+.+\n|\s+")
_BARE_LINE = re.compile(r".*\n")
_OPENING = re.compile(r"\s*(?:#{1,6}[ \t]|\[[^]]*\]\s*$)")
"""A heading, or a table in TOML. What stands below one is part of it."""
_MOST_RENAMED = 50


class _Edit(NamedTuple):
    start: int
    end: int
    lines: list[str]
    side: int


def is_contested[T](base: T, ours: T, theirs: T) -> bool:
    return base != ours != theirs != base


def changed[T](base: T, ours: T, theirs: T) -> T:
    """What holds, where that is not contested."""
    return theirs if ours == base else ours


def either(base: str, ours: str, theirs: str) -> str:
    """For layout, where two changes are not worth a conflict."""
    return max(ours, theirs) if is_contested(base, ours, theirs) else changed(base, ours, theirs)


def conflict(place: str, ours: str, theirs: str) -> str:
    return f"<<<<<<< ours ({' '.join(place.split())})\n{ours}=======\n{theirs}>>>>>>> theirs\n"


def order(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """The keys of both sides. One that only a side has stays behind the key that it followed there."""
    shared = set(ours) & set(theirs)
    old = shared.intersection(base)

    def is_unmoved(side: Sequence[str]) -> bool:
        return [key for key in side if key in old] == [key for key in base if key in old]

    spine = min((is_unmoved(side), [key for key in side if key in shared]) for side in (ours, theirs))[1]
    runs: dict[str | None, list[list[str]]] = {key: [[], []] for key in (None, *spine)}
    for number, side in enumerate((ours, theirs)):
        anchor = None
        for key in side:
            if key in shared:
                anchor = key
            else:
                runs[anchor][number].append(key)
    merged = []
    for anchor, pair in runs.items():
        first, second = sorted(pair, key=lambda run: run[-1:])
        merged += [*([] if anchor is None else [anchor]), *first, *second]
    return merged


def renamed[T](base: dict[str, T], side: dict[str, T], likeness: Callable[[T, T], float]) -> dict[str, T]:
    """Give an entry whose key was reworded its old key, so that it meets the other side's edits.

    It is the one most like the old entry, or else the only one that stands where that stood.
    """
    gone, fresh = [key for key in base if key not in side], [key for key in side if key not in base]
    pairs = [
        (-likeness(base[old], side[new]), old, new) for old in gone[:_MOST_RENAMED] for new in fresh[:_MOST_RENAMED]
    ]
    names: dict[str, str] = {}
    for score, old, new in sorted(pairs):
        if score <= -0.5 and new not in names and old not in names.values():
            names[new] = old
    old_keys, unmatched = list(base), set(gone) - set(names.values())
    for start, end, keys in line_edits(old_keys, [names.get(key, key) for key in side]):
        olds = [key for key in old_keys[start:end] if key in unmatched]
        if len(olds) == len(news := [key for key in keys if key not in base]):
            names |= {new: old for old, new in zip(olds, news, strict=True) if likeness(base[old], side[new]) >= 0}
    return {names.get(key, key): value for key, value in side.items()}


def members(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Lists as sets."""
    removed = set(base) - (set(ours) & set(theirs))
    return [key for key in order(base, *(list(dict.fromkeys(side)) for side in (ours, theirs))) if key not in removed]


def lines(place: str, base: str | None, ours: str, theirs: str) -> str:
    """Merge texts that end in a newline. With no base, whatever differs may be two edits of one line.

    Unlike git, this takes edits of adjacent lines, and keeps what both sides added at one place.
    """
    if not is_contested(base, ours, theirs):
        return theirs if ours == base else ours
    merged = _merge(_LINE, place, base, ours, theirs)
    # An edit at the start of a paragraph moves its blank line, which looks like an edit of the line below.
    if MARKER.search(merged) and not MARKER.search(other := _merge(_BARE_LINE, place, base, ours, theirs)):
        return other
    return merged


def _merge(line: re.Pattern[str], place: str, base: str | None, ours: str, theirs: str) -> str:
    sides = [line.findall(text) for text in (ours, theirs)]
    old = _common(*sides) if base is None else line.findall(base)
    edits = [_Edit(*edit, number) for number, side in enumerate(sides) for edit in line_edits(old, side)]
    merged, done = [], 0
    for group in _overlapping(sorted(edits)):
        start, end = group[0].start, max(edit.end for edit in group)
        one, other = (_applied(old, start, end, [edit for edit in group if edit.side == side]) for side in (0, 1))
        merged += [*old[done:start], *_resolve(place, old[start:end], one, other, is_guessed=base is None)]
        done = end
    return "".join([*merged, *old[done:]])


def _common(one: list[str], other: list[str]) -> list[str]:
    first, second = sorted((one, other))
    gone = {number for start, end, _ in line_edits(first, second) for number in range(start, end)}
    return [line for number, line in enumerate(first) if number not in gone]


def _overlapping(edits: list[_Edit]) -> Iterator[list[_Edit]]:
    """The edits have to be in order."""
    group: list[_Edit] = []
    end = 0
    for number, edit in enumerate(edits):
        neighbours = edits[max(number - 2, 0) : number + 3]
        if edit.start == edit.end and any(_repeats(other, edit) for other in neighbours):
            continue
        if group and edit.start >= end and edit[:2] != group[-1][:2]:
            yield group
            group = []
        group.append(edit)
        end = max(end, edit.end)
    if group:
        yield group


def _repeats(other: _Edit, insertion: _Edit) -> bool:
    """Whether the other side inserted these lines too, as part of a replacement that they border on."""
    borders = other.start < other.end and insertion.start in (other.start, other.end)
    return borders and other.side != insertion.side and _holds(other.lines, insertion.lines)


def _applied(old: list[str], start: int, end: int, edits: list[_Edit]) -> list[str]:
    new: list[str] = []
    for edit in edits:
        new += [*old[start : edit.start], *edit.lines]
        start = edit.end
    return new + old[start:end]


def _resolve(place: str, base: list[str], ours: list[str], theirs: list[str], *, is_guessed: bool) -> list[str]:
    if not is_contested(base, ours, theirs):
        return changed(base, ours, theirs)
    known = set(base)
    shorter, longer = sorted((ours, theirs), key=lambda side: (len(side), side))
    for whole, part in ((longer, shorter), (shorter, longer)):
        # One side has all of the other's change. A deletion leaves no lines to tell that by.
        added, removed = [line for line in part if line not in known], known - set(part)
        if len(part) >= len(base) and (added or not base) and _holds(whole, added) and removed.isdisjoint(whole):
            return whole
    if not base and not is_guessed and set(ours).isdisjoint(theirs):
        first, second = sorted((ours, theirs), key=lambda side: (any(map(_OPENING.match, side)), _opens(side), side))
        if _opens(second) or not any(map(_OPENING.match, first)):
            return first + second
    if len(base) == len(ours) == len(theirs):
        rows = [_one_line(*row) for row in zip(base, ours, theirs, strict=True)]
        if all(rows):
            return rows
    gap = "\n" if all(side[0][0] == "\n" for side in (ours, theirs) if side) else ""
    return [gap + conflict(place, *("".join(side).removeprefix(gap) for side in (ours, theirs)))]


def _one_line(base: str, ours: str, theirs: str) -> str:
    """The merged line, or "" if there is none. A line that lists bindings is merged item by item."""
    if not is_contested(base, ours, theirs):
        return changed(base, ours, theirs)
    listed = [found for line in (base, ours, theirs) if (found := listed_bindings(line))]
    if len(listed) < 3:
        return ""
    label, _ = listed[0]
    bindings = members(*(items for _, items in listed))
    return label + ", ".join(bindings) + "\n"


def _opens(block: list[str]) -> bool:
    return bool(_OPENING.match("".join(block).lstrip().partition("\n")[0]))


def _holds(whole: list[str], part: list[str]) -> bool:
    rest = iter(whole)
    return all(line in rest for line in part)
