"""What a rule has found."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

MOST_PLACES = 1000
"""In one file, further violations of one target are only counted."""
NO_FILE = ""


class Violation(Struct, frozen=True, gc=False):
    """All the violations of one target in one file, or one reason why a rule cannot be checked."""

    target: str
    """As the rule has it. A waiver names it."""
    path: str
    """It is NO_FILE if no file is at fault, as for a missing dependency."""
    places: tuple[tuple[int, str], ...]
    """Each line, with what is wrong there: "imports requests"."""
    count: int = 1
    is_unchecked: bool = False
    sees_nothing: bool = False
    """The rule is unchecked because its scope, or a place that it names, has no file."""
    empty_place: str = ""
    """That place, if it is one."""


def broken(target: str, path: str, places: Iterable[tuple[int, str]], count: int = 0) -> list[Violation]:
    """Nothing if there are no places. Give `count` if they are only the first ones."""
    found = sorted(places)
    return [Violation(target, path, tuple(found[:MOST_PLACES]), count or len(found))] if found else []


def unchecked(target: str, path: str, cause: str, line: int = 1) -> Violation:
    return Violation(target, path, ((line, cause),), is_unchecked=True)


def has_no_file(target: str, place: str) -> Violation:
    return replace(sees_nothing(target, f"{place} matches no file"), empty_place=place)


def sees_nothing(target: str, cause: str) -> Violation:
    return Violation(target, NO_FILE, ((1, cause),), is_unchecked=True, sees_nothing=True)
