"""The absolute name of a call that goes through a relative import, or through one that a project's settings map."""

from collections.abc import Iterator

from haft.facts.code.components import code_language_of
from haft.facts.code.model import Import, Imports
from haft.facts.code.names import Spelling, split
from haft.facts.files import Files
from haft.facts.resolve.languages import family_of, resolver_of


def absolute(files: Files, path: str, spelling: Spelling) -> Iterator[Spelling]:
    for module in files.memo(_modules, path, spelling.origin):
        parts = split(module)
        yield Spelling(parts + spelling.parts, wildcard=len(parts) if spelling.wildcard else 0)


def _modules(files: Files, path: str, origin: str) -> list[str]:
    """A JavaScript module is named by its path, with or without the file's ending and `/index`."""
    family = family_of(code_language_of(path))
    imported = Import(1, origin)
    modules: list[str] = []
    for reference in resolver_of(family).references(files, path, imported, Imports((imported,))):
        modules += [name for name in reference.names if not name.startswith(".")]
        for file in reference.paths if family == "javascript" else ():
            stem = file.rpartition(".")[0].removesuffix(".d")
            modules += [file, stem, stem.removesuffix("/index")]
    return [module for module in modules if split(module)]
