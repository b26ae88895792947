"""Which violations in one version of a file are those of another version."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from haft.facts.question import Content
from haft.facts.reader import LARGEST
from haft.git.content import MissingObject, Version
from haft.git.worktree import WorkTree
from haft.rules.violation import Violation


def line_texts(tree: WorkTree, violation: Violation, version: Version | None) -> list[bytes]:
    """The line of each place, without its spaces. It is empty where the file cannot be read."""
    raw = b""
    with suppress(OSError, MissingObject):
        if version:
            # A version has its hash only if it was read from the disk, and then git may lack it.
            raw = tree.read(violation.path, LARGEST) if version.hash else tree.repo.objects.blob(version.blob)
    lines = Content(raw).text.split(b"\n")
    texts = {line: b"".join(lines[line - 1].split()) for line, _ in violation.places if 0 < line <= len(lines)}
    return [texts.get(line, b"") for line, _ in violation.places]


def earlier_places(now: Sequence[bytes], before: Sequence[bytes]) -> list[int | None]:
    """For each present place, the index that it had before, or None if it is new.

    The counts say how many are new, and the lines say which. Lines that were rewritten are paired in order.
    """
    by_text: dict[bytes, deque[int]] = {}
    for index, text in enumerate(before):
        by_text.setdefault(text, deque()).append(index)
    same = [by_text[text].popleft() if by_text.get(text) else None for text in now]
    rewritten = iter(sorted(index for indexes in by_text.values() for index in indexes))
    return [next(rewritten, None) if index is None else index for index in same]
