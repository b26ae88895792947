"""The crates of a repository, from their Cargo.toml."""

from collections.abc import Iterator
from typing import NamedTuple

from haft.facts.files import Files
from haft.facts.resolve import settings
from haft.facts.resolve.resolver import Unresolved, joined
from haft.facts.resolve.settings import SettingsOf, Table, table, tables, text
from haft.git.paths import join, parent, self_and_parents

_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies")
_TARGETS = ("bin", "test", "example", "bench")
_QUESTION = SettingsOf(("package", "lib", "workspace", "target", "patch", *_SECTIONS, *_TARGETS), is_toml=True)


class Dependency(NamedTuple):
    package: str
    directory: str | None
    """It is None for one from outside the repository."""


class Package(NamedTuple):
    directory: str
    name: str
    """Like every name here, it has `_` for `-`."""
    library_name: str
    library: str
    """The root file of its library, if it has one."""
    other_roots: tuple[str, ...]
    """Those that the manifest names."""
    dependencies: dict[str, Dependency]
    """By the name that the manifest gives each."""
    doubt: str = ""


def as_crate(name: str) -> str:
    return name.replace("-", "_")


def around(files: Files, directory: str) -> Package | None:
    return next(filter(None, (files.memo(at, place) for place in self_and_parents(directory))), None)


def every(files: Files) -> list[Package]:
    return [package for path in files.named("Cargo.toml") if (package := files.memo(at, parent(path)))]


def at(files: Files, directory: str) -> Package | None:
    path = join(directory, "Cargo.toml")
    if not files.has(path):
        return None
    try:
        manifest = settings.read(files, _QUESTION, path)
        dependencies = dict(_dependencies(files, directory, manifest))
    except Unresolved as error:
        return Package(directory, "", "", join(directory, "src/lib.rs"), (), {}, str(error))
    if "package" not in manifest:
        return None
    name = as_crate(text(table(manifest["package"]).get("name")))
    library = table(manifest.get("lib"))
    written_roots = [text(target.get("path")) for key in _TARGETS for target in tables(manifest.get(key))]
    return Package(
        directory=directory,
        name=name,
        library_name=text(library.get("name")) or name,
        library=joined(directory, text(library.get("path")) or "src/lib.rs") or "",
        other_roots=tuple(root for each in written_roots if each and (root := joined(directory, each))),
        dependencies=dependencies,
    )


def _dependencies(files: Files, directory: str, manifest: Table) -> Iterator[tuple[str, Dependency]]:
    holders = [manifest, *map(table, table(manifest.get("target")).values())]
    listed = {
        name: table(each) for holder in holders for key in _SECTIONS for name, each in table(holder.get(key)).items()
    }
    root, top = _workspace(files, directory, manifest) if listed else (directory, manifest)
    shared = table(table(top.get("workspace")).get("dependencies"))
    patches = {name: table(each) for source in table(top.get("patch")).values() for name, each in table(source).items()}
    for name, written in listed.items():
        origin, entry = (root, table(shared.get(name))) if "workspace" in written else (directory, written)
        package = text(entry.get("package")) or name
        if "path" not in entry and package in patches:
            origin, entry = root, patches[package]
        place = joined(origin, text(entry["path"])) if "path" in entry else None
        yield as_crate(name), Dependency(as_crate(package), place)


def _workspace(files: Files, directory: str, manifest: Table) -> tuple[str, Table]:
    """The directory and the manifest of a package's workspace, or else its own."""
    named = joined(directory, text(table(manifest.get("package")).get("workspace")))
    for place in self_and_parents(directory if named is None else named):
        found = settings.read(files, _QUESTION, join(place, "Cargo.toml"))
        if "workspace" in found:
            return place, found
    return directory, manifest
