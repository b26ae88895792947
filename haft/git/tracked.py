"""The names in the index."""

from haft.git.paths import SortedPaths
from haft.git.repository import Repository


class Tracked:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._stamp: tuple[int, ...] = ()
        self._listing = ""
        self._paths = SortedPaths([])

    def refresh(self) -> tuple[list[str], list[str]]:
        """The paths that have been added and removed since the last call. Most changes to the index bring none."""
        if (stamp := self._repo.index_stamp()) == self._stamp:
            return [], []
        listing = self._repo.git.run("ls-files", "--deduplicate", "-z")
        self._stamp = stamp
        if listing == self._listing:
            return [], []
        self._listing = listing
        before, now = set(self._paths.below("")), listing.split("\0")[:-1]
        self._paths = SortedPaths(now)
        return [path for path in now if path not in before], list(before.difference(now))

    def within(self, place: str) -> list[str]:
        """The file at a path, or the files below it."""
        return [place] if place in self._paths else self._paths.below(place)
