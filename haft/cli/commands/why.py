"""`haft why`."""

from collections.abc import Iterator

import click

from haft.cli import advice, findings_text, shapes, standing_text
from haft.cli.command import view
from haft.cli.session import Answer, Session
from haft.cli.terminal import clip
from haft.records.markdown import gist
from haft.records.model import Decision
from haft.report.wording import count
from haft.trust.lifecycle import Standing
from haft.trust.report import Report
from haft.workspace import queries
from haft.workspace.engine import Workspace


@view("why", "haft why src/cache.py", reads_refs=True)
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--all", "show_all", is_flag=True, help="List every decision, past one screen.")
def why(session: Session, workspace: Workspace, report: Report, paths: tuple[str, ...], show_all: bool) -> Answer:
    """Show the live decisions that govern a file or directory, incoming ones too."""
    terminal = session.terminal
    asked = [queries.repository_path(workspace.repo.root, session.directory, path) for path in paths]
    arrivals = workspace.incoming.at(report.at)
    elsewhere = [arrival.standing.case for arrival in arrivals.values()]
    by_path = {path: queries.governing(workspace, path, elsewhere) for path in asked}

    def standing(name: str) -> Standing:
        return report.standings.get(name) or arrivals[name].standing

    def data() -> dict[str, object]:
        governed: dict[str, list[str]] = {}
        for path, decisions in by_path.items():
            for decision, _ in decisions:
                governed.setdefault(decision.id, []).append(path)
        return {
            "decisions": [
                {
                    **shapes.decision(standing(name), arrivals.get(name)),
                    "governs": governed[name],
                    "reversal_conditions": standing(name).case.decision.reversal_conditions,
                }
                for name in sorted(governed)
            ]
        }

    def describe(decision: Decision, bindings: list[str], path: str, *, with_reason: bool) -> Iterator[str]:
        width = terminal.columns - 12
        through = "" if path in bindings else f"  via {terminal.path(bindings[0])}"
        if arrival := arrivals.get(decision.id):
            through += f"  ({standing_text.origin(arrival)})"
        title = findings_text.name(decision, max(width - len(through), 40))
        yield f"  {standing_text.state(terminal, standing(decision.id), 8)} {title}{through}"
        if with_reason and (reason := gist(queries.body(workspace, decision, arrival))):
            yield " " * 11 + clip(reason, width)
        yield from standing_text.reversal(terminal, decision, " " * 11, 3 if with_reason else 1)

    def text() -> Iterator[str]:
        room = 1 << 30 if show_all else max((terminal.rows - 2) // len(by_path) - 2, 1)
        for path, decisions in by_path.items():
            shown = terminal.path(path or ".")
            if not decisions:
                yield f"No decision governs {shown}"
                continue
            yield terminal.paint(f"{shown} is governed by {count(len(decisions), 'decision')}", "bold")
            for decision, bindings in decisions[:room]:
                yield from describe(decision, bindings, path, with_reason=2 * len(decisions) <= room)
            if len(decisions) > room:
                yield f"  ... and {len(decisions) - room} more: add --all"
        first = next((decisions[0][0] for decisions in by_path.values() if decisions), None)
        record = ("Record one:", f'haft decide "..." --file {terminal.words([asked[0] or "."])}')
        yield from terminal.steps(("Read more:", f"haft show {advice.handle(first.id)}") if first else record)

    return Answer(data, text)
