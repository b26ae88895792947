"""composer.json."""

from haft.facts.manifests.data import ANY, at, document, name_of, text_at
from haft.facts.manifests.model import Dependency, Manifest
from haft.facts.question import Content
from haft.syntax.formats.names import Format


def read_composer(content: Content) -> Manifest:
    data = document(Format.JSON, content)
    entries = at(data.roots, "require", ANY) + at(data.roots, "require-dev", ANY)
    dependencies = tuple(Dependency(data.line(entry), name_of(entry), text_at(entry)) for entry in entries)
    return Manifest(dependencies, package=text_at(data.roots, "name"))
