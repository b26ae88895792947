"""Parses a text to read its names. Unlike a fingerprint, that needs no proof that the language accepts the text."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple
lazy from dataclasses import replace

from tree_sitter import Language, Node

from haft.facts.code.text import family
from haft.syntax.parsing import parse_as, parse_if_sparse
lazy from haft.facts.code.respellings import respelled_java, respellings
lazy from haft.syntax import grammar
lazy from haft.syntax.repair import statements
lazy from haft.syntax.repair.mend import mend

LARGEST = 1 << 22
"""A tree takes about fifty times the memory of its text. A larger one is parsed only if it has few tokens."""

_PARSERS = {
    "typescript": ("typescript", "language_typescript"),
    "tsx": ("typescript", "language_tsx"),
    "header": ("cpp", "language"),
    "csharp": ("c_sharp", "language"),
}
"""The package and the function of each grammar that is not named for its language."""


class Unread(NamedTuple):
    """Bytes that cannot be understood."""

    start: int
    end: int
    error: int | None = None
    """Where the cause is, if the bytes are more than one statement."""


class Tree(NamedTuple):
    root: Node | None
    unread: Sequence[Unread] = ()
    """In order."""


def parse(language: str, text: bytes) -> Tree:
    """Most texts parse as they are. Only the others load the language's table, for its stand-ins and its repair."""
    if len(text) > LARGEST:
        root = parse_if_sparse(parser_of(language), text)
        return Tree(root, [] if root else [Unread(0, len(text))])
    if root := parse_as(parser_of(language), text, text):
        return Tree(root)
    if family(language) == "javascript":
        spelled = list(dict.fromkeys(respellings(text)))
        for each in spelled:
            if each != text and (root := parse_as(parser_of(language), each, each)):
                return Tree(root)
        text = spelled[0]
    elif language == "java":
        text = respelled_java(text)
    candidates = _lenient_grammars(language)
    for candidate in candidates:
        if root := candidate.parse(text):
            return Tree(root)
    try:
        mended = mend(candidates[0], text)
    except statements.Unparsable as error:
        return Tree(None, [Unread(0, len(text), error.at)])
    return Tree(mended.root, [Unread(each.start, each.end) for each in mended.unread])


@cache
def parser_of(language: str) -> Language:
    package, function = _PARSERS.get(language, (language, "language"))
    return Language(getattr(import_module(f"tree_sitter_{package}"), function)())


@cache
def _lenient_grammars(language: str) -> list[grammar.Grammar]:
    tables = [candidate.table for candidate in grammar.candidates(language)]
    return [grammar.Grammar(replace(table, compiler=lambda _: None, misread=lambda *_: None)) for table in tables]
