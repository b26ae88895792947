"""Values that were worked out from a workspace, and are dropped when what they depend on changes."""

from collections.abc import Callable, Hashable
from typing import cast

from haft.catalog.changes import Changes

_MOST = 16


class Memo:
    """Its values last until anything at all changes."""

    def __init__(self) -> None:
        self._values: dict[Hashable, object] = {}

    def of[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """The value for a key, made now if it is not known. The one that was used least recently gives way."""
        value = self._values.pop(key) if key in self._values else make()
        self._values[key] = value
        if len(self._values) > _MOST:
            del self._values[next(iter(self._values))]
        return cast("T", value)

    def update(self, changes: Changes) -> None:
        if self._is_outdated_by(changes):
            self._values.clear()

    def _is_outdated_by(self, changes: Changes) -> bool:
        return bool(changes)


class RecordMemo(Memo):
    """Its values depend only on the records and the time, so they outlast an edit to the code."""

    def _is_outdated_by(self, changes: Changes) -> bool:
        return bool(changes.records) or changes.time or changes.settings
