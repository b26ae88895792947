"""Which violations a decision's waivers cover, and until when."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from haft.git.content import Version
from haft.git.worktree import WorkTree
from haft.records.model import Refresh, RuleKind, Waived
from haft.rules.violation import Violation
lazy from haft.rules import pairs


class Key(NamedTuple):
    """How a waiver names violations: never by a line, or by a rule's position."""

    kind: RuleKind
    target: str
    path: str
    is_unchecked: bool

    @classmethod
    def of(cls, kind: RuleKind, violation: Violation) -> Key:
        return cls(kind, violation.target, violation.path, violation.is_unchecked)


class Allowance(NamedTuple):
    until: int
    most: int
    waiver: str
    """The id of its record."""
    moved_from: str = ""
    lines: str = ""


def allowances(refreshes: Iterable[Refresh], present: Iterable[Key], tree: WorkTree) -> dict[Key, list[Allowance]]:
    """What the waivers allow each of the present violations, the longest first."""
    listed: dict[Key, list[tuple[Refresh, Waived]]] = {}
    for refresh in refreshes:
        for entry in refresh.violations:
            key = Key(entry.kind, entry.target, entry.path, entry.is_unchecked)
            listed.setdefault(key, []).append((refresh, entry))
    if not listed:
        return {}
    keys = sorted(set(present))
    found = {key: listed.pop(key, []) for key in keys}
    _follow_moves(found, listed, tree)
    return {
        key: sorted((_allowance(key, *each) for each in entries), reverse=True)
        for key, entries in found.items()
        if entries
    }


def _allowance(key: Key, refresh: Refresh, entry: Waived) -> Allowance:
    moved_from = entry.path if entry.path != key.path else ""
    return Allowance(refresh.until or 0, entry.count, refresh.id, moved_from, entry.lines)


def with_waived_places_first(
    tree: WorkTree, violation: Violation, version: Version | None, allowed: Sequence[Allowance]
) -> Violation:
    """The counts say how many places the waivers excuse, and the digests which. `allowed` has the longest first."""
    exceeded = [each for each in allowed if each.lines and each.most < violation.count]
    present = pairs.digests(pairs.line_texts(tree, violation, version)) if exceeded else []
    by_place = dict(zip(violation.places, present, strict=False))
    for allowance in reversed(exceeded):
        now = [by_place[place] for place in violation.places]
        violation = pairs.with_new_places_last(violation, now, allowance.lines.split()[: allowance.most])
    return violation


def _follow_moves(
    found: dict[Key, list[tuple[Refresh, Waived]]], unused: dict[Key, list[tuple[Refresh, Waived]]], tree: WorkTree
) -> None:
    """Give the entries of a file that is gone to one file that has its very content."""
    by_content: dict[Key, list[Key]] = {}
    for key in sorted(key for key in unused if key.path not in tree.files):
        for digest in {entry.hash for _, entry in unused[key] if entry.hash}:
            by_content.setdefault(key._replace(path=digest), []).append(key)
    if not by_content:
        return
    # A file that was waived again under its new name is the one that moved, so a copy of it gets nothing.
    for key in sorted(found, key=lambda key: not found[key]):
        version = tree.version(key.path)
        former_keys = by_content.get(key._replace(path=tree.hash(version)), []) if version else []
        former = next((each for each in former_keys if each in unused), None)
        if former:
            found[key] += unused.pop(former)
