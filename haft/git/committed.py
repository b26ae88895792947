"""A commit's files, in place of a work tree's."""

import errno
from collections.abc import Collection

from haft.git.content import MissingObject, Version
from haft.git.line_ends import LineEndFacts
from haft.git.repository import Repository
from haft.git.worktree import Mode, WorkTree


class CommittedTree(WorkTree):
    def __init__(self, repo: Repository, never_ignored: Collection[str], commit: str) -> None:
        super().__init__(repo, never_ignored, Mode.FOREGROUND)
        self._commit = commit
        self.line_ends = LineEndFacts(repo, commit)
        self._links: set[str] = set()

    def start_loading(self) -> None:
        """There is nothing to overlap."""

    def load(self) -> None:
        self.repo.fetch(self._commit, self.never_ignored)
        # An entry reads "100644 blob <40 digits>\t<path>".
        for entry in self.repo.git.start("ls-tree", "-r", "-z", "--full-tree", self._commit).words():
            about, _, path = entry.partition("\t")
            self.files[path] = about[-40:]
            if about.startswith("160000"):
                self.submodules[path] = about[-40:]
            elif about.startswith("120000"):
                self._links.add(path)
        self._added_or_removed.update(self.files)
        self._possible_links |= self._links

    def head(self) -> str:
        return self._commit

    def differing_from_head(self) -> set[str]:
        return set()

    def size(self, path: str, version: Version) -> int:
        return self._stored_size(version.blob)

    def on_disk(self, path: str, limit: int) -> bytes:
        try:
            return self.content(path, limit)
        except MissingObject:
            raise OSError(errno.ENODATA, "this clone lacks it", path) from None

    def is_link(self, path: str) -> bool:
        return path in self._links
