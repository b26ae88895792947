"""The one way from a file's bytes to what it holds."""

import re

from haft.records import decision, evidence, layout
from haft.records.baseline_file import read_baseline
from haft.records.config import read_config
from haft.records.header import Header, resembled, split
from haft.records.markdown import first_heading, line_at, prose
from haft.records.model import FORMAT, SIZE_LIMIT, Document, Parsed, Problem, RecordError
from haft.records.text import decode

DECISION, EVIDENCE = "DecisionRecord", "EvidencePack"
_FOLDERS = {
    "decisions": DECISION,
    "evidence": EVIDENCE,
    "refresh": "RefreshReport",
    "problems": "ProblemCard",
    "solutions": "SolutionPortfolio",
    "notes": "Note",
}
_KINDS = {kind.lower(): kind for kind in _FOLDERS.values()} | {"decision": DECISION, "evidence": EVIDENCE}
_COMMON_KEYS = frozenset(
    {
        "id",
        "kind",
        "title",
        "status",
        "owner",
        "created_at",
        "valid_until",
        "supersedes",
        "tags",
        "format",
        "links",
    }
    | {"version", "updated_at", "context", "mode"}
)
_KEYS = {DECISION: _COMMON_KEYS | decision.KEYS, EVIDENCE: _COMMON_KEYS | evidence.KEYS}
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_NO_HEADER = Header({}, "", {})


def read(path: str, content: bytes) -> Parsed:
    """`content` may stop one byte past the size limit."""
    try:
        folder_kind = next((_FOLDERS[part] for part in path.split("/")[1:-1] if part in _FOLDERS), "")
        # Looking past NULs lets a header in UTF-16 be reported, where it would be passed over.
        if layout.is_markdown(path) and not folder_kind and b"---" not in content[:200].replace(b"\0", b""):
            return Parsed()
        if len(content) > SIZE_LIMIT:
            raise RecordError(1, "the file is larger than 1 MiB")
        text = decode(content)
        if ("<<<<<<<" in text or ">>>>>>>" in text) and (marker := _CONFLICT.search(prose(text, keep_unclosed=True))):
            raise RecordError(line_at(text, marker.start()), "the file has merge conflict markers")
        if path == layout.CONFIG:
            return read_config(text)
        if layout.is_baseline(path):
            return Parsed(read_baseline(path, text))
        return _read_markdown(path, text, folder_kind)
    except RecordError as error:
        return Parsed(None, (Problem(error.line, error.cause, fatal=True),))


def _read_markdown(path: str, text: str, folder_kind: str) -> Parsed:
    header, start = split(text)
    if header is None and not folder_kind:
        return Parsed()
    if header is None:
        _refuse_stray_header(text)
        header = _NO_HEADER
    if (version := header.text("format")).isdecimal() and int(version[:9]) > FORMAT:
        raise RecordError(header.line("format"), f"this record has format {version}; upgrade haft to read it")
    kind = _kind(header, path, folder_kind)
    if not kind:
        return Parsed()
    # With blank lines in place of the header, positions in the body give the file's line numbers.
    body = "\n" * text.count("\n", 0, start) + text[start:]
    record_id = header.text("id") or layout.stem(path)
    title = header.text("title") or first_heading(prose(body)) or record_id
    problems = header.misspellings(_KEYS[kind]) if kind in _KEYS else []
    if (status := header.text("status")).lower() not in decision.STATUSES:
        cause = f'"{status[:40]}" is not a status; write active, implemented, superseded or deprecated'
        if kind in _KEYS:
            raise RecordError(header.line("status"), cause)
        problems.append(Problem(header.line("status"), cause))
    if kind == DECISION:
        return Parsed(decision.read_decision(header, body, record_id, path, title), tuple(problems))
    if kind == EVIDENCE:
        item, notices = evidence.read_evidence(header, body, record_id, path, title)
        return Parsed(item, (*problems, *notices))
    return Parsed(Document(record_id, path, title, kind), tuple(problems))


def _refuse_stray_header(text: str) -> None:
    """Read as plain text, a header that is not at the top would leave its bindings unwatched."""
    if "affected_files" in text and (key := re.search(r"^affected_files:", prose(text), re.MULTILINE)):
        raise RecordError(line_at(text, key.start()), "the header should start with a `---` line at the very top")


def _kind(header: Header, path: str, folder_kind: str) -> str:
    """The kind of record, or "" for a file that is some other tool's."""
    word = header.text("kind")
    if not word:
        # quint-code 4 has files of another make in the same folders, with no `kind`.
        return (folder_kind or DECISION) if path.startswith(layout.HOME + "/") else ""
    if word.lower() not in _KINDS and (meant := resembled(word, (DECISION, EVIDENCE))):
        raise RecordError(header.line("kind"), f'"{word}" is not a kind of record; did you mean {meant}?')
    return _KINDS.get(word.lower(), "")
