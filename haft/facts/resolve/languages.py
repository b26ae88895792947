"""The resolver of each language. Languages that can import each other's files are one family, and share one."""

from functools import cache
from importlib import import_module

from haft.facts.code import text
from haft.facts.resolve.resolver import Resolver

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


def family_of(language: str | None) -> str:
    """It is "" for no language."""
    return text.family(language) if language else ""


@cache
def resolver_of(family: str) -> Resolver:
    module, _, name = FAMILIES[family].partition(".")
    resolver: Resolver = getattr(import_module(f"haft.facts.resolve.{module}"), name)()
    return resolver
