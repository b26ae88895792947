"""Copies of content that went into a baseline before git had it, so that `haft diff` can show what changed since."""

import os
from collections.abc import Mapping
from contextlib import suppress

from haft import writes
from haft.git.content import MissingObject, Version, as_text, blob_id
from haft.git.repository import Repository
from haft.git.worktree import WorkTree
from haft.records.dates import DAY

LARGEST = 1 << 20
_DAYS_KEPT = {"kept": 90, "syntax": 14, "merges": 14}


def keep(tree: WorkTree, versions: Mapping[str, Version]) -> None:
    directory = os.path.join(tree.repo.cache_dir, "kept")
    new = {path: version for path, version in versions.items() if not tree.files[path]}
    new = {path: version for path, version in new.items() if not tree.repo.objects.has(version.blob)}
    for path, version in new.items():
        if len(content := tree.on_disk(path, LARGEST + 1)) <= LARGEST:
            writes.remember(os.path.join(directory, version.blob), content)


def recall(repo: Repository, blob: str) -> bytes | None:
    """A blob's content, if this clone has it. A copy that is damaged is none."""
    try:
        return repo.objects.blob(blob)
    except MissingObject:
        with suppress(OSError):
            content = writes.read(os.path.join(repo.cache_dir, "kept", blob)) or b""
            # Git may be going to store it with other line ends.
            if blob in {blob_id(content), blob_id(as_text(content))}:
                return content
    return None


def prune(repo: Repository, now: int) -> None:
    for folder, days in _DAYS_KEPT.items():
        with suppress(OSError), os.scandir(os.path.join(repo.cache_dir, folder)) as files:
            for file in files:
                if file.stat().st_mtime < now - days * DAY:
                    os.unlink(file.path)
