"""Differences and three-way merges of lines, by libgit2."""

import tempfile
from collections.abc import Sequence

import pygit2
from pygit2.enums import FileMode


def merge_lines(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> list[str] | None:
    """The merge of two lists of words over their base, or None if they conflict."""
    # pygit2 merges only what is in an object database, and the user's is not ours to write to.
    with tempfile.TemporaryDirectory(prefix="haft-merge-") as scratch:
        repo = pygit2.init_repository(scratch, bare=True)
        blobs = (repo.create_blob("".join(f"{line}\n" for line in side).encode()) for side in (base, ours, theirs))
        ancestor, one, other = (pygit2.IndexEntry("lines", blob, FileMode.BLOB) for blob in blobs)
        result = repo.merge_file_from_index(ancestor, one, other)
        repo.free()
    assert not isinstance(result, str)
    return (result.contents or "").split() if result.automergeable else None


def line_edits(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, list[str]]]:
    """The ranges of `old` that have to be replaced to give `new`, each with what replaces it."""
    numbers: dict[str, int] = {}
    texts = (b"".join(b"%d\n" % numbers.setdefault(line, len(numbers)) for line in side) for side in (old, new))
    # The patch points into these, so they have to outlive it.
    before, after = texts
    edits = []
    for hunk in pygit2.Patch.create_from(before, after, context_lines=0).hunks:
        # Lines count from 1, and an empty range names the line before it.
        start, first = hunk.old_start - bool(hunk.old_lines), hunk.new_start - bool(hunk.new_lines)
        edits.append((start, start + hunk.old_lines, list(new[first : first + hunk.new_lines])))
    return edits
