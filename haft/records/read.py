"""The one way from a file's bytes to what it holds."""

import re
from contextlib import suppress

from msgspec.structs import replace

from haft.records import adr_folders, binding_keys, decision, evidence, gohaft, layout
from haft.records.baseline_file import read_baseline
from haft.records.config import read_config
from haft.records.dialect import Dialect
from haft.records.forgeplan import Forgeplan
from haft.records.gate import read_gate
from haft.records.header import NO_HEADER, Header, split
from haft.records.late_pattern import late_pattern
from haft.records.markdown import first_heading, line_at, prose
from haft.records.model import (
    ANNEX,
    DECISION,
    EVIDENCE,
    GATE,
    REFRESH,
    SIZE_LIMIT,
    Annex,
    ConflictMarkers,
    Decision,
    Document,
    Parsed,
    ParseFault,
    Record,
    RecordError,
    Status,
)
from haft.records.refresh import read_refresh, salvage_tag
from haft.records.rules import REMOVED, read_rules
from haft.records.text import decode, refuse_empty, refuse_newer
lazy from haft.records.adr import read_adr

_OWN_DIALECT = Dialect()
_OTHER_DIALECTS = (Forgeplan(),)
_COMMON_KEYS = frozenset(
    {"id", "kind", "title", "status", "owner", "created_at", "valid_until", "supersedes", "tags", "format", "links"}
    | {"version", "updated_at", "context", "mode"}
)
_KEYS = {
    DECISION: _COMMON_KEYS | decision.KEYS,
    ANNEX: _COMMON_KEYS | decision.KEYS | {"adr", "adr_file", "unbound", REMOVED},
    EVIDENCE: _COMMON_KEYS | evidence.KEYS,
}
_EVIDENCE_MARK = late_pattern(r"^(?:kind: *\W?evidence|decision:|verdict:)", re.MULTILINE | re.IGNORECASE)
_CONFLICT = late_pattern(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_SALVAGED = 1 << 16


def read(path: str, content: bytes) -> Parsed:
    """`content` may stop one byte past the size limit."""
    if layout.is_adr(path):
        return _read_adr(path, content)
    dialect = _dialect_of(path)
    folder_kind = dialect.folder_kind(path)
    try:
        # NULs are ignored here so that a file with a header in UTF-16 is reported, and not skipped.
        if layout.is_markdown(path) and not folder_kind and b"---" not in content[:200].replace(b"\0", b""):
            return Parsed()
        if gohaft.is_of_quint_4(path, content):
            return Parsed()
        text = _text(content)
        if path == layout.CONFIG:
            return read_config(text)
        if layout.is_baseline(path):
            return Parsed(read_baseline(path, text))
        return _read_markdown(path, text, dialect, folder_kind)
    except RecordError as error:
        return _salvage(path, content, folder_kind, ParseFault.of(error))


def _dialect_of(path: str) -> Dialect:
    for dialect in _OTHER_DIALECTS:
        if path.startswith(dialect.root):
            return dialect
    return _OWN_DIALECT


def _salvage(path: str, content: bytes, folder_kind: str, fault: ParseFault) -> Parsed:
    """What can still be told of a file that cannot be read."""
    text = content[:_SALVAGED].replace(b"\0", b"").decode("utf-8-sig", errors="ignore").replace("\r", "")
    # A tag that cannot be read may be one that lowers a score.
    if folder_kind == REFRESH and "source_tier" in text:
        return Parsed(salvage_tag(path, text), (fault,))
    if folder_kind == EVIDENCE or (not folder_kind and _EVIDENCE_MARK.search(text)):
        return Parsed(evidence.salvage(path, text), (fault,))
    if layout.is_markdown(path) and folder_kind in {"", DECISION}:
        return Parsed(None, (fault,), unreadable_decision=evidence.salvage(path, text).id)
    return Parsed(None, (fault,))


def _read_adr(path: str, content: bytes) -> Parsed:
    if path.endswith(adr_folders.KEP_FACTS):
        page = f"{path.removesuffix(adr_folders.KEP_FACTS)}/README.md"
        return _read_adr(page, b"---\n%b\n---\n" % content.removeprefix(b"---\n"))
    try:
        return read_adr(path, _text(content))
    except RecordError as error:
        if not adr_folders.may_be_record(path):
            return Parsed()
        return Parsed(None, (ParseFault.of(error),), layout.adr_id(path))


def take_apart(content: bytes) -> tuple[Header, str]:
    """Any Markdown file's header and body, within a record's limits. Raises RecordError."""
    text = _text(content)
    header, start = split(text)
    return header or NO_HEADER, _body(text, start)


def _text(content: bytes) -> str:
    if len(content) > SIZE_LIMIT:
        raise RecordError(1, "the file is larger than 1 MiB")
    text = decode(content)
    if ("<<<<<<<" in text or ">>>>>>>" in text) and (marker := _CONFLICT.search(prose(text, keep_unclosed=True))):
        raise ConflictMarkers(line_at(text, marker.start()))
    return text


def _body(text: str, start: int) -> str:
    """With blank lines in place of the header, positions in the body give the file's line numbers."""
    return "\n" * text.count("\n", 0, start) + text[start:]


def _read_markdown(path: str, text: str, dialect: Dialect, folder_kind: str) -> Parsed:
    header, start = split(text)
    if header is None and not folder_kind:
        return Parsed()
    if header is None:
        refuse_empty(text)
        _refuse_stray_header(text)
        header = NO_HEADER
    if "format" in header.fields:
        refuse_newer(header.text("format"), header.line("format"))
    kind = dialect.kind(header, path, folder_kind)
    if not kind:
        return Parsed()
    body = _body(text, start)
    record_id = header.text("id") or layout.stem(path)
    title = header.text("title") or first_heading(prose(body)) or record_id
    faults = []
    if kind in _KEYS and dialect.reports_misspelt_keys:
        faults += header.misspellings(_KEYS[kind])
    if kind in {DECISION, ANNEX}:
        faults += binding_keys.unread(header)
    status = header.text("status")
    if status.lower() not in dialect.statuses:
        cause = f'"{status[:40]}" is not a status; write {dialect.live_statuses}, superseded or deprecated'
        if kind in _KEYS:
            raise RecordError(header.line("status"), cause)
        faults.append(ParseFault(header.line("status"), cause))
    record: Record
    if kind == DECISION:
        header = gohaft.with_structured_data(header, body)
        record = decision.read_decision(header, body, record_id, path, title, dialect.statuses[status.lower()], dialect)
        record = _with_rules(record, header, record_id, faults)
    elif kind == EVIDENCE:
        header = gohaft.with_structured_data(header, body)
        record, notices = evidence.read_evidence(header, body, record_id, path, title, dialect)
        faults += notices
    elif kind == REFRESH and not gohaft.is_refresh_report(header):
        record = read_refresh(header, body, record_id, path, title)
    elif kind == ANNEX:
        added = decision.read_decision(header, body, record_id, path, title, Status.ACTIVE, dialect)
        adr = header.text("adr") or layout.stem(path)
        added = _with_rules(added, header, adr_folders.lasting_name(adr), faults)
        unbound = tuple(map(binding_keys.tidy_binding, header.texts("unbound")))
        record = Annex(
            f"annex of {adr}", path, title, adr, added, unbound, header.texts(REMOVED), header.text("adr_file")
        )
    elif kind == GATE:
        record = read_gate(header, record_id, path, title)
    else:
        record = _document(header, record_id, path, title, kind)
    return Parsed(record, tuple(faults))


def _with_rules(record: Decision, header: Header, decision_id: str, faults: list[ParseFault]) -> Decision:
    """Adds to `faults` the rules that make no sense."""
    rules, bad_rules = read_rules(header, decision_id)
    faults += bad_rules
    return replace(record, rules=rules) if rules else record


def _document(header: Header, record_id: str, path: str, title: str, kind: str) -> Document:
    """No finding depends on it, so a field that cannot be read is passed over."""
    is_live = header.text("status").lower() not in {"addressed", "superseded", "deprecated"}
    created_at, about, reopens = None, tuple[str, ...](), ""
    with suppress(RecordError):
        about, reopens = (*header.texts("problem"), *header.links("based_on")), header.text("reopens")
        created_at = header.time("created_at")
    return Document(record_id, path, title, kind, is_live, created_at, about, reopens)


def _refuse_stray_header(text: str) -> None:
    """Read as plain text, a header that is not at the top would leave its bindings unwatched."""
    if "affected_files" in text and (key := re.search(r"^affected_files:", prose(text), re.MULTILINE)):
        raise RecordError(line_at(text, key.start()), "the header should start with a `---` line at the very top")
