"""Knows whether a place that a rule names has any file."""

from collections.abc import Set

from haft.drift.bindings import Binding, parse
from haft.git.worktree import WorkTree


def covers(place: str, path: str) -> bool:
    """Whether a file, a directory or a glob covers a path. A file may have a name that looks like a glob."""
    binding = parse(place)
    return binding.covers(path) or path == binding.name


class Places:
    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree
        self._samples: dict[str, str] = {}
        """For each place that was asked about, one file in it, or ""."""

    def has_file(self, place: str) -> bool:
        if place not in self._samples:
            self._samples[place] = self._sample(parse(place))
        return bool(self._samples[place])

    def update(self, added_or_removed: Set[str]) -> None:
        if not added_or_removed:
            return
        for place, sample in list(self._samples.items()):
            may_be_filled = not sample and any(covers(place, path) for path in added_or_removed)
            if may_be_filled or sample in added_or_removed:
                del self._samples[place]

    def _sample(self, binding: Binding) -> str:
        if binding.name in self._tree.files:
            return binding.name
        return next(filter(binding.covers, self._tree.within(binding.root)), "")
