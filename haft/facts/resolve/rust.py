"""Rust's paths. A module's place in its crate follows from the path of its file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from haft.facts.code.model import Import, Imports
from haft.facts.files import Files
from haft.facts.resolve import cargo, settings
from haft.facts.resolve.cargo import Package
from haft.facts.resolve.resolver import Reference, Resolver, Unresolved, Words, last_part
from haft.facts.resolve.tokens import Declared
from haft.git.paths import is_within, join, parent, self_and_parents

_STANDARD = frozenset({"std", "core", "alloc", "proc_macro"})
_ROOT_NAMES = ("lib.rs", "main.rs")
_OF_SINGLE_FILES = ("src/bin", "tests", "examples", "benches")
"""Each file directly in one of these is a crate, and so is each directory that has a main.rs."""

type _Path = tuple[str, ...]


class _Crate(NamedTuple):
    root: str
    """Its root file. For a helper that several tests share, that is only their directory and a `/`."""
    names: tuple[str, ...]
    """What other crates call it."""


class _Module(NamedTuple):
    crate: _Crate
    path: _Path
    package: Package | None


class Rust(Resolver):
    LANGUAGE = "Rust"
    SEPARATOR = "::"
    EXAMPLE = "std::fs or crate::db"
    ENDINGS = (".rs",)
    IS_RELATIVE = True

    def references(self, files: Files, path: str, imported: Import, imports: Imports) -> list[Reference]:
        try:
            reference = _reference(files, path, imported, imports)
        except Unresolved as error:
            reference = Reference((imported.module,), doubt=str(error))
        return [reference] if reference else []

    def own_names(self, files: Files, path: str, imports: Imports, reference: Reference) -> list[str]:
        module = _module_of(files, path)
        return ["::".join((name, *module.path)) for name in ("crate", *module.crate.names)]

    def spelled(self, name: str) -> str:
        return re.sub(r"[./]", "::", cargo.as_crate(name)).removeprefix("::")

    def can_name(self, files: Files, name: str) -> bool:
        return not re.search(r"@|^(?:self|super)\b", name)

    def is_outside(self, files: Files, name: str) -> bool:
        first = name.partition("::")[0]
        dependencies = (each for package in files.memo(cargo.every) for each in package.dependencies.values())
        return first in _STANDARD or any(each.package == first and each.directory is None for each in dependencies)

    def places_named(self, files: Files, name: str) -> Iterator[str]:
        first, *rest = name.split("::")
        for package in files.memo(cargo.every):
            if first in {"crate", package.name, package.library_name} or not rest:
                is_crate = first in {package.name, package.library_name}
                inner = rest if is_crate or first == "crate" else [first]
                place = "/".join(filter(None, (parent(package.library), *inner)))
                yield from (place, f"{place}.rs")

    def words_of_name(self, files: Files, name: str) -> Words:
        """A crate may also go by the name that a manifest gives it."""
        words = super().words_of_name(files, name)
        if "::" in name or not words:
            return words
        found = set(words)
        for package in files.memo(cargo.every):
            found |= {alias for alias, each in package.dependencies.items() if each.package == name}
            if package.name == name:
                found.add(package.library_name)
        return () if name == "crate" else tuple(sorted(found))


def _reference(files: Files, path: str, imported: Import, imports: Imports) -> Reference | None:
    """None for a mention that names no module."""
    parts = _parts(imported)
    module = _module_of(files, path)
    if not parts:
        return None
    reference = _by_keyword(files, path, module, imported)
    if reference is None and not imported.module.startswith("::"):
        reference = _through_use(files, path, module, imported, imports)
    if reference is None:
        reference = _in_other_crate(files, module, parts, imported.is_mention)
    return reference and replace(reference, is_wildcard=imported.module.endswith("*"))


def _parts(imported: Import) -> _Path:
    parts = [part.removeprefix("r#") for part in imported.module.split("::") if part not in {"", "*"}]
    return tuple(parts[:1] + [part for part in parts[1:] if part != "self"])


def _by_keyword(files: Files, path: str, module: _Module, imported: Import) -> Reference | None:
    """For a path that starts with `crate`, `self` or `super`, or with a module that the file declares."""
    first, *rest = parts = _parts(imported)
    here = module.path + imported.inside
    if first in {"crate", "$crate"}:
        return _in_own_crate(files, module, tuple(rest))
    if first in {"self", "super"}:
        steps = tuple(part for part in parts if part not in {"self", "super"})
        return _in_own_crate(files, module, here[: max(len(here) - parts.count("super"), 0)] + steps)
    if imported.module.startswith("::") or first in _STANDARD:
        return None
    declared = settings.ask(files, Declared("mod"), path) or ()
    return _in_own_crate(files, module, module.path + parts) if first in declared else None


def _through_use(files: Files, path: str, module: _Module, imported: Import, imports: Imports) -> Reference | None:
    """For a path whose first part another `use` has brought in: `fs::read` after `use std::fs`."""
    first, *rest = _parts(imported)
    for other in _uses_of(imports, first):
        is_wildcard = other.module.endswith("*")
        if other is imported or (_parts(other)[0] == first and not is_wildcard):
            continue
        start = _by_keyword(files, path, module, other) or _in_other_crate(files, module, _parts(other), False)
        longer = replace(other, module="::".join((*_parts(other), *([first] if is_wildcard else []), *rest)))
        found = _by_keyword(files, path, module, longer) or _in_other_crate(files, module, _parts(longer), False)
        # A wildcard is known to bring in a name only if that is a module with a file of its own.
        if start and found and (not is_wildcard or found.paths != start.paths):
            return replace(found, through=None if is_wildcard else start)
    return None


def _uses_of(imports: Imports, name: str) -> list[Import]:
    """Those that may bring in a name, the wildcards last."""
    uses = [each for each in imports.found if not each.is_mention and _parts(each)]
    by_name = [each for each in uses if (each.alias or _parts(each)[-1]) == name]
    return by_name + [each for each in uses if each.module.endswith("*")]


def _in_own_crate(files: Files, module: _Module, path: _Path) -> Reference:
    names = tuple("::".join((name, *path)) for name in ("crate", *module.crate.names))
    return Reference(names, (_file_of(files, module.crate.root, path),))


def _in_other_crate(files: Files, module: _Module, parts: _Path, is_mention: bool) -> Reference | None:
    first, *rest = parts
    written = "::".join(parts)
    package = module.package
    if first in _STANDARD:
        return Reference((written,))
    if package and package.doubt:
        return Reference((written,), doubt=package.doubt)
    real, other = _crate_called(files, package, first) if package else ("", None)
    if other and other.doubt:
        return Reference((written, "::".join((real, *rest))), doubt=other.doubt)
    if real:
        names = [first, real, *([other.library_name] if other else [])]
        # A binary and the library beside it are the same crate to those who write `crate::db`.
        names += ["crate"] if other is package else []
        paths = (_public_file(files, other.library, tuple(rest)),) if other else ()
        return Reference(tuple(dict.fromkeys("::".join((name, *rest)) for name in names)), paths)
    # In the edition of 2015 a `use` starts at the top of the crate.
    if not is_mention and _file_of(files, module.crate.root, (first,)) != module.crate.root:
        return _in_own_crate(files, module, parts)
    return None if is_mention and first[0].isupper() else Reference((written,))


def _crate_called(files: Files, package: Package, name: str) -> tuple[str, Package | None]:
    """The real name of the crate that a package calls so, and that crate if it is in the repository."""
    if dependency := package.dependencies.get(name):
        return dependency.package, None if dependency.directory is None else files.memo(cargo.at, dependency.directory)
    nearby = [each.directory for each in package.dependencies.values() if each.directory is not None]
    for other in (package, *(files.memo(cargo.at, directory) for directory in nearby)):
        if other and other.library_name == name and files.has(other.library):
            return other.name, other
    return "", None


def _file_of(files: Files, root: str, path: _Path) -> str:
    """The file of the last module on a path that has one."""
    found, directory = root, parent(root)
    for part in path:
        directory = join(directory, part)
        if own := files.memo(_module_file, directory):
            found = own
        elif not files.has_directory(directory):
            break
    return found


def _public_file(files: Files, root: str, path: _Path) -> str:
    """A crate often exports a function under the name of the private module that defines it."""
    found, outer = _file_of(files, root, path), _file_of(files, root, path[:-1])
    if found == outer:
        return found
    declared, public = (settings.ask(files, Declared(keyword), outer) or () for keyword in ("mod", r"pub\s+mod"))
    return outer if path[-1] in declared and path[-1] not in public else found


def _module_file(files: Files, place: str) -> str | None:
    return next(filter(files.has, (f"{place}.rs", f"{place}/mod.rs")), None)


def _module_of(files: Files, path: str) -> _Module:
    package = files.memo(cargo.around, parent(path))
    root = _root_of(files, package, path)
    is_product = package and parent(root) == parent(package.library)
    names = tuple(dict.fromkeys(filter(None, (package.library_name, package.name)))) if package and is_product else ()
    inner = path.removeprefix(parent(root)).lstrip("/").removesuffix(".rs").removesuffix("/mod")
    return _Module(_Crate(root, names), () if path == root else tuple(inner.split("/")), package)


def _root_of(files: Files, package: Package | None, path: str) -> str:
    top = package.directory if package else ""
    named = (package.library, *package.other_roots, join(top, "build.rs")) if package else ()
    singles = [join(top, each) for each in _OF_SINGLE_FILES]
    if (
        path in named
        or parent(path) in singles
        or (last_part(path) in _ROOT_NAMES and last_part(parent(path)) == "src")
    ):
        return path
    for directory in self_and_parents(parent(path)):
        is_usual = not package or directory == join(top, "src") or parent(directory) in singles
        usual = [join(directory, name) for name in _ROOT_NAMES if is_usual]
        roots = [root for root in (*named[:-1], *usual) if parent(root) == directory and files.has(root)]
        if roots:
            return roots[0]
        if directory in singles or last_part(directory) == "src" or not is_within(parent(directory), top):
            return f"{directory}/"
    return path
