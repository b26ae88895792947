"""What has changed in a checkout between two refreshes."""

from collections.abc import Set

from msgspec import Struct

_NONE = frozenset[str]()


class Changes(Struct, frozen=True):
    """At the first refresh, every file counts as added."""

    edited: Set[str] = _NONE
    """The files that may have other content now. It has every such file, bound or not."""
    added_or_removed: Set[str] = _NONE
    records: Set[str] = _NONE
    """Those of the files that hold records, ADRs or the configuration."""
    decisions: Set[str] = _NONE
    """The ids of the decisions that those records bear on."""
    head: bool = False
    """Whether HEAD or the index has changed."""
    settings: bool = False
    """Whether git's configuration has changed."""
    time: bool = False
    """Whether the clock has passed a date in a record, or has gone back."""
    rechecked: Set[str] = _NONE
    """The decisions that a check has looked at again. It is filled in once all the checks have run."""

    @property
    def files(self) -> Set[str]:
        return _union(self.edited, self.added_or_removed)

    def __bool__(self) -> bool:
        return any(getattr(self, name) for name in self.__struct_fields__)

    def __or__(self, later: Changes) -> Changes:
        return Changes(
            _union(self.edited, later.edited),
            _union(self.added_or_removed, later.added_or_removed),
            _union(self.records, later.records),
            _union(self.decisions, later.decisions),
            self.head or later.head,
            self.settings or later.settings,
            self.time or later.time,
            _union(self.rechecked, later.rechecked),
        )


def _union(one: Set[str], other: Set[str]) -> Set[str]:
    """One of the two is usually empty, and the other may name every file. Then nothing is copied."""
    if one and other:
        return one | other
    return one or other
