"""Finds a text that parses, and differs from the source only in the statements that do not.

A parser's own recovery may end a function early or swallow the next one, and says nothing of it. So the statements
are cut out by their brackets or indentation, and each is parsed alone. One that fails is spelled more simply, for the
parser only, and the result counts only if the whole of it then parses.
"""

import re
from collections.abc import Sequence

from haft.syntax.grammar import Grammar, Tree, Unread
from haft.syntax.repair.statements import Spelling, Statement, Unparsable

_MOST_PARSES = 20_000
_CONFLICT_MARKER = re.compile(rb"^<{7,}(?: |$)", re.MULTILINE)


def mend(grammar: Grammar, source: bytes) -> Tree:
    """Raises `Unparsable`."""
    # A merge's two sides are alternatives, so no part of the file can be said to mean what it did.
    if marker := _CONFLICT_MARKER.search(source):
        raise Unparsable(marker.start())
    mender = _Mender(grammar, source)
    for statement in mender.layout.statements():
        mender.mend(statement)
    text = bytes(mender.text)
    root = grammar.parse(source, text) if mender.unread else None
    if root is None:
        raise Unparsable(grammar.error_offset(text))
    return Tree(grammar, root, sorted(mender.unread))


def _is_whole(statement: Statement) -> bool:
    """Half a conditional can parse alone, and still upset the statements around it."""
    return bool(statement.frames) and all(map(_is_whole, statement.members))


class _Mender:
    def __init__(self, grammar: Grammar, source: bytes) -> None:
        self.layout = grammar.table.layout(source)
        self.text = bytearray(source)
        self.unread: list[Unread] = []
        self._grammar = grammar
        self._parses_left = _MOST_PARSES

    def mend(self, statement: Statement) -> None:
        if statement.members and _is_whole(statement) and self._parses(statement, ()):
            return
        for member in statement.members:
            self.mend(member)
        if self._parses(statement, ()):
            return
        for spellings in self.layout.spellings(statement):
            if not statement.frames or self._parses(statement, spellings):
                for start, text in spellings:
                    end = start + len(text)
                    self.text[start:end] = text
                    self.unread.append(Unread(start, end, statement.reach or (start, end)))
                return
        raise Unparsable(statement.start)

    def _parses(self, statement: Statement, spellings: Sequence[Spelling]) -> bool:
        self._parses_left -= 1
        if self._parses_left < 0:
            raise Unparsable(statement.start)
        piece = self.text[statement.start : statement.end]
        for start, text in spellings:
            offset = start - statement.start
            piece[offset : offset + len(text)] = text
        return any(self._grammar.parse(frame % piece) for frame in statement.frames)
