"""Questions about the words of a source file, which need no parser."""

import re
from typing import Any, ClassVar

from haft.facts.question import Content, Question

_STRINGS = rb'""".*?(?:"""|\Z)|"(?:[^"\\]++|\\.)*+"?'
_WITH_SLASHES = rb"//[^\n]*+|/\*.*?(?:\*/|\Z)|'(?:\\.|[^'\\])'|" + _STRINGS
_WITH_HASHES = rb"#[^\n]*+"


class Capitalised(Question[frozenset[str]], frozen=True):
    """The words that start with a capital, as Java's classes do."""

    ANSWER: ClassVar[Any] = frozenset[str]

    def answer(self, content: Content) -> frozenset[str] | None:
        return frozenset(re.findall(r"\b[A-Z][\w$]*+", _code(content, _WITH_SLASHES))) or None


class Uses(Question[bool], frozen=True):
    """Whether the code has a word that nothing qualifies."""

    ANSWER: ClassVar[Any] = bool

    word: str
    is_python: bool

    def answer(self, content: Content) -> bool | None:
        code = _code(content, _WITH_HASHES if self.is_python else _WITH_SLASHES)
        return bool(re.search(rf"(?<![\w.])(?<!::){re.escape(self.word)}\b", code)) or None


class Declared(Question[tuple[str, ...]], frozen=True):
    """The names that follow a keyword, such as Rust's `mod` or Java's `package`."""

    ANSWER: ClassVar[Any] = tuple[str, ...]

    keyword: str

    def answer(self, content: Content) -> tuple[str, ...] | None:
        pattern = rf"\b{self.keyword}\s++(?:r#)?([\w.]++)\s*+[;{{]"
        return tuple(re.findall(pattern, _code(content, _WITH_SLASHES))) or None


def _code(content: Content, passed_over: bytes) -> str:
    return re.sub(passed_over, b" ", content.text, flags=re.DOTALL).decode(errors="replace")
