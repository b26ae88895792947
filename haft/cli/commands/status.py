"""`haft status`."""

from collections.abc import Iterator

from haft.cli import findings_text, shapes
from haft.cli.command import view
from haft.cli.session import Answer, Session
from haft.cli.terminal import count
from haft.trust.lifecycle import State
from haft.trust.report import Report
from haft.workspace.engine import Workspace

_SCREEN = 23


@view("status", "haft status")
def status(session: Session, workspace: Workspace, report: Report) -> Answer:
    """Show the decisions' states and what needs attention, on one screen."""
    terminal = session.terminal
    found, uncommitted = workspace.findings(report), workspace.uncommitted.paths()

    def text() -> Iterator[str]:
        states = ", ".join(f"{report.counts[state]} {state}" for state in State if report.counts[state])
        top = [
            terminal.paint(
                f"{count(len(report.standings), 'decision')}: {states}" if states else "No decisions yet.", "bold"
            )
        ]
        if states or found:
            top.append(findings_text.headline(found, report.live))
        steps = findings_text.next_steps(terminal, found)
        if uncommitted:
            steps.append(findings_text.commit_step(terminal, uncommitted))
        bottom = terminal.steps(*steps or [("Next:", "haft list") if states else findings_text.FIRST_STEP])
        yield from top
        yield from findings_text.listing(
            terminal, found, workspace.catalog.decisions, _SCREEN - len(top) - len(bottom) - 1
        )
        yield from bottom

    return Answer(lambda: {**shapes.overview(report, found), "uncommitted": uncommitted}, text)
