"""Which violations in one version of a file are those of another version."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from blake3 import blake3
from msgspec.structs import replace

from haft.facts.question import Content
from haft.facts.reader import LARGEST
from haft.git.content import MissingObject, Version
from haft.git.worktree import WorkTree
from haft.rules.violation import Violation


def file_lines(tree: WorkTree, path: str, version: Version | None) -> list[bytes]:
    """There is one empty line where the file cannot be read."""
    raw = b""
    with suppress(OSError, MissingObject):
        if version:
            # A version has its hash only if it was read from the disk, and then git may lack it.
            raw = tree.read(path, LARGEST) if version.hash else tree.repo.objects.blob(version.blob)
    return Content(raw).text.split(b"\n")


def line_texts(tree: WorkTree, violation: Violation, version: Version | None) -> list[bytes]:
    """The line of each place, without its spaces."""
    lines = file_lines(tree, violation.path, version)
    texts = {line: b"".join(lines[line - 1].split()) for line, _ in violation.places if 0 < line <= len(lines)}
    return [texts.get(line, b"") for line, _ in violation.places]


def digests(lines: Sequence[bytes]) -> list[str]:
    """They are short, since all that they decide is which of a file's lines a finding points at."""
    return [blake3(line).hexdigest(2) for line in lines]


def with_new_places_last[Line](violation: Violation, now: Sequence[Line], before: Sequence[Line]) -> Violation:
    """`now` has an item for each of its places."""
    if violation.count > len(now):
        # A line that seems to be gone may only have been pushed past the last place that is kept.
        present = set(now)
        before = [line for line in before if line in present]
    earlier = earlier_places(now, before)
    order = sorted(range(len(earlier)), key=lambda index: earlier[index] is None)
    return replace(violation, places=tuple(violation.places[index] for index in order))


def earlier_places[Line](now: Sequence[Line], before: Sequence[Line]) -> list[int | None]:
    """For each present place, the index that it had before, or None if it is new.

    The counts say how many are new, and the lines say which. Lines that were rewritten are paired in order.
    """
    by_text: dict[Line, deque[int]] = {}
    for index, text in enumerate(before):
        by_text.setdefault(text, deque()).append(index)
    same = [by_text[text].popleft() if by_text.get(text) else None for text in now]
    rewritten = iter(sorted(index for indexes in by_text.values() for index in indexes))
    return [next(rewritten, None) if index is None else index for index in same]
