"""Copies of content that went into a baseline before git had it, so that `haft diff` can show what changed since."""

import os
from collections.abc import Mapping
from contextlib import suppress

from haft import writes
from haft.git.content import MissingObject, Version
from haft.git.repository import Repository
from haft.git.worktree import WorkTree
from haft.records.dates import DAY
from haft.records.model import Entry

LARGEST = 1 << 20
_KEPT_FOR = 90 * DAY


def keep(tree: WorkTree, versions: Mapping[str, Version]) -> None:
    directory = os.path.join(tree.repo.cache_dir, "kept")
    new = {path: version for path, version in versions.items() if not tree.files[path]}
    new = {path: version for path, version in new.items() if not tree.repo.objects.has(version.blob)}
    for path, version in new.items():
        if len(content := tree.on_disk(path, LARGEST + 1)) <= LARGEST:
            writes.remember(os.path.join(directory, version.blob), content)


def recall(repo: Repository, entry: Entry) -> bytes | None:
    """The content that an entry stands for, if this clone has it."""
    try:
        return repo.objects.blob(entry.blob)
    except MissingObject:
        return writes.read(os.path.join(repo.cache_dir, "kept", entry.blob))


def prune(repo: Repository, now: int) -> None:
    with suppress(OSError), os.scandir(os.path.join(repo.cache_dir, "kept")) as files:
        for file in files:
            if file.stat().st_mtime < now - _KEPT_FOR:
                os.unlink(file.path)
