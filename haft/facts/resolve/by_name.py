"""The languages whose imports are not resolved to files."""

import re

from haft.facts.code.model import Import, Imports
from haft.facts.files import Files
from haft.facts.resolve.resolver import Reference, Resolver, joined, last_part
from haft.git.paths import parent

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".H", ".inc")
_OWN_DIRECTORIES = ("src/", "include/", "lib/")


class C(Resolver):
    LANGUAGE = "C and C++"
    IS_RELATIVE = True

    def references(self, files: Files, path: str, imported: Import, imports: Imports) -> list[Reference]:
        """A header of the repository also goes by its path, whichever directory the compiler is told to search."""
        written = imported.module
        beside = joined(parent(path), written)
        if beside and files.has(beside):
            return [Reference((written, *_endings(beside)))]
        headers = [header for header in files.named(last_part(written)) if header.endswith(f"/{written}")]
        return [Reference((written, *headers))]

    def spelled(self, name: str) -> str:
        return name.strip("<>")

    def is_outside(self, files: Files, name: str) -> bool:
        return name.endswith(_HEADERS) and (files.has(name) or not name.startswith(_OWN_DIRECTORIES))

    def words_of_name(self, files: Files, name: str) -> tuple[str, ...]:
        stem = last_part(name).partition(".")[0]
        return (stem,) if name.endswith(_HEADERS) and stem.isidentifier() else ()


class CSharp(Resolver):
    LANGUAGE = "C#"
    SEPARATOR = "."
    EXAMPLE = "System.Net.Http"

    def can_name(self, files: Files, name: str) -> bool:
        return not re.search(r"[-/@:]|^\.", name)


class Ruby(Resolver):
    LANGUAGE = "Ruby"
    IS_RELATIVE = True

    def references(self, files: Files, path: str, imported: Import, imports: Imports) -> list[Reference]:
        module = imported.module.removesuffix(".rb")
        if module.startswith(".") and (place := joined(parent(path), module)):
            return [Reference((_required_as(place),))]
        return [Reference((module,))]

    def own_names(self, files: Files, path: str, imports: Imports, reference: Reference) -> list[str]:
        return [_required_as(path.removesuffix(".rb"))]

    def spelled(self, name: str) -> str:
        return name.removesuffix(".rb")

    def words_of_name(self, files: Files, name: str) -> tuple[str, ...]:
        return tuple(word for last in super().words_of_name(files, name) for word in re.findall(r"\w+", last)[-1:])


def _endings(path: str) -> list[str]:
    """The path, and what is left of it without each of its first directories, down to one directory and the name."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(max(len(parts) - 1, 1))]


def _required_as(place: str) -> str:
    return f"/{place}".rpartition("/lib/")[2].lstrip("/")
