"""The keys that one which has gone may have become."""

from collections.abc import Iterator

from haft.syntax.formats import keys, lookup
from haft.syntax.formats.document import Document
from haft.syntax.formats.keys import Key
from haft.syntax.formats.values import Kind, Value, descend, meaning

_FEWEST_VALUES = 6
"""Many small values are alike by chance, as the versions of two dependencies are."""


def candidates(old: Document, text: str, before: Document | None, after: Document) -> Iterator[tuple[str, bool]]:
    """Those of the keys that a file has gained, each with whether it has the very same data.

    `old` is the file that had the key. `before` and `after` are two versions of that file, or of another.
    """
    key = keys.parse(text)
    values = old.find(text)
    if not key or not values or isinstance(key[-1], int):
        return
    # A name that stands in several places, such as `version`, says little.
    is_telling = sum(value.name == key[-1] for value in descend(old.roots)) == len(values)
    may_be_renamed = _is_distinctive(values)
    meanings = list(map(meaning, values))
    for other, others in lookup.everything_in(after.roots):
        is_namesake = other == key or (is_telling and other[-1] == key[-1])
        if is_namesake or (may_be_renamed and other[:-1] == key[:-1]):
            is_same = list(map(meaning, others)) == meanings
            if (is_namesake or is_same) and not _has(before, other):
                yield keys.spell(other), is_same


def _is_distinctive(values: list[Value]) -> bool:
    return values[0].kind is Kind.BLOCK or sum(1 for _ in descend(values)) >= _FEWEST_VALUES


def _has(document: Document | None, key: Key) -> bool:
    return document is not None and bool(lookup.find(document.roots, key))
