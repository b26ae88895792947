"""`haft check` and `haft scan`."""

from collections.abc import Callable, Iterator

import click
from msgspec import Struct
from msgspec.structs import asdict

from haft.checks.rules import RulesCheck
from haft.cli import advice, findings_text
from haft.cli.command import view
from haft.cli.results.overview import OverviewJson, SummaryJson, overview_json, summary_json
from haft.cli.session import Answer, Session
from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.findings.flat import FlatFinding, flatten
from haft.findings.kinds import FETCH_RULED, Severity
from haft.queries import explain
from haft.report import summary
from haft.trust.report import Report
from haft.wire import Reply
lazy from haft.drift import copies
lazy from haft.queries import since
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


class ScannedFindingJson(FlatFinding, frozen=True, kw_only=True):
    """A finding with the commands that would settle it."""

    actions: list[str]


class ScanJson(Struct, frozen=True):
    """With `--format sarif`, SARIF 2.1.0 is printed instead."""

    summary: SummaryJson
    findings: list[ScannedFindingJson]


@view("check", "haft check\nhaft check --since origin/main --format github", warns=False)
@click.option(
    "--since", "base", metavar="REF", help="Fail only for what is new, or changed again, since the merge base."
)
@click.option("--ref", metavar="REF", help="Check a commit, not the work tree. It works in a bare repository too.")
@_all
@_format
def check(
    session: Session, workspace: Workspace, report: Report, base: str | None, show_all: bool, form: str
) -> Answer[OverviewJson] | Reply:
    """Report broken rules, drift, expiry, low trust and invalid records. Exits 1 if there is an error."""
    found = explain.findings(workspace, report)
    if base is not None:
        session.need_caller()  # The answer depends on a ref, which the daemon does not follow.
        found = since.demote_old(workspace, found, since.merge_base(workspace, base), report.at)
    return _answer(session, workspace, report, found, lambda: overview_json(report, found), show_all, form)


@view("scan", "haft scan", rehash=True, warns=False)
@_all
@_format
def scan(session: Session, workspace: Workspace, report: Report, show_all: bool, form: str) -> Answer[ScanJson] | Reply:
    """Check after rehashing every bound file. Each finding comes with its commits and the actions open for it."""
    copies.prune(workspace.repo, workspace.report.at)
    for_a_screen = form == "text" and not show_all and not session.wants_json
    found = explain.with_commits(workspace, explain.findings(workspace, report), for_a_screen=for_a_screen)

    def result() -> ScanJson:
        findings = [
            ScannedFindingJson(**asdict(flat), actions=advice.actions(session.terminal, finding))
            for flat, finding in zip(flatten(found), found, strict=True)
        ]
        return ScanJson(summary_json(report, found), findings)

    return _answer(session, workspace, report, found, result, show_all, form, with_actions=True)


def _answer[Result](
    session: Session,
    workspace: Workspace,
    report: Report,
    found: list[Finding],
    result: Callable[[], Result],
    show_all: bool,
    form: str,
    *,
    with_actions: bool = False,
) -> Answer[Result] | Reply:
    terminal, decisions = session.terminal, workspace.catalog.decisions
    session.wants_json |= form in {"json", "sarif"}
    # The errors are sorted first.
    status = 1 if found and found[0].severity is Severity.ERROR else 0
    if form == "sarif":
        return session.reply(Answer(lambda: sarif(found, decisions), list, status))

    def text() -> Iterator[str]:
        headline = summary.headline(found, report.watch, with_hint=form != "text")
        if form == "markdown":
            yield from markdown(headline, found, decisions)
        elif form == "github":
            yield from annotations(found, decisions)
            yield headline
        elif not report.assessments and not found:
            yield from findings_text.no_decisions(terminal)
        else:
            yield terminal.paint(headline, "bold")
            shown = found if show_all else [finding for finding in found if not finding.old]
            steps = advice.summary_steps(terminal, shown, report.watch)
            if workspace.check(RulesCheck).lacking():
                steps.insert(0, ("Fetch the files:", FETCH_RULED))
            rows = None if show_all else terminal.rows - _FRAME_ROWS - max(len(steps) - 3, 0)
            yield from findings_text.listing(terminal, shown, decisions, rows, with_actions=with_actions)
            if steps:
                yield from terminal.steps(*steps)

    return Answer(result, text, status)
