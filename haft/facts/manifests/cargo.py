"""Cargo.toml."""

from collections.abc import Iterator

from msgspec.structs import replace

from haft.facts.files import Files
from haft.facts.manifests.data import ANY, at, document, name_of, text_at
from haft.facts.manifests.model import Dependency, Doubt, Ecosystem, Manifest
from haft.facts.manifests.names import normal
from haft.facts.manifests.others import above, beside
from haft.facts.question import Content
from haft.syntax.formats.names import Format
lazy from haft.syntax.formats.document import Document
lazy from haft.syntax.formats.values import Value

_TABLES = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies")


def read_cargo(content: Content) -> Manifest:
    data = document(Format.TOML, content)
    holders = data.roots + at(data.roots, "target", ANY)
    own = [_dependency(data, entry) for table in _TABLES for entry in at(holders, table, ANY)]
    shared = {_key(entry): _dependency(data, entry) for entry in at(data.roots, "workspace", "dependencies", ANY)}
    return Manifest(
        dependencies=(*shared.values(), *own),
        shared={key: (entry,) for key, entry in shared.items()},
        package=text_at(data.roots, "package", "name"),
        parent=text_at(data.roots, "package", "workspace"),
        is_root=bool(at(data.roots, "workspace")),
    )


def complete(files: Files, path: str, manifest: Manifest) -> Iterator[Dependency | Doubt]:
    if not any(dependency.refers_to for dependency in manifest.dependencies):
        yield from manifest.dependencies
        return
    start = beside(path, f"{manifest.parent or '.'}/Cargo.toml")
    # A manifest that cannot be understood may be the workspace's.
    roots = (each for each in above(files, start, "Cargo.toml", "cargo") if each[1].is_root or each[1].doubts)
    source, root = next(roots, ("", Manifest()))
    for dependency in manifest.dependencies:
        inherited = root.shared.get(dependency.refers_to)
        yield replace(inherited[0], line=dependency.line, source=source) if inherited else dependency


def _dependency(data: Document, entry: Value) -> Dependency:
    line, name = data.line(entry), text_at(entry, "package") or name_of(entry)
    if text_at(entry, "workspace") == "true":
        return Dependency(line, name, None, _key(entry))
    constraint = entry.text or text_at(entry, "version")
    is_unknown = not constraint and (at(entry, "git") or at(entry, "path"))
    return Dependency(line, name, None if is_unknown else constraint)


def _key(entry: Value) -> str:
    return normal(Ecosystem.CARGO, name_of(entry))
