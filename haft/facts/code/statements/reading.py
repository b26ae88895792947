"""What has been read of a file's imports."""

import re
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from haft.facts.code.model import Import
from haft.facts.code.source import Source

type Doubts = list[tuple[int, bytes]]
"""Code that cannot be understood and may hold an import, each piece with a line."""


class Reading(NamedTuple):
    found: tuple[Import, ...]
    doubts: Doubts
    package: str = ""


def in_order(imports: Iterable[Import]) -> tuple[Import, ...]:
    """Each once."""
    return tuple(sorted(dict.fromkeys(imports), key=attrgetter("line")))


def doubts_at(source: Source, keywords: Iterable[bytes], statement: bytes) -> Doubts:
    """The unread code that has a keyword, where that starts a match of a pattern. Each is given once."""
    found = {}
    for keyword in keywords:
        for at, unread in source.doubts(keyword):
            if unread not in found and re.compile(statement).match(source.text, at):
                found[unread] = source.line_of_doubt(at, unread), source.text[unread.start : unread.end]
    return list(found.values())


def doubt_of_name(source: Source, at: int, name: bytes) -> Doubts:
    """For a qualified name in unread code."""
    unread = source.unread_at(at)
    if unread is None or source.is_on_comment_line(at):
        return []
    return [(source.line_of_doubt(at, unread), name)]
