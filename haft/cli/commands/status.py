"""`haft status`."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from haft.cli import advice, decision_text, findings_text
from haft.cli.command import view
from haft.cli.results.decision import DecisionJson, decision_json
from haft.cli.results.overview import OverviewJson, summary_json
from haft.cli.session import Answer, Session
from haft.engine.workspace import Workspace
from haft.findings.flat import flatten
from haft.queries import explain
from haft.queries.coverage import Coverage, Totals
from haft.queries.incoming import Incoming
from haft.queries.problems import open_problems
from haft.queries.uncommitted import Uncommitted
from haft.records import dates
from haft.report import summary
from haft.report.json_fields import Expiry
from haft.trust.report import Report
from haft.wording import count

_SCREEN = 23


class DueJson(Struct, frozen=True):
    decision: str
    date: Expiry


class OpenProblemJson(Struct, frozen=True):
    id: str
    title: str
    path: str
    reopens: str | None


class StatusJson(OverviewJson, frozen=True):
    coverage: Totals
    next_due: DueJson | None
    uncommitted: Sequence[str]
    problems: list[OpenProblemJson]
    incoming: list[DecisionJson]


@view("status", "haft status", reads_refs=True, warns=False)
def status(session: Session, workspace: Workspace, report: Report) -> Answer[StatusJson]:
    """Show states, trust, coverage and what needs attention."""
    terminal = session.terminal
    found, uncommitted = explain.findings(workspace, report), workspace.view(Uncommitted).paths()
    totals, due = workspace.view(Coverage).totals(report), report.next_due()
    problems = open_problems(workspace)
    arrivals = workspace.view(Incoming).at(report.at)

    def result() -> StatusJson:
        return StatusJson(
            summary=summary_json(report, found),
            findings=flatten(found),
            coverage=totals,
            next_due=DueJson(due.case.decision.id, dates.expiry(due.own.next_due)) if due else None,
            uncommitted=uncommitted,
            problems=[OpenProblemJson(each.id, each.title, each.path, each.reopens or None) for each in problems],
            incoming=[decision_json(each.assessment, each) for each in arrivals.values()],
        )

    def text() -> Iterator[str]:
        states = ", ".join(f"{len(names)} {state}" for state, names in report.by_state.items() if names)
        heading = f"{count(len(report.assessments), 'decision')}: {states}" if states else "No decisions yet."
        top = [terminal.paint(heading, "bold")]
        if report.live:
            levels = [f"{len(names)} {decision_text.TRUST[trust]}" for trust, names in report.by_trust.items() if names]
            top.append(f"Trust: {', '.join(levels)}")
        if states and totals.modules:
            top.append(decision_text.coverage(totals))
        if due:
            title = findings_text.name(due.case.decision, terminal.columns - 23)
            top.append(f"Next due: {dates.day(due.own.next_due)}, {title}")
        if problems:
            label = count(len(problems), "open problem")
            top.append(f"{label}: {findings_text.names(problems, terminal.columns - len(label) - 3)}")
        top += decision_text.incoming(terminal, arrivals)
        if states or found:
            top += ["", terminal.paint(summary.headline(found, report.watch, with_hint=False), "bold")]
        steps = advice.summary_steps(terminal, found, report.watch)
        if uncommitted:
            steps.append(advice.commit_step(terminal, uncommitted))
        bottom = terminal.steps(*steps or [("Next:", "haft list")])
        yield from top
        yield from findings_text.listing(
            terminal, found, workspace.catalog.decisions, _SCREEN - len(top) - len(bottom) - 1
        )[1:]
        yield from bottom

    return Answer(result, text)
