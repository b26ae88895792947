"""The values of keys in TOML, JSON, YAML, XML and HCL."""

import re
from contextlib import suppress

from haft.facts.literals.model import Kind, Literal, NotALiteral, unknown
from haft.facts.question import Content
from haft.syntax.formats import keys, lookup, secrets, yaml_scalars
from haft.syntax.formats.document import Document, read
from haft.syntax.formats.names import Format
from haft.syntax.formats.unread import Unread
from haft.syntax.formats.values import Kind as DataKind
from haft.syntax.formats.values import Value
lazy from haft.facts.literals import code

_ARITHMETIC = re.compile(r"(?:(?:[0-9.]++(?:E[-+]?[0-9]+)?|[-+*/%()]) ?)++")
_PLAIN_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]*)")
_YAML_TYPES = frozenset(f"tag:yaml.org,2002:{name}" for name in ("int", "float", "bool"))
_YAML_INFINITIES = {".inf": "Infinity", "+.inf": "Infinity", "-.inf": "-Infinity"}


def values_of(format: Format, content: Content, name: str) -> tuple[Literal, ...]:
    document = content.shared(_read, format)
    if isinstance(document, Unread):
        return (unknown(document.line or 1, f"is in a file that {document.phrase}"),)
    if found := document.find(name):
        return _literals(content, document, keys.parse(name) or (), found)
    suggestion = "".join(f"; did you mean {each}?" for each in lookup.nearest(document.roots, name)[:1])
    return (unknown(1, f"is not in this file{suggestion}"),)


def all_values(format: Format, content: Content) -> dict[str, tuple[Literal, ...]]:
    document = content.shared(_read, format)
    if isinstance(document, Unread):
        return {}
    every = lookup.everything_in(document.roots)
    found = {keys.spell(key): _literals(content, document, key, values) for key, values in every}
    return {name: values for name, values in found.items() if any(each.kind is not Kind.UNKNOWN for each in values)}


def _read(content: Content, format: Format) -> Document | Unread:
    return read(format, content.raw)


def _hidden(_: Content, document: Document) -> set[int]:
    return secrets.hidden_by_neighbours(document)


def _literals(content: Content, document: Document, key: keys.Key, values: list[Value]) -> tuple[Literal, ...]:
    found = []
    for value in values:
        line = document.line(value)
        try:
            kind, text = _scalar(document.format, value)
        except NotALiteral as error:
            found.append(unknown(line, str(error)))
            continue
        # An escape can spell half of a surrogate pair, which the cache cannot hold.
        text = text.encode(errors="replace").decode()
        found.append(Literal(line, kind, text, secrets.may_be_secret(key, value, content.shared(_hidden, document))))
    return tuple(found)


def _scalar(format: Format, value: Value) -> tuple[Kind, str]:
    match value.kind:
        case DataKind.BOOLEAN:
            return Kind.BOOLEAN, value.text
        case DataKind.NULL:
            raise NotALiteral("is null")
        case DataKind.TEXT | DataKind.INTEGER | DataKind.FLOAT if format is Format.YAML:
            return _yaml_scalar(value)
        case DataKind.INTEGER | DataKind.FLOAT:
            return Kind.NUMBER, value.text
        case DataKind.TEXT | DataKind.ELEMENT if format is Format.XML and _has_only_attributes(value):
            return Kind.UNTYPED, value.text.strip()
        case DataKind.TEXT | DataKind.DATE:
            return Kind.TEXT, value.text
        case DataKind.EXPRESSION if format is Format.HCL and _ARITHMETIC.fullmatch(value.text):
            return Kind.NUMBER, code.hcl_arithmetic(value.text)
        case DataKind.EXPRESSION:
            raise NotALiteral
    raise NotALiteral("holds other values; name one of them")


def _has_only_attributes(value: Value) -> bool:
    return all((child.name or "").startswith("@") for child in value.children or ())


def _yaml_scalar(value: Value) -> tuple[Kind, str]:
    mark = value.mark.partition(" ")[0]
    if mark == yaml_scalars.UNQUOTED or mark in _YAML_TYPES:
        return Kind.UNTYPED, value.text
    if mark.startswith(("!", "tag:")):
        raise NotALiteral("has a tag, so its tool works it out")
    if value.kind is DataKind.TEXT:
        return Kind.TEXT, value.text
    if _PLAIN_INTEGER.fullmatch(value.text):
        return Kind.NUMBER, value.text
    if infinity := _YAML_INFINITIES.get(value.text.lower()):
        return Kind.NUMBER, infinity
    if value.text.startswith("0o"):
        with suppress(ValueError):
            return Kind.NUMBER, str(int(value.text, 0))
    return Kind.DOTTED if value.kind is DataKind.FLOAT else Kind.UNTYPED, value.text
