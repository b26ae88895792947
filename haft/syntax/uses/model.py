"""What haft keeps of the code that a symbol uses. Importing this loads no parser."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from haft.syntax import languages

# Raise this when a change in this package changes any piece.
_ALGORITHM = 2

OPEN = "*"
"""Starts the name of an import that brings in names without listing them, as `#include` does."""


class Piece(Struct, frozen=True, gc=False, array_like=True):
    """All the statements that give one name its meaning, with the conditions around them."""

    digest: str
    spans: tuple[tuple[int, int], ...]
    """The first and last line, from 1, of each."""


type Pieces = dict[str, Piece]
"""By name. Under the symbol's own name is what surrounds or changes it, so there is always that one."""


def version(language: str) -> str:
    """Digests of two versions cannot be compared."""
    return f"{_ALGORITHM}-{languages.version(language)}"


def digests(pieces: Pieces) -> dict[str, str]:
    return {name: piece.digest for name, piece in pieces.items()}


def differing(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    """The names whose digests differ. A further open import is no change: the others still bring what they did."""
    names = (name for name in old.keys() | new.keys() if old.get(name) != new.get(name))
    return sorted(name for name in names if name in old or not name.startswith(OPEN))


def joined(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Some ranges in order, with those that overlap made one."""
    found: list[tuple[int, int]] = []
    for first, last in sorted(spans):
        if found and first <= found[-1][1]:
            found[-1] = (found[-1][0], max(last, found[-1][1]))
        else:
            found.append((first, last))
    return found
