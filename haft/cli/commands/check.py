"""`haft check` and `haft scan`."""

from collections.abc import Iterator

import click

from haft.cli import advice, findings_text, shapes
from haft.cli.command import view
from haft.cli.session import Answer, Session
from haft.drift import copies
from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.findings.kinds import Severity
from haft.queries import explain, since
from haft.report import summary
from haft.trust.report import Report
lazy from haft.report.forge import annotations, markdown
lazy from haft.report.sarif import sarif

_FRAME_ROWS = 6
_all = click.option("--all", "show_all", is_flag=True, help="List every finding, past one screen.")
_format = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "sarif", "github", "markdown"]),
    default="text",
    help="github prints annotations, and markdown a comment. Default: text.",
)


@view("check", "haft check\nhaft check --since origin/main --format github")
@click.option(
    "--since", "base", metavar="REF", help="Fail only for what is new, or changed again, since the merge base."
)
@click.option("--ref", metavar="REF", help="Check a commit, not the work tree. It works in a bare repository too.")
@_all
@_format
def check(
    session: Session, workspace: Workspace, report: Report, base: str | None, show_all: bool, form: str
) -> Answer:
    """Report drift, expiry, low trust and broken records. Exits 1 if there is an error."""
    found = explain.findings(workspace, report)
    if base is not None:
        session.need_caller()  # The answer depends on a ref, which the daemon does not follow.
        found = since.demote_old(workspace, found, since.merge_base(workspace, base), report.at)
    return _answer(session, workspace, report, found, show_all, form)


@view("scan", "haft scan", rehash=True)
@_all
@_format
def scan(session: Session, workspace: Workspace, report: Report, show_all: bool, form: str) -> Answer:
    """Check after rehashing every bound file. Each finding comes with its commits and the actions open for it."""
    copies.prune(workspace.repo, workspace.report.at)
    found = explain.with_commits(workspace, explain.findings(workspace, report))
    return _answer(session, workspace, report, found, show_all, form, with_actions=True)


def _answer(
    session: Session,
    workspace: Workspace,
    report: Report,
    found: list[Finding],
    show_all: bool,
    form: str,
    *,
    with_actions: bool = False,
) -> Answer:
    terminal, decisions = session.terminal, workspace.catalog.decisions
    session.wants_json |= form in {"json", "sarif"}

    def data() -> dict[str, object]:
        if form == "sarif":
            return sarif(found, decisions)
        overview = shapes.overview(report, found)
        if with_actions:
            shaped = zip(shapes.findings(found), found, strict=True)
            overview["findings"] = [{**shape, "actions": advice.actions(terminal, each)} for shape, each in shaped]
        return overview

    def text() -> Iterator[str]:
        headline = summary.headline(found, report.live)
        if form != "text":
            yield from (
                markdown(headline, found, decisions)
                if form == "markdown"
                else [*annotations(found, decisions), headline]
            )
        elif not report.assessments and not found:
            yield from findings_text.no_decisions(terminal)
        else:
            yield terminal.paint(headline, "bold")
            rows = None if show_all else terminal.rows - _FRAME_ROWS
            shown = found if show_all else [finding for finding in found if not finding.old]
            yield from findings_text.listing(terminal, shown, decisions, rows, with_actions=with_actions)
            if steps := advice.next_steps(terminal, shown):
                yield from terminal.steps(*steps)

    return Answer(data, text, int(bool(found) and found[0].severity is Severity.ERROR))
