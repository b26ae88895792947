"""Places as rules about imports see them. Like a module, a place has all that lies below it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from haft.drift.bindings import parse
from haft.drift.glob import is_pattern
from haft.facts.code.components import code_language_of
from haft.facts.files import Files
from haft.facts.resolve.languages import family_of, resolver_of
from haft.facts.resolve.resolver import Unresolved, Words
from haft.git.paths import is_within, parent, self_and_parents
from haft.rules.places import covers


def unit_of(place: str, path: str) -> str | None:
    """The file or directory by which a place covers a path: `src/*` covers src/db/pool.py by src/db."""
    outer, is_glob = _read(place)
    if not is_glob:
        return (outer or ".") if is_within(path, outer) else None
    if not is_within(path, parse(outer).root):
        return None
    return _matching_directory(outer, parent(path)) or (path if covers(outer, path) else None)


@lru_cache(maxsize=1 << 14)
def _matching_directory(glob: str, directory: str) -> str | None:
    """The highest that a glob matches, of a directory and those above it."""
    return next((each for each in reversed(list(self_and_parents(directory))) if each and covers(glob, each)), None)


def units_of(places: Iterable[str], path: str) -> set[str]:
    return {unit for place in places for each in with_directory(path) if (unit := unit_of(place, each))}


def with_directory(path: str) -> tuple[str, ...]:
    """In Rust, db.rs is the head of the directory db/ beside it."""
    return (path, f"{path[:-3]}/") if path.endswith(".rs") else (path,)


def has_parts(place: str) -> bool:
    """Whether it may cover several units, as `src/*` does and `src/**` does not."""
    return _read(place)[1]


def has_file(files: Files, place: str) -> bool:
    binding = parse(place)
    if files.has(binding.name) or files.has_directory(binding.name):
        return True
    return is_pattern(place) and bool(files.matching(binding.root, unit_of, place))


def existing(files: Files, places: Iterable[str]) -> list[str]:
    found = []
    # Each import that an unreadable file bears on says so.
    with suppress(Unresolved):
        for place in places:
            if place and place not in found and has_file(files, place):
                found.append(place)
    return found


def families_in(files: Files, place: str) -> frozenset[str]:
    """Those of the source files in a place. A place with none has only what a bundler imports, such as styles."""
    binding = parse(place)
    paths = files.within(binding.name) or files.matching(binding.root, unit_of, place)
    return frozenset(filter(None, map(family_of, set(map(code_language_of, paths))))) or frozenset({"javascript"})


def words_of_place(files: Files, family: str, place: str) -> Words:
    """What an import has to spell out to lead into a place from outside."""
    outer, is_glob = _read(place)
    if is_glob or not outer or any(overlaps(files.real(link), outer) for link in files.all_links()):
        return ()
    resolver = resolver_of(family)
    return resolver.words_of_file(files, outer) if files.has(outer) else resolver.words_of_directory(files, outer)


def overlaps(one: str, other: str) -> bool:
    return is_within(one, other) or is_within(other, one)


def any_of(each: Iterable[Words]) -> Words:
    """The words for several targets. If one has none, every file has to be read."""
    listed = list(each)
    return tuple(sorted({word for words in listed for word in words})) if all(listed) else ()


@lru_cache(maxsize=1 << 10)
def _read(place: str) -> tuple[str, bool]:
    """The place without an ending that means "and all below it", and whether what is left is a glob."""
    outer = place.rstrip("/").removesuffix("/**")
    return ("" if outer == "." else outer), is_pattern(outer)
