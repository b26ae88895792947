"""Java's imports. A class is found by its file's name and its package, so any directory can be a source root."""

import re
from collections.abc import Iterator

from haft.facts.code.model import Import, Imports
from haft.facts.files import Files
from haft.facts.resolve import settings
from haft.facts.resolve.resolver import Reference, Resolver, Unresolved, closeness, last_part
from haft.facts.resolve.tokens import Capitalised, Declared
from haft.git.paths import parent
from haft.records.set_aside import is_set_aside

_PLATFORM = frozenset({"java", "javax", "jdk", "sun"})
_TESTS = re.compile(r"(?:^|/)src/\w*[tT]est\w*/")


class Java(Resolver):
    LANGUAGE = "Java"
    SEPARATOR = "."
    EXAMPLE = "java.util.Date"
    ENDINGS = (".java",)
    IS_RELATIVE = True

    def references(self, files: Files, path: str, imported: Import, imports: Imports) -> list[Reference]:
        name = imported.module.removesuffix(".*")
        is_wildcard = name != imported.module
        try:
            paths = _visible(path, files.memo(_class_files, name))
            if paths:
                paths = [max(paths, key=lambda each: closeness(each, parent(path)))]
            elif is_wildcard:
                paths = _used_of(files, path, _visible(path, files.memo(_package_files, name)))
            elif not imported.is_mention:
                # A generated class is not in git, but its package may be.
                package = re.split(r"\.[A-Z]", name)[0]
                paths = _visible(path, [f"{each}/" for each in files.memo(_directories, package)])
        except Unresolved as error:
            return [Reference((name,), doubt=str(error), is_wildcard=is_wildcard)]
        return [Reference((name,), tuple(paths), is_wildcard=is_wildcard)]

    def own_names(self, files: Files, path: str, imports: Imports, reference: Reference) -> list[str]:
        return [f"{imports.package}.{last_part(path).removesuffix('.java')}".lstrip(".")]

    def spelled(self, name: str) -> str:
        return name.replace("/", ".").replace("$", ".")

    def can_name(self, files: Files, name: str) -> bool:
        """It starts with a package."""
        return not re.search(r"[-@:]|^\.|^[A-Z]\w*$", name)

    def is_outside(self, files: Files, name: str) -> bool:
        return name.partition(".")[0] in _PLATFORM

    def places_named(self, files: Files, name: str) -> Iterator[str]:
        yield from files.memo(_directories, name)
        yield from filter(lambda path: _lies_at(path, name, ".java"), files.named(f"{name.rpartition('.')[2]}.java"))


def _class_files(files: Files, name: str) -> list[str]:
    """The files that may define a class, or the class that a member or a nested class belongs to."""
    parts = name.split(".")
    for length in range(2, len(parts) + 1):
        candidates = files.named(f"{parts[length - 1]}.java")
        package = ".".join(parts[: length - 1])
        placed = [path for path in candidates if _lies_at(parent(path), package)]
        if usual := [path for path in placed if _has_usual_root(parent(path), package)]:
            return usual
        # The compiler does not ask that directories follow packages, nor can the end of a path tell them for sure.
        if found := [path for path in placed or candidates if _package_of(files, path) == package]:
            return found
    return []


def _has_usual_root(directory: str, package: str) -> bool:
    """Then the file need not be read, and an edit to it outdates none of its importers."""
    return last_part(directory[: -len(package)].rstrip("/")) in {"", "java", "src"}


def _package_files(files: Files, package: str) -> list[str]:
    directories = files.memo(_directories, package)
    return [path for each in directories for path in files.directly_in(each) if path.endswith(".java")]


def _directories(files: Files, package: str) -> list[str]:
    return [each for each in files.directories_named(package.rpartition(".")[2]) if _is_home_of(each, package)]


def _is_home_of(directory: str, package: str) -> bool:
    """src/main/java/util is not the home of `java.util`, nor is a directory of resources that of any package."""
    is_platform = package.startswith("java.") and f"/{directory}".endswith(f"/main/{package.replace('.', '/')}")
    return _lies_at(directory, package) and not is_platform and "/resources/" not in directory


def _lies_at(path: str, name: str, ending: str = "") -> bool:
    return f"/{path}".endswith(f"/{name.replace('.', '/')}{ending}")


def _package_of(files: Files, path: str) -> str:
    return (settings.ask(files, Declared("package"), path) or ("",))[0]


def _visible(importer: str, paths: list[str]) -> list[str]:
    """The product sees neither tests nor fixtures that share its packages."""
    if _TESTS.search(importer) or is_set_aside(importer):
        return paths
    return [path for path in paths if not _TESTS.search(path)]


def _used_of(files: Files, importer: str, classes: list[str]) -> list[str]:
    """A wildcard leads to the classes that the file names. If it names none, it leads to them all."""
    words = settings.ask(files, Capitalised(), importer) if classes else None
    return [path for path in classes if last_part(path).removesuffix(".java") in (words or ())] or classes
