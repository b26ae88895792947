"""Go's imports. One leads to all the files of a package, apart from its tests."""

from collections.abc import Iterator
from typing import Any, ClassVar

from msgspec import Struct

from haft.facts.code.model import Import, Imports
from haft.facts.files import Files
from haft.facts.manifests.model import NotUnderstood
from haft.facts.question import Content, Question
from haft.facts.resolve import settings
from haft.facts.resolve.resolver import Reference, Resolver, Unresolved, Words, joined, last_part
from haft.git.paths import is_within, join, parent, self_and_parents
from haft.records.set_aside import is_set_aside
lazy from haft.facts.manifests.data import plain_text
lazy from haft.facts.manifests.go import directives

_STANDARD = frozenset(
    [
        "C",
        "archive",
        "bufio",
        "bytes",
        "cmp",
        "compress",
        "container",
        "context",
        "crypto",
        "database",
        "debug",
        "embed",
        "encoding",
        "errors",
        "expvar",
        "flag",
        "fmt",
        "go",
        "hash",
        "html",
        "image",
        "index",
        "io",
        "iter",
        "log",
        "maps",
        "math",
        "mime",
        "net",
        "os",
        "path",
        "plugin",
        "reflect",
        "regexp",
        "runtime",
        "slices",
        "sort",
        "strconv",
        "strings",
        "structs",
        "sync",
        "syscall",
        "testing",
        "text",
        "time",
        "unicode",
        "unique",
        "unsafe",
        "weak",
    ]
)
"""The first parts of the standard library's paths."""


class ModuleFile(Struct, frozen=True, array_like=True):
    """A go.mod or a go.work."""

    module: str = ""
    replaced: tuple[tuple[str, str], ...] = ()
    used: tuple[str, ...] = ()
    bad_line: int = 0


class ModuleFileOf(Question[ModuleFile], frozen=True):
    ANSWER: ClassVar[Any] = ModuleFile

    def answer(self, content: Content) -> ModuleFile:
        module, replaced, used = "", [], []
        try:
            for line, verb, arguments, _ in directives(plain_text(content)):
                match verb, arguments:
                    case "module", [name]:
                        module = name
                    case "use", [directory]:
                        used.append(directory)
                    case "replace", [old, "=>", new, *_] | [old, _, "=>", new, *_]:
                        replaced.append((old, new))
                    case "module" | "use" | "replace", _:
                        return ModuleFile(bad_line=line)
        except NotUnderstood as error:
            return ModuleFile(bad_line=error.line)
        return ModuleFile(module, tuple(replaced), tuple(used))


class _Modules(Struct, frozen=True):
    directories: dict[str, str | None]
    """By the module's path. It is None for one that is replaced by something outside the repository."""
    doubt: str = ""


class Go(Resolver):
    LANGUAGE = "Go"
    EXAMPLE = "net/http or github.com/lib/pq"
    ENDINGS = (".go",)

    def references(self, files: Files, path: str, imported: Import, imports: Imports) -> list[Reference]:
        module = imported.module
        if module.startswith("."):
            directory = joined(parent(path), module)
            return [Reference((module,), () if directory is None else files.memo(_package, directory))]
        return [files.memo(_reference, files.memo(_module_around, parent(path)), module)]

    def own_names(self, files: Files, path: str, imports: Imports, reference: Reference) -> Iterator[str]:
        root = files.memo(_module_around, parent(path))
        for module, directory in files.memo(_modules, root).directories.items():
            if root is not None and directory == root:
                yield join(module, parent(path).removeprefix(root).lstrip("/")).rstrip("/")

    def spelled(self, name: str) -> str:
        return name.removesuffix("/...")

    def can_name(self, files: Files, name: str) -> bool:
        first = name.partition("/")[0]
        is_own = any(is_within(module, first) for module in files.memo(_modules, None).directories)
        return is_own or first in _STANDARD or "." in first or "*" in first or "{" in first

    def is_outside(self, files: Files, name: str) -> bool:
        return name.partition("/")[0] in _STANDARD

    def places_named(self, files: Files, name: str) -> list[str]:
        return list(filter(None, [_directory(files.memo(_modules, None), name)]))

    def words_of_directory(self, files: Files, directory: str) -> Words:
        """Its own name, unless a module starts at or below it."""
        has_module = any(is_within(path, directory) for path in files.named("go.mod"))
        return () if has_module else self.words_of_name(files, last_part(directory))

    def words_of_file(self, files: Files, path: str) -> Words:
        return self.words_of_directory(files, parent(path))


def _reference(files: Files, root: str | None, name: str) -> Reference:
    modules = files.memo(_modules, root)
    directory = _directory(modules, name)
    if directory is not None:
        return Reference((name,), files.memo(_package, directory))
    if name.partition("/")[0] in _STANDARD:
        return Reference((name,))
    doubt = modules.doubt
    # Without a go.mod, only the end of a path shows that it may be one of the repository.
    if root is None and any(name.endswith(f"/{each}") for each in files.directories_named(last_part(name))):
        doubt = doubt or "there is no go.mod above this file"
    return Reference((name,), doubt=doubt)


def _directory(modules: _Modules, name: str) -> str | None:
    for module in self_and_parents(name):
        if module in modules.directories:
            root = modules.directories[module]
            return None if root is None else joined(root, name.removeprefix(module).lstrip("/"))
    return None


def _package(files: Files, directory: str) -> tuple[str, ...]:
    sources = [path for path in files.directly_in(directory) if path.endswith(".go") and not path.endswith("_test.go")]
    return tuple(sources) or (f"{directory}/",)


def _module_around(files: Files, directory: str) -> str | None:
    return next((place for place in self_and_parents(directory) if files.has(join(place, "go.mod"))), None)


def _modules(files: Files, root: str | None) -> _Modules:
    """The modules as the one at `root` sees them. A go.work is seldom in git, so each of the repository counts."""
    others = [path for path in files.named("go.mod") if not is_set_aside(path)]
    works = [path for place in self_and_parents(root or "") if files.has(path := join(place, "go.work"))][:1]
    own = [] if root is None else [join(root, "go.mod")]
    doubts: list[str] = []
    used = [
        join(place, "go.mod")
        for work in works
        for each in _read(files, work, doubts).used
        if (place := joined(parent(work), each)) is not None
    ]
    directories: dict[str, str | None] = {}
    # What comes later wins.
    for path in others:
        directories[_read(files, path, doubts).module] = parent(path)
    for path in used + own + works:
        for old, new in _read(files, path, doubts).replaced:
            directories[old] = joined(parent(path), new) if new.startswith(".") else None
    for path in used + own:
        directories[_read(files, path, doubts).module] = parent(path)
    directories.pop("", None)
    return _Modules(directories, next(iter(doubts), ""))


def _read(files: Files, path: str, doubts: list[str]) -> ModuleFile:
    try:
        found = settings.ask(files, ModuleFileOf(), path)
    except Unresolved as error:
        doubts.append(str(error))
        return ModuleFile()
    if found and found.bad_line:
        doubts.append(f"{path} cannot be read: line {found.bad_line} is not valid")
    # An empty go.mod is the usual way to keep a directory out of a module.
    elif found and not found.module and path.endswith(".mod") and _has_sources(files, parent(path)):
        doubts.append(f"{path} names no module")
    return found or ModuleFile()


def _has_sources(files: Files, directory: str) -> bool:
    return any(path.endswith(".go") for path in files.within(directory))
