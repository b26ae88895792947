"""Compares what a symbol uses of its file with what its baseline has, name by name."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct

from haft.drift import lines
from haft.drift.contents import Contents, excerpt
from haft.git.content import Version
from haft.records.model import Entry, Uses
from haft.syntax.languages import language_of
from haft.syntax.uses.model import OPEN, Piece, Pieces, differing, digests, version
lazy from haft.git.merging import merge_lines

ABSENT = ""
"""In place of the digest of a name that is not used."""


class Accepted(Struct, frozen=True, array_like=True):
    """What the reviews of a symbol allow for one name."""

    digests: frozenset[str]
    """There is none where two reviews changed its lines. There are several where it is not known which is newer."""
    lines: tuple[str, ...] | None = None


type Allowed = dict[str, Accepted]

_UNUSED = Accepted(frozenset({ABSENT}))


class Difference(NamedTuple):
    changed: list[str]
    """The names that are used then and now, and are not the same."""
    others: list[str]
    """Those that are used only then or only now."""

    def via(self, *, has_own_change: bool) -> tuple[str, ...]:
        """Changed code may use other names than it did. Those are news only if nothing else has changed."""
        names = self.changed if self.changed or has_own_change else self.others
        return tuple(name.removeprefix(OPEN) for name in names)


NO_DIFFERENCE = Difference([], [])


def stored_form(path: str, pieces: Pieces) -> Uses:
    return Uses(_version(path), tuple(sorted(digests(pieces).items())))


def is_current(entry: Entry) -> bool:
    return entry.uses is not None and entry.uses.version == _version(entry.path)


def _version(path: str) -> str:
    language = language_of(path)
    return version(language) if language else ""


def of_entry(contents: Contents, entry: Entry, symbol: str) -> dict[str, str] | None:
    """The digests that an entry stands for. One from the history, or for the whole file, has them only in its blob."""
    if not is_current(entry) and (pieces := contents.uses(entry.path, Version(entry.blob), symbol)):
        return digests(pieces)
    # Those of another version are better than none: where they are equal, the code is.
    return dict(entry.uses.digests) if entry.uses else None


def allowed_by(own: Iterable[tuple[str, str]], known_lines: Mapping[str, tuple[str, ...]]) -> Allowed:
    return {name: Accepted(frozenset({digest}), known_lines.get(digest)) for name, digest in own}


def compare(contents: Contents, path: str, now: Version, pieces: Pieces, allowed: Allowed) -> Difference:
    present = digests(pieces)
    expected = {}
    for name, accepted in allowed.items():
        digest = present.get(name, ABSENT)
        is_merge = not accepted.digests and name in pieces
        if digest in accepted.digests or (is_merge and lines_of(contents, path, now, pieces[name]) == accepted.lines):
            expected[name] = digest
        else:
            expected[name] = max(accepted.digests, default="merged")
    expected = {name: digest for name, digest in expected.items() if digest != ABSENT}
    names = differing(expected, present)
    changed = [name for name in names if name in expected and name in present]
    return Difference(changed, [name for name in names if name not in changed])


def lines_of(contents: Contents, path: str, version: Version, piece: Piece) -> tuple[str, ...] | None:
    text = contents.text(path, version)
    hashes = None if text is None else lines.hash_lines(excerpt(text.split(b"\n"), piece.spans))
    return None if hashes is None else tuple(hashes)


def join(base: Allowed | None, ours: Allowed, theirs: Allowed) -> Allowed | None:
    """The merge of two reviews, or None if they conflict. A base that covers only the symbol's own text is None."""
    merged = {}
    for name in sorted(ours.keys() | theirs.keys()):
        one, other = ours.get(name, _UNUSED), theirs.get(name, _UNUSED)
        if base is None:
            accepted: Accepted | None = Accepted(one.digests | other.digests, one.lines)
        else:
            accepted = _join_one(base.get(name, _UNUSED), one, other)
        if accepted is None:
            return None
        if accepted != _UNUSED:
            merged[name] = accepted
    return merged


def _join_one(base: Accepted, ours: Accepted, theirs: Accepted) -> Accepted | None:
    if _is_same(ours, theirs) or _is_same(base, theirs):
        return ours
    if _is_same(base, ours):
        return theirs
    if _UNUSED in (ours, theirs):
        # One branch changed a helper, and the other stopped using it. Something else may use it still.
        return Accepted(ours.digests | theirs.digests, ours.lines or theirs.lines)
    if base.lines is None or ours.lines is None or theirs.lines is None:
        return None
    merged = merge_lines(base.lines, ours.lines, theirs.lines)
    return None if merged is None else Accepted(frozenset(), tuple(merged))


def _is_same(one: Accepted, other: Accepted) -> bool:
    if one.digests and other.digests:
        return not one.digests.isdisjoint(other.digests)
    return one.lines is not None and one.lines == other.lines
