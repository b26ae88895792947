"""Works out what the target of a rule about imports means: a module's name, some places, or both."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from haft.drift.bindings import parse
from haft.drift.glob import is_pattern
from haft.facts.code.components import code_language_of
from haft.facts.files import Files
from haft.facts.resolve.languages import resolver_of
from haft.facts.resolve.resolver import Resolver, Words, last_part
from haft.git.paths import is_within
from haft.records.binding_keys import tidy_binding
from haft.records.late_pattern import late_pattern
from haft.records.set_aside import is_set_aside
from haft.rules.import_places import any_of, existing, families_in, has_file, has_parts, unit_of, words_of_place

_ALL_BELOW = late_pattern(r"(?:(?:/|\.|::)\*+|/\.\.\.|/)$")
"""A module has its submodules anyway."""
_QUALIFIED = late_pattern(r"@[^/]|[\w-]+(?:\.[\w-]+)+/|[^/]*$|\w+:")
"""It starts with a scope, a host or a scheme, or it has no slash."""
_FILE_NAME = late_pattern(r"[^./]+\.(?:pyi?|[cm]?ts|[jt]sx|go|rs|java)")
_FILE_GLOB = late_pattern(r"\*[^/]*\.\w+|[^/]*\*[^/]*\.(?:pyi?|[cm]?[jt]sx?|go|rs|java)")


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
    parts: tuple[str, ...] = ()
    """Where a rule is about files within its own target. There, only each unit of these may import itself."""


def read_target(files: Files, family: str, text: str, scope: tuple[str, ...]) -> Target:
    target = _meaning(files, family, text)
    if parts := tuple(_parts(files, family, target, scope)):
        return replace(target, parts=parts)
    words = [resolver_of(family).words_of_name(files, target.name)] if target.name else []
    words += [words_of_place(files, family, place) for place in target.places]
    return replace(target, words=any_of(words))


def places_named(files: Files, family: str, text: str) -> list[str]:
    """The places that a module's name stands for in one family of languages."""
    resolver = resolver_of(family)
    found = existing(files, resolver.places_named(files, _as_name(resolver, text)))
    found += existing(files, (text + ending for ending in resolver.ENDINGS))
    return [place for place in found if family in files.memo(families_in, place)]


def is_named(name: str, target: str, separator: str) -> bool:
    """Whether a name is that of a target, or of something within it."""
    if not is_pattern(target):
        return name == target or name.startswith(target + separator)
    return unit_of(target.replace(separator, "/"), name.replace(separator, "/")) is not None


def _meaning(files: Files, family: str, text: str) -> Target:
    """A library wins over a directory of the same name, unless the target is written as only a place is."""
    resolver = resolver_of(family)
    name, place = _as_name(resolver, text), _as_place(text)
    has_slash = "/" in text
    is_marked = text.endswith("/") or text.startswith(("/", "./", "../"))
    is_like_a_place = (
        is_marked or is_pattern(text) or text.endswith("/...") or bool(has_slash and code_language_of(text))
    )
    is_there = has_file(files, place)
    if is_there and is_like_a_place:
        is_header = not resolver.ENDINGS and not is_marked and resolver.is_outside(files, name)
        is_also_name = is_header or not has_slash
        return Target(text, name if is_also_name else "", (place,), is_place=not is_also_name)
    if not is_marked and resolver.is_outside(files, name):
        return Target(text, name)
    if is_there and has_slash:
        return Target(text, name, (place,), is_place=True)
    places = [place] if is_there else existing(files, _meant_places(files, resolver, text, name))
    if places:
        return Target(text, name, tuple(each for each in places if family in files.memo(families_in, each)))
    if _is_lost(files, resolver, text, is_like_a_place=is_like_a_place, is_marked=is_marked):
        return Target(text, "" if is_marked else name, standing=Standing.NO_FILE)
    return Target(text, name, standing=Standing.NAME if resolver.can_name(files, name) else Standing.NO_NAME)


def _as_name(resolver: Resolver, text: str) -> str:
    return resolver.spelled(_ALL_BELOW.sub("", text))


def _as_place(text: str) -> str:
    """`*.css` means such files anywhere, and Go writes `./db/...` for a directory."""
    if _FILE_GLOB.fullmatch(text):
        return f"**/{text}"
    return tidy_binding(text.removesuffix("...") if text.endswith("/...") else text)


def _meant_places(files: Files, resolver: Resolver, text: str, name: str) -> Iterator[str]:
    """Where else than at its very path a target may be."""
    yield from resolver.aliased(files, name)
    if is_pattern(text) or text.endswith("/") or not resolver.ENDINGS:
        return
    if "/" in text and not _QUALIFIED.match(text):
        # It may lack its first directories, and the ending of a file.
        last = last_part(text)
        alike = [
            *files.directories_named(last),
            *(path for each in resolver.ENDINGS for path in files.named(last + each)),
        ]
        for place in alike:
            if f"/{place.rpartition(last)[0]}{last}".endswith(f"/{text}") and not is_set_aside(f"{place}/"):
                yield place
    elif text.endswith(resolver.ENDINGS):
        yield from (path for path in files.named(text) if not is_set_aside(path))
    else:
        yield f"src/{text}"


def _is_lost(files: Files, resolver: Resolver, text: str, *, is_like_a_place: bool, is_marked: bool) -> bool:
    """Whether a target that has no file is meant as a place, and not as a library."""
    first, slash, _ = text.partition("/")
    starts_here = bool(slash) and files.has_directory(first)
    if is_marked and not (text.endswith("/") and _QUALIFIED.match(text)):
        return True
    if not resolver.ENDINGS:
        return is_like_a_place and starts_here
    if starts_here or _FILE_NAME.fullmatch(text) or resolver.is_alias(files, text):
        return True
    return is_like_a_place and not _QUALIFIED.match(text)


def _parts(files: Files, family: str, target: Target, scope: tuple[str, ...]) -> Iterator[str]:
    """If all of a target could import itself, a rule about files within it could never be broken there."""
    if not scope:
        return
    areas = target.places
    if not areas and target.name and not resolver_of(family).is_outside(files, target.name):
        areas = tuple(places_named(files, family, target.name))
    has_wildcard = re.search(r"[^*]\*/?$", target.text) is not None
    for area in areas:
        root = parse(area).root
        for place in map(parse, scope):
            if has_parts(area):
                takes_all = parse(area).name.removesuffix("/**") == f"{place.root}/*"
                if takes_all or place.name == parse(area).name or unit_of(area, place.name):
                    yield area
            elif place.root == root and has_wildcard:
                yield f"{root}/*"
            elif place.root != root and is_within(place.root, root):
                yield place.root
