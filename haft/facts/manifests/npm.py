"""package.json, and the catalogs of pnpm, Yarn and Bun."""

from collections.abc import Iterator

from msgspec.structs import replace

from haft.facts.files import Files
from haft.facts.manifests.data import ANY, at, document, name_of, text_at
from haft.facts.manifests.model import Dependency, Manifest
from haft.facts.manifests.others import above, manifest_at
from haft.facts.question import Content
from haft.syntax.formats.names import Format
lazy from haft.syntax.formats.document import Document
lazy from haft.syntax.formats.values import Value

_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_CATALOG_FILES = {"pnpm-workspace.yaml": "npm_catalogs", ".yarnrc.yml": "npm_catalogs", "package.json": "package"}
_WORKSPACE = "workspace:"
_CATALOG = "catalog:"


def read_package(content: Content) -> Manifest:
    data = document(Format.JSON, content)
    return Manifest(
        dependencies=tuple(_dependency(data, entry) for table in _TABLES for entry in at(data.roots, table, ANY)),
        shared=_catalogs(data, data.roots + at(data.roots, "workspaces")),
        package=text_at(data.roots, "name"),
        version=text_at(data.roots, "version"),
    )


def read_npm_catalogs(content: Content) -> Manifest:
    data = document(Format.YAML, content)
    return Manifest(shared=_catalogs(data, data.roots))


def complete(files: Files, path: str, manifest: Manifest) -> Iterator[Dependency]:
    for dependency in manifest.dependencies:
        if dependency.refers_to == _WORKSPACE:
            yield replace(dependency, constraint=files.memo(_versions_of_packages).get(dependency.name))
        elif dependency.refers_to:
            yield _from_catalog(files, path, dependency)
        else:
            yield dependency


def _dependency(data: Document, entry: Value) -> Dependency:
    line, name, written = data.line(entry), name_of(entry), text_at(entry)
    protocol, colon, rest = written.partition(":")
    if written.startswith(_CATALOG):
        return Dependency(line, name, None, _catalog_key(rest, name))
    if not colon:
        return Dependency(line, name, written)
    if protocol not in {"npm", "jsr", "workspace"}:
        return Dependency(line, name, None)
    # An alias has a name before its range, and Yarn also writes `npm:^1.2` with none.
    real_name, mark, constraint = rest[1:].partition("@")
    if mark or (protocol != "workspace" and (rest[:1].isalpha() or rest.startswith("@"))):
        name, rest = rest[0] + real_name, constraint
    if protocol == "workspace" and (rest in {"*", "^", "~", ""} or rest.startswith(".")):
        return Dependency(line, name, None, _WORKSPACE)
    return Dependency(line, name, rest)


def _catalog_key(catalog: str, name: str) -> str:
    return f"{_CATALOG}{catalog.strip() or 'default'} {name}"


def _catalogs(data: Document, holders: list[Value]) -> dict[str, tuple[Dependency, ...]]:
    catalogs = [("", each) for each in at(holders, "catalog")]
    catalogs += [(name_of(each), each) for each in at(holders, "catalogs", ANY)]
    return {
        _catalog_key(name, name_of(entry)): (_dependency(data, entry),)
        for name, catalog in catalogs
        for entry in at(catalog, ANY)
    }


def _from_catalog(files: Files, path: str, dependency: Dependency) -> Dependency:
    for name, sort in _CATALOG_FILES.items():
        for _, holder in above(files, path, name, sort):
            for entry in holder.shared.get(dependency.refers_to, ()):
                return replace(entry, line=dependency.line)
    return dependency


def _versions_of_packages(files: Files) -> dict[str, str | None]:
    """Of the repository's own packages. It is None for a name that has several."""
    versions: dict[str, str | None] = {}
    for path in files.named("package.json"):
        if manifest := manifest_at(files, path, "package"):
            is_ambiguous = versions.get(manifest.package, manifest.version) != manifest.version
            versions[manifest.package] = None if is_ambiguous else manifest.version or None
    return versions
