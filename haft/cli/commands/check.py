"""`haft check` and `haft scan`."""

from collections.abc import Iterator

import click

from haft.cli import findings_text, shapes
from haft.cli.command import view
from haft.cli.session import Answer, Session
from haft.drift import kept
from haft.trust.findings import Finding, Severity
from haft.trust.report import Report
from haft.workspace.engine import Workspace

_FRAME_ROWS = 6
_all = click.option("--all", "show_all", is_flag=True, help="List every finding, past one screen.")
_format = click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", help="The output's form."
)


@view("check", "haft check --json")
@_all
@_format
def check(session: Session, workspace: Workspace, report: Report, show_all: bool, form: str) -> Answer:
    """Report drift, expiry, overdue claims, low trust and broken records. Exits 1 if there is an error."""
    session.wants_json |= form == "json"
    return _answer(session, workspace, report, workspace.findings(report), show_all)


@view("scan", "haft scan", rehash=True)
@_all
@_format
def scan(session: Session, workspace: Workspace, report: Report, show_all: bool, form: str) -> Answer:
    """Check after rehashing every bound file, and list the actions that are open for each finding."""
    session.wants_json |= form == "json"
    kept.prune(workspace.repo, workspace.report.at)
    found = workspace.findings(report)

    def data() -> dict[str, object]:
        shaped = zip(shapes.findings(found), found, strict=True)
        listed = [{**shape, "actions": findings_text.actions(session.terminal, finding)} for shape, finding in shaped]
        return {**shapes.overview(report, found), "findings": listed}

    return _answer(session, workspace, report, found, show_all, with_actions=True)._replace(data=data)


def _answer(
    session: Session,
    workspace: Workspace,
    report: Report,
    found: list[Finding],
    show_all: bool,
    *,
    with_actions: bool = False,
) -> Answer:
    terminal = session.terminal

    def text() -> Iterator[str]:
        if not report.standings and not found:
            yield from findings_text.no_decisions(terminal)
            return
        yield terminal.paint(findings_text.headline(found, report.live), "bold")
        rows = None if show_all else terminal.rows - _FRAME_ROWS
        yield from findings_text.listing(terminal, found, workspace.catalog.decisions, rows, with_actions=with_actions)
        if steps := findings_text.next_steps(terminal, found):
            yield from terminal.steps(*steps)

    failed = bool(found) and found[0].severity is Severity.ERROR
    return Answer(lambda: shapes.overview(report, found), text, int(failed))
