"""How a file or a symbol differs from its current entries."""

from msgspec import Struct

from haft.drift import lines
from haft.drift.contents import Contents, Part, Shape
from haft.drift.subjects import split
from haft.findings.kinds import Kind
from haft.git.content import Version
from haft.records.model import Entry


class Drift(Struct, frozen=True, gc=False):
    kind: Kind
    cosmetic: bool = False
    symbols: tuple[str, ...] = ()
    """For a whole file, those that changed, as far as this clone can tell."""
    line: int | None = None

    @property
    def is_error(self) -> bool:
        return not self.cosmetic and self.kind is not Kind.UNMATCHED_BINDING


_UNKNOWN = Part("", "")
"""A symbol in a version that cannot be parsed, or that this clone lacks."""


def judge(
    contents: Contents, key: str, entries: tuple[Entry, ...], now: Version | None, merged: list[str] | None = None
) -> Drift | None:
    """None if it is clean. `merged` is the merge of the entries, and then only that is clean."""
    path, symbol = split(key)
    present = [entry for entry in entries if entry.blob]
    if now is None:
        if present and len(present) == len(entries):
            return Drift(Kind.FILE_MISSING)
        return Drift(Kind.UNMATCHED_BINDING) if symbol else None
    if merged is not None:
        if lines.hash_lines(contents.text(path, now, symbol)) == merged:
            return None
        shape = contents.shape(path, now)
        return Drift(Kind.SYMBOL_MISSING if symbol and shape.fingerprint and not shape.find(symbol) else Kind.MODIFIED)
    if symbol and (shape := contents.shape(path, now)).fingerprint:
        return _judge_symbol(contents, symbol, entries, shape, now)
    if not present:
        return Drift(Kind.ADDED)
    if any(contents.tree.same(now, Version(entry.blob, entry.hash)) for entry in present):
        return None
    return _judge_file(contents, present, contents.shape(path, now))


def _judge_file(contents: Contents, entries: list[Entry], shape: Shape) -> Drift:
    if not shape.fingerprint:
        return Drift(Kind.MODIFIED)
    if any(entry.fingerprint == shape.fingerprint for entry in entries):
        return Drift(Kind.MODIFIED, cosmetic=True)
    # The stored fingerprint may be of another version of the algorithm, or there may be none.
    olds = [contents.shape(entry.path, Version(entry.blob)) for entry in entries]
    if any(old.fingerprint == shape.fingerprint for old in olds):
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
    contents: Contents, symbol: str, entries: tuple[Entry, ...], shape: Shape, now: Version
) -> Drift | None:
    part = shape.find(symbol)
    olds = [_old_part(contents, entry, symbol, shape, now) for entry in entries]
    known = [old for old in olds if old]
    if part is None:
        return Drift(Kind.SYMBOL_MISSING if known and len(known) == len(olds) else Kind.UNMATCHED_BINDING)
    line = part.spans[0][0]
    if not known:
        return Drift(Kind.ADDED, line=line)
    # Lines alone do not settle it: a line above may have turned them into a comment or a string.
    same = [old for old in known if old.fingerprint == part.fingerprint]
    if any(old.hash == part.hash for old in same):
        return None
    return Drift(Kind.MODIFIED, cosmetic=bool(same), line=line)


def _old_part(contents: Contents, entry: Entry, symbol: str, shape: Shape, now: Version) -> Part | None:
    """The symbol as an entry has it. An entry for the whole file, or from the history, has it only in its blob."""
    if not entry.blob:
        return None
    if entry.symbol and entry.fingerprint.partition(":")[0] == shape.fingerprint.partition(":")[0]:
        return Part(entry.fingerprint, entry.hash)
    if entry.fingerprint == shape.fingerprint or contents.tree.same(now, Version(entry.blob, entry.hash)):
        return shape.find(symbol)
    if (old := contents.shape(entry.path, Version(entry.blob))).fingerprint:
        return old.find(symbol)
    part = shape.find(symbol)
    return part if part and part.hash == entry.hash else _UNKNOWN
