"""How a file or a symbol differs from its current entries."""

from msgspec import Struct
from msgspec.structs import replace

from haft.drift.contents import Contents
from haft.drift.subjects import split
from haft.findings.data import Cause, KeyChange
from haft.findings.kinds import Kind
from haft.git.content import Version
from haft.records.model import Entry
lazy from haft.drift import lines, uses
lazy from haft.drift.merged import Merged
lazy from haft.drift.shapes import OPAQUE, Part, Shape
lazy from haft.drift.uses import NO_DIFFERENCE, Allowed, Difference
lazy from haft.syntax.formats.names import format_of
lazy from haft.syntax.languages import was_the_same


class Drift(Struct, frozen=True, gc=False):
    kind: Kind
    cosmetic: bool = False
    symbols: tuple[str, ...] = ()
    """For a whole file, those that changed, as far as this clone can tell."""
    line: int | None = None
    via: tuple[str, ...] = ()
    """For a symbol, what changed outside its own text."""
    error_line: int | None = None
    """Where the file fails to parse."""
    unread: Cause | None = None
    keys: tuple[KeyChange, ...] = ()
    keys_left_out: int = 0

    @property
    def is_error(self) -> bool:
        return not self.cosmetic and self.kind is not Kind.UNMATCHED_BINDING


_UNKNOWN = Part("", "")
"""A symbol in a version that cannot be parsed, or that this clone lacks."""


def is_narrow(entries: tuple[Entry, ...]) -> bool:
    """Whether only a symbol's own text counts. A key uses nothing else, so that is always so for a key."""
    return any(entry.is_narrow or format_of(entry.path) for entry in entries)


def judge(
    contents: Contents, key: str, entries: tuple[Entry, ...], now: Version | None, merged: Merged | None = None
) -> Drift | None:
    """None if it is clean. If the entries have a merge, only that is clean."""
    drift = _judge(contents, key, entries, now, merged)
    if drift and now and drift.kind is Kind.MODIFIED and not drift.cosmetic and format_of(split(key)[0]):
        return _with_keys(contents, key, drift, _baseline_of(entries, merged), now)
    return drift


def _baseline_of(entries: tuple[Entry, ...], merged: Merged | None) -> Entry | None:
    """The one entry that the present can be told apart from. A merge of reviews may have none."""
    if merged:
        return merged.alike
    return next((entry for entry in entries if entry.blob), None)


def _with_keys(contents: Contents, key: str, drift: Drift, baseline: Entry | None, now: Version) -> Drift:
    """Names the keys that changed, as far as this clone can tell."""
    if not baseline or drift.unread:
        return drift
    path, symbol = split(key)
    found = contents.data.changes(path, symbol, Version(baseline.blob), now)
    names = () if symbol else tuple(dict.fromkeys(change.key for change in found.first if change.key))
    line = next((change.line for change in found.first if change.line), drift.line)
    return replace(drift, symbols=names, line=line, keys=found.first, keys_left_out=found.left_out)


def _judge(
    contents: Contents, key: str, entries: tuple[Entry, ...], now: Version | None, merged: Merged | None
) -> Drift | None:
    path, symbol = split(key)
    present = [entry for entry in entries if entry.blob]
    if now is None:
        if present and len(present) == len(entries):
            return Drift(Kind.FILE_MISSING)
        return Drift(Kind.UNMATCHED_BINDING) if symbol else None
    if symbol and (shape := contents.shape(path, now)).fingerprint:
        return _judge_symbol(contents, key, entries, shape, now, merged)
    if merged is not None:
        if not symbol and lines.hash_lines(contents.text(path, now)) == merged.lines:
            return None
        return _judge_file(contents, [merged.alike] if merged.alike else [], contents.shape(path, now))
    if not present:
        return Drift(Kind.ADDED)
    if any(_is_same_file(contents, entry, now) for entry in present):
        return None
    return _judge_file(contents, present, contents.shape(path, now))


def _is_same_file(contents: Contents, entry: Entry, now: Version) -> bool:
    """The hash of a symbol that was parsed is that of its lines, and says nothing of its file."""
    is_of_lines = bool(entry.symbol and entry.fingerprint)
    return contents.tree.same(now, Version(entry.blob, "" if is_of_lines else entry.hash))


def _judge_file(contents: Contents, entries: list[Entry], shape: Shape) -> Drift:
    if not shape.fingerprint or not entries:
        return Drift(Kind.MODIFIED, line=shape.error_line, error_line=shape.error_line, unread=shape.unread)
    if any(entry.fingerprint == shape.fingerprint for entry in entries):
        return Drift(Kind.MODIFIED, cosmetic=True)
    # The stored fingerprint may be of another version of the algorithm, or there may be none.
    olds = [contents.shape(entry.path, Version(entry.blob)) for entry in entries]
    if any(old.fingerprint == shape.fingerprint for old in olds):
        return Drift(Kind.MODIFIED, cosmetic=True)
    out_of_reach = (entry for entry, old in zip(entries, olds, strict=True) if old is OPAQUE)
    if any(was_the_same(entry.fingerprint, shape.fingerprint) for entry in out_of_reach):
        return Drift(Kind.MODIFIED, cosmetic=True)
    names = changed_symbols(olds[0], shape) if olds[0].fingerprint else ()
    return Drift(
        Kind.MODIFIED,
        symbols=names,
        line=next((shape.symbols[n].spans[0][0] for n in names if n in shape.symbols), None),
    )


def changed_symbols(old: Shape, new: Shape) -> tuple[str, ...]:
    """The narrowest symbols that changed. Of one that came or went, its members go without saying."""
    either = new.symbols | old.symbols
    differing = [name for name in either if _fingerprint(old, name) != _fingerprint(new, name)]
    in_both = {name for name in differing if name in old.symbols and name in new.symbols}
    owners = {name.rpartition(".")[0] for name in differing}
    whole = set(differing) - in_both
    return tuple(
        name for name in differing if not (name in in_both and name in owners) and name.rpartition(".")[0] not in whole
    )


def _fingerprint(shape: Shape, name: str) -> str:
    return shape.symbols[name].fingerprint if name in shape.symbols else ""


def _judge_symbol(
    contents: Contents, key: str, entries: tuple[Entry, ...], shape: Shape, now: Version, merged: Merged | None
) -> Drift | None:
    symbol = split(key)[1]
    part = shape.find(symbol)
    if merged is not None:
        return _judge_merged(contents, key, shape, now, merged) if part else Drift(Kind.SYMBOL_MISSING)
    known = [(entry, old) for entry in entries if (old := _old_part(contents, entry, symbol, shape, now))]
    if part is None:
        return Drift(Kind.SYMBOL_MISSING if known and len(known) == len(entries) else Kind.UNMATCHED_BINDING)
    if not known:
        return Drift(Kind.ADDED, line=part.spans[0][0])
    verdicts = [_verdict(part, old, _against_entry(contents, key, entry, shape, now)) for entry, old in known]
    # Any one of several entries that have no merge may be the right one.
    return min(verdicts, key=lambda drift: (drift is not None, drift is not None and drift.is_error))


def _judge_merged(contents: Contents, key: str, shape: Shape, now: Version, merged: Merged) -> Drift | None:
    path, symbol = split(key)
    part = shape.find(symbol) or _UNKNOWN
    old: Part | None = _UNKNOWN
    if lines.hash_lines(contents.text(path, now, symbol)) == merged.lines:
        old = part
    elif merged.alike:
        old = _old_part(contents, merged.alike, symbol, shape, now)
    difference = NO_DIFFERENCE if merged.uses is None else _against(contents, key, now, merged.uses)
    return _verdict(part, old or _UNKNOWN, difference)


def _verdict(part: Part, old: Part, difference: Difference | None) -> Drift | None:
    """`difference` is that of what the symbol uses, or None if it cannot be told."""
    line = part.spans[0][0]
    # Lines alone do not settle it: a line above may have turned them into a comment or a string.
    has_own_change = old.fingerprint != part.fingerprint
    if has_own_change or difference != NO_DIFFERENCE:
        via = difference.via(has_own_change=has_own_change) if difference else ()
        return Drift(Kind.MODIFIED, line=line, via=via)
    return None if old.hash == part.hash else Drift(Kind.MODIFIED, cosmetic=True, line=line)


def _against_entry(contents: Contents, key: str, entry: Entry, shape: Shape, now: Version) -> Difference | None:
    if is_narrow((entry,)) or (not entry.uses and _is_same_tree(contents, entry, shape, now)):
        return NO_DIFFERENCE
    old = uses.of_entry(contents, entry, split(key)[1])
    return None if old is None else _against(contents, key, now, uses.allowed_by(old.items(), {}))


def _against(contents: Contents, key: str, now: Version, allowed: Allowed) -> Difference | None:
    path, symbol = split(key)
    pieces = contents.uses(path, now, symbol)
    return uses.compare(contents, path, now, pieces, allowed) if pieces else None


def _is_same_tree(contents: Contents, entry: Entry, shape: Shape, now: Version) -> bool:
    return entry.fingerprint == shape.fingerprint or _is_same_file(contents, entry, now)


def _old_part(contents: Contents, entry: Entry, symbol: str, shape: Shape, now: Version) -> Part | None:
    """The symbol as an entry has it. An entry for the whole file, or from the history, has it only in its blob."""
    if not entry.blob:
        return None
    if entry.symbol and entry.fingerprint.partition(":")[0] == shape.fingerprint.partition(":")[0]:
        return Part(entry.fingerprint, entry.hash)
    part = shape.find(symbol)
    was_alike = part is not None and was_the_same(entry.fingerprint, part.fingerprint)
    if (part and was_alike and part.hash == entry.hash) or _is_same_tree(contents, entry, shape, now):
        return part
    if (old := contents.shape(entry.path, Version(entry.blob))).fingerprint:
        return old.find(symbol)
    if part and was_alike:
        return Part(part.fingerprint, entry.hash)
    return part if part and part.hash == entry.hash else _UNKNOWN
