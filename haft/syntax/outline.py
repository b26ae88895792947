"""A file's fingerprint and symbols."""

from haft.syntax import grammar
from haft.syntax.languages import LANGUAGES, LARGEST, version
from haft.syntax.model import Outline
from haft.syntax.symbols import fingerprint, symbols
from haft.syntax.walk import TooDeep, Walk


def outline(language: str, content: bytes) -> Outline | None:
    """None when nothing can be proven about this content. Its lines must end in LF."""
    # Some compilers end a line at a lone CR where the grammars do not, so code could hide in a comment.
    if len(content) > LARGEST or b"\0" in content or b"\r" in content:
        return None
    for loaded in grammar.candidates(language):
        if loaded.table.unreadable and loaded.table.unreadable(content):
            return None
        if root := loaded.parse(content):
            walk, prefix = Walk(loaded, content), version(language)
            try:
                walk.items([root], root, 0)
                return Outline(fingerprint(prefix, walk.tokens), symbols(prefix, walk, root))
            except TooDeep, RecursionError:  # The second, only if the caller had used up half the stack.
                return None
    return None


def error_line(language: str, text: bytes) -> int | None:
    """The line, from 1, of the parse error that leaves this text with no outline. None if that is not the case."""
    if len(text) > LARGEST or b"\0" in text or b"\r" in text or outline(language, text):
        return None
    rows = [loaded.error_row(text) for loaded in grammar.candidates(language)]
    return max((row + 1 for row in rows if row is not None), default=None)


def preload() -> None:
    """Imports every grammar, so that no later call waits for one."""
    for language in LANGUAGES:
        list(grammar.candidates(language))
