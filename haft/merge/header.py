"""Merges a record's header: fields one by one, lists as sets, and claims and rules by id."""

import re
from collections.abc import Callable
from contextlib import suppress

from haft.merge import parts, threeway
from haft.merge.parts import Part, Parts
from haft.merge.threeway import changed, is_contested
from haft.records import binding_keys, dates
from haft.records.compose import entries
from haft.records.model import RuleKind

type _Sides = tuple[Part | None, Part | None, Part | None]

_LISTS = binding_keys.IN_RECORD | {"depends_on", "related", "evidence", "supersedes", "tags", "targets"}
_WHOLE_LISTS = frozenset({"layers", "equals", "forbid_text", "require_text", "forbid_pattern", "require_pattern"})
"""In these lists of a rule the order counts, or the spaces at the ends of an item."""
_WORDS = frozenset({"id", "title", "claim", "hint", "min", "max", "in", "except", "allow", "equals", *RuleKind})
"""Their values are no dates, whatever they look like."""
_RANKS = {"superseded": 3, "deprecated": 2, "implemented": 1}
_RANKS |= dict.fromkeys(("", "active", "draft", "stale", "refresh_due", "addressed"), 0)


def merge_header(base: str, ours: str, theirs: str, within: str = "") -> str:
    """Raises RecordError if a side cannot be taken apart."""
    if not is_contested(base, ours, theirs):
        return changed(base, ours, theirs)
    sides = [parts.fields(text) for text in (base, ours, theirs)]
    return _entries(sides, lambda name, each: _field(name, f"{within} {name}", each))


def _entries(sides: list[Parts], merge: Callable[[str, _Sides], str]) -> str:
    base, ours, theirs = (side.entries for side in sides)
    merged, added = [], (ours.keys() | theirs.keys()) - base.keys()
    for key in threeway.order(list(base), list(ours), list(theirs)):
        each = base.get(key), ours.get(key), theirs.get(key)
        before, one, other = (part.text if part else "" for part in each)
        if not is_contested(before, one, other):
            text = changed(before, one, other)
        elif key.startswith(parts.COMMENT):
            text = min(one, other)
        else:
            lines = parts.lines_of(merge(key, each))
            # A comment that outlived its entry in an earlier merge now stands by itself.
            while lines and parts.COMMENT + lines[-1].strip() in added:
                lines.pop()
            text = "".join(lines)
        if text:
            merged += [threeway.either(*(part.above if part else "" for part in each)), text]
    return "".join(merged) + threeway.either(*(side.below for side in sides))


def _field(name: str, place: str, sides: _Sides) -> str:
    values = [part.value for part in sides if part and part.value]
    is_list = all(isinstance(value, list) or (name in _LISTS and isinstance(value, str)) for value in values)
    is_list = is_list and name not in _WHOLE_LISTS
    return _list(name, place, sides) if values and is_list else _value(name, place, sides)


def _list(name: str, place: str, sides: _Sides) -> str:
    lists = [parts.items(name, part) for part in sides]
    if name == "claims":
        lists[1:] = [
            each._replace(entries=threeway.renamed(lists[0].entries, each.entries, _likeness)) for each in lists[1:]
        ]
    indents = [each.indent for each in lists[1:] if each.indent is not None]
    indent = min(indents, key=lambda each: (each == lists[0].indent, each)) if indents else "  "
    fallback = lists[0].head or f"{name}:\n"
    heads = [Part("", each.head or fallback, "") for each in lists]

    def item(key: str, each: _Sides) -> str:
        if not all(each[1:]) or not any(isinstance(part.value, dict) for part in each if part):
            return _value("", f"{place} {key}", each)
        merged = merge_header(_as_mapping(each[0]), _as_mapping(each[1]), _as_mapping(each[2]), f"{place} {key}")
        return re.sub(r"(?m)^  (?=[^#\s])", "- ", _indented(merged, "  "), count=1)

    return _value(name, place, (heads[0], heads[1], heads[2])) + _indented(_entries(lists, item), indent)


def _likeness(one: Part, other: Part) -> float:
    """A claim with no id is known by its words, and once they change by its place. Below 0 is "never the same"."""
    has_id = any(not part.value or (isinstance(part.value, dict) and "id" in part.value) for part in (one, other))
    return -1 if has_id else 0


def _as_mapping(item: Part | None) -> str:
    if item is None or not isinstance(item.value, dict):
        return f"claim: {item.text[1:].lstrip()}" if item else ""
    if (text := item.text[1:].lstrip()).startswith("{"):
        return "".join(f"{entry}\n" for entry in entries(parts.plain(item.value)))
    return re.sub(rf"\n {{1,{len(item.text) - len(text)}}}", "\n", text)


def _indented(text: str, indent: str) -> str:
    lines = parts.lines_of(text)
    return "".join(line if line == "\n" or threeway.MARKER.match(line) else indent + line for line in lines)


def _value(name: str, place: str, sides: _Sides) -> str:
    base, ours, theirs = sides
    texts = [part.text if part else "" for part in sides]
    before, one, other = (part.value if part else None for part in sides)
    if not is_contested(before, one, other):
        holding = [part for part in (ours, theirs) if part and part.value == changed(before, one, other)]
    elif winner := _winner(name, [part for part in (ours, theirs) if part]):
        holding = [winner]
    elif base and ours and theirs and any(text.count("\n") > 1 for text in texts):
        return threeway.lines(place, *texts)
    else:
        return threeway.conflict(place, texts[1], texts[2])
    if any(text.count("\n") > 1 for text in texts) and any(parts.comments(part) for part in sides if part):
        return threeway.lines(place, *texts)
    remarks = ["".join(parts.comments(part)) if part else "" for part in sides]
    remark = _remark(*remarks)
    if not holding:
        return f"{remark.strip()}\n" if remark and remark != remarks[0] else ""
    bare = min((_bare(part) == (base and _bare(base)), _bare(part)) for part in holding)[1]
    return f"{bare}{remark}\n"


def _bare(part: Part) -> str:
    return part.text[:-1].removesuffix("".join(parts.comments(part)))


def _remark(base: str, ours: str, theirs: str) -> str:
    if not is_contested(base, ours, theirs):
        return changed(base, ours, theirs)
    shorter, longer = sorted((ours, theirs), key=lambda text: (len(text), text))
    return longer if shorter in longer else shorter + longer


def _winner(name: str, sides: list[Part]) -> Part | None:
    """Of two changed values the one that holds, where there is a rule. A missing date is the latest of all."""
    if name in _WORDS or not all(isinstance(part.value, str) for part in sides):
        return None
    if name == "status":
        if any(str(part.value).lower() not in _RANKS for part in sides):
            return None
        return max(sides, key=lambda part: (_RANKS[str(part.value).lower()], part.text))
    if name == "version" and all(str(part.value).isdecimal() for part in sides):
        return max(sides, key=lambda part: (len(part.value), part.value))
    with suppress(ValueError):
        dated = [(dates.parse(str(part.value), end_of_day=True), part.text, part) for part in sides if part.value]
        return min(dated)[2]
    return None
