"""Finds the tsconfig.json or jsconfig.json that governs a file, and reads it with all that it extends."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from haft.drift.glob import Glob
from haft.facts.files import Files
from haft.facts.resolve import packages, settings
from haft.facts.resolve.resolver import Unresolved, joined
from haft.facts.resolve.settings import SettingsOf, table, tables, text, texts
from haft.git.paths import join, parent, self_and_parents

NAMES = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")
"""A directory's configuration is the first of these that it has."""
_QUESTION = SettingsOf(("extends", "compilerOptions", "references", "include", "exclude", "files"))
_OPTIONS = ("baseUrl", "paths", "outDir", "declarationDir", "rootDir", "rootDirs")
_OWN_DIRECTORY = "${configDir}"
_MOST_FILES = 100

type _Written = dict[str, tuple[str, object]]
"""Each setting, with the directory of the file that has it."""


class Config(NamedTuple):
    path: str = ""
    base: str | None = None
    aliases: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """The patterns of `paths`, each with its places from the top of the repository."""
    outputs: tuple[str, ...] = ()
    sources: str | None = None
    merged: tuple[str, ...] = ()
    """`rootDirs`, which relative imports see as one directory."""
    included: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    doubt: str = ""
    """Why it may have further aliases."""


def governing(files: Files, path: str) -> Config:
    """The nearest that includes the file. If none does, the nearest that has a say in where imports lead."""
    candidates = files.memo(_candidates, parent(path))
    if len(candidates) == 1:
        return candidates[0]
    for config in candidates:
        if _matches(config.included, path) and not _matches(config.excluded, path):
            return config
    return next((config for config in candidates if config.aliases or config.base is not None), Config())


def at(files: Files, directory: str) -> list[Config]:
    """A directory's own configuration, after all those that it refers to."""
    pending = [path for name in NAMES if files.has(path := join(directory, name))][:1]
    found: dict[str, Config] = {}
    while pending:
        path = pending.pop(0)
        if path not in found:
            found[path] = files.memo(load, path)
            pending += found[path].references
    configs = list(found.values())
    return configs[1:] + configs[:1]


def every(files: Files) -> list[Config]:
    paths = [path for name in NAMES for path in files.named(name) if "node_modules/" not in path]
    return [config for directory in sorted(set(map(parent, paths))) for config in files.memo(at, directory)]


def load(files: Files, path: str) -> Config:
    directory = parent(path)
    doubts: list[str] = []
    written = _with_inherited(files, path, [], doubts)

    def places(key: str) -> tuple[str, ...]:
        origin, value = written.get(key, ("", None))
        return _places(directory, origin, value)

    base = next(iter(places("baseUrl")), None)
    origin, patterns = written.get("paths", ("", None))
    start = origin if base is None else base
    included = places("include") + places("files")
    return Config(
        path=path,
        base=base,
        aliases=tuple((pattern, _places(directory, start, value)) for pattern, value in table(patterns).items()),
        outputs=places("outDir") + places("declarationDir"),
        sources=next(iter(places("rootDir")), None),
        merged=places("rootDirs"),
        included=included if written.keys() & {"include", "files"} else (directory,),
        excluded=places("exclude"),
        references=tuple(_references(files, path, written)),
        doubt=next(iter(doubts), ""),
    )


def _candidates(files: Files, directory: str) -> list[Config]:
    own = files.memo(at, directory)
    above = files.memo(_candidates, parent(directory)) if directory else []
    return own + above if own else above


def _with_inherited(files: Files, path: str, seen: list[str], doubts: list[str]) -> _Written:
    """A later file of `extends` wins over an earlier one, and the file itself over them all."""
    if len(seen) > _MOST_FILES:
        doubts.append(f"{seen[0]} extends itself")
        return {}
    seen.append(path)
    try:
        own = settings.read(files, _QUESTION, path)
    except Unresolved as error:
        doubts.append(str(error))
        return {}
    written: _Written = {}
    for name in texts(own.get("extends")):
        if extended := _extended(files, parent(path), name):
            written |= _with_inherited(files, extended, seen, doubts)
        elif name.startswith(".") and "node_modules/" not in name:
            doubts.append(f"{path} extends {name}, which is not in the repository")
    options = table(own.get("compilerOptions"))
    values = {key: options[key] for key in _OPTIONS if key in options}
    values |= {key: own[key] for key in ("include", "exclude", "files") if key in own}
    # References are not inherited.
    values["references"] = own.get("references")
    return written | {key: (parent(path), value) for key, value in values.items()}


def _extended(files: Files, directory: str, name: str) -> str | None:
    places: list[str | None] = []
    if name.startswith("."):
        places.append(joined(directory, name))
    else:
        package_name, subpath = packages.split(name)
        for package in packages.called(files, package_name):
            places += [*package.exported(subpath), joined(package.directory, subpath)]
    tried = (path for place in places if place is not None for path in (place, f"{place}.json", join(place, NAMES[0])))
    return next(filter(files.has, tried), None)


def _references(files: Files, path: str, written: _Written) -> Iterator[str]:
    for reference in tables(written.get("references", ("", None))[1]):
        if (place := joined(parent(path), text(reference.get("path")))) is not None:
            yield from filter(files.has, (place, join(place, NAMES[0])))


def _places(directory: str, origin: str, value: object) -> tuple[str, ...]:
    places = (
        joined(directory, "." + each.removeprefix(_OWN_DIRECTORY))
        if each.startswith(_OWN_DIRECTORY)
        else joined(origin, each)
        for each in texts(value)
    )
    return tuple(place for place in places if place is not None)


def _matches(patterns: tuple[str, ...], path: str) -> bool:
    """A pattern that matches a directory takes in all that it holds."""
    return any(
        not pattern or any(map(_glob(pattern).matches, [path] if pattern.endswith("*") else self_and_parents(path)))
        for pattern in patterns
    )


@lru_cache(maxsize=1 << 10)
def _glob(pattern: str) -> Glob:
    return Glob(pattern)
