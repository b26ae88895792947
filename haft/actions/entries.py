"""Fills in new entries: their hashes, their fingerprints and, for a review, their change as lines."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from haft.actions.plan import Plan
from haft.drift import lines
from haft.drift.contents import OPAQUE, Contents, Shape, shape_of
from haft.drift.lineage import Lineage
from haft.git.content import Version
from haft.records.model import Entry
from haft.syntax.languages import language_of
from haft.system.pool import workers


def complete(plan: Plan, entries: Iterable[Entry]) -> dict[Entry, Entry]:
    """For entries that name a path, a blob and perhaps a symbol, the whole entries."""
    contents, done = plan.workspace.contents, {}
    by_file: dict[tuple[str, str], list[Entry]] = {}
    for entry in dict.fromkeys(entries):
        if entry.blob and not entry.fingerprint:
            by_file.setdefault((entry.path, entry.blob), []).append(entry)
        else:
            done[entry] = entry
    files = []
    for file in sorted(by_file):
        # Judging a drift has parsed both of its versions already.
        if language_of(file[0]) and (shape := contents.known_shape(*file)):
            done.update((entry, _completed(contents, entry, shape)) for entry in by_file[file])
        else:
            files.append(file)
    with workers(len(files)) as work:
        for batch in plan.batches(files):
            texts = [contents.text(path, Version(blob)) if language_of(path) else None for path, blob in batch]
            wanted = [tuple(entry.symbol for entry in by_file[file]) for file in batch]
            for file, shape in zip(batch, work(_needed, [path for path, _ in batch], texts, wanted), strict=True):
                done.update((entry, _completed(contents, entry, shape)) for entry in by_file[file])
    return done


def _needed(path: str, text: bytes | None, symbols: Sequence[str]) -> Shape:
    """A file's shape with just some of its symbols, which is all that a worker has to send back."""
    shape = OPAQUE if text is None else shape_of(path, text)
    return Shape(shape.fingerprint, {name: part for name in symbols if name and (part := shape.find(name))})


def _completed(contents: Contents, entry: Entry, shape: Shape) -> Entry:
    if entry.symbol and shape.fingerprint:
        part = shape.find(entry.symbol)
        return (
            replace(entry, hash=part.hash, fingerprint=part.fingerprint) if part else replace(entry, blob="", hash="")
        )
    return replace(entry, hash=contents.tree.hash(Version(entry.blob, entry.hash)), fingerprint=shape.fingerprint)


def with_change(contents: Contents, entry: Entry, lineage: Lineage, followed: Sequence[Entry]) -> Entry:
    """Store the change from the followed entry, and that entry's own lines if no record has them yet."""
    new = lines.hash_lines(contents.text(entry.path, Version(entry.blob), entry.symbol)) if entry.blob else None
    if new is None:
        return entry
    current = lineage.current()
    old = lineage.lines_of(current[0]) if len(current) == 1 else []
    if old is not None:
        return replace(entry, lines=lines.change(old, new))
    old = next(_lines_of(contents, followed), None) or []
    return replace(entry, lines=lines.change(old, new), base_lines="".join(old))


def _lines_of(contents: Contents, entries: Sequence[Entry]) -> Iterator[list[str] | None]:
    return (
        lines.hash_lines(contents.text(each.path, Version(each.blob), each.symbol)) for each in entries if each.blob
    )
