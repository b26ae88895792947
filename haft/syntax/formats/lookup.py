"""The values that a key names, and the keys that a file has."""

from collections import deque
from collections.abc import Iterator
from itertools import zip_longest
lazy from difflib import get_close_matches

from haft.syntax.formats.keys import Key, parse, spell, unquoted
from haft.syntax.formats.values import Kind, Value

_REPEATABLE = frozenset({Kind.ELEMENT, Kind.BLOCK})
_MOST_SUGGESTED = 5
_MOST_SEARCHED = 50_000
_MOST_COMPARED = 10_000


def find(roots: list[Value], key: Key) -> list[Value]:
    """Every value with this key: one in each document that has it, and several where a name is repeated."""
    found = roots
    previous: str | int = 0
    for step in key:
        if isinstance(step, str):
            found = [child for value in found for child in value.children or () if child.name == step]
        elif isinstance(previous, str) and are_numbered(found):
            found = found[step : step + 1]
        else:
            lists = [value.children or [] for value in found if value.kind is Kind.LIST]
            found = [items[step] for items in lists if step < len(items)]
        previous = step
    return found


def are_numbered(values: list[Value]) -> bool:
    """Whether a position picks one of these values of one name. XML and HCL write a list by repeating a name."""
    return all(value.kind in _REPEATABLE for value in values)


def members(values: list[Value]) -> dict[str, list[Value]]:
    """The children of some values, by name."""
    named: dict[str, list[Value]] = {}
    for value in values:
        for child in value.children or ():
            if child.name is not None:
                named.setdefault(child.name, []).append(child)
    return named


def below(values: list[Value], key: Key) -> Iterator[tuple[Key, list[Value]]]:
    """The keys that are one step longer than that of these values, each with its own values."""
    for name, named in members(values).items():
        yield (*key, name), named
    if len(values) > 1 and are_numbered(values):
        items = [[value] for value in values]
    else:
        lists = [value.children for value in values if value.kind is Kind.LIST and value.children]
        items = [[item for item in same if item] for same in zip_longest(*lists)]
    for position, same in enumerate(items):
        yield (*key, position), same


def starting_with(values: list[Value], typed: str, key: Key = ()) -> Iterator[tuple[Key, list[Value]]]:
    """The shortest keys below these values that, without their quotes, start with some text."""
    for longer, inner in below(values, key):
        text = unquoted(longer)
        if text.startswith(typed):
            yield longer, inner
        elif typed.startswith((text + ".", text + "[")):
            yield from starting_with(inner, typed, longer)


def completions(roots: list[Value], typed: str) -> list[str]:
    """The keys that start with some text, as far as the end of the step that it is in.

    They have no quotes, which a shell would remove. A lone key comes with the keys below it, or a shell would take it
    for the whole word.
    """
    found = list(starting_with(roots, typed.replace('"', "")))
    if len(found) == 1:
        key, values = found[0]
        found += below(values, key)
    return list(dict.fromkeys(unquoted(key) for key, _ in found))


def nearest(roots: list[Value], text: str) -> list[str]:
    """The keys that someone may have meant by one that does not exist."""
    wanted = _letters(text)
    spelled = [spell(key) for key, _ in everything_in(roots)]
    # The quotes were left out, the case is wrong, or only the end was given.
    if same := [each for each in spelled if f".{_letters(each)}".endswith(f".{wanted}")]:
        return same[:_MOST_SUGGESTED]
    key = parse(text) or (text,)
    known = next(key[:length] for length in reversed(range(len(key))) if not length or find(roots, key[:length]))
    longer = [each for each, _ in below(find(roots, known), known)]
    by_last_step = {str(each[-1]): each for each in longer[:_MOST_COMPARED]}
    similar = [by_last_step[step] for step in get_close_matches(str(key[len(known)]), by_last_step, _MOST_SUGGESTED)]
    rest = key[len(known) + 1 :]
    mended = [spell(each + rest if find(roots, each + rest) else each) for each in similar]
    last_name = "." + wanted.rpartition(".")[2]
    namesakes = [each for each in spelled if f".{_letters(each)}".endswith(last_name)]
    suggested = mended + namesakes or [spell(each) for each in longer or [known] if each]
    return list(dict.fromkeys(suggested))[:_MOST_SUGGESTED]


def _letters(text: str) -> str:
    return text.replace('"', "").casefold()


def everything_in(roots: list[Value]) -> Iterator[tuple[Key, list[Value]]]:
    """Each key with its values, the shorter keys first. In a very large file the longest are left out."""
    waiting = deque(below(roots, ()))
    for _ in range(_MOST_SEARCHED):
        if not waiting:
            return
        key, values = waiting.popleft()
        yield key, values
        waiting += below(values, key)
