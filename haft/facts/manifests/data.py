"""Reads the manifests that are data: TOML, JSON, XML and YAML."""

from haft.facts.manifests.model import NotUnderstood
from haft.facts.question import Content
from haft.syntax.formats.names import Format
lazy from haft.syntax.formats.document import Document, read
lazy from haft.syntax.formats.values import Value

ANY = "*"


def document(format: Format, content: Content) -> Document:
    found = read(format, content.raw)
    if not isinstance(found, Document):
        raise NotUnderstood(found.phrase, found.line)
    return found


def plain_text(content: Content) -> str:
    if b"\0" in content.text:
        raise NotUnderstood("is not text in UTF-8, or in UTF-16 with a byte order mark")
    return content.text.decode(errors="replace")


def at(values: Value | list[Value], *steps: str) -> list[Value]:
    """The values at a key. The step ANY takes every member of a table, or every item of a list."""
    found = values if isinstance(values, list) else [values]
    for step in steps:
        found = [child for value in found for child in value.children or () if step in (ANY, child.name)]
    return found


def text_at(values: Value | list[Value], *steps: str) -> str:
    """The text at a key, or "". Of several, the last holds."""
    found = at(values, *steps)
    return storable(found[-1].text.strip()) if found else ""


def name_of(value: Value) -> str:
    return storable(value.name or "")


def storable(text: str) -> str:
    """An escape in JSON can spell half of a surrogate pair, which the cache cannot hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()
