"""A version as a list of hashes of its lines, and a review's change to that list. No code is stored."""

import binascii
import io
from collections.abc import Sequence

from blake3 import blake3

MOST_LINES = 20_000
_WIDTH = 8
"""Characters in a line's hash: six bytes, as base 64."""


def hash_lines(text: bytes | None) -> list[str] | None:
    """None for what cannot be merged: binary content, or very much of it."""
    if text is None or b"\0" in text or text.count(b"\n") >= MOST_LINES:
        return None
    digests = b"".join([blake3(line).digest(6) for line in split(text)])
    return unpack(binascii.b2a_base64(digests, newline=False).decode())


def split(text: bytes) -> list[bytes]:
    """Lines as git has them: only LF ends one, and it is part of the line."""
    return io.BytesIO(text).readlines()


def unpack(packed: str) -> list[str]:
    return [packed[start : start + _WIDTH] for start in range(0, len(packed), _WIDTH)]


def change(old: Sequence[str], new: Sequence[str]) -> str:
    """Words that each copy a range of the old lines (`0:12`) or give new ones (`+<hashes>`)."""
    first_at = {line: number for number, line in reversed(list(enumerate(old)))}
    words: list[str] = []
    position, fresh = 0, 0
    while position < len(new):
        start, length = first_at.get(new[position], len(old)), 0
        while (
            start + length < len(old) and position + length < len(new) and old[start + length] == new[position + length]
        ):
            length += 1
        if length > 1:
            if fresh < position:
                words.append("+" + "".join(new[fresh:position]))
            words.append(f"{start}:{start + length}")
            fresh = position + length
        position += max(length, 1)
    if fresh < len(new) or not words:
        words.append("+" + "".join(new[fresh:]))
    return " ".join(words)


def apply(words: str, old: Sequence[str] | None) -> list[str] | None:
    """The lines that a change gives, or None if it needs old lines that are not known."""
    new: list[str] = []
    for word in words.split():
        start, _, end = word.partition(":")
        if word.startswith("+"):
            new += unpack(word[1:])
        elif old is not None and start.isdecimal() and end.isdecimal() and len(word) < 20 and int(end) <= len(old):
            new += old[int(start) : int(end)]
        else:
            return None
        if len(new) > MOST_LINES:
            return None
    return new
