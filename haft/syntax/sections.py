"""Outlines a file section by section, so that its next version costs only the sections that differ.

The result is that of outlining the whole file. Where that is in any doubt, there is none.
"""

from dataclasses import replace
from functools import cache
from itertools import islice, pairwise
from typing import NamedTuple

from haft.syntax import grammar
from haft.syntax.grammar import Grammar
from haft.syntax.languages import version
from haft.syntax.model import Outline
from haft.syntax.symbols import Found, definitions, fingerprint, symbols
from haft.syntax.walk import TooDeep, Walk

# Some comments count only in a file's first two lines.
_MARGIN = b"\n\n"


class _Section(NamedTuple):
    tokens: list[bytes]
    """The root's opening mark, all that is in it as one token if there is anything, and its closing mark."""
    found: Found


_latest: dict[bytes, _Section] = {}
"""The sections of the last file, by their text. A file's versions tend to be outlined one after the other."""


def outline_in_sections(language: str, content: bytes) -> Outline | None:
    global _latest  # noqa: PLW0603  (other threads keep the one that they have)
    table = grammar.load(language).table
    cuts = table.sections(content)
    if not cuts or table.own_rules(content):
        return None
    known, sections = _latest, {}
    tokens: list[bytes] = []
    found: Found = {}
    lines_above = 0
    for start, end in pairwise([0, *cuts, len(content)]):
        margin = _MARGIN if start else b""
        text = margin + content[start:end]
        section = known.get(text) or _read(language, text)
        if not section:
            return None
        sections[text] = section
        # The sections share one root.
        tokens[-1:] = section.tokens[1:] if tokens else section.tokens
        _add(found, section.found, lines_above - len(margin))
        lines_above += content.count(b"\n", start, end)
    _latest = sections
    prefix = version(language)
    return Outline(fingerprint(prefix, tokens), symbols(prefix, found))


def _add(found: Found, more: Found, shift: int) -> None:
    for name, (tokens, spans) in more.items():
        shifted = [(first + shift, last + shift) for first, last in spans]
        if earlier := found.get(name):
            earlier[0].extend(tokens)
            earlier[1].extend(shifted)
        else:
            found[name] = (list(tokens), shifted)


def _read(language: str, text: bytes) -> _Section | None:
    loaded = _without_respelling(language)
    if not (root := loaded.parse(text)):
        return None
    walk = Walk(loaded, text)
    try:
        walk.items([root], root, 0)
        found = definitions(walk, root)
    except TooDeep, RecursionError:
        return None
    if len(walk.tokens) < 2:  # The section is blank, so its root is a leaf.
        return None
    opening, *inside, closing = walk.tokens
    joined = [b"\0".join(inside)] if inside else []
    return _Section([opening, *joined, closing], found)


@cache
def _without_respelling(language: str) -> Grammar:
    """A later stand-in changes the whole file for the sake of one place in it, so a section gets only the first."""
    table = grammar.load(language).table
    return Grammar(replace(table, stand_ins=lambda source, parse: islice(table.stand_ins(source, parse), 1)))
