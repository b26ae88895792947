"""Gradle's version catalogs."""

import re

from haft.facts.manifests.data import ANY, at, document, name_of, text_at
from haft.facts.manifests.model import Dependency, Manifest
from haft.facts.question import Content
from haft.syntax.formats.names import Format
lazy from haft.syntax.formats.document import Document
lazy from haft.syntax.formats.values import Value, descend


def read_version_catalog(content: Content) -> Manifest:
    """Its `shared` entries and `properties` have the names by which a build reaches them after `libs.`."""
    data = document(Format.TOML, content)
    versions = {accessor(name_of(each)): _version(each) for each in at(data.roots, "versions", ANY)}
    entries = at(data.roots, "libraries", ANY)
    libraries = {accessor(name_of(entry)): _library(data, entry, versions) for entry in entries}
    shared: dict[str, tuple[Dependency, ...]] = {key: (library,) for key, library in libraries.items()}
    for bundle in at(data.roots, "bundles", ANY):
        keys = [accessor(each.text) for each in descend([bundle])]
        shared[accessor(f"bundles.{bundle.name}")] = tuple(libraries[key] for key in keys if key in libraries)
    properties = {f"versions.{key}": (version,) for key, version in versions.items() if version}
    return Manifest(tuple(libraries.values()), shared=shared, properties=dict(properties))


def accessor(alias: str) -> str:
    return re.sub(r"[-_]", ".", alias)


def _library(data: Document, entry: Value, versions: dict[str, str | None]) -> Dependency:
    written = entry.text or text_at(entry, "module") or f"{text_at(entry, 'group')}:{text_at(entry, 'name')}"
    group, artifact, version, *_ = [*written.split(":"), "", ""]
    if reference := text_at(entry, "version", "ref"):
        constraint = versions.get(accessor(reference))
    else:
        constraint = version or _version(at(entry, "version"))
    return Dependency(data.line(entry), f"{group}:{artifact}", constraint)


def _version(value: Value | list[Value]) -> str | None:
    """With none, a platform gives the version."""
    return text_at(value) or text_at(value, "strictly") or text_at(value, "require") or text_at(value, "prefer") or None
