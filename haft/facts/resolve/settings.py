"""Reads the JSON and TOML files that say where imports lead."""

from typing import Any, ClassVar

from msgspec import Struct

from haft.facts.files import Files
from haft.facts.question import Content, Question
from haft.facts.reader import Unreadable
from haft.facts.resolve.resolver import Unresolved
lazy from haft.syntax.formats import document, values
lazy from haft.syntax.formats.names import Format
lazy from haft.syntax.formats.unread import Unread

type Table = dict[str, Any]


class Settings(Struct, frozen=True, array_like=True):
    table: dict[str, Any]
    fault: str = ""


class SettingsOf(Question[Settings], frozen=True):
    """Some of a file's top-level keys. Every scalar is text, or None for null."""

    ANSWER: ClassVar[Any] = Settings

    keys: tuple[str, ...]
    is_toml: bool = False

    def answer(self, content: Content) -> Settings | None:
        if not content.text.strip():
            return None
        read = document.read(Format.TOML if self.is_toml else Format.JSON, content.text)
        if isinstance(read, Unread):
            return Settings({}, read.phrase)
        members = read.roots[0].children or ()
        return Settings({member.name: _plain(member) for member in members if member.name and member.name in self.keys})


def read(files: Files, question: SettingsOf, path: str) -> Table:
    """It is empty if there is no such file. Raises Unresolved."""
    settings = ask(files, question, path)
    if settings and settings.fault:
        raise Unresolved(f"{path} cannot be read: {settings.fault}")
    return settings.table if settings else {}


def ask[Answer](files: Files, question: Question[Answer], path: str) -> Answer | None:
    """Raises Unresolved."""
    try:
        return files.ask(question, path)
    except Unreadable as error:
        raise Unresolved(f"{path} {error}") from None


def table(value: object) -> Table:
    """A value of another type than expected counts as empty, here and below."""
    return value if isinstance(value, dict) else {}


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def texts(value: object) -> list[str]:
    """One text, or a list of them."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]


def tables(value: object) -> list[Table]:
    return list(map(table, value)) if isinstance(value, list) else []


def _plain(value: values.Value) -> object:
    if value.kind is values.Kind.MAPPING:
        return {member.name: _plain(member) for member in value.children or ()}
    if value.kind is values.Kind.LIST:
        return [_plain(item) for item in value.children or ()]
    return None if value.kind is values.Kind.NULL else value.text
