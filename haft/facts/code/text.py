"""A source file's text as its compiler reads it, and the words in it. Importing this loads no parser."""

import re
from codecs import BOM_UTF32_BE, BOM_UTF32_LE
from collections.abc import Iterator
from contextlib import suppress

from haft.facts.code.components import COMPONENT
from haft.facts.question import Content, is_data

_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_CODING = rb"(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)"
_SAMPLE = 1000
_COMMENT_LINE = rb"[ \t]*(?://|/?\*[ *](?!as )|# (?! *(?:define|if|elif)))(?:(?!\*/|\$\{).)*"
_LONGEST_COMMENT_LINE = 500
_FAMILIES = {"typescript": "javascript", "tsx": "javascript", COMPONENT: "javascript", "cpp": "c", "header": "c"}


def family(language: str) -> str:
    """The language whose modules read this one."""
    return _FAMILIES.get(language, language)


def source_text(content: Content, language: str) -> bytes:
    """With LF line ends and no NUL. It is empty for a file that is no code at all."""
    text = content.text
    if b"\0" in content.raw:
        text = _without_nuls(content)
    if language == "python" and b"coding" in text[:_SAMPLE] and (declared := re.match(_CODING, text)):
        # In Shift JIS a character can end in the byte of a backslash, and UTF-7 can spell any word otherwise.
        with suppress(LookupError, ValueError, Warning):
            return Content(text.decode(declared[1].decode()).encode()).text
    return text


def _without_nuls(content: Content) -> bytes:
    if encoding := _wide_encoding(content.raw):
        content = Content(content.raw.decode(encoding, errors="replace").encode())
    return b"" if is_data(content.raw) else content.text.replace(b"\0", b" ")


def _wide_encoding(raw: bytes) -> str | None:
    """UTF-32, or UTF-16 with no byte order mark, in which most of code has a NUL as every other byte."""
    if raw.startswith((BOM_UTF32_LE, BOM_UTF32_BE)):
        return "utf-32"
    even, odd = raw[0:_SAMPLE:2], raw[1:_SAMPLE:2]
    if odd.count(0) > len(odd) // 2 and not even.count(0):
        return "utf-16-le"
    if even.count(0) > len(even) // 2 and not odd.count(0):
        return "utf-16-be"
    return None


def offsets(text: bytes, word: bytes, start: int = 0, end: int | None = None) -> Iterator[int]:
    """Where a word stands, other than as part of a longer one."""
    size = len(word)
    while (at := text.find(word, start, end)) >= 0:
        start = at + size
        goes_on = start < len(text) and text[start] in _WORD_BYTES
        if not goes_on and not (at and text[at - 1] in _WORD_BYTES):
            yield at


def has_word(text: bytes, word: bytes) -> bool:
    return word in text and next(offsets(text, word), None) is not None


def is_on_comment_line(text: bytes, at: int) -> bool:
    """Whether the start of its line shows that an offset is in a comment."""
    start = text.rfind(b"\n", max(at - _LONGEST_COMMENT_LINE, 0), at) + 1
    is_line_start = start > 0 or at <= _LONGEST_COMMENT_LINE
    return is_line_start and re.fullmatch(_COMMENT_LINE, text[start:at]) is not None


def encoded(word: str) -> bytes:
    return word.encode(errors="replace")


def decoded(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")
