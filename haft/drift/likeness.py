"""Which of some files is most like one that has gone."""

import operator
import os
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from haft.drift.contents import Contents
from haft.git.content import Version, blob_id
from haft.git.paths import join
from haft.records.layout import is_reserved

ALIKE = 0.5
"""The share of its text that a file has to keep, as for git's own renames."""
EMPTY = blob_id(b"")
_SURELY_ALIKE = 0.75
"""With its name and this much of its text, no other file is looked at."""
_MOST_COMPARED = 100

type Lister = Callable[[str], Mapping[str, str]]


class Lines(NamedTuple):
    """A text's lines, in no order and with no indentation."""

    counts: Counter[bytes]
    size: int

    @classmethod
    def of(cls, text: bytes | None) -> Lines:
        lines = [line.strip() for line in (text or b"").split(b"\n")]
        return cls(Counter(lines), sum(map(len, lines)))

    def likeness(self, other: Lines) -> float:
        """The share of the longer text that is in lines which both have."""
        shared = self.counts.keys() & other.counts.keys()
        size = sum(len(line) * min(self.counts[line], other.counts[line]) for line in shared)
        return size / max(self.size, other.size, 1)


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(takewhile(bool, map(operator.eq, one, other, strict=False)))


class Neighbours:
    """Paths, to be asked for those most like another: by their end, and then by their start."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._backwards = sorted(path[::-1] for path in paths if not is_reserved(path))

    def ending_in(self, parts: str) -> list[str]:
        start = bisect_left(self._backwards, prefix := f"/{parts}"[::-1])
        return [each[::-1] for each in self._backwards[start : start + _MOST_COMPARED] if each.startswith(prefix)]

    def of(self, path: str, most: int = _MOST_COMPARED) -> list[str]:
        if len(self._backwards) == 1:
            return [self._backwards[0][::-1]]
        backwards = path[::-1]
        at = bisect_left(self._backwards, backwards)

        def distance(other: str) -> tuple[int, int, str]:
            return -_shared_start(backwards, other[::-1]), -_shared_start(path, other), other

        return sorted((each[::-1] for each in self._backwards[max(at - most, 0) : at + most]), key=distance)[:most]


class Newcomers:
    """The files that one change added. A whole directory may have moved, so no question looks at them all."""

    def __init__(self, contents: Contents, files: Mapping[str, Version], before: Lister) -> None:
        """`before` gives the blobs of the files that a directory had before the change."""
        self._contents = contents
        self._files = files
        self._neighbours = Neighbours(files)
        by_blob: dict[str, list[str]] = {}
        for path, version in files.items():
            by_blob.setdefault(version.blob, []).append(path)
        self._copies = {blob: Neighbours(paths) for blob, paths in by_blob.items()}
        self._before = lru_cache(_MOST_COMPARED)(before)
        self._company = cache(self._count_company)
        self._lines = lru_cache(4 * _MOST_COMPARED)(lambda path: Lines.of(contents.text(path, files[path])))

    def likest(self, path: str, old: Version) -> str | None:
        name = os.path.basename(path)
        if old.blob in self._copies:
            copy = self._likeliest_place(path, self._copies[old.blob])
            if copy and (old.blob != EMPTY or os.path.basename(copy) == name):
                return copy
        if not self._files or not (text := self._contents.text(path, old)):
            return None
        lines, nearest = Lines.of(text), self._likeliest_place(path, self._neighbours)
        if nearest and os.path.basename(nearest) == name and lines.likeness(self._lines(nearest)) >= _SURELY_ALIKE:
            return nearest
        scores = {other: lines.likeness(self._lines(other)) for other in self._neighbours.of(path)}
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] >= ALIKE else None

    def _likeliest_place(self, path: str, among: Neighbours) -> str | None:
        """Of namesakes, as `__init__.py` has many, the one in the directory where the file's siblings went."""
        nearest = next(iter(among.of(path, 1)), None)
        if not nearest or not (end := _shared_end(path, nearest)) or len(rivals := among.ending_in(end)) < 2:
            return nearest
        old = path.removesuffix(end).rstrip("/")
        return max([nearest, *rivals], key=lambda rival: self._company(old, rival.removesuffix(end).rstrip("/")))

    def _count_company(self, old: str, new: str) -> tuple[int, int]:
        """How many of a directory's files have come to another unchanged, and how many at all."""
        pairs = [
            (blob, self._files.get(join(new, path[len(old) :].lstrip("/")))) for path, blob in self._before(old).items()
        ]
        return sum(now.blob == blob for blob, now in pairs if now), sum(bool(now) for _, now in pairs)


def _shared_end(one: str, other: str) -> str:
    """The whole parts that two paths end in."""
    parts = one.split("/")
    return "/".join(parts[len(parts) - _shared_start(parts[::-1], other.split("/")[::-1]) :])
