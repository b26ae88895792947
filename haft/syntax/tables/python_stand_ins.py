"""Spells the Python that the grammar lacks as Python that it has, byte for byte in the same places."""

import re
from collections.abc import Iterator

_LAZY = re.compile(rb"lazy(?<![\w.\x80-\xff]lazy)((?:[ \t\f]|\\\n)+)(import|from)\b")


def stand_ins(source: bytes) -> Iterator[bytes]:
    yield _LAZY.sub(_without_lazy, source)


def _without_lazy(match: re.Match[bytes]) -> bytes:
    """Moves the keyword to the start, where it keeps the statement's indentation."""
    source, start = match.string, match.start()
    line_start = source.rfind(b"\n", 0, start) + 1
    before = source[line_start:start].rpartition(b";")[2].strip()
    # `lazy` is also a name, as in `from lazy import a` and `raise lazy from error`.
    is_continued = not before and source.endswith(b"\\\n", 0, line_start)
    if is_continued or (before and not before.endswith(b":")):
        return match[0]
    gap, keyword = match.groups()
    return keyword + gap + b"    "
