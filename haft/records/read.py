"""The one way from a file's bytes to what it holds."""

import re
from contextlib import suppress

from haft.records import decision, evidence, layout
from haft.records.baseline_file import read_baseline
from haft.records.config import read_config
from haft.records.gate import read_gate
from haft.records.gohaft import with_structured_data
from haft.records.header import NO_HEADER, Header, resembled, split
from haft.records.markdown import first_heading, line_at, prose
from haft.records.model import (
    ANNEX,
    DECISION,
    EVIDENCE,
    GATE,
    NOTE,
    PORTFOLIO,
    PROBLEM,
    REFRESH,
    SIZE_LIMIT,
    Annex,
    ConflictMarkers,
    Document,
    Parsed,
    ParseFault,
    Record,
    RecordError,
    Status,
)
from haft.records.refresh import read_refresh, salvage_tag
from haft.records.text import decode, refuse_empty, refuse_newer
lazy from haft.records.adr import read_adr

_FOLDERS = {
    "decisions": DECISION,
    "evidence": EVIDENCE,
    "refresh": REFRESH,
    "problems": PROBLEM,
    "solutions": PORTFOLIO,
    "notes": NOTE,
    "gates": GATE,
    "adrs": ANNEX,
    "audits": "AuditReport",
}
_KINDS = {kind.lower(): kind for kind in _FOLDERS.values()} | {"decision": DECISION, "evidence": EVIDENCE}
_STATUSES = {status.value: status for status in Status} | dict.fromkeys(("", "refresh_due", "addressed"), Status.ACTIVE)
_FORGEPLAN_KINDS = dict.fromkeys(("prd", "rfc", "adr", "spec", "epic", "problem", "solution"), DECISION) | {
    "evidence": EVIDENCE,
    "note": NOTE,
}
_FORGEPLAN_STATUSES = _STATUSES | {"draft": Status.ACTIVE, "active": Status.IMPLEMENTED, "stale": Status.IMPLEMENTED}
_COMMON_KEYS = frozenset(
    {"id", "kind", "title", "status", "owner", "created_at", "valid_until", "supersedes", "tags", "format", "links"}
    | {"version", "updated_at", "context", "mode"}
)
_KEYS = {
    DECISION: _COMMON_KEYS | decision.KEYS,
    ANNEX: _COMMON_KEYS | decision.KEYS | {"adr", "unbound"},
    EVIDENCE: _COMMON_KEYS | evidence.KEYS,
}
_EVIDENCE_MARK = re.compile(r"^(?:kind: *\W?evidence|decision:|verdict:)", re.MULTILINE | re.IGNORECASE)
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_SALVAGED = 1 << 16


def read(path: str, content: bytes) -> Parsed:
    """`content` may stop one byte past the size limit."""
    if layout.is_adr(path):
        return _read_adr(path, content)
    folder_kind = next((_FOLDERS[part] for part in path.split("/")[1:-1] if part in _FOLDERS), "")
    folder_kind = DECISION if folder_kind == ANNEX and path.startswith(layout.FORGEPLAN) else folder_kind
    try:
        # Looking past NULs lets a header in UTF-16 be reported, where it would be passed over.
        if layout.is_markdown(path) and not folder_kind and b"---" not in content[:200].replace(b"\0", b""):
            return Parsed()
        text = _text(content)
        if path == layout.CONFIG:
            return read_config(text)
        if layout.is_baseline(path):
            return Parsed(read_baseline(path, text))
        return _read_markdown(path, text, folder_kind)
    except RecordError as error:
        loose = content[:_SALVAGED].replace(b"\0", b"").decode("utf-8-sig", errors="ignore").replace("\r", "")
        faults = (ParseFault.of(error),)
        # A tag that cannot be read may be one that lowers a score.
        if folder_kind == REFRESH and "source_tier" in loose:
            return Parsed(salvage_tag(path, loose), faults)
        is_evidence = folder_kind == EVIDENCE or (not folder_kind and _EVIDENCE_MARK.search(loose))
        if is_evidence or not layout.is_markdown(path) or folder_kind not in {"", DECISION}:
            return Parsed(evidence.salvage(path, loose) if is_evidence else None, faults)
        return Parsed(None, faults, evidence.salvage(path, loose).id)


def _read_adr(path: str, content: bytes) -> Parsed:

    try:
        return read_adr(path, _text(content))
    except RecordError as error:
        return Parsed(None, (ParseFault.of(error),), layout.adr_id(path))


def take_apart(content: bytes) -> tuple[Header, str]:
    """Any Markdown file's header and body, within a record's limits. Raises RecordError."""
    header, start = split(text := _text(content))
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


def _read_markdown(path: str, text: str, folder_kind: str) -> Parsed:
    header, start = split(text)
    if header is None and not folder_kind:
        return Parsed()
    if header is None:
        refuse_empty(text)
        _refuse_stray_header(text)
        header = NO_HEADER
    if "format" in header.fields:
        refuse_newer(header.text("format"), header.line("format"))
    kind = _kind(header, path, folder_kind)
    if not kind:
        return Parsed()
    body = _body(text, start)
    record_id = header.text("id") or layout.stem(path)
    title = header.text("title") or first_heading(prose(body)) or record_id
    is_forgeplans = path.startswith(layout.FORGEPLAN)
    faults = header.misspellings(_KEYS[kind]) if kind in _KEYS and not is_forgeplans else []
    statuses = _FORGEPLAN_STATUSES if is_forgeplans else _STATUSES
    if (status := header.text("status")).lower() not in statuses:
        live = "draft, active" if is_forgeplans else "active, implemented"
        cause = f'"{status[:40]}" is not a status; write {live}, superseded or deprecated'
        if kind in _KEYS:
            raise RecordError(header.line("status"), cause)
        faults.append(ParseFault(header.line("status"), cause))
    record: Record
    if kind == DECISION:
        header = with_structured_data(header, body)
        record = decision.read_decision(header, body, record_id, path, title, statuses[status.lower()])
    elif kind == EVIDENCE:
        record, notices = evidence.read_evidence(with_structured_data(header, body), body, record_id, path, title)
        faults += notices
    elif kind == REFRESH and ("action" in header.fields or "targets" in header.fields):  # The Go haft's have neither.
        record = read_refresh(header, body, record_id, path, title)
    elif kind == ANNEX:
        added = decision.read_decision(header, body, record_id, path, title, Status.ACTIVE)
        adr, unbound = header.text("adr") or layout.stem(path), map(decision.tidy_binding, header.texts("unbound"))
        record = Annex(f"annex of {adr}", path, title, adr, added, tuple(unbound))
    elif kind == GATE:
        record = read_gate(header, record_id, path, title)
    else:
        record = _document(header, record_id, path, title, kind)
    return Parsed(record, tuple(faults))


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


def _kind(header: Header, path: str, folder_kind: str) -> str:
    """The kind of record, or "" for a file that is some other tool's."""
    word = header.text("kind")
    if path.startswith(layout.FORGEPLAN):
        return _FORGEPLAN_KINDS.get(word.lower() or path.split("/")[1].removesuffix("s"), "")
    if not word:
        # quint-code 4 has files of another make in the same folders, with no `kind`.
        return (folder_kind or DECISION) if path.startswith(layout.HOME + "/") else ""
    evident = EVIDENCE if "decision" in header.fields else DECISION if "affected_files" in header.fields else ""
    if word.lower() not in _KINDS and (meant := resembled(word, (DECISION, EVIDENCE)) or evident):
        raise RecordError(header.line("kind"), f'"{word}" is not a kind of record; did you mean {meant}?')
    return _KINDS.get(word.lower(), "")
