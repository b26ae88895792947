"""Three-way merges of lines, by libgit2."""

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
