"""The question of what a source file imports. Importing this loads no parser."""

from importlib import import_module
from typing import Any, ClassVar

from haft.facts.code.components import code_in
from haft.facts.code.model import Imports
from haft.facts.code.text import encoded, family, source_text
from haft.facts.question import Content, Question
lazy from haft.facts.code.source import Source
lazy from haft.facts.code.specifiers import specifiers
lazy from haft.facts.code.statements.reading import Reading


class ImportsOf(Question[Imports], frozen=True):
    """The answer has all the imports of a file, in the order of their lines, and not only those with a word."""

    ANSWER: ClassVar[Any] = Imports
    IS_SLOW: ClassVar[bool] = True

    language: str
    words: tuple[str, ...] = ()
    """A file is read only if an import in it may spell one of these texts. With none, every file is."""

    def may_apply(self, content: Content) -> bool:
        code, language = code_in(content, self.language)
        return self._is_in(code.shared(source_text, language))

    def answer(self, content: Content) -> Imports | None:
        content, language = code_in(content, self.language)
        reading = content.shared(_read, language)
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
            return any(specifiers(text, words))
        return bool(words)


def _read(content: Content, language: str) -> Reading:
    module = import_module(f"haft.facts.code.statements.{family(language)}")
    reading: Reading = module.read(content.shared(Source, language))
    return reading
