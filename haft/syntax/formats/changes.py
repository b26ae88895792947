"""The keys that differ between two versions of a file."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from msgspec import Struct

from haft.findings.data import How, KeyChange
from haft.syntax.formats import keys, lookup
from haft.syntax.formats.document import Document
from haft.syntax.formats.keys import Key
from haft.syntax.formats.secrets import hidden_by_neighbours, may_be_secret
from haft.syntax.formats.values import Kind, Value, meaning
from haft.syntax.formats.yaml_scalars import UNQUOTED

_MOST_NAMED = 50
_LONGEST_SHOWN = 40
_BEFORE_EXPRESSION = re.compile(r'\A(?:[\w-]+|"[^"]*")\s*[=:]\s*')


class _Difference(Struct, frozen=True, gc=False):
    key: Key
    how: How
    old: Value | None
    new: Value | None
    place: Value | None


def changes(old: Document, new: Document, key: str = "") -> tuple[list[KeyChange], int]:
    """The first of the narrowest keys that differ at or below one, and the number of the others.

    Of a key that came or went, its members go without saying.
    """
    olds, news = old.find(key), new.find(key)
    if not key and len(olds) > 1 and list(map(meaning, olds)) != list(map(meaning, news)) and _is_reordered(olds, news):
        return [KeyChange("", How.REORDERED)], 0
    differences = _between(olds, news, keys.parse(key) or (), None)
    hidden = cache(hidden_by_neighbours)
    named: dict[tuple[object, ...], KeyChange] = {}
    for difference in islice(differences, _MOST_NAMED):
        before, after = _shown(old, difference.old), _shown(new, difference.new)
        sides = (old, difference.old), (new, difference.new)
        says_nothing = before == after or (difference.how is How.CHANGED and None in (before, after))
        if says_nothing or any(may_be_secret(difference.key, value, hidden(side)) for side, value in sides):
            before = after = None
        line = new.line(difference.place) if difference.place else None
        change = KeyChange(keys.spell(difference.key), difference.how, before, after, line)
        # Several documents may have changed in the same way.
        named.setdefault((change.key, change.how, before, after), change)
    moves = list(islice(_moves(old, new, key), 1)) if key and len(named) < _MOST_NAMED else []
    return [*moves, *named.values()], sum(1 for _ in differences)


def _moves(old: Document, new: Document, key: str) -> Iterator[KeyChange]:
    """The values of a key that now apply somewhere else. If some came or went, that says enough."""
    olds, news = old.find(key), new.find(key)
    if len(olds) != len(news):
        return
    for before, after in zip(olds, news, strict=True):
        left, entered = old.position(before.start) + 1, new.position(after.start) + 1
        if left != entered:
            yield KeyChange(key, How.MOVED, str(left), str(entered), new.line(after))
        elif list(map(meaning, old.conditions(before))) != list(map(meaning, new.conditions(after))):
            yield KeyChange(key, How.CONDITION, line=new.line(after))


def _between(olds: list[Value], news: list[Value], key: Key, parent: Value | None) -> Iterator[_Difference]:
    """Compares all the values that have one key."""
    if list(map(meaning, olds)) == list(map(meaning, news)):
        return
    both = olds + news
    if all(value.kind is Kind.HEADING for value in both):
        yield from _in_members(olds, news, key, parent)
    else:
        is_numbered = max(len(olds), len(news)) > 1 and lookup.are_numbered(both)
        for position, old, new in _paired(olds, news):
            yield from _in_pair(old, new, (*key, position) if is_numbered else key, parent)


def _in_pair(old: Value | None, new: Value | None, key: Key, parent: Value | None) -> Iterator[_Difference]:
    if not key and (alone := old or new) and not (old and new) and alone.kind is Kind.MAPPING and alone.children:
        # A document has no key of its own to name.
        yield from _in_members([old] if old else [], [new] if new else [], key, parent)
    elif not old:
        yield _Difference(key, How.ADDED, None, new, new)
    elif not new:
        yield _Difference(key, How.REMOVED, old, None, parent)
    elif old.kind is not new.kind or old.children is None or new.children is None:
        yield _Difference(key, How.CHANGED, old, new, new)
    else:
        if (old.text, old.mark) != (new.text, new.mark):
            yield _Difference(key, How.CHANGED, old, new, new)
        if list(map(_named_meaning, old.children)) == list(map(_named_meaning, new.children)):
            return
        if old.kind is not Kind.LIST:
            yield from _in_members([old], [new], key, parent)
        elif _is_reordered(old.children, new.children):
            yield _Difference(key, How.REORDERED, None, None, new)
        else:
            for position, before, after in _paired(old.children, new.children):
                yield from _in_pair(before, after, (*key, position), new)


def _in_members(olds: list[Value], news: list[Value], key: Key, parent: Value | None) -> Iterator[_Difference]:
    place = news[0] if news else parent
    before, after = lookup.members(olds), lookup.members(news)
    is_explained = False
    for name in after | before:
        for difference in _between(before.get(name, []), after.get(name, []), (*key, name), place if key else None):
            is_explained = True
            yield difference
    if [name for name in before if name in after] != [name for name in after if name in before]:
        yield _Difference(key, How.REORDERED, None, None, place)
    elif not is_explained:
        # Repeated names changed places with others, or the text between elements changed.
        children = [[child for value in side for child in value.children or ()] for side in (olds, news)]
        yield _Difference(key, How.REORDERED if _is_reordered(*children) else How.CHANGED, None, None, place)


def _named_meaning(value: Value) -> tuple[str, str]:
    return ascii(value.name), meaning(value)


def _is_reordered(olds: list[Value], news: list[Value]) -> bool:
    return sorted(map(_named_meaning, olds)) == sorted(map(_named_meaning, news))


def _paired(olds: list[Value], news: list[Value]) -> Iterator[tuple[int, Value | None, Value | None]]:
    """The items of two lists that differ, each with its position. An item that only moved along is not among them."""
    for old_range, new_range in _differing_runs(list(map(meaning, olds)), list(map(meaning, news))):
        for old, new in zip(old_range, new_range, strict=False):
            if meaning(olds[old]) != meaning(news[new]):
                yield new, olds[old], news[new]
        yield from ((old, olds[old], None) for old in old_range[len(new_range) :])
        yield from ((new, None, news[new]) for new in new_range[len(old_range) :])


def _differing_runs(olds: list[str], news: list[str]) -> Iterator[tuple[range, range]]:
    """One pass over both lists, since difflib takes quadratic time on a long one."""
    old_end, new_end = len(olds), len(news)
    while old_end and new_end and olds[old_end - 1] == news[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    last_old = {item: position for position, item in enumerate(olds[:old_end])}
    last_new = {item: position for position, item in enumerate(news[:new_end])}
    old = new = old_start = new_start = 0
    while old < old_end and new < new_end:
        if olds[old] == news[new]:
            yield range(old_start, old), range(new_start, new)
            old = old_start = old + 1
            new = new_start = new + 1
        elif last_new.get(olds[old], -1) < new:
            old += 1
        elif last_old.get(news[new], -1) < old:
            new += 1
        else:
            old, new = old + 1, new + 1
    yield range(old_start, old_end), range(new_start, new_end)


def _shown(document: Document, value: Value | None) -> str | None:
    """A value in a few characters, if it is that short."""
    if value is None or (value.children and not value.text) or value.kind in {Kind.BLOCK, Kind.HEADING}:
        return None
    text = {Kind.MAPPING: "{}", Kind.LIST: "[]"}.get(value.kind, value.text)
    if value.kind is Kind.FLOAT and text.lstrip("-").isdigit():
        text += ".0"
    elif value.kind is Kind.EXPRESSION:
        text = _as_written(document, value)
    elif value.kind in {Kind.TEXT, Kind.ELEMENT} and not value.mark.startswith(UNQUOTED):
        text = json.dumps(text, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN and text.isprintable() else None


def _as_written(document: Document, value: Value) -> str:
    """An expression's own text is easier to read than its tokens."""
    written = document.source[value.start : value.end].decode()
    return _BEFORE_EXPRESSION.sub("", written) if value.name else written
