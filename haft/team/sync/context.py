"""What the steps of one sync share."""

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from haft import writes
from haft.git.porcelain import Porcelain
from haft.git.repository import Repository
from haft.team.sync.account import Account


class Context(NamedTuple):
    repo: Repository
    git: Porcelain
    branch: str
    account: Account
    is_dry: bool

    def on_disk(self, path: str) -> bytes | None:
        return writes.read(os.path.join(self.repo.root, path))

    def is_plain(self, path: str) -> bool:
        """Whether a path leads through no symbolic link, and so cannot be made to name a file elsewhere."""
        file = os.path.join(self.repo.root, *path.split("/"))
        return os.path.realpath(file) == file and not os.path.isdir(file)

    def draft(self, commit: str, paths: Iterable[str]) -> str:
        """A commit on top of another, with some files as they are in the work tree."""
        files = {path: self.on_disk(path) for path in paths}
        return self.repo.objects.draft(self.repo.objects.tree_with(commit, files), commit) if files else commit

    def commit(self, tree: str, parents: list[str], message: str, author: Mapping[str, str] | None = None) -> str:
        if self.is_dry:
            return self.repo.objects.draft(tree, *parents)
        return self.git.commit_tree(tree, parents, message, author or {})
