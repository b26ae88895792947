""".NET projects, the files that they import, central package files, and packages.config."""

import re
from collections import ChainMap
from collections.abc import Iterator

from haft.facts.files import Files
from haft.facts.manifests.data import ANY, at, document, name_of, text_at
from haft.facts.manifests.model import Dependency, Doubt, Manifest, words
from haft.facts.manifests.others import above, beside, expanded, manifest_at
from haft.facts.question import Content
from haft.syntax.formats.names import Format
lazy from haft.syntax.formats.values import Value, descend

_PROPERTY = re.compile(r"\$\(([^$()]*)\)")
_DECLARING = frozenset({"packagereference", "packageversion", "globalpackagereference"})
_CENTRAL = "Directory.Packages.props"
_IMPLICIT = (_CENTRAL, "Directory.Build.props", "Directory.Build.targets", "Packages.props")
_IMPORTS = "<imports>"
"""The property that holds the paths of the files that one imports. No element can have this name."""
_THIS_DIRECTORY = re.compile(r"\$\(MSBuildThisFileDirectory\)[/\\]?", re.IGNORECASE)


def read_msbuild(content: Content) -> Manifest:
    """MSBuild ignores case in the names of properties, items and their metadata."""
    data = document(Format.XML, content)
    dependencies = [
        Dependency(data.line(each), text_at(each, "@id"), text_at(each, "@version"))
        for each in at(data.roots, "packages", "package")
    ]
    shared: dict[str, tuple[Dependency, ...]] = {}
    properties: dict[str, tuple[str, ...]] = {}
    for element in descend(data.roots):
        kind = name_of(element).lower()
        if kind == "propertygroup":
            for each in at(element, ANY):
                name = name_of(each).lower()
                properties[name] = (*properties.get(name, ()), _with_lower_properties(text_at(each)))
        elif kind == "import":
            path = _THIS_DIRECTORY.sub("", text_at(element, "@Project"))
            properties[_IMPORTS] = (*properties.get(_IMPORTS, ()), path)
        elif kind in _DECLARING:
            version = _metadata(element, "versionoverride") or _metadata(element, "version")
            included = _metadata(element, "include")
            for name in filter(None, map(str.strip, (included or _metadata(element, "update")).split(";"))):
                dependency = Dependency(data.line(element), name, version or None, "" if version else name.lower())
                if included:
                    dependencies.append(dependency)
                if version and (kind == "packageversion" or not included):
                    shared[name.lower()] = (*shared.get(name.lower(), ()), dependency)
    return Manifest(tuple(dependencies), shared=shared, properties=properties)


def complete(files: Files, path: str, manifest: Manifest) -> Iterator[Dependency | Doubt]:
    if not manifest.dependencies:
        return
    imported = _imported(files, path, manifest)
    properties = ChainMap(*(each.properties for each in imported.values()))
    for dependency in manifest.dependencies:
        name = expanded(dependency.name, _PROPERTY, properties)
        if name is None or name.startswith(("@(", "%(")):
            values = " ".join(value for each in properties.values() for value in each)
            cause = f"names a package {dependency.name}, which is worked out in the build"
            yield Doubt(dependency.line, cause, words(values))
            name = dependency.name
        holders = [source for source, each in imported.items() if dependency.refers_to and name.lower() in each.shared]
        if not holders:
            yield Dependency(dependency.line, name, _version(dependency, properties))
            continue
        holder = imported[holders[0]]
        for entry in holder.shared[name.lower()]:
            version = _version(entry, properties)
            is_declared_there = entry in holder.dependencies and version == entry.constraint
            yield Dependency(dependency.line, name, version, source=holders[0] if is_declared_there else "")


def _version(dependency: Dependency, properties: ChainMap[str, tuple[str, ...]]) -> str | None:
    return dependency.constraint and expanded(dependency.constraint, _PROPERTY, properties)


def _imported(files: Files, path: str, manifest: Manifest) -> dict[str, Manifest]:
    """A file and those that it takes properties and versions from, the nearest first."""
    imported = {path: manifest}
    for name in _IMPLICIT:
        for source, each in above(files, path, name, "msbuild"):
            imported.setdefault(source, each)
            # MSBuild stops at the first, which may import the next.
            if not any(name in written for written in each.properties.get(_IMPORTS, ())):
                break
    waiting = list(imported)
    while waiting:
        importer = waiting.pop(0)
        for written in imported[importer].properties.get(_IMPORTS, ()):
            source = beside(importer, written)
            if source not in imported and (found := manifest_at(files, source, "msbuild")):
                imported[source] = found
                waiting.append(source)
    return imported


def _metadata(item: Value, name: str) -> str:
    """It is an attribute, or an element inside the item."""
    found = [each for each in at(item, ANY) if name_of(each).lower().removeprefix("@") == name]
    return _with_lower_properties(text_at(found))


def _with_lower_properties(text: str) -> str:
    return _PROPERTY.sub(lambda found: found[0].lower(), text)
