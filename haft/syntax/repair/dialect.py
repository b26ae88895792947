"""What it takes to cut a language with braces into statements."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

ALONE = (b"%b\n",)
LINE_COMMENT = rb"(?P<comment>//.*)"
QUOTED = rb""""(?:\\(?s:.)|[^"\\\n])*+"|'(?:\\(?s:.)|[^'\\\n])*+'"""
MACRO = rb"(?:_*[A-Z][A-Z0-9_]+|__\w+|_[A-Z]\w*|alignas|decltype|noexcept)"


class Container(NamedTuple):
    """A statement whose members are definitions."""

    head: bytes
    """Finds it in a statement's words up to an opening bracket. They are joined by spaces, with `()`, `[]`, `<>` and
    `{}` for all that is in a pair of brackets. The group `keyword` is the word that its name follows."""
    frames: Sequence[bytes] = ALONE
    separator: bytes = b";"


class Placeholder(NamedTuple):
    """A definition to spell around a name."""

    start: bytes
    after_name: bytes
    end: bytes


@dataclass(frozen=True)
class Dialect:
    """The patterns are compiled only when a file needs them."""

    tokens: bytes
    """See `tokens.pattern`."""
    containers: Sequence[Container]
    placeholders: Sequence[Placeholder]
    keywords: bytes = b""
    """The words that a definition's name follows. Without any, the name follows a type."""
    starts: bytes = rb"[\w$\x80-\xff@#\[~]"
    """The first byte of a statement, where one can start after a brace or a line break."""
    ends_at_line_break: bool = False
    ends_at_brace: bool = True
    has_macros: bool = False
