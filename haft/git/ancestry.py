"""Which of some commits another one contains. One walk serves every question, where git would walk for each."""

from collections.abc import Iterable
from functools import cached_property

from haft.git.repository import Repository


class Ancestry:
    def __init__(self, repo: Repository, head: str, before: str, commits: Iterable[str]) -> None:
        """`commits` are those that may be asked about. `head` has them all, and `before` none."""
        self._repo, self._head, self._before = repo, head, before
        self._bits = {commit: 1 << number for number, commit in enumerate(set(commits))}

    def has(self, tips: Iterable[str], commit: str) -> bool:
        return any(self._reached.get(tip, 0) & self._bits[commit] for tip in tips)

    @cached_property
    def _reached(self) -> dict[str, int]:
        objects, reached = self._repo.objects, dict[str, int]()
        for commit in objects.walk(self._head, self._before, in_order=True):
            bits = self._bits.get(commit, 0)
            for parent in objects.parents(commit):
                bits |= reached.get(parent, 0)
            reached[commit] = bits
        return reached
