"""What the catalog does not keep of a record: its text, and who added it."""

import re
from contextlib import suppress

from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.git import log
from haft.queries.incoming import Arrival
from haft.records import layout
from haft.records.markdown import entry_text, header_span, toml_header_span
from haft.records.model import Decision, Record
lazy from haft.records.markup import as_markdown


def body(workspace: Workspace, record: Record, arrival: Arrival | None = None) -> str:
    """A record's text below its header, as Markdown. The engine does not keep it."""
    if arrival and arrival.assessment.case.decision is record:
        content = workspace.repo.objects.blob(arrival.blob)
    else:
        content = workspace.record_cache.content(record.path)
    text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    if not isinstance(record, Decision) or not layout.is_adr(record.path):
        return text[header_span(text)[2] :].lstrip("\n")
    text = as_markdown(record.path, text.replace("\r", "\n"))
    if record.line:
        return entry_text(text.split("\n"), record.line, record.last_line)
    return text[header_span(text)[2] or toml_header_span(text)[2] :].lstrip("\n")


def added_by(workspace: Workspace, record: Record) -> str:
    """The address of whoever first committed a record's file, or its entry in a log that is one file."""
    if not (head := workspace.repo.objects.head()):
        return ""
    if isinstance(record, Decision) and record.line:
        return _entry_added_by(workspace, head, record.path, record.line)
    return log.first_authors(workspace.repo, head, [record.path]).get(record.path, "")


def _entry_added_by(workspace: Workspace, head: str, path: str, line: int) -> str:
    content = workspace.record_cache.content(path)
    heading = b"".join(content.splitlines()[line - 1 : line]).decode("utf-8-sig", errors="replace")[:200]
    # A label such as `### ADR-004:` outlasts a new title.
    label = re.match(r"\D*\d[\d-]*\W", heading)
    if label and content.count(label[0].encode()) == 1:
        heading = label[0]
    # A partial clone may lack the old versions.
    with suppress(HaftError):
        return log.first_author_of_text(workspace.repo, head, path, heading)
    return ""
