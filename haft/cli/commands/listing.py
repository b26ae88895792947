"""`haft list`, `haft stale` and `haft blindspots`."""

from collections.abc import Iterator, Mapping, Sequence

import click
from msgspec import Struct
from msgspec.structs import asdict

from haft.cli import advice, decision_text, findings_text
from haft.cli.command import view
from haft.cli.results.decision import DecisionJson, decision_json
from haft.cli.results.scored import DecisionsJson, decisions_json
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal, clip
from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.findings.flat import FlatFinding, flatten
from haft.queries.incoming import Arrival, Incoming
from haft.report import summary
from haft.trust.case import State
from haft.trust.lifecycle import Assessment
from haft.trust.report import Report
from haft.trust.score import Trust
from haft.wording import count

_ORDER = {state: rank for rank, state in enumerate(State)}
_STATES = [*(state.value for state in State), "shipped", "incoming", "watched", "unwatched"]
_all = click.option("--all", "show_all", is_flag=True, help="List everything, not only what fits one screen.")


class StaleDecisionJson(DecisionJson, frozen=True, kw_only=True):
    reasons: list[str]
    findings: list[FlatFinding]


class StaleJson(Struct, frozen=True):
    decisions: list[StaleDecisionJson]
    watched: int
    unwatched: int


@view("list", "haft list --state stale", reads_refs=True)
@click.option("--state", type=click.Choice(_STATES), help="Only this state.")
@click.option("--tag", help="Only those with this tag.")
@_all
def list_decisions(
    session: Session, workspace: Workspace, report: Report, state: str | None, tag: str | None, show_all: bool
) -> Answer[DecisionsJson]:
    """List the decisions, retired and incoming ones too."""
    terminal, arrivals = session.terminal, workspace.view(Incoming).at(report.at)
    assessments = {name: arrival.assessment for name, arrival in arrivals.items()} | report.assessments
    names = sorted(arrivals if state == "incoming" else assessments)
    chosen = [assessments[name] for name in names]
    if state == "shipped":
        chosen = [each for each in chosen if each.own.shipped and not each.case.retired]
    elif state in {"watched", "unwatched"}:
        live = (each for each in chosen if not each.case.retired and each.case.decision.id in report.assessments)
        chosen = [each for each in live if each.case.watched == (state == "watched")]
    elif state and state != "incoming":
        chosen = [each for each in chosen if each.state == state]
    if tag is not None:
        chosen = [each for each in chosen if tag in each.case.decision.tags]

    def text() -> Iterator[str]:
        if not assessments:
            yield from findings_text.no_decisions(terminal)
        elif not chosen:
            yield from ["No decision matches.", *terminal.steps(("Next:", "haft list"))]
        else:
            ranked = sorted(chosen, key=lambda each: _ORDER[each.state])
            yield from _table(terminal, ranked, "list", show_all, arrivals)
            steps = [("Next:", f"haft show {advice.handle(ranked[0].case.decision.id)}")]
            if not report.watch.is_complete and (state == "unwatched" or not report.watched):
                steps += advice.binding_steps(report.watch)
            yield from terminal.steps(*steps)

    return Answer(lambda: decisions_json(workspace, chosen, arrivals), text)


@view("blindspots", "haft blindspots")
@_all
def blindspots(session: Session, workspace: Workspace, report: Report, show_all: bool) -> Answer[DecisionsJson]:
    """List the live decisions that have no evidence. The implemented ones come first."""
    terminal = session.terminal
    blind = [report.assessments[name] for name in sorted(report.by_trust[Trust.BLIND_SPOT])]
    blind.sort(key=lambda each: not each.case.implemented)

    def text() -> Iterator[str]:
        if not blind:
            yield from ["No live decision lacks evidence.", *terminal.steps(("Next:", "haft coverage"))]
            return
        built = sum(each.case.implemented for each in blind)
        yield terminal.paint(f"{count(len(blind), 'decision')} with no evidence, {built} of them implemented", "bold")
        yield from _table(terminal, blind, "blindspots", show_all)
        yield from terminal.steps(("Did it work?", blind[0].own.link.lift() or ""))

    return Answer(lambda: decisions_json(workspace, blind), text)


@view("stale", "haft stale")
@_all
def stale(session: Session, workspace: Workspace, report: Report, show_all: bool) -> Answer[StaleJson]:
    """List the stale decisions, each with all its reasons."""
    terminal = session.terminal
    chosen = [report.assessments[name] for name in sorted(report.by_state[State.STALE])]

    def text() -> Iterator[str]:
        heading = count(len(chosen), "stale decision") if chosen else "No decision is stale"
        lines = [terminal.paint(f"{heading}; {summary.watched(report.watch)}", "bold")]
        for shown, each in enumerate(chosen):
            block = [f"  {findings_text.name(each.case.decision, terminal.columns - 3)}"]
            block += [f"      {clip(reason, terminal.columns - 7)}" for reason in decision_text.reasons(each)]
            if not show_all and shown and len(lines) + len(block) > terminal.rows - 5:
                lines.append("  " + terminal.more(len(chosen) - shown, "haft stale --all"))
                break
            lines += block
        yield from lines
        found = sorted((finding for each in chosen for finding in each.findings), key=Finding.order)
        yield from terminal.steps(
            *advice.summary_steps(terminal, found, report.watch) or [("What is ahead:", "haft decay")]
        )

    return Answer(lambda: StaleJson(list(map(_stale_json, chosen)), len(report.watched), report.unwatched), text)


def _stale_json(assessment: Assessment) -> StaleDecisionJson:
    return StaleDecisionJson(
        **asdict(decision_json(assessment)),
        reasons=decision_text.reasons(assessment),
        findings=flatten(sorted(assessment.findings, key=Finding.order)),
    )


def _table(
    terminal: Terminal,
    assessments: Sequence[Assessment],
    command: str,
    show_all: bool,
    arrivals: Mapping[str, Arrival] = {},
) -> Iterator[str]:
    """It is cut only on a terminal, so that a pipe to `grep` sees everything."""
    shown = assessments if show_all or not terminal.is_present else assessments[: terminal.rows - 7]
    yield from decision_text.table(terminal, shown, arrivals)
    if len(shown) < len(assessments):
        yield terminal.more(len(assessments) - len(shown), f"haft {command} --all")
