"""`haft why`."""

from collections.abc import Iterator, Sequence
from typing import Any

import click
from msgspec import Struct
from msgspec.structs import astuple

from haft.cli import advice, decision_text, findings_text
from haft.cli.command import view
from haft.cli.results.decision import DecisionJson, decision_json
from haft.cli.session import Answer, Session
from haft.cli.terminal import clip
from haft.engine.workspace import Workspace
from haft.queries import record_text
from haft.queries.incoming import Incoming
from haft.queries.targets import repository_path, with_quotes
from haft.queries.why import governing
from haft.records.markdown import gist
from haft.records.model import Decision
from haft.trust.lifecycle import Assessment
from haft.trust.report import Report
from haft.wording import count, cut_line


class GoverningDecisionJson(DecisionJson, frozen=True):
    """A decision, with those of the given paths that it governs."""

    governs: list[str]
    reversal_conditions: Sequence[str]


class WhyJson(Struct, frozen=True):
    decisions: list[GoverningDecisionJson]


@view("why", "haft why src/cache.py", reads_refs=True)
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--all", "show_all", is_flag=True, help="List every decision, past one screen.")
def why(
    session: Session, workspace: Workspace, report: Report, paths: tuple[str, ...], show_all: bool
) -> Answer[WhyJson]:
    """Show the live decisions that govern a file or directory, incoming ones too."""
    terminal = session.terminal
    asked = [with_quotes(workspace, repository_path(workspace.repo.root, session.directory, path)) for path in paths]
    arrivals = workspace.view(Incoming).at(report.at)
    elsewhere = [arrival.assessment.case for arrival in arrivals.values()]
    by_path = {path: governing(workspace, path, elsewhere) for path in asked}

    def assessment(name: str) -> Assessment:
        return report.assessments.get(name) or arrivals[name].assessment

    def result() -> WhyJson:
        governed: dict[str, list[str]] = {}
        for path, decisions in by_path.items():
            for decision, _ in decisions:
                governed.setdefault(decision.id, []).append(path)
        return WhyJson([governing_json(name, governed[name]) for name in sorted(governed)])

    def governing_json(name: str, governs: list[str]) -> GoverningDecisionJson:
        assessed = assessment(name)
        decision = decision_json(assessed, arrivals.get(name))
        fields: tuple[Any, ...] = (*astuple(decision), governs, assessed.case.decision.reversal_conditions)
        return GoverningDecisionJson(*fields)

    def describe(decision: Decision, bindings: list[str], path: str, *, with_reason: bool) -> Iterator[str]:
        width = terminal.columns - 12
        through = "" if path in bindings else f"  via {terminal.path(bindings[0])}"
        if arrival := arrivals.get(decision.id):
            through += f"  ({decision_text.origin(arrival)})"
        elif not assessment(decision.id).case.watched:
            through += "  (not watched)"
        title = findings_text.name(decision, max(width - len(through), 40))
        yield f"  {decision_text.state(terminal, assessment(decision.id), 8)} {title}{through}"
        if with_reason and (reason := gist(record_text.body(workspace, decision, arrival))):
            yield " " * 11 + clip(reason, width)
        yield from decision_text.reversal(terminal, decision, " " * 11, 3 if with_reason else 1)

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
                yield "  " + cut_line(len(decisions) - room, "add --all")
        first = next((decisions[0][0] for decisions in by_path.values() if decisions), None)
        record = ("Record one:", f'haft decide "..." --file {terminal.words([asked[0] or "."])}')
        yield from terminal.steps(("Read more:", f"haft show {advice.handle(first.id)}") if first else record)

    return Answer(result, text)
