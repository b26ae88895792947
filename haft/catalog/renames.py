"""Finds the ADR that used to have an id, and reads the records that give the old id as if they gave the new one."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec.structs import replace

from haft.records import adr_folders
from haft.records.model import Annex, Baseline, Decision, Evidence, Gate, Parsed, Refresh


def log_of(adr: Decision) -> str:
    return adr.path if adr.line else adr_folders.log_of(adr.path)


def in_log_of(annexes: Sequence[Annex], adrs: Collection[Decision]) -> list[Decision]:
    """The ADRs of the log for which the annexes were written, or all if that is not known or has none left."""
    files = {annex.adr_file for annex in annexes if annex.adr_file}
    logs = files | set(map(adr_folders.log_of, files))
    return [adr for adr in adrs if log_of(adr) in logs] or list(adrs)


def present_adr(old: str, annexes: Sequence[Annex], adrs: Collection[Decision]) -> Decision | None:
    """The one ADR that has the old file's name, or else its words after the number, or else its title."""
    words = adr_folders.without_number(old)
    titles = {annex.title for annex in annexes}
    candidates = in_log_of(annexes, adrs)
    # In an id such as `back-adr-0002-cache`, what stands before the number may be all that tells the log.
    if (lead := _lead(old)) and not any(annex.adr_file for annex in annexes):
        candidates = [adr for adr in candidates if lead == old or lead in map(_lead, adr.adr_ids)]
    tests: list[Callable[[Decision], bool]] = [
        lambda adr: old in adr.adr_ids,
        lambda adr: words not in {"", old} and words in map(adr_folders.without_number, adr.adr_ids),
        lambda adr: adr.title in titles,
        # An entry of a one-file log has no file name, so a new title changes its id. Its label stays.
        lambda adr: bool(adr.line) and words != old and _label(old) in map(_label, adr.adr_ids),
    ]
    for test in tests:
        matches = list(filter(test, candidates))
        if len(matches) == 1:
            return matches[0]
        candidates = matches or candidates
    return None


def _lead(name: str) -> str:
    return re.split(r"\d", name, maxsplit=1)[0]


def _label(name: str) -> str:
    return name.removesuffix(adr_folders.without_number(name)).rstrip("-")


def mentioned(parsed: Parsed) -> set[str]:
    """The ids of decisions that a stored file gives."""
    names: set[str] = set()

    def note(name: str) -> str:
        names.add(name)
        return name

    _rewritten(parsed, note)
    return names


def renamed(parsed: Parsed, renames: Mapping[str, str]) -> Parsed:
    return _rewritten(parsed, lambda name: renames.get(name, name))


def _rewritten(parsed: Parsed, new: Callable[[str], str]) -> Parsed:
    def each(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(new, names)))

    def links(old: Decision) -> Decision:
        return replace(
            old,
            depends_on=each(old.depends_on),
            supersedes=each(old.supersedes),
            superseded_by=each(old.superseded_by),
            related=each(old.related),
        )

    match record := parsed.content:
        case Annex():
            record = replace(record, id=f"annex of {new(record.adr)}", adr=new(record.adr), added=links(record.added))
        case Baseline():
            groups = tuple((each(owners), entries) for owners, entries in record.groups)
            record = replace(record, baselined=each(record.baselined), groups=groups)
        case Evidence():
            record = replace(record, decisions=each(record.decisions))
        case Refresh():
            record = replace(record, targets=each(record.targets), by=new(record.by))
        case Gate():
            record = replace(record, target=new(record.target))
        case Decision():
            record = links(record)
    return replace(parsed, content=record)
