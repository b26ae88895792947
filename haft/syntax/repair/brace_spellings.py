"""Simpler spellings of a statement in a language with braces."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from haft.syntax.repair.dialect import MACRO, Dialect
from haft.syntax.repair.statements import Spelling, Statement, blanks

_WORD = re.compile(rb"[A-Za-z_$\x80-\xff]")
_MACRO = re.compile(MACRO)
_DIRECTIVE = re.compile(rb"#\s*(?:define\s+[\w$]+|\w*)")
_POINTER = re.compile(rb"\([\w\s]*\*[\s*]*(?:const\s+)?(\w+)[\s\w\[\]]*\)\s*[(\[]")
_NAMELESS = frozenset(b"import using package use return if for while switch static_assert friend".split())
_AFTER_A_TYPES_NAME = frozenset(b": = {} extends implements permits where final".split())


class Piece(NamedTuple):
    """A token, or a pair of brackets with all that is in them."""

    text: bytes
    start: int
    end: int
    token: int
    """The index of its first token."""


class Speller:
    def __init__(self, dialect: Dialect, source: bytes, statement: Statement, pieces: list[Piece]) -> None:
        self._dialect = dialect
        self._source = source
        self._statement = statement
        self._pieces = pieces
        self._text = source[statement.start : statement.end]

    def spellings(self) -> Iterator[Sequence[Spelling]]:
        if self._statement.members:
            yield from self._of_container()
            return
        is_directive = len(self._pieces[0].text) > 1 and self._text.startswith(b"#")
        for text in self._of_directive() if is_directive else self._of_definition():
            if len(text) == len(self._text) and text != self._text:
                yield [Spelling(self._statement.start, text)]
        yield [Spelling(self._statement.start, self._as_comment())]

    def _as_comment(self) -> bytes:
        """A comment can stand anywhere, and marks the statement's place in the tree."""
        if len(self._text) < len(b"/**/"):
            return blanks(self._text)
        return b"/*" + blanks(self._text[2:-2]) + b"*/"

    def _of_directive(self) -> Iterator[bytes]:
        name = _DIRECTIVE.match(self._text)
        if name and self._statement.frames:
            for ending in (b" A", b""):
                yield name[0] + ending.rjust(len(self._text) - name.end())

    def _of_definition(self) -> Iterator[bytes]:
        pieces = self._pieces
        bodies = [piece for piece in pieces if piece.text == b"{}"]
        yield self._hollowed(bodies)
        name = self._name()
        parameters = [piece for piece in pieces if piece.text == b"()" and name and piece.start >= name[-1].end]
        yield self._hollowed(bodies + parameters[:1])
        if equals := next((piece for piece in pieces if piece.text == b"="), None):
            head = self._source[self._statement.start : equals.end]
            value = b"a" + (pieces[-1].text if pieces[-1].text in (b";", b",") else b"")
            yield head + blanks(self._text[len(head) : -len(value)]) + value
        if name:
            yield from self._placeholders(name)

    def _hollowed(self, groups: list[Piece]) -> bytes:
        text = bytearray(self._text)
        for group in groups:
            inside = slice(group.start + 1 - self._statement.start, group.end - 1 - self._statement.start)
            text[inside] = blanks(self._text[inside])
        return bytes(text)

    def _placeholders(self, name: list[Piece]) -> Iterator[bytes]:
        before = self._source[self._statement.start : name[0].start]
        written = self._source[name[0].start : name[-1].end]
        after = self._source[name[-1].end : self._statement.end]
        for start, after_name, end in self._dialect.placeholders:
            if not start or len(start) < len(before):
                rest = blanks(after[len(after_name) : len(after) - len(end)])
                yield start + blanks(before[len(start) :]) + written + after_name + rest + end

    def _name(self) -> list[Piece]:
        """The pieces of the name that the statement seems to define."""
        head = list(takewhile(lambda piece: piece.text not in (b"=", b"{}", b";", b":"), self._pieces))
        if not head or head[0].text in _NAMELESS:
            return []
        keywords = self._dialect.keywords.split()
        # A keyword with no word after it is the name of a member.
        if any(piece.text in keywords for piece in head) and _after_keyword(head, keywords):
            return _after_keyword(head, keywords)
        words = [at for at in range(len(head)) if _WORD.match(head[at].text) and not _is_annotation(head, at)]
        plain = [at for at in words if not self._is_macro(head[at])]
        for at in words:
            if head[at].text == b"operator":
                symbol = takewhile(lambda piece: piece.text != b"()", head[at + 2 :])
                return _qualified(head, at) + head[at + 1 : at + 2] + list(symbol)
        for at in range(len(head)):
            if pointer := self._pointer(head[at]):
                return [Piece(pointer[1], *pointer.span(1), head[at].token)]
            if at in plain and _is_called(head, at) and not self._pointer(head[at + 1]):
                return _qualified(head, at)
        # What is left is a variable, or a function whose name or parameters are spelled with a macro.
        if len(plain) > 1 or (plain and plain[0] > 0 and plain == words[-1:]):
            return _qualified(head, plain[-1])
        if (len(words) > 1 and plain) or (words and keywords):
            return _qualified(head, words[-1])
        return _qualified(head, plain[0]) if plain and plain[0] > 0 else []

    def _pointer(self, piece: Piece) -> re.Match[bytes] | None:
        """The name in a pointer to a function or to an array."""
        return _POINTER.match(self._source, piece.start) if self._dialect.has_macros else None

    def _is_macro(self, piece: Piece) -> bool:
        return self._dialect.has_macros and _MACRO.fullmatch(piece.text) is not None

    def _of_container(self) -> Iterator[Sequence[Spelling]]:
        """With no more around the members than a keyword and a name."""
        first_member = self._statement.members[0].start
        body = next(at for at, piece in enumerate(self._pieces) if piece.end > first_member)
        head, tail = self._pieces[:body], self._pieces[body + 1 :]
        simple_head = self._only(head, self._essentials(head, self._pieces[body]))
        yield simple_head
        # A tail with members of its own, such as an `else`, has to stay.
        if tail and tail[0].start > self._statement.members[-1].start:
            names = [piece for piece in tail if piece.text != b"()" and not self._is_macro(piece)]
            for kept in (names, [piece for piece in tail[-1:] if piece.text in (b";", b",")]):
                yield self._only(tail, kept)
                yield simple_head + self._only(tail, kept)

    def _essentials(self, head: list[Piece], body: Piece) -> list[Piece]:
        shape = b" ".join(piece.text for piece in [*head, body])
        matches = (re.search(container.head, shape) for container in self._dialect.containers)
        match = next(filter(None, matches), None)
        if not match or not match.groupdict().get("keyword"):
            return head
        keyword = shape.count(b" ", 0, match.start("keyword"))
        rest = list(takewhile(lambda piece: piece.text not in _AFTER_A_TYPES_NAME, head[keyword + 1 :]))
        words = [at for at, piece in enumerate(rest) if _WORD.match(piece.text) or piece.text == b'""']
        names = [at for at in words if not (self._is_macro(rest[at]) and _is_called(rest, at))]
        name = _qualified(rest, names[-1]) if names else []
        others = [piece for piece in head if piece.text in (b"typedef", b"=")]
        return [head[keyword], *name, *others]

    def _only(self, pieces: list[Piece], kept: Iterable[Piece]) -> list[Spelling]:
        if not pieces:
            return []
        start = pieces[0].start
        text = bytearray(blanks(self._source[start : pieces[-1].end]))
        for piece in kept:
            text[piece.start - start : piece.end - start] = self._source[piece.start : piece.end]
        return [Spelling(start, bytes(text))]


def _after_keyword(head: list[Piece], keywords: list[bytes]) -> list[Piece]:
    first = next(at for at, piece in enumerate(head) if piece.text in keywords)
    for at in range(first + 1, len(head)):
        if _WORD.match(head[at].text) and head[at].text not in keywords:
            has_receiver = head[at - 1].text == b"()"
            return head[at - 1 : at + 1] if has_receiver else [head[at]]
    return []


def _is_annotation(head: list[Piece], at: int) -> bool:
    return at > 0 and head[at - 1].text == b"@"


def _is_called(head: list[Piece], at: int) -> bool:
    following = [piece.text for piece in head[at + 1 : at + 3]]
    return following[:1] == [b"()"] or following == [b"<>", b"()"]


def _qualified(head: list[Piece], last: int) -> list[Piece]:
    """A name with what stands before it, as in `A<T>::~A`."""
    first = last
    if first and head[first - 1].text in (b"~", b"#"):
        first -= 1
    while first > 1 and head[first - 1].text == b"::":
        first -= 3 if first > 2 and head[first - 2].text == b"<>" else 2
    return head[first : last + 1]
