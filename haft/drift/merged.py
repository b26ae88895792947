"""What is clean where branches that each reviewed a file or a symbol have met."""

from msgspec import Struct

from haft.drift.lineage import Lineage
from haft.drift.uses import Allowed
from haft.records.model import Entry


class Merged(Struct, frozen=True, array_like=True):
    """The merge of several current entries."""

    lines: list[str]
    uses: Allowed | None = None
    """None for a file, and for a symbol of which only the own text is covered."""
    alike: Entry | None = None
    """One of the entries whose lines are the merged ones, so that its fingerprint holds for them."""


def merge(entries: dict[str, Entry]) -> Merged | None:
    """None if the reviews conflict. `entries` are by the id of their file."""
    lineage = Lineage(entries)
    names = lineage.current()
    if (lines := lineage.merge(names)) is None:
        return None
    alike = next((entries[name] for name in names if lineage.lines_of(name) == lines), None)
    current = tuple(entries[name] for name in names)
    if not current[0].symbol or any(entry.is_narrow for entry in current):
        return Merged(lines, None, alike)
    uses = lineage.merge_uses(names)
    return None if uses is None else Merged(lines, uses, alike)
