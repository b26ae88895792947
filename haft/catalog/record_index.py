"""Records by the ids that they have or name."""

from collections.abc import Iterable
from operator import attrgetter
lazy from bisect import insort

from haft.records.model import Record

_BY_PATH = attrgetter("path")


class RecordIndex[R: Record](dict[str, list[R]]):
    """Each list is in the order of the paths, and none is empty."""

    def enter(self, keys: Iterable[str], record: R, *, remove: bool) -> None:
        """Add a record under each key, or remove it from under each."""
        for key in set(keys):
            if remove:
                self[key].remove(record)
                if not self[key]:
                    del self[key]
            elif key in self:
                insort(self[key], record, key=_BY_PATH)
            else:
                self[key] = [record]
