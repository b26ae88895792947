"""pyproject.toml with the tables of its tools, hatch.toml and Pipfile."""

from collections.abc import Iterator

from msgspec.structs import replace

from haft.facts.manifests.data import ANY, at, document, name_of, text_at
from haft.facts.manifests.model import Dependency, Doubt, Ecosystem, Include, Manifest
from haft.facts.manifests.names import normal
from haft.facts.manifests.requirements import collected, requirement
from haft.facts.question import Content
from haft.syntax.formats.names import Format
lazy from haft.syntax.formats.document import Document
lazy from haft.syntax.formats.values import Value

_LISTS = (
    ("project", "dependencies"),
    ("project", "optional-dependencies", ANY),
    ("dependency-groups", ANY),
    ("build-system", "requires"),
    ("tool", "pdm", "dev-dependencies", ANY),
    ("tool", "uv", "dev-dependencies"),
    ("tool", "rye", "dev-dependencies"),
    ("tool", "flit", "metadata", "requires"),
    ("tool", "flit", "metadata", "requires-extra", ANY),
)
_HATCH_LISTS = (
    ("envs", ANY, "dependencies"),
    ("envs", ANY, "extra-dependencies"),
    ("envs", ANY, "overrides", ANY, ANY, "dependencies"),
    ("envs", ANY, "overrides", ANY, ANY, "extra-dependencies"),
    ("build", "dependencies"),
    ("build", "hooks", ANY, "dependencies"),
    ("build", "targets", ANY, "dependencies"),
    ("build", "targets", ANY, "hooks", ANY, "dependencies"),
)
_POETRY_TABLES = (("dependencies",), ("dev-dependencies",), ("group", ANY, "dependencies"))
_FILES = (
    ("tool", "setuptools", "dynamic", "dependencies", "file"),
    ("tool", "setuptools", "dynamic", "optional-dependencies", ANY, "file"),
    ("tool", "hatch", "metadata", "hooks", "requirements_txt", "files"),
    ("tool", "hatch", "metadata", "hooks", "requirements_txt", "optional-dependencies", ANY),
)
_ELSEWHERE = ("git", "path", "url", "file", "hg", "svn", "bzr")
_NOT_PACKAGES = frozenset({"source", "requires", "scripts", "pipenv"})


def read_pyproject(content: Content) -> Manifest:
    data = document(Format.TOML, content)
    found = [*_listed(data, data.roots, _LISTS), *_listed(data, at(data.roots, "tool", "hatch"), _HATCH_LISTS)]
    # `shop[tests]` in an extra of shop only names another extra.
    own_name = _normal(text_at(data.roots, "project", "name"))
    found = [each for each in found if isinstance(each, Doubt) or _normal(each.name) != own_name]
    standard = {_normal(each.name) for each in found if isinstance(each, Dependency)}
    for key in _POETRY_TABLES:
        for entry in at(data.roots, "tool", "poetry", *key, ANY):
            # With no version, an entry only says more about one of the standard tables, such as its source.
            adds_only = _normal(name_of(entry)) in standard and not entry.text and not _versions(entry)
            if entry.name != "python" and not adds_only:
                found += _entry(data, entry)
    files = [each for key in _FILES for value in at(data.roots, *key) for each in value.children or [value]]
    manifest = collected(found, [Include(data.line(each), each.text, "requirements") for each in files if each.text])
    return replace(manifest, package=own_name or text_at(data.roots, "tool", "poetry", "name"))


def read_hatch(content: Content) -> Manifest:
    data = document(Format.TOML, content)
    return collected(list(_listed(data, data.roots, _HATCH_LISTS)), [])


def read_pipfile(content: Content) -> Manifest:
    data = document(Format.TOML, content)
    categories = [table for table in at(data.roots, ANY) if table.name not in _NOT_PACKAGES]
    return Manifest(tuple(each for entry in at(categories, ANY) for each in _entry(data, entry)))


def _listed(data: Document, tables: list[Value], keys: tuple[tuple[str, ...], ...]) -> Iterator[Dependency | Doubt]:
    for key in keys:
        for value in at(tables, *key):
            for item in value.children or [value]:
                yield from requirement(data.line(item), item.text or text_at(item, "value"))


def _entry(data: Document, entry: Value) -> Iterator[Dependency]:
    """`name = "^1"`, or a table in place of the text, or a list of tables."""
    is_list = bool(entry.children) and all(child.name is None for child in at(entry, ANY))
    for choice in at(entry, ANY) if is_list else [entry]:
        constraint = choice.text or text_at(choice, "version")
        is_unknown = not constraint and any(at(choice, key) for key in _ELSEWHERE)
        yield Dependency(data.line(entry), name_of(entry), None if is_unknown else constraint)


def _versions(entry: Value) -> list[Value]:
    return at(entry, "version") + at(entry, ANY, "version")


def _normal(name: str) -> str:
    return normal(Ecosystem.PYTHON, name)
