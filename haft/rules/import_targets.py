"""Works out what the target of a rule about imports means: a module's name, some places, or both."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache

from msgspec import Struct

from haft.drift.bindings import parse
from haft.drift.glob import is_pattern
from haft.facts.files import Files
from haft.facts.resolve.languages import family_of, resolver_of
from haft.facts.resolve.resolver import Resolver, Unresolved, Words, last_part
from haft.git.paths import is_within, self_and_parents
from haft.records.binding_keys import tidy_binding
from haft.records.set_aside import is_set_aside
from haft.rules.places import covers
from haft.syntax.languages import language_of

_ALL_BELOW = re.compile(r"(?:(?:/|\.|::)\*+|/\.\.\.|/)$")
"""A module has its submodules anyway."""
_QUALIFIED = re.compile(r"@[^/]|[\w-]+(?:\.[\w-]+)+/|[\w-]+[^/]*$|\w+:")
"""It starts with a scope, a host or a scheme, or it has no slash."""
_ALIAS = re.compile(r"[@~]/|\$lib/")
_FILE_NAME = re.compile(r"[^./]+\.(?:pyi?|[cm]?ts|[jt]sx|go|rs|java)")


class Standing(Enum):
    KNOWN = auto()
    """The repository has it, or it is known as a library."""
    NAME = auto()
    """It could be the name of a library."""
    NO_FILE = auto()
    NO_NAME = auto()
    """No import in this language can have such a name."""


class Target(Struct, frozen=True):
    """A target as the files of one family of languages see it."""

    text: str
    name: str = ""
    places: tuple[str, ...] = ()
    is_place: bool = False
    """Whether it is meant as a place, so that it says nothing unless imports can be resolved to it."""
    standing: Standing = Standing.KNOWN
    words: Words = ()


def read_target(files: Files, family: str, text: str) -> Target:
    resolver = resolver_of(family)
    place = tidy_binding(text)
    name = resolver.spelled(_ALL_BELOW.sub("", text))
    has_ending = "/" in text and language_of(text) is not None
    is_marked = text.endswith("/") or text.startswith(("/", "./", "../"))
    is_written_as_place = is_marked or has_ending or is_pattern(text) or text.endswith("/...")
    if text.endswith("/..."):
        place = tidy_binding(text.removesuffix("..."))

    def target(name: str, places: Iterable[str], standing: Standing, *, is_place: bool = False) -> Target:
        found = tuple(dict.fromkeys(places))
        return Target(text, name, found, is_place, standing, _words(files, family, name, found))

    is_there = has_file(files, place)
    if is_there and is_written_as_place:
        is_also_name = ("/" not in text and text[0] != "*") or (not resolver.ENDINGS and not is_marked)
        is_header = not resolver.ENDINGS and resolver.is_outside(files, name)
        return target(name if is_also_name else "", [place], Standing.KNOWN, is_place="/" in text and not is_header)
    if not is_marked and resolver.is_outside(files, name):
        return target(name, [], Standing.KNOWN)
    places = [place] if is_there else _existing(files, _meant_places(files, resolver, text, name))
    if places:
        is_place = is_there and "/" in text
        is_seen = is_place or any(_has_family(files, each, family) for each in places)
        return target(name, places if is_seen else [], Standing.KNOWN, is_place=is_place)
    is_lost = is_marked and not (_QUALIFIED.match(text) and text.endswith("/"))
    if resolver.ENDINGS:
        is_lost |= _looks_like_a_path(files, text) or (is_written_as_place and not _QUALIFIED.match(text))
    else:
        is_lost |= is_written_as_place and files.has_directory(text.partition("/")[0])
    if is_lost:
        return target("" if is_marked else name, [], Standing.NO_FILE, is_place=True)
    return target(name, [], Standing.NAME if resolver.can_name(files, name) else Standing.NO_NAME)


def places_named(files: Files, family: str, text: str) -> list[str]:
    """The places that a layer stands for, if it is written as the name of a module in one family of languages."""
    resolver = resolver_of(family)
    name = resolver.spelled(_ALL_BELOW.sub("", text))
    found = _existing(files, resolver.places_named(files, name))
    found += _existing(files, (text + ending for ending in resolver.ENDINGS))
    return [place for place in found if _has_family(files, place, family)]


def has_file(files: Files, place: str) -> bool:
    binding = parse(place)
    if files.has(binding.name) or files.has_directory(binding.name):
        return True
    return is_pattern(place) and any(unit_of(place, path) for path in files.within(binding.root))


def families_in(files: Files, place: str) -> frozenset[str]:
    """Those of the source files in a place. A place with none has only what a bundler imports, such as styles."""
    paths = files.within(parse(place).name) or [
        path for path in files.within(parse(place).root) if unit_of(place, path)
    ]
    return frozenset(filter(None, map(family_of, set(map(language_of, paths))))) or frozenset({"javascript"})


def unit_of(place: str, path: str) -> str | None:
    """The file or directory by which a place covers a path. Like a module, it has all that lies below it."""
    outer = _without_tail(place)
    if not is_pattern(outer):
        return outer if is_within(path, parse(outer).name) else None
    return next((each for each in reversed(list(self_and_parents(path))) if each and covers(outer, each)), None)


def is_named(name: str, target: str, separator: str) -> bool:
    """Whether a name is that of a target, or of something within it."""
    if not is_pattern(target):
        return name == target or name.startswith(target + separator)
    return unit_of(target.replace(separator, "/"), name.replace(separator, "/")) is not None


def with_directory(path: str) -> tuple[str, ...]:
    """In Rust, db.rs is the head of the directory db/ beside it."""
    return (path, f"{path[:-3]}/") if path.endswith(".rs") else (path,)


@lru_cache(maxsize=1 << 10)
def _without_tail(place: str) -> str:
    return place.rstrip("/").removesuffix("/**") or "."


def _meant_places(files: Files, resolver: Resolver, text: str, name: str) -> Iterator[str]:
    """Where else than at its very path a target may be."""
    yield from resolver.aliased(files, name)
    if is_pattern(text) or text.endswith("/") or not resolver.ENDINGS:
        return
    if "/" in text:
        yield from (text + ending for ending in resolver.ENDINGS)
        ends = [*files.directories_named(last_part(text))]
        ends += [path for ending in resolver.ENDINGS for path in files.named(last_part(text) + ending)]
        is_host = _QUALIFIED.match(text) or language_of(text)
        yield from (each for each in ends if not is_host and f"/{text}" in f"/{each}" and not is_set_aside(f"{each}/"))
    elif text.endswith(resolver.ENDINGS):
        yield from (path for path in files.named(text) if not is_set_aside(path))
    else:
        yield f"src/{text}"


def _looks_like_a_path(files: Files, text: str) -> bool:
    first, slash, _ = text.partition("/")
    return bool(_ALIAS.match(text) or _FILE_NAME.fullmatch(text) or (slash and files.has_directory(first)))


def _existing(files: Files, places: Iterable[str]) -> list[str]:
    found = []
    try:
        for place in places:
            if place and has_file(files, place):
                found.append(place)
    except Unresolved:
        pass  # Each import that this bears on says so.
    return found


def _has_family(files: Files, place: str, family: str) -> bool:
    return family in files.memo(families_in, place)


def _words(files: Files, family: str, name: str, places: tuple[str, ...]) -> Words:
    resolver = resolver_of(family)
    each = [resolver.words_of_name(files, name)] if name else []
    each += [words_of_place(files, family, place) for place in places]
    return any_of(each)


def words_of_place(files: Files, family: str, place: str) -> Words:
    """What an import has to spell out to lead into a place from outside."""
    directory = _without_tail(place)
    is_plain = not is_pattern(directory) and directory != "." and files.has_directory(directory)
    if not is_plain or any(_overlaps(files.real(link), directory) for link in files.links):
        return ()
    return resolver_of(family).words_of_directory(files, directory)


def _overlaps(one: str, other: str) -> bool:
    return is_within(one, other) or is_within(other, one)


def any_of(each: Iterable[Words]) -> Words:
    """The words for several targets. If one has none, every file has to be read."""
    listed = list(each)
    return tuple(sorted({word for words in listed for word in words})) if all(listed) else ()
