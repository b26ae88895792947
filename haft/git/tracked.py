"""The names in the index."""

import os

from blake3 import blake3

from haft.git.paths import SortedPaths
from haft.git.worktree import WorkTree


class Tracked:
    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree
        self._stamp: tuple[int, ...] = ()
        self._digest = b""
        self._paths = SortedPaths([])

    def refresh(self) -> tuple[list[str], list[str]]:
        """The paths that have been added and removed since the last call. Most changes to the index bring none."""
        if (stamp := self._tree.repo.index_stamp()) == self._stamp:
            return [], []
        listing = self._tree.repo.git.run("ls-files", "--deduplicate", "-z")
        self._stamp = stamp
        if (digest := blake3(os.fsencode(listing)).digest()) == self._digest:
            return [], []
        self._digest = digest
        before = self._paths.below("")
        names = set(listing.split("\0")[:-1])
        # The work tree's own strings are kept in place of these copies.
        now = [path for path in self._tree.files if path in names]
        now += names.difference(now)
        self._paths = SortedPaths(now)
        return list(set(now).difference(before)), [path for path in before if path not in names]

    def within(self, place: str) -> list[str]:
        """The file at a path, or the files below it."""
        return [place] if place in self._paths else self._paths.below(place)
