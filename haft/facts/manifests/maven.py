"""pom.xml."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping

from haft.facts.files import Files
from haft.facts.manifests.data import ANY, at, document, name_of, text_at
from haft.facts.manifests.model import Dependency, Doubt, Manifest
from haft.facts.manifests.others import beside, expanded, manifest_at
from haft.facts.question import Content
from haft.syntax.formats.names import Format
lazy from haft.syntax.formats.document import Document
lazy from haft.syntax.formats.values import Value

_PROPERTY = re.compile(r"\$\{([^${}]*)\}")
_IMPORT = "import"
_MOST_IMPORTS = 5
"""How deep one bill of materials is followed into another."""

type _Properties = Mapping[str, tuple[str, ...]]


def read_pom(content: Content) -> Manifest:
    data = document(Format.XML, content)
    project = at(data.roots, "project")
    holders = project + at(project, "profiles", "profile")
    plugins = at(holders, "build", "plugins", "plugin")
    managed = at(holders, "dependencyManagement", "dependencies", "dependency")
    imports = [each for each in managed if text_at(each, "scope") == _IMPORT]
    group = text_at(project, "groupId") or text_at(project, "parent", "groupId")
    return Manifest(
        dependencies=_dependencies(data, at(holders + plugins, "dependencies", "dependency")),
        shared={"": _dependencies(data, managed), _IMPORT: _dependencies(data, imports)},
        properties=_properties(project, holders),
        package=f"{group}:{text_at(project, 'artifactId')}",
        name=text_at(project, "artifactId"),
        parent=text_at(project, "parent", "relativePath") or "..",
        parent_name=text_at(project, "parent", "artifactId"),
    )


def complete(files: Files, path: str, manifest: Manifest) -> Iterator[Dependency | Doubt]:
    lineage = _lineage(files, path, manifest)
    properties = ChainMap(*(each.properties for each in lineage))
    for dependency in manifest.dependencies:
        name = _name(dependency, properties)
        if _PROPERTY.search(name):
            cause = f"names a dependency {name}, with a property that is not known"
            yield Doubt(dependency.line, cause, (), _PROPERTY.sub("*", name))
        if dependency.constraint:
            yield Dependency(dependency.line, name, expanded(dependency.constraint, _PROPERTY, properties))
            continue
        for version in _managed(files, lineage, name, _MOST_IMPORTS) or [None]:
            yield Dependency(dependency.line, name, version)


def _dependencies(data: Document, elements: list[Value]) -> tuple[Dependency, ...]:
    found = []
    for element in elements:
        for artifact in at(element, "artifactId")[:1]:
            name = f"{text_at(element, 'groupId')}:{text_at(artifact)}"
            found.append(Dependency(data.line(artifact), name, text_at(element, "version") or None))
    return tuple(found)


def _properties(project: list[Value], holders: list[Value]) -> dict[str, tuple[str, ...]]:
    properties: dict[str, tuple[str, ...]] = {}
    for element in at(holders, "properties", ANY):
        properties[name_of(element)] = (*properties.get(name_of(element), ()), text_at(element))
    for key in ("groupId", "artifactId", "version"):
        inherited = text_at(project, "parent", key)
        if own := text_at(project, key) or inherited:
            properties[f"project.{key}"] = properties[f"pom.{key}"] = (own,)
        if inherited:
            properties[f"project.parent.{key}"] = properties[f"parent.{key}"] = (inherited,)
    return properties


def _name(dependency: Dependency, properties: _Properties) -> str:
    return ":".join(expanded(part, _PROPERTY, properties) or part for part in dependency.name.split(":"))


def _lineage(files: Files, path: str, manifest: Manifest) -> list[Manifest]:
    """A project, and as many of its parents as the repository has."""
    lineage = {path: manifest}
    while manifest.parent_name:
        path = beside(path, manifest.parent if manifest.parent.endswith(".xml") else f"{manifest.parent}/pom.xml")
        parent = manifest_at(files, path, "pom")
        if not parent or parent.name != manifest.parent_name:
            path = files.memo(_projects).get(manifest.parent_name, "")
            parent = manifest_at(files, path, "pom")
        if not parent or path in lineage:
            break
        lineage[path] = manifest = parent
    return list(lineage.values())


def _projects(files: Files) -> dict[str, str]:
    """The path of each of the repository's projects, by its artifact. It is "" for an artifact that several have."""
    paths: dict[str, str] = {}
    for path in files.named("pom.xml"):
        if project := manifest_at(files, path, "pom"):
            paths[project.name] = "" if project.name in paths else path
    return paths


def _managed(files: Files, lineage: list[Manifest], name: str, depth: int) -> list[str | None]:
    """The versions that dependencyManagement gives a dependency. It has several if profiles differ."""
    properties = ChainMap(*(each.properties for each in lineage))
    for project in lineage:
        entries = [each for each in project.shared.get("", ()) if _name(each, properties) == name]
        if versions := [expanded(each.constraint, _PROPERTY, properties) for each in entries if each.constraint]:
            return list(dict.fromkeys(versions))
    # The first bill of materials that has it holds, and one from outside the repository may have it.
    for imported in (each for project in lineage for each in project.shared.get(_IMPORT, ())):
        path = files.memo(_projects).get(_name(imported, properties).partition(":")[2], "")
        if not depth or not (bill := manifest_at(files, path, "pom")):
            return [None]
        if versions := _managed(files, _lineage(files, path, bill), name, depth - 1):
            return versions
    return []
