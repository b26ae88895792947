"""`haft list`."""

from collections.abc import Iterator

import click

from haft.cli import findings_text, shapes
from haft.cli.command import view
from haft.cli.session import Answer, Session
from haft.cli.standing_text import table
from haft.trust.lifecycle import RETIRED, State
from haft.trust.report import Report
from haft.workspace.engine import Workspace

_ORDER = {state: rank for rank, state in enumerate(State)}


@view("list", "haft list --state stale")
@click.option("--state", type=click.Choice([*(state.value for state in State), "shipped"]), help="Only this state.")
@click.option("--all", "show_all", is_flag=True, help="On a terminal, go on past one screen.")
def list_decisions(session: Session, workspace: Workspace, report: Report, state: str | None, show_all: bool) -> Answer:
    """List the decisions, retired ones too."""
    terminal = session.terminal
    chosen = [
        standing
        for _, standing in sorted(report.standings.items())
        if state in {None, standing.state}
        or (state == "shipped" and standing.shipped and standing.state not in RETIRED)
    ]

    def text() -> Iterator[str]:
        if not chosen:
            yield f"No decision is {state}." if report.standings else "No decisions yet."
            yield from terminal.steps(("Next:", "haft list") if report.standings else findings_text.FIRST_STEP)
            return
        ranked = sorted(chosen, key=lambda standing: _ORDER[standing.state])
        shown = ranked if show_all or not terminal.is_present else ranked[: terminal.rows - 3]
        yield from table(terminal, shown)
        if len(shown) < len(ranked):
            yield f"... and {len(ranked) - len(shown)} more: {terminal.paint('haft list --all', 'cyan')}"
        yield from terminal.steps(("Next:", f"haft show {findings_text.handle(shown[0].case.decision.id)}"))

    return Answer(lambda: {"decisions": [shapes.decision(standing) for standing in chosen]}, text)
