"""A commit's files, in place of a work tree's."""

import errno
from collections.abc import Collection, Mapping

from haft.git.content import MissingObject, TreeEntry, Version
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
        self.list_files()

    def list_files(self) -> None:
        """As `load`, but it fetches nothing. The commit "" has no files."""
        if not self._commit:
            return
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

    def move_to(self, commit: str, differing: Mapping[str, TreeEntry] | None = None) -> None:
        """Hold another commit's files. `differing` are its entries that differ from this one's, if those are known."""
        if differing is None:
            differing = self.repo.objects.entries_in(commit, unlike=self._commit)
        self._commit = commit
        self.line_ends = LineEndFacts(self.repo, commit)
        for path, entry in differing.items():
            self._links.discard(path)
            self.submodules.pop(path, None)
            if not entry.blob:
                self.remove(path)
                continue
            self.put(path, entry.blob)
            if entry.mode == "160000":
                self.submodules[path] = entry.blob
            elif entry.mode == "120000":
                self._links.add(path)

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
