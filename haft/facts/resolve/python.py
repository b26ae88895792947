"""Python's imports. Nothing says for certain which directories are on `sys.path`, so the layout has to tell."""

import re
import sys
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from haft.facts.code.model import Import, Imports
from haft.facts.files import Files
from haft.facts.resolve.python_projects import PROJECT_FILES, declared_roots, project_name, requirements
from haft.facts.resolve.resolver import Reference, Resolver, Words, closeness, last_part, with_real_paths
from haft.git.paths import is_within, join, parent, self_and_parents
from haft.records.set_aside import is_set_aside

_SOURCE_DIRECTORIES = frozenset({"src", "lib", "python"})
_ENDINGS = (".py", ".pyi", ".pyw", ".pyx")


class _Root(IntEnum):
    """How likely a directory is to be on `sys.path`."""

    NO = 0
    """It is a package, or lies in one."""
    MAYBE = 1
    """It may as well be a package with no `__init__.py`."""
    YES = 2
    """It is the top of the repository or of a project, or holds a project's sources."""


class _Match(NamedTuple):
    """How far a dotted name leads from some directory."""

    depth: int
    path: str
    """The file of the last module on the way. For a package with no `__init__.py`, its directory and a `/`."""


class Python(Resolver):
    LANGUAGE = "Python"
    SEPARATOR = "."
    EXAMPLE = "yaml or os.path"
    ENDINGS = (".py", ".pyi")
    IS_RELATIVE = True

    def references(self, files: Files, path: str, imported: Import, imports: Imports) -> Iterator[Reference]:
        for name in imported.names or ("",):
            reference = _reference(files, parent(path), imported.module, name)
            # No file means to import itself: `import redis` in redis.py is the library.
            if reference.paths == (path,) and "." not in imported.module and not path.endswith("__init__.py"):
                reference = Reference(reference.names, is_wildcard=reference.is_wildcard)
            yield reference

    def own_names(self, files: Files, path: str, imports: Imports, reference: Reference) -> list[str]:
        # A directory that is called like a library is not that library.
        is_library = not reference.paths or (reference.paths[0].endswith("/") and "." not in reference.names[0])
        if is_library:
            return []
        stem = last_part(path).rpartition(".")[0]
        packages = files.memo(_package_names, parent(path))
        return [package if stem == "__init__" else f"{package}.{stem}".lstrip(".") for package in packages]

    def spelled(self, name: str) -> str:
        return name.replace("/", ".")

    def can_name(self, files: Files, name: str) -> bool:
        return not re.search(r"[-@:]|^\.", name)

    def is_outside(self, files: Files, name: str) -> bool:
        return _is_library(files, "", name.partition(".")[0])

    def places_named(self, files: Files, name: str) -> Iterator[str]:
        top = name.partition(".")[0]
        for root in files.memo(_roots_with, top):
            if _may_hold(files, root, top):
                place = join(root, name.replace(".", "/"))
                yield from (place, f"{place}.py", f"{place}.pyi")

    def words_of_directory(self, files: Files, directory: str) -> Words:
        """Its own name, unless it or a directory in it may be a root."""
        projects = (parent(path) for name in PROJECT_FILES for path in files.named(name))
        has_root = any(is_within(root, directory) for root in (*projects, *files.memo(declared_roots)))
        return () if has_root or files.memo(_root, directory) else (last_part(directory),)

    def words_of_file(self, files: Files, path: str) -> Words:
        stem = last_part(path).partition(".")[0]
        return () if stem == "__init__" else (stem,)


def _reference(files: Files, directory: str, module: str, name: str) -> Reference:
    """`name` is what is taken from the module, if anything."""
    parts = tuple(filter(None, module.split(".")))
    taken = (name,) if name not in {"", "*"} else ()
    if module.startswith("."):
        levels = len(module) - len(module.lstrip("."))
        base = next((place for level, place in enumerate(self_and_parents(directory), 1) if level == levels), None)
        if base is None:
            return Reference((module,))
        match = _find(files, base, parts, taken)
        modules = [".".join(filter(None, (package, *parts))) for package in files.memo(_package_names, base)]
    else:
        match = _absolute(files, directory, parts, taken)
        modules = [module]
    members = [f"{each}.{name}".lstrip(".") for each in modules if taken]
    is_submodule = match.depth > len(parts)
    names = members if is_submodule else modules + members
    paths = with_real_paths(files, filter(None, [match.path]))
    return Reference(tuple(filter(None, names)) or (module,), paths, is_wildcard=name == "*")


def _absolute(files: Files, directory: str, parts: tuple[str, ...], taken: tuple[str, ...]) -> _Match:
    """Most names have no root or one. What they lead to is remembered once, and not for each directory."""
    if not parts or not files.memo(_roots_with, parts[0]):
        return _Match(0, "")
    if (root := files.memo(_only_root, directory, parts[0])) is not None:
        return _find(files, root, parts, taken)
    return files.memo(_best_match, directory, parts, taken)


def _only_root(files: Files, directory: str, top: str) -> str | None:
    """The root of a regular package that has no rival."""
    root, *others = files.memo(_roots_with, top)
    init = _init_of(files, join(root, top))
    if others or not init or files.memo(_root, root) is not _Root.YES:
        return None
    return root if _is_plausible(files, directory, root, (top,), _Match(1, init)) else None


def _best_match(files: Files, directory: str, parts: tuple[str, ...], taken: tuple[str, ...]) -> _Match:
    """Among all the directories that may be roots."""
    ranked = []
    for root in files.memo(_roots_with, parts[0]):
        match = _find(files, root, parts, taken)
        if _is_plausible(files, directory, root, parts, match):
            is_firm = files.memo(_root, root) is _Root.YES
            is_sibling = root == directory and not match.path.endswith("/")
            is_own = is_firm and is_within(directory, _project_of(files, root)) and bool(root)
            is_complete = match.depth >= len(parts) and not match.path.endswith("/")
            rank = is_complete and is_sibling, is_complete and is_own, match.depth, is_firm, closeness(root, directory)
            ranked.append((rank, -len(root), match))
    return max(ranked)[2] if ranked else _Match(0, "")


def _is_plausible(files: Files, directory: str, root: str, parts: tuple[str, ...], match: _Match) -> bool:
    """Whether an import in `directory` means this match, and not a library of the same name."""
    top = join(root, parts[0])
    is_package = _init_of(files, top) is not None
    is_module = not is_package and not files.has_directory(top)
    is_near = is_within(directory, _project_of(files, root))
    if not match.depth or not _may_hold(files, root, parts[0]) or (not is_near and is_set_aside(f"{top}/")):
        return False
    if is_module and len(parts) > 1 and match.depth == 1:
        return False
    if parts[0] in sys.stdlib_module_names and not is_near:
        return match.depth > 1
    if not is_package and not is_module and match.depth == 1:
        # Any library comes before a directory with no `__init__.py`.
        is_library = _is_library(files, directory, parts[0])
        return is_near and not is_library and files.memo(_has_modules, top)
    if files.memo(_root, root) is _Root.YES:
        return is_near or match.depth > 1 or (is_package and not _is_far_library(files, directory, root, parts[0]))
    if match.depth < len(parts) and not (is_package and match.depth > 1):
        return False
    # What lies deep in src/ is most likely a part of a package, so one name that fits is not enough.
    if "src" in root.split("/")[:-2] and last_part(root) not in _SOURCE_DIRECTORIES:
        return is_near and match.depth > 1
    is_high = files.memo(_root, parent(root)) is _Root.YES and last_part(parent(root)) not in _SOURCE_DIRECTORIES
    return is_near or match.depth > 1 or (is_package and is_high)


def _has_modules(files: Files, directory: str) -> bool:
    return any(path.endswith(_ENDINGS) for path in files.within(directory))


def _is_far_library(files: Files, directory: str, root: str, top: str) -> bool:
    """Whether the importer's project depends on a library of this name, which the other project does not build."""
    project = _project_of(files, root)
    return _is_library(files, directory, top) and top != project_name(files, project)


def _may_hold(files: Files, root: str, top: str) -> bool:
    """In a directory that may as well be a package, `json.py` or `redis/` is no rival for the library."""
    kind = files.memo(_root, root)
    return kind is _Root.YES or (kind is _Root.MAYBE and not _is_library(files, root, top))


def _is_library(files: Files, directory: str, top: str) -> bool:
    if top in sys.stdlib_module_names:
        return True
    return any(top.lower() in files.memo(requirements, place) for place in self_and_parents(directory))


def _roots_with(files: Files, top: str) -> list[str]:
    """The directories that hold something of this name, and may be roots."""
    holders = [*files.directories_named(top), *files.named(f"{top}.py"), *files.named(f"{top}.pyi")]
    holders += [link for link in files.named(top) if link in files.all_links()]
    return [root for root in sorted(set(map(parent, holders))) if files.memo(_root, root)]


def _root(files: Files, directory: str) -> _Root:
    is_package = _init_of(files, directory) is not None
    if not directory or directory in files.memo(declared_roots) or (not is_package and _is_project(files, directory)):
        return _Root.YES
    above = files.memo(_root, parent(directory))
    if last_part(directory) == "src" and above:
        return _Root.YES
    if is_package or not above:
        return _Root.NO
    if last_part(directory) in _SOURCE_DIRECTORIES and _is_project(files, parent(directory)):
        return _Root.YES
    return _Root.MAYBE


def _is_project(files: Files, directory: str) -> bool:
    return not directory or any(files.has(join(directory, name)) for name in PROJECT_FILES)


def _project_of(files: Files, root: str) -> str:
    """The directory whose files all see a root."""
    if root in (declared := files.memo(declared_roots)):
        return declared[root]
    return parent(root) if last_part(root) in _SOURCE_DIRECTORIES else root


def _package_names(files: Files, directory: str) -> list[str]:
    """What a directory may be called as a package, the likeliest first. A root itself is called ""."""
    ranked = []
    for root in self_and_parents(directory):
        name = directory.removeprefix(root).strip("/").replace("/", ".")
        top = name.partition(".")[0]
        is_firm = files.memo(_root, root) is _Root.YES
        if is_firm or (name and _may_hold(files, root, top)):
            holds_package = bool(name) and _init_of(files, join(root, top)) is not None
            is_top_of_package = holds_package and "src" not in root.split("/")[:-1]
            ranked.append((is_firm or is_top_of_package, len(root), name))
    return [name for *_, name in sorted(ranked, reverse=True)]


def _find(files: Files, directory: str, parts: tuple[str, ...], taken: tuple[str, ...]) -> _Match:
    """What is taken from a package may be a module of it."""
    match = files.memo(_descend, directory, parts)
    is_package = match.depth == len(parts) and match.path.endswith(("/", "__init__.py", "__init__.pyi"))
    return files.memo(_descend, directory, parts + taken) if taken and is_package else match


def _descend(files: Files, directory: str, parts: tuple[str, ...]) -> _Match:
    match = _Match(0, _init_of(files, directory) or f"{directory}/")
    for depth, part in enumerate(parts, 1):
        directory = join(directory, part)
        if directory in files.all_links():
            directory = files.real(directory)
        is_directory = files.has_directory(directory)
        if is_directory and (init := _init_of(files, directory)):
            match = _Match(depth, init)
        elif module := next((directory + ending for ending in _ENDINGS if files.has(directory + ending)), None):
            return _Match(depth, module)
        elif is_directory:
            match = _Match(depth, f"{directory}/")
        else:
            break
    return match


def _init_of(files: Files, directory: str) -> str | None:
    return next(filter(files.has, (join(directory, "__init__.py"), join(directory, "__init__.pyi"))), None)
