"""What has been told already: to a user by the hooks, to a coding agent, or to a target of the build host."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from haft import sealed, writes
from haft.records.model import FORMAT

AGENT = "agent"
"""The topic of what a coding agent has been told."""


class Told[T]:
    """One file of entries, by topic or by listener. If it is missing or damaged, nothing has been told.

    To change an entry, assign a new value to it in `entries`. A change within a value is not noticed.
    """

    def __init__(self, file: str, kind: type[T]) -> None:
        self._file = file
        try:
            stored = _stored_entries(writes.read(file) or b"{}")
            self.entries: dict[str, T] = {name: msgspec.convert(entry, kind) for name, entry in stored.items()}
        except OSError, ValueError, AttributeError, msgspec.ValidationError:
            self.entries = {}
        self._as_read = dict(self.entries)

    def memo(self) -> writes.Write | None:
        """The write that records the changes. The client carries it out once it has shown the message."""
        if self.entries == self._as_read:
            return None
        return writes.Write(self._file, self._encoded())

    def save(self) -> None:
        """Record the changes now, in a way that survives a power cut."""
        writes.replace(self._file, self._encoded(), durable=True)

    def _encoded(self) -> bytes:
        document = {"format": FORMAT, "targets": msgspec.to_builtins(self.entries)}
        # Unlike msgspec's, this encoder takes file names that are not UTF-8.
        return sealed.add_to_json(json.dumps(document, separators=(",", ":")).encode())


class Topics(Told[dict[str, str]]):
    """For each topic, the keys of the items that were told, oldest first. A key may have a note."""

    def __init__(self, file: str) -> None:
        super().__init__(file, dict[str, str])

    def take_new[I](self, topic: str, items: Iterable[I], key: Callable[[I], str] = str, *, most: int = 0) -> list[I]:
        """The items that have not been told, which from now on count as told. `most` limits the keys that are kept."""
        known = self.entries.get(topic, {})
        new = [item for item in items if key(item) not in known]
        if new:
            notes = known | dict.fromkeys(map(key, new), "")
            if most:
                notes = dict(list(notes.items())[-most:])
            self.entries[topic] = notes
        return new


def _stored_entries(content: bytes) -> Any:
    if sealed.is_damaged_json(content):
        return {}
    # haft 0.1.0 stored what an agent was told as one key a line.
    if re.match(rb"\n?[0-9a-f]{24}", content):
        return {AGENT: dict.fromkeys(content.decode().split(), "")}
    document = json.loads(content)
    # It stored the hooks' topics with nothing around them.
    return document.get("targets", document)
