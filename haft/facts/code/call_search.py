"""Finds the calls of some targets in one file.

It starts at each place that has a target's last word. If that is in a call, the call's name is worked out and compared.
If it is in an import or an alias that gives the target another name, that name is sought in turn.
"""

from collections.abc import Iterable, Iterator
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from haft.facts.code import names
from haft.facts.code.dialects.dialect import METHOD, TYPE, VALUE, Binding
from haft.facts.code.meanings import Meanings, Names
from haft.facts.code.model import Called, Calls, Doubt
from haft.facts.code.names import UNKNOWN, Name, Spelling, Target
from haft.facts.code.source import Source
from haft.facts.code.text import encoded, offsets
from haft.facts.question import Content
lazy from haft.facts.code import loose

_MOST_LINES = 1000
_SOME_MEMBER = ("_",)


class Call(NamedTuple):
    at: int
    """Where the name of what it calls ends."""
    names: Names
    node: Node | None


def search(content: Content, language: str, targets: Iterable[str]) -> Calls | None:
    meanings = content.shared(_meanings, language)
    places: dict[Names, set[int]] = {}
    doubts: list[Doubt] = []
    for text in targets:
        seeking = Search(meanings, names.target(text))
        for call in seeking.calls():
            places.setdefault(call.names, set()).add(call.at)
        doubts += seeking.doubts(text)
    found = tuple(_called(meanings, called, ends) for called, ends in places.items())
    return Calls(found, tuple(doubts)) if found or doubts else None


def _meanings(content: Content, language: str) -> Meanings:
    return Meanings(content.shared(Source, language))


def _called(meanings: Meanings, called: Names, ends: set[int]) -> Called:
    spellings = [tuple(dict.fromkeys(meanings.dialect.spellings(name))) for name in called]
    lines = tuple(meanings.source.line(end - 1) for end in nsmallest(_MOST_LINES, ends))
    return Called(tuple(spellings), len(ends), lines)


def _as_macro(called: Names) -> Names:
    """A target may have a macro's `!` or leave it out."""
    return called + tuple(replace(name, parts=(*name.parts[:-1], f"{name.parts[-1]}!")) for name in called)


class Search:
    def __init__(self, meanings: Meanings, target: Target) -> None:
        self._meanings = meanings
        self._source = meanings.source
        self._dialect = meanings.dialect
        self._target = target
        self._words = [max(names.words(target.parts[-1]), key=len)]
        """It grows while it is gone through."""
        self._known_words = set(self._words)
        self._binders: set[Node] = set()
        self._verdicts: dict[Name, bool] = {}
        self._unread_at: list[int] = []

    def calls(self) -> Iterator[Call]:
        """A call may come more than once."""
        if self._target.any_member:
            self._words += self._dialect.IMPORT_WORDS
        self._follow(self._meanings.imported)
        for word in map(encoded, self._words):
            for at in offsets(self._source.text, word):
                for call in self._calls_at(at, at + len(word)):
                    if any(map(self._may_match, call.names)):
                        yield call

    def doubts(self, text: str) -> Iterator[Doubt]:
        """Call this after `calls`."""
        source = self._source
        self._note_unread_aliases()
        if self._unread_at and (unread := source.unread_at(at := min(self._unread_at))):
            yield Doubt(text, source.line_of_doubt(at, unread))
        for wildcard in self._meanings.wildcards if self._target.any_member else ():
            module = wildcard.module
            member = Spelling(_SOME_MEMBER if module.origin else module.parts + _SOME_MEMBER, module.origin)
            if wildcard.at is not None and self._target.may_match(member):
                yield Doubt(text, source.line(wildcard.at), member)

    def _calls_at(self, start: int, end: int) -> Iterator[Call]:
        token = self._source.node_at(start, end)
        if self._dialect.is_loose(token, start):
            yield from self._loose_call(start, token)
        elif token is None:
            if not self._dialect.READS_UNREAD and self._may_be_meant(start):
                self._unread_at.append(start)
        else:
            yield from self._calls_of(token, is_whole=token.start_byte == start)

    def _calls_of(self, token: Node, *, is_whole: bool) -> Iterator[Call]:
        """The calls along the chain of members that a token is in."""
        dialect, meanings = self._dialect, self._meanings
        node, was_called = token, False
        if is_whole and dialect.calls_alone(token):
            yield Call(token.end_byte, meanings.of_name(self._source.read(token), (), token), None)
        for _ in range(names.MOST_PARTS):
            if (parent := self._source.parent(node)) is None:
                break
            callee = dialect.callee(parent)
            is_link = dialect.continues(parent, node)
            if callee == node or (callee == parent and is_link):
                called, end = meanings.of(callee, as_called=callee == parent), dialect.name_end(callee)
                yield Call(end, _as_macro(called) if parent.type == dialect.MACRO else called, parent)
                # What the target gives back is not the target. Only `a.*` goes on, to the methods of an instance.
                if end == token.end_byte and callee == node and not self._target.any_member:
                    was_called = True
                    break
            elif not is_link:
                break
            node = parent
        if not was_called:
            for binder in meanings.binders_around(token):
                if binder not in self._binders:
                    self._binders.add(binder)
                    self._follow(meanings.bindings_of(binder))

    def _loose_call(self, at: int, token: Node | None) -> Iterator[Call]:
        name = loose.name_at(self._source.text, at)
        if name is None or not name.is_call:
            return
        space = TYPE if name.is_path else METHOD if name.is_macro else VALUE
        called = self._meaning_of(name.parts, token, space)
        yield Call(name.end, _as_macro(called) if name.is_macro else called, None)

    def _meaning_of(self, parts: names.Parts, where: Node | None, space: str = VALUE) -> Names:
        if parts[0] == UNKNOWN:
            return (Name(parts),)
        return self._meanings.of_name(parts[0], parts[1:], where, space)

    def _follow(self, bindings: Iterable[Binding]) -> None:
        for binding in bindings:
            if binding.name in self._known_words or binding.value is None:
                continue
            values = self._meanings.value(binding)
            if self._target.any_member:
                values += tuple(value.plus(_SOME_MEMBER) for value in values)
            if any(map(self._may_match, _as_macro(values) if self._dialect.MACRO else values)):
                self._known_words.add(binding.name)
                self._words.append(binding.name)

    def _may_match(self, name: Name) -> bool:
        if name not in self._verdicts:
            self._verdicts[name] = any(map(self._target.may_match, self._dialect.spellings(name)))
        return self._verdicts[name]

    def _may_be_meant(self, at: int) -> bool:
        """Whether a word in unread code may be the target. It is not if it is plainly a member of something else."""
        source = self._source
        if self._unread_at and self._unread_at[-1] < at:
            return False
        if source.is_on_comment_line(at) or source.text.startswith(self._import_words, at):
            return False
        name = loose.name_at(source.text, at)
        if name is not None and source.language != "ruby" and loose.is_annotation(source.text, at, name):
            return False
        if name is None or len(name.parts) == 1 or len(self._target.parts) > 1 or self._target.any_member:
            return True
        is_member = source.text[max(at - 20, 0) : at].rstrip().endswith(b".")
        return not is_member or any(map(self._may_match, self._meaning_of(name.parts, None)))

    def _note_unread_aliases(self) -> None:
        """Unread code may give the target's module another name, under which the rest of the file calls it."""
        if len(self._target.parts) > 1 and not self._dialect.READS_UNREAD:
            word = encoded(max(names.words(self._target.parts[-2]), key=len))
            text = self._source.text
            uses = (at for at in offsets(text, word) if not text.startswith(b".", at + len(word)))
            unread = (at for at in uses if self._source.unread_at(at) and not self._source.is_on_comment_line(at))
            self._unread_at += islice(unread, 1)

    @property
    def _import_words(self) -> tuple[bytes, ...]:
        return tuple(map(encoded, self._dialect.IMPORT_WORDS))
