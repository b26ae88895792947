"""What one content gives some names. Importing this loads no parser."""

from typing import Any, ClassVar

from haft.facts.literals.model import Literal
from haft.facts.question import Content, Question
from haft.syntax.formats.names import Format, format_of
from haft.syntax.languages import LANGUAGES, language_of
lazy from haft.facts.literals import code, data

type Values = dict[str, tuple[Literal, ...]]


def sort_of(path: str) -> str | None:
    """A file's format or language."""
    return format_of(path) or language_of(path)


def values_of(sort: str, content: Content, name: str) -> tuple[Literal, ...]:
    """Each value of a symbol or a key, which is named as in a binding. If there is none, an unknown one says why."""
    if sort in LANGUAGES:
        return code.values_of(sort, content, name)
    return data.values_of(Format(sort), content, name)


def all_values(sort: str, content: Content) -> Values:
    """Every symbol or key that is given a literal. There are none in a file that does not parse."""
    if sort in LANGUAGES:
        return code.all_values(sort, content)
    return data.all_values(Format(sort), content)


class ValuesOf(Question[Values], frozen=True):
    ANSWER: ClassVar[Any] = dict[str, tuple[Literal, ...]]
    IS_SLOW: ClassVar[bool] = True

    sort: str
    names: tuple[str, ...]

    def answer(self, content: Content) -> Values:
        return {name: values_of(self.sort, content, name) for name in self.names}
