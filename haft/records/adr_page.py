"""Whether an ADR is in force, from all that its page says. A file and an entry of a log state that alike."""

import re

from haft.records import adr_folders, adr_status, adr_words, layout
from haft.records.adr_fields import OTHER_STATUS, STATUS, Page, spellings
from haft.records.adr_status import Reading
from haft.records.markdown import reversal_conditions
from haft.records.model import Decision, ParseFault, Status
lazy from haft.records import adr_signs, adr_succession

_RETIRED = ("deprecated", "obsolete", "reverted", "rejected", "withdrawn", "retired")
_SAYS_IT_IS_RETIRED = (
    r"(?im)(?:^|[.:*] )[>*_ ]*+(this (?:adr|decision|record|document) (?:is|was|has been) (?:now |since )?[*_]*+"
    r"(?:no longer (?:valid|in|appl|curr|relev)"
    rf"|(?:{'|'.join(_RETIRED)})\b(?! in part)))"
)
_OF_SUCCESSION = spellings((*adr_words.SUPERSEDED_BY, *adr_words.SUPERSEDES))
_STEMS_OF_SUCCESSION = tuple({phrase[:5] for phrase in _OF_SUCCESSION})
_NOT_FOUND = Reading(None, "", "")
_OPENING = 1000
_PENDING = "so this counts as pending"


def statuses(page: Page) -> list[Reading]:
    """Of all that stands under the label, or else of a status that stands by itself near the top."""
    if found := adr_status.read_all(page.stated(STATUS)):
        return found
    found = adr_status.read_all(page.stated(OTHER_STATUS))
    if any(each.status for each in found) or (found and not adr_signs.is_english(page.text)):
        return found
    return adr_signs.unlabelled(page)


def read_page(
    path: str, page: Page, as_written: str, found: list[Reading], log: str, heading: str
) -> tuple[Decision, list[ParseFault]]:
    """`found` are its `statuses`. The caller fills in the id and the title."""
    reading = adr_status.deciding(found) if found else _NOT_FOUND
    successors: list[str] = []
    predecessors: list[str] = []
    if reading.status in adr_status.RETIRED or _speaks_of_succession(page):
        writer = adr_succession.Writer(path, log, heading)
        successors, predecessors = _successors(writer, page, found, reading), writer.predecessors(page)
    # A link with no number may lead to any page, so against a stated status it counts only if that proves to be an ADR.
    if reading.status is not Status.SUPERSEDED and any(not found or _is_numbered(name) for name in successors):
        reading = Reading(Status.SUPERSEDED, "superseded", "")
    elif not found and (folder := adr_folders.status_folder(path)):
        reading = adr_status.read(folder)
    faults = _doubts(page, reading) if reading.status else _not_understood(path, page, as_written, reading)
    status = reading.status or (Status.ACTIVE if faults else Status.IMPLEMENTED)
    decision = Decision(
        id="",
        path=path,
        title="",
        status=status,
        bindings=(),
        superseded_by=tuple(dict.fromkeys(successors)),
        # What a mere proposal would supersede still holds.
        replaces=() if status is Status.ACTIVE else tuple(dict.fromkeys(predecessors)),
        is_partly_retired=reading.is_partly_retired,
        reversal_conditions=reversal_conditions(page.text),
        status_text=reading.wording,
    )
    return decision, faults


def _speaks_of_succession(page: Page) -> bool:
    if any(key.startswith(_STEMS_OF_SUCCESSION) for key in page.header.fields):
        return True
    stems = tuple(page.having(_STEMS_OF_SUCCESSION))
    return bool(stems and page.having(phrase for phrase in _OF_SUCCESSION if phrase.startswith(stems)))


def _successors(writer: adr_succession.Writer, page: Page, found: list[Reading], reading: Reading) -> list[str]:
    successors: list[str] = []
    if reading.status in adr_status.RETIRED:
        superseded = (each for each in found if each.status is Status.SUPERSEDED)
        successors += [name for each in superseded for name in writer.named_in_status(each.statement)]
    if not reading.is_partly_retired:
        successors += writer.successors(page)
    return successors


def _is_numbered(alias: str) -> bool:
    return bool(adr_folders.number_of(alias.rpartition("/#")[2]))


def _doubts(page: Page, reading: Reading) -> list[ParseFault]:
    """For an ADR whose status was understood. It stays live where other words may or may not retire it."""
    if reading.status is not Status.IMPLEMENTED or reading.is_partly_retired:
        return []
    if doubt := reading.doubt or _says_it_is_retired(page):
        cause = f'"{doubt[:60]}" may retire it, but it counts as {reading.wording}; if it is retired, change its status'
        return [ParseFault(page.line_of(doubt), cause)]
    return []


def _says_it_is_retired(page: Page) -> str:
    # Further down, "this decision" may be one that the text has just described.
    start = page.text[:_OPENING].partition("\n## Context")[0].lower()
    has_words = "this " in start and any(word in start for word in (*_RETIRED, "no longer"))
    found = re.search(_SAYS_IT_IS_RETIRED, start) if has_words else None
    return found[1] if found else ""


def _not_understood(path: str, page: Page, as_written: str, reading: Reading) -> list[ParseFault]:
    """Nothing, for an ADR that plainly has no status. Such a one counts as accepted."""
    if reading.statement:
        cause = f'"{reading.statement[:40]}" is no status that haft knows, {_PENDING}'
        return [ParseFault(page.line_of(reading.statement), cause)]
    if not page.text.strip() and not page.header.fields:
        return [ParseFault(1, f"it has no text, {_PENDING}")]
    cure = 'add a line such as "Status: accepted" below its title'
    line = adr_signs.unread_line(page, as_written) or _says_it_is_retired(page)
    if line or adr_signs.is_in_file_name(layout.adr_id(path)):
        return [ParseFault(page.line_of(line), f"its status was not understood, {_PENDING}; {cure}")]
    if adr_signs.is_in_unknown_language(page.text):
        return [ParseFault(page.first_line, f"its status was not understood in this language, {_PENDING}; {cure}")]
    return []
