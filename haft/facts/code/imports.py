"""The question of what a source file imports. Importing this loads no parser."""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any, ClassVar

from haft.facts.code.model import Imports
from haft.facts.code.text import encoded, family, is_on_comment_line, source_text
from haft.facts.question import Content, Question
lazy from haft.facts.code.source import Source
lazy from haft.facts.code.statements.reading import Reading

_UP_TO_SPECIFIER = (
    rb"""(?:\.\w+|\?\.|<[^()\n]{0,200}>)?(?:[\s(]|//.*|/\*(?s:.{0,2000}?)\*/)*+["'`](?=(.{0,1000}?)["'`\n])"""
)


class ImportsOf(Question[Imports], frozen=True):
    """The answer has all the imports of a file, in the order of their lines, and not only those with a word."""

    ANSWER: ClassVar[Any] = Imports
    IS_SLOW: ClassVar[bool] = True

    language: str
    words: tuple[str, ...] = ()
    """A file is read only if an import in it may spell one of these texts. With none, every file is."""

    def may_apply(self, content: Content) -> bool:
        return self._is_in(content.shared(source_text, self.language))

    def answer(self, content: Content) -> Imports | None:
        reading = content.shared(_read, self.language)
        doubtful = (line for line, code in reading.doubts if self._is_in(code))
        unread_line = min(doubtful, default=None)
        if not reading.found and unread_line is None and not reading.package:
            return None
        return Imports(reading.found, unread_line, reading.package)

    def _is_in(self, text: bytes) -> bool:
        if not self.words:
            return True
        words = [word for word in map(encoded, self.words) if word in text]
        if words and family(self.language) == "javascript":
            # A package's name is all over its own files, and seldom in their imports.
            return any(word in specifier for specifier in _specifiers(text) for word in words)
        return bool(words)


def _specifiers(text: bytes) -> Iterator[bytes]:
    """The strings that may be those of JavaScript's imports, as far as it can be told with no parser."""
    for keyword in (b"from", b"import", b"require"):
        for found in re.finditer(keyword + _UP_TO_SPECIFIER, text):
            if not is_on_comment_line(text, found.start()):
                yield found[1]


def _read(content: Content, language: str) -> Reading:
    module = import_module(f"haft.facts.code.statements.{family(language)}")
    reading: Reading = module.read(content.shared(Source, language))
    return reading
