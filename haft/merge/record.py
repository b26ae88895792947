"""Merges the bytes of one record."""

import codecs
from typing import NamedTuple

from msgspec.structs import astuple, replace

from haft.merge import threeway
from haft.merge.body import merge_body
from haft.merge.header import merge_header
from haft.merge.threeway import changed, is_contested
from haft.records import layout
from haft.records.markdown import header_span
from haft.records.model import SIZE_LIMIT, Config, Decision, RecordError
from haft.records.read import read
from haft.records.text import decode

_WHOLE = "the whole file"


class Merged(NamedTuple):
    content: bytes | None
    conflicts: tuple[str, ...] = ()
    """The fields and sections in which both texts now stand between conflict markers."""


class _Text(NamedTuple):
    bom: bool
    crlf: bool
    opening: str
    header: str
    closing: str
    body: str
    ending: str
    """The line ends after the last line, of which there may be none."""


def merge_record(path: str, base: bytes | None, ours: bytes | None, theirs: bytes | None) -> Merged:
    """None is a file that is not there."""
    if not is_contested(base, ours, theirs):
        return Merged(changed(base, ours, theirs))
    if ours is None or theirs is None:
        return _whole("deleted on one side", ours or b"", theirs or b"")
    if layout.is_baseline(path) or max(len(base or b""), len(ours), len(theirs)) > SIZE_LIMIT:
        return _whole(_WHOLE, ours, theirs)
    try:
        content = _merge(path, base, ours, theirs)
    except RecordError:
        return _whole(_WHOLE, ours, theirs)
    old = {*conflicts_in(ours), *conflicts_in(theirs)}
    if found := tuple(place for place in conflicts_in(content) if place not in old):
        return Merged(content, found)
    # Two good edits can add up to a bad record, as when each gives one key to config.toml.
    if not _is_sound(path, content) and (old or (_is_sound(path, ours) and _is_sound(path, theirs))):
        return _whole(_WHOLE, ours, theirs)
    keeps_meaning = _keeps_settings if path == layout.CONFIG else _keeps_bindings
    if not keeps_meaning(path, base or b"", ours, theirs, content):
        return _whole(_WHOLE, ours, theirs)
    return Merged(content)


def conflicts_in(content: bytes) -> tuple[str, ...]:
    """The places that haft's conflict markers name."""
    text = content.decode(errors="replace").replace("\r", "")
    return tuple(dict.fromkeys(filter(None, threeway.MARKER.findall(text))))


def _merge(path: str, base: bytes | None, ours: bytes, theirs: bytes) -> bytes:
    old, one, other = (_take_apart(path, content) for content in (base or b"", ours, theirs))
    try:
        header = merge_header(old.header, one.header, other.header)
    except RecordError:
        header = threeway.lines("the header", old.header if base else None, one.header, other.header)
    before = old.body if base else None
    if path.endswith((".md", ".markdown")):
        body = merge_body(before, one.body, other.body)
    else:
        body = threeway.lines("the text", before, one.body, other.body)
    opening = threeway.either(old.opening, one.opening, other.opening)
    closing = threeway.either(old.closing, one.closing, other.closing)
    ending = threeway.either(old.ending, one.ending, other.ending)
    if header:
        opening, closing = opening or "---\n", closing or "---\n"
    text = (opening + header + closing + body).removesuffix("\n") + ending
    text = text.replace("\n", "\r\n") if changed(old.crlf, one.crlf, other.crlf) else text
    return text.encode("utf-8-sig" if changed(old.bom, one.bom, other.bom) else "utf-8")


def _take_apart(path: str, content: bytes) -> _Text:
    whole = decode(content)
    text = whole.rstrip("\n")
    ending, text = whole[len(text) :], text and text + "\n"
    start, end, after = header_span(text) if layout.is_markdown(path) else (0, 0, 0)
    start, after = (start, after + 1) if end else (0, 0)
    pieces = text[:start], text[start:end], text[end:after], text[after:]
    return _Text(content.startswith(codecs.BOM_UTF8), b"\r\n" in content, *pieces, ending)


def _is_sound(path: str, content: bytes) -> bool:
    return not layout.is_stored(path) or not any(fault.fatal for fault in read(path, content).faults)


def _keeps_settings(path: str, *contents: bytes) -> bool:
    """Whether the last is the merge of the others in meaning too. A line may have landed in another table."""
    configs = [read(path, content).content for content in contents]
    values = [astuple(replace(config, stated=()) if isinstance(config, Config) else Config()) for config in configs]
    return all(not is_contested(*sides) and changed(*sides) == merged for *sides, merged in zip(*values, strict=True))


def _keeps_bindings(path: str, *contents: bytes) -> bool:
    """The same for a decision. One side's new heading may have cut off the files that the other lists below it."""
    records = [read(path, content).content if layout.is_markdown(path) else None for content in contents]
    base, ours, theirs, merged = (set(each.bindings if isinstance(each, Decision) else ()) for each in records)
    return (ours & theirs) | ((ours | theirs) - base) <= merged


def _whole(place: str, ours: bytes, theirs: bytes) -> Merged:
    """Latin-1 carries any bytes through unchanged."""
    sides = (side and side.removesuffix("\n") + "\n" for side in (ours.decode("latin-1"), theirs.decode("latin-1")))
    return Merged(threeway.conflict(place, *sides).encode("latin-1"), (place,))
