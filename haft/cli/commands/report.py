"""`haft report`."""

import os

import click
import msgspec
from msgspec import Struct

from haft.cli.command import Date, command
from haft.cli.results.overview import SummaryJson
from haft.cli.session import Answer, Session
from haft.wording import inert
lazy from haft.report.page.content import content
lazy from haft.report.page.render import page


class ReportJson(Struct, frozen=True):
    path: str
    summary: SummaryJson


@command("report", "haft report --output decisions.html", warns=False)
@click.option(
    "--output", "-o", default="haft-report.html", metavar="FILE", help="The file to write. Default: haft-report.html."
)
@click.option("--ref", metavar="REF", help="Report on a commit, and not on the work tree.")
@click.option("--at", type=Date(), help="Answer as of this time; a bare date is its 00:00 UTC.")
def report(session: Session, output: str, ref: str | None, at: int | None) -> Answer[ReportJson]:
    """Write one HTML file with the findings, diffs, coverage, timeline and graph."""
    session.need_caller()  # It reads every record's text, and would hold up the daemon.
    workspace = session.workspace(ref=ref)
    path = os.path.realpath(os.path.join(session.directory, output))
    data = content(workspace, workspace.report_at(at), os.path.basename(workspace.repo.root))
    lines = [str(data["headline"]), f"Wrote {inert(output)}, with the decisions' text and the diffs"]
    result = ReportJson(path, msgspec.convert(data["summary"], SummaryJson))
    return Answer(lambda: result, lambda: lines, writes=[page(path, data)])
