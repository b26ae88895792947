"""Fills in new entries: their hashes, their fingerprints, what a symbol uses and, for a review, their change."""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from haft.actions.plan import Plan
from haft.drift import lines, uses
from haft.drift.contents import Contents, shape_of
from haft.drift.lineage import Lineage
from haft.drift.shapes import OPAQUE, Shape
from haft.git.content import Version
from haft.records.model import Entry, Uses
from haft.syntax.formats.names import format_of
from haft.syntax.languages import language_of
from haft.system.pool import workers
lazy from haft.syntax.uses.source import Source

_FEWEST_LINES = 3
"""Two changes to fewer lines than this are adjacent, and never merge."""
_MOST_CHARACTERS = 100_000
"""Of the lines of helpers in one entry."""
_DATA_BYTES = 1 << 20
"""So much of a decision's data files is parsed for a baseline. Each file counts for a few bytes at least."""
_LEAST_BYTES = 1 << 11
_FEW_FILES = 8
"""So many data files are all parsed, whatever they add up to."""


def complete(plan: Plan, by_decision: Collection[Sequence[Entry]]) -> dict[Entry, Entry]:
    """For entries that name a path, a blob and perhaps a symbol, the whole entries."""
    contents, done = plan.workspace.contents, {}
    by_file: dict[tuple[str, str], list[Entry]] = {}
    for entry in dict.fromkeys(entry for entries in by_decision for entry in entries):
        if entry.blob and not entry.fingerprint:
            by_file.setdefault((entry.path, entry.blob), []).append(entry)
        else:
            done[entry] = entry
    data_files = {file for entries in by_decision for file in _data_to_parse(plan, entries)} & by_file.keys()
    for batch in plan.batches(sorted(data_files)):
        for path, blob in batch:
            data = contents.shape(path, Version(blob))
            done |= {entry: _completed(contents, entry, data, None) for entry in by_file.pop((path, blob))}
    files = []
    for file in sorted(by_file):
        # Judging a drift has parsed both of its versions already.
        if language_of(file[0]) and (shape := contents.known_shape(*file)):
            for entry in by_file[file]:
                done[entry] = _completed(contents, entry, shape, recorded_uses(contents, entry))
        else:
            files.append(file)
    with workers(len(files)) as work:
        for batch in plan.batches(files):
            texts = [contents.text(path, Version(blob)) if language_of(path) else None for path, blob in batch]
            wanted = [tuple(entry.symbol for entry in by_file[file]) for file in batch]
            answers = work(_needed, [path for path, _ in batch], texts, wanted)
            for file, (shape, used) in zip(batch, answers, strict=True):
                for entry in by_file[file]:
                    done[entry] = _completed(contents, entry, shape, used.get(entry.symbol))
    return done


def _data_to_parse(plan: Plan, entries: Sequence[Entry]) -> Iterable[tuple[str, str]]:
    """The paths and blobs that have a bound key, and the smallest of the other data files.

    A directory may hold any amount of data. An entry with no fingerprint is compared through its blob, which only a
    shallow clone can lack.
    """
    data = [entry for entry in entries if entry.blob and format_of(entry.path)]
    yield from ((entry.path, entry.blob) for entry in data if entry.symbol)
    size = plan.workspace.tree.size
    whole = sorted((size(each.path, Version(each.blob)), each.path, each.blob) for each in data if not each.symbol)
    room = _DATA_BYTES
    for length, path, blob in whole:
        room -= max(length, _LEAST_BYTES)
        if room < 0 and len(whole) > _FEW_FILES:
            return
        yield path, blob


def recorded_uses(contents: Contents, entry: Entry) -> Uses | None:
    """What an entry's symbol uses in the entry's blob."""
    pieces = contents.uses(entry.path, Version(entry.blob), entry.symbol) if entry.symbol else None
    return uses.stored_form(entry.path, pieces) if pieces else None


def _needed(path: str, text: bytes | None, symbols: Sequence[str]) -> tuple[Shape, dict[str, Uses]]:
    """A file's shape with just some of its symbols, and what those use. It is all that a worker has to send back."""
    shape = OPAQUE if text is None else shape_of(path, text)
    names = {symbol: name for symbol in symbols if symbol and (name := shape.name_of(symbol))}
    used = {}
    if names and text is not None:
        source = Source(path, text)
        used = {symbol: uses.stored_form(path, source.pieces(name)) for symbol, name in names.items()}
    return Shape(shape.fingerprint, {symbol: shape.symbols[name] for symbol, name in names.items()}), used


def _completed(contents: Contents, entry: Entry, shape: Shape, used: Uses | None) -> Entry:
    if not entry.symbol or not shape.fingerprint:
        return replace(entry, hash=contents.tree.hash(Version(entry.blob, entry.hash)), fingerprint=shape.fingerprint)
    if (used or format_of(entry.path)) and (part := shape.symbols.get(entry.symbol) or shape.find(entry.symbol)):
        return replace(entry, hash=part.hash, fingerprint=part.fingerprint, uses=used)
    return replace(entry, blob="", hash="")


def with_change(contents: Contents, entry: Entry, lineage: Lineage, followed: dict[str, Entry]) -> Entry:
    """Store the change from the followed entries, and their own lines if no record has those yet."""
    new = _lines_of(contents, entry)
    if new is None and entry.follows:
        # It restates an entry whose content is not in this clone.
        new = lineage.lines_of(entry.follows[0])
    if new is None:
        return entry
    if entry.uses:
        changed = _changed_helpers(contents, entry, lineage, followed.values())
        entry = replace(entry, uses=replace(entry.uses, lines=changed))
    if len(followed) != 1:
        old = lineage.merge(followed) or []
    else:
        ((name, parent),) = followed.items()
        if (known := lineage.lines_of(name)) is not None:
            return replace(entry, lines=lines.change(known, new))
        old = _lines_of(contents, parent) or []
    return replace(entry, lines=lines.change(old, new), base_lines="".join(old))


def _lines_of(contents: Contents, entry: Entry) -> list[str] | None:
    return lines.hash_lines(contents.text(entry.path, Version(entry.blob), entry.symbol)) if entry.blob else None


def _changed_helpers(
    contents: Contents, entry: Entry, lineage: Lineage, followed: Iterable[Entry]
) -> tuple[tuple[str, str], ...]:
    """The lines of each helper before and after its change, so that another branch's change to it can be merged."""
    known, new = lineage.lines_of_uses(), contents.uses(entry.path, Version(entry.blob), entry.symbol) or {}
    found: dict[str, str] = {}
    room = _MOST_CHARACTERS
    for parent in (each for each in followed if each.blob):
        old = contents.uses(parent.path, Version(parent.blob), parent.symbol) or {}
        old_digests = uses.of_entry(contents, parent, parent.symbol) or {}
        changed = [name for name, piece in new.items() if old_digests.get(name, piece.digest) != piece.digest]
        versions = [(entry, new[name]) for name in changed] + [(parent, old[name]) for name in changed if name in old]
        for holder, piece in versions:
            hashes = uses.lines_of(contents, holder.path, Version(holder.blob), piece) or ()
            packed = "".join(hashes)
            if piece.digest not in known and len(hashes) >= _FEWEST_LINES and len(packed) <= room:
                found[piece.digest] = packed
                room -= len(packed)
    return tuple(sorted(found.items()))
