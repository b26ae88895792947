"""What the catalog does not keep of a record: its text, and who added it."""

from haft.engine.workspace import Workspace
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
    """The address of whoever first committed a record's file. That says nothing of who added an entry to a log."""
    if (isinstance(record, Decision) and record.line) or not (head := workspace.repo.objects.head()):
        return ""
    return log.first_authors(workspace.repo, head, [record.path]).get(record.path, "")
