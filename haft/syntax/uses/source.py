"""The way into this package: a file's text, to be asked what its symbols use."""

from contextlib import suppress
from functools import cached_property

from blake3 import blake3

from haft.syntax.languages import language_of
from haft.syntax.outline import outline
from haft.syntax.uses.closure import FileUses, file_uses
from haft.syntax.uses.model import Piece, Pieces
from haft.syntax.walk import TooDeep

# The last two come of a node that lacks a child which its kind always has in code that compiles.
_CANNOT_FOLLOW = (TooDeep, RecursionError, LookupError, ValueError)


class Source:
    def __init__(self, path: str, text: bytes) -> None:
        self._language = language_of(path) or ""
        self.text = text

    def pieces(self, symbol: str) -> Pieces:
        """Where the code cannot be followed, a symbol is taken to use the whole of its file."""
        with suppress(*_CANNOT_FOLLOW):
            if self._file:
                return self._file.pieces(symbol)
        whole = outline(self._language, self.text)
        digest = blake3(whole.fingerprint.encode() if whole else self.text).hexdigest(8)
        return {symbol: Piece(digest, ((1, self.text.count(b"\n") + 1),))}

    @cached_property
    def _file(self) -> FileUses | None:
        with suppress(*_CANNOT_FOLLOW):
            return file_uses(self._language, self.text)
        return None
