"""Baseline files, to and from TOML."""

import os
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

import msgspec
lazy import tomli_w

from haft.records import dates, layout
from haft.records.model import FORMAT, SIZE_LIMIT, Baseline, BaselineAction, Entry, RecordError, Uses
from haft.records.text import load_toml, refuse_newer

_MOST_ENTRIES = 4000
_MOST_NAMES = 2000
_ROOM = SIZE_LIMIT * 7 // 8  # The rest is for the file's own keys, and for a checkout with CRLF.


class _Stored(msgspec.Struct, gc=False, omit_defaults=True):
    """An `[[entry]]` table. Keys that are not named here belong to a later haft, and are passed over."""

    path: str = ""
    path_hex: str = ""
    symbol: str = ""
    absent: bool = False
    blake3: str = ""
    blob: str = ""
    fingerprint: str = ""
    decisions: tuple[str, ...] = ()
    follows: tuple[str, ...] = ()
    moved_from: tuple[str, str] | None = None
    base_lines: str = ""
    lines: str = ""
    uses_version: str = ""
    uses: tuple[str, ...] = ()
    uses_lines: tuple[str, ...] = ()


class _File(msgspec.Struct, omit_defaults=True):
    format: int
    id: str
    action: BaselineAction
    author: str = ""
    created_at: datetime | None = None
    reason: str = ""
    agent: str = ""
    baselined: tuple[str, ...] = ()
    entry: tuple[_Stored, ...] = ()


def read_baseline(path: str, text: str) -> Baseline:
    table = load_toml(text)
    refuse_newer(str(table.get("format")), 1)
    groups: dict[tuple[str, ...], list[Entry]] = {}
    try:
        file = msgspec.convert(table, _File)
        for stored in file.entry:
            name = stored.path or os.fsdecode(bytes.fromhex(stored.path_hex))
            if not name or not stored.decisions or len(bytes.fromhex(stored.blob)) != (0 if stored.absent else 20):
                raise ValueError("an entry needs a path, its decisions, and a blob id or `absent`")
            groups.setdefault(stored.decisions, []).append(
                Entry(
                    name,
                    stored.blob,
                    stored.blake3,
                    stored.follows,
                    stored.symbol,
                    stored.fingerprint,
                    stored.lines,
                    stored.base_lines,
                    stored.moved_from,
                    _uses(stored) if stored.uses else None,
                )
            )
    except (msgspec.ValidationError, ValueError) as error:
        raise RecordError(1, f"this is not a baseline as haft writes them ({error}); restore it with git") from None
    created_at = dates.parse(file.created_at.isoformat()) if file.created_at else None
    grouped = tuple((decisions, tuple(entries)) for decisions, entries in groups.items())
    return Baseline(
        file.id, path, file.action, file.author, created_at, file.reason, file.agent, file.baselined, grouped
    )


def _uses(stored: _Stored) -> Uses:
    digests = tuple((name, digest) for digest, _, name in (each.partition(" ") for each in stored.uses))
    lines = tuple((digest, hashes) for digest, _, hashes in (each.partition(" ") for each in stored.uses_lines))
    return Uses(stored.uses_version, digests, lines)


def write_baselines(
    entries: Mapping[str, Sequence[Entry]],
    action: BaselineAction,
    *,
    baselined: bool,
    author: str,
    now: int,
    reason: str,
    agent: str = "",
) -> Iterator[tuple[str, bytes]]:
    """The id and the text of each file that holds these entries, which are given by decision.

    A decision is named in `baselined` only after all its entries, so a writer that is killed
    between two files leaves no baseline that is recorded in part.
    """

    def part(tables: list[_Stored], complete: list[str]) -> tuple[str, bytes]:
        file_id = layout.new_id("base", now, random_bytes=6)
        file = _File(FORMAT, file_id, action, author, None, reason, agent, tuple(complete), tuple(tables))
        table = msgspec.to_builtins(file)
        stored = table.pop("entry", ())
        chunks = [tomli_w.dumps({**table, "created_at": dates.instant(now)})]
        # Left to itself, tomli-w would put short entries on one line each, and long ones in tables.
        chunks += [f"\n[[entry]]\n{tomli_w.dumps(entry)}" for entry in stored]
        return file_id, "".join(chunks).encode()

    tables: list[_Stored] = []
    complete: list[str] = []
    size = 0
    for item in (*_tables(entries), *(entries if baselined else ())):
        cost = len(msgspec.json.encode(item)) + 8
        if not isinstance(item, str):
            cost += 48 + 7 * (len(item.decisions) + len(item.follows) + len(item.uses) + len(item.uses_lines))
        if size + cost > _ROOM or (len(tables) == _MOST_ENTRIES and not isinstance(item, str)):
            yield part(tables, complete)
            tables, complete, size = [], [], 0
        if isinstance(item, str):
            complete.append(item)
        else:
            tables.append(item)
        size += cost
    yield part(tables, complete)


def _tables(entries: Mapping[str, Sequence[Entry]]) -> Iterator[_Stored]:
    """One table for each version of a file, with all the decisions that share it."""
    owners: dict[Entry, list[tuple[str, tuple[str, ...]]]] = {}
    for decision, own in entries.items():
        for entry in own:
            owners.setdefault(msgspec.structs.replace(entry, follows=()), []).append((decision, entry.follows))
    for entry in sorted(owners, key=lambda each: (each.path, each.symbol, each.blob, each.lines)):
        is_utf8 = _is_utf8(entry.path)
        uses = entry.uses or Uses("", ())
        for start in range(0, len(owners[entry]), _MOST_NAMES):
            batch = owners[entry][start : start + _MOST_NAMES]
            yield _Stored(
                path=entry.path if is_utf8 else "",
                path_hex="" if is_utf8 else os.fsencode(entry.path).hex(),
                symbol=entry.symbol,
                absent=not entry.blob,
                blake3=entry.hash,
                blob=entry.blob,
                fingerprint=entry.fingerprint,
                decisions=tuple(sorted(decision for decision, _ in batch)),
                follows=tuple(sorted({name for _, follows in batch for name in follows})),
                moved_from=entry.moved_from if _is_utf8("".join(entry.moved_from or ())) else None,
                base_lines=entry.base_lines,
                lines=entry.lines,
                uses_version=uses.version,
                uses=tuple(f"{digest} {name}" for name, digest in uses.digests),
                uses_lines=tuple(f"{digest} {hashes}" for digest, hashes in uses.lines),
            )


def _is_utf8(name: str) -> bool:
    return name == name.encode(errors="replace").decode()
