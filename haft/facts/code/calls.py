"""The question of where a source file calls some targets. Importing this loads no parser."""

import re
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from haft.facts.code import names
from haft.facts.code.components import code_in
from haft.facts.code.model import Calls
from haft.facts.code.text import encoded, has_word, source_text
from haft.facts.question import Content, Question
lazy from haft.facts.code.call_search import search

_IMPLIED = frozenset({"builtins", "window", "globalThis", "global", "self", "java", "lang", "std", "core", "Kernel"})
"""A file need not have these parts of a name."""
_SCRIPT = rb"""['"][./]*\.(?:/|/index[.\w]*)?['"]"""
_UNNAMED_MODULE = {
    "python": rb"from[ \t]*\.+\s*import\b",
    "javascript": _SCRIPT,
    "typescript": _SCRIPT,
    "tsx": _SCRIPT,
    "rust": rb"super\b|self::|crate::",
}
"""Finds an import that does not spell the last part of its module's name."""
_RELATIVE = rb"from[ \t]*\."


class _Clues(NamedTuple):
    """The words of a target, by how surely a file that calls it has them."""

    called: bytes
    """It is empty for `a.*`."""
    module: bytes
    further: tuple[bytes, ...]


class CallsOf(Question[Calls], frozen=True):
    ANSWER: ClassVar[Any] = Calls
    IS_SLOW: ClassVar[bool] = True

    language: str
    targets: tuple[str, ...]

    def may_apply(self, content: Content) -> bool:
        content, language = code_in(content, self.language)
        return any(content.shared(_may_call, language, target) for target in self.targets)

    def answer(self, content: Content) -> Calls | None:
        content, language = code_in(content, self.language)
        possible = [target for target in self.targets if content.shared(_may_call, language, target)]
        return search(content, language, possible)


def _may_call(content: Content, language: str, target: str) -> bool:
    text = content.shared(source_text, language)
    clues = _clues(target)
    if clues.called and not has_word(text, clues.called):
        return False
    # Any namespace may be open in C#, by a `global using` in another file.
    if language == "csharp" and clues.called:
        return True
    if clues.module and not has_word(text, clues.module):
        return language in _UNNAMED_MODULE and re.search(_UNNAMED_MODULE[language], text) is not None
    if language in ("python", "go", "java") and not all(word in text for word in clues.further):
        return language == "python" and re.search(_RELATIVE, text) is not None
    return True


@lru_cache(4096)
def _clues(text: str) -> _Clues:
    target = names.target(text)
    words = [max(names.words(part), key=len) for part in target.parts]
    called = "" if target.any_member else words.pop()
    needed = [b"" if word in _IMPLIED and called else encoded(word) for word in words]
    return _Clues(encoded(called), needed.pop() if needed else b"", tuple(needed))
