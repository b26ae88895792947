"""Reads a call from the text alone, for code that the grammar does not parse, such as a macro's."""

import re
from typing import NamedTuple

from haft.facts.code.names import UNKNOWN, Parts, split
from haft.facts.code.text import decoded

_NAME = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+"
_BETWEEN = rb"\s*+(?:::|\.|->)\s*+"
_ONWARD = _NAME + rb"(?:" + _BETWEEN + _NAME + rb")*+"
_OPENING = rb"(?:\s*+(?:::)?<[^;(){}]{0,200}>)?\s*+\(|(?P<macro>!)\s*+[(\[{]"
_LONGEST = 200
_BACKWARD = rb"(?:\s*+(?:::|\.(?!\.)|>-)\s*+[\w$\x80-\xff]++)*+(?P<receiver>\s*+(?:\.(?!\.)|>-|::(?=>)))?"
"""For the reversed text."""
_WORD_BEFORE = rb"\s++(?P<word>\w++)"
_BEFORE_A_CALL = frozenset(
    {b"return", b"else", b"do", b"new", b"throw", b"await", b"case", b"in", b"if", b"while", b"match", b"mut", b"box"}
)


class LooseName(NamedTuple):
    parts: Parts
    end: int
    is_call: bool
    is_macro: bool
    is_path: bool


def name_at(text: bytes, at: int) -> LooseName | None:
    """The qualified name that has a part at an offset."""
    onward = re.compile(_ONWARD).match(text, at)
    before = text[max(at - _LONGEST, 0) : at][::-1]
    backward = re.match(_BACKWARD, before)
    if not onward or not backward:
        return None
    written = b"".join(text[at - backward.end() : onward.end()].split())
    parts = tuple("crate" if part == "$crate" else part for part in split(decoded(written)))
    opening = re.compile(_OPENING).match(text, onward.end())
    # After a type or `fn`, it is a definition.
    previous = re.compile(_WORD_BEFORE).match(before, backward.end())
    is_defined = previous is not None and b"\n" not in previous[0] and previous["word"][::-1] not in _BEFORE_A_CALL
    return LooseName(
        (UNKNOWN, *parts) if backward["receiver"] else parts,
        onward.end(),
        is_call=opening is not None and not is_defined,
        is_macro=opening is not None and opening["macro"] is not None,
        is_path=b"::" in written,
    )


def is_annotation(text: bytes, at: int, name: LooseName) -> bool:
    """Whether a name stands as in `a: Date;`, where it is neither called nor given another name."""
    follows_colon = text[max(at - 3, 0) : at].endswith((b": ", b"| "))
    return follows_colon and re.compile(rb"[ \t]*(?:[;,|>\n]|\[\])").match(text, name.end) is not None
