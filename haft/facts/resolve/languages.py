"""The resolver of each language. Languages that can import each other's files are one family, and share one."""

from functools import cache
from importlib import import_module

from haft.facts.code.model import Import, Imports
from haft.facts.files import Files
from haft.facts.resolve.resolver import Resolver
from haft.syntax.languages import language_of

FAMILIES = {
    "python": "python.Python",
    "javascript": "javascript.JavaScript",
    "go": "go.Go",
    "rust": "rust.Rust",
    "java": "java.Java",
    "c": "by_name.C",
    "csharp": "by_name.CSharp",
    "ruby": "by_name.Ruby",
}
_RELATIVES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c", "header": "c"}


def family_of(language: str | None) -> str:
    """It is "" for no language."""
    return _RELATIVES.get(language, language) if language else ""


@cache
def resolver_of(family: str) -> Resolver:
    module, _, name = FAMILIES[family].partition(".")
    resolver: Resolver = getattr(import_module(f"haft.facts.resolve.{module}"), name)()
    return resolver


def module_names(files: Files, path: str, module: str, inside: tuple[str, ...] = ()) -> tuple[str, ...]:
    """The absolute names of a module as the file at `path` writes it, the usual one first.

    `..db` in src/shop/web/views.py is `shop.db`, Rust's `super::db` is `crate::db`, and `node:fs` is also `fs`.
    """
    imported = Import(1, module, inside=inside)
    resolver = resolver_of(family_of(language_of(path)))
    references = resolver.references(files, path, imported, Imports((imported,)))
    return tuple(name for reference in references for name in reference.names) or (module,)
