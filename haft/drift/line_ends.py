"""When a change of line ends is a change of the file.

Hashes read CRLF as LF, since git converts line ends as each checkout is configured. That hides nothing unless the new
line ends reach every checkout and matter there.
"""

import re
from collections.abc import Collection
from contextlib import suppress

from haft.git.content import Version, as_text, blob_id
from haft.git.worktree import WorkTree
lazy from haft.drift import copies
lazy from haft.git.attributes import LineEnds

_BROKEN_SHEBANG = re.compile(rb"#! */[^\n]*\r\n")


def have_changed(tree: WorkTree, path: str, old_blobs: Collection[str], now: Version, *, is_same_text: bool) -> bool:
    """`is_same_text` is whether the file is known to differ from an old blob in nothing but its line ends."""
    if not old_blobs or now.blob in old_blobs:
        return False
    content = _start_of(tree, path, now)
    has_crlf = b"\r\n" in content
    had_lf = is_same_text or (has_crlf and _all_had_lf(tree, old_blobs, content))
    if had_lf is False:
        return False
    rule = tree.line_ends.rule(path, tree.files)
    is_broken = _BROKEN_SHEBANG.match(content) is not None
    # A file that needs LF is taken to have had it, where this clone cannot tell.
    if rule is LineEnds.AS_STORED:
        return bool(had_lf) or is_broken
    needs_lf = rule is LineEnds.LF or (rule is None and is_broken)
    if not has_crlf or not needs_lf:
        return False
    # A version with a hash was read from the disk, where a checkout may have converted it.
    return not now.hash or tree.line_ends.is_staged(path, now.blob)


def _all_had_lf(tree: WorkTree, blobs: Collection[str], content: bytes) -> bool | None:
    """None if this clone cannot tell. A blob that it lacks is known only if it is the present content with LF."""
    for blob in set(blobs) - {blob_id(as_text(content))}:
        old = copies.recall(tree.repo, blob)
        if old is None:
            return None
        if b"\r\n" in old:
            return False
    return True


def _start_of(tree: WorkTree, path: str, version: Version) -> bytes:
    """No checkout takes a CR away, so a file with none on the disk spares reading its blob."""
    if version == tree.version(path):
        with suppress(OSError):
            content = tree.on_disk(path, copies.LARGEST)
            if version.hash or b"\r\n" not in content:
                return content
    return (copies.recall(tree.repo, version.blob) or b"")[: copies.LARGEST]
