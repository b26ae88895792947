"""Records filed under the ids that they have or name."""

from bisect import insort
from collections.abc import Iterable
from operator import attrgetter

from haft.records.model import Record

_BY_PATH = attrgetter("path")


class Filing[R: Record](dict[str, list[R]]):
    """Each list is in the order of the paths, and none is empty."""

    def file(self, keys: Iterable[str], record: R, *, remove: bool) -> None:
        for key in set(keys):
            if remove:
                self[key].remove(record)
                if not self[key]:
                    del self[key]
            elif key in self:
                insort(self[key], record, key=_BY_PATH)
            else:
                self[key] = [record]
