"""`haft status`."""

from collections.abc import Iterator

import msgspec

from haft.cli import advice, decision_text, findings_text, shapes
from haft.cli.command import view
from haft.cli.session import Answer, Session
from haft.engine.workspace import Workspace
from haft.queries import explain
from haft.queries.coverage import Coverage
from haft.queries.incoming import Incoming
from haft.queries.problems import open_problems
from haft.queries.uncommitted import Uncommitted
from haft.records import dates
from haft.report import summary
from haft.trust.report import Report
from haft.wording import count

_SCREEN = 23


@view("status", "haft status", reads_refs=True)
def status(session: Session, workspace: Workspace, report: Report) -> Answer:
    """Show states, trust, coverage and what needs attention."""
    terminal = session.terminal
    found, uncommitted = explain.findings(workspace, report), workspace.view(Uncommitted).paths()
    totals, due = workspace.view(Coverage).totals(report), report.next_due()
    problems = open_problems(workspace)
    arrivals = workspace.view(Incoming).at(report.at)

    def data() -> dict[str, object]:
        next_due = due and {"decision": due.case.decision.id, "date": dates.expiry(due.own.next_due)}
        return {
            **shapes.overview(report, found),
            "coverage": msgspec.to_builtins(totals),
            "next_due": next_due,
            "uncommitted": uncommitted,
            "problems": [
                {"id": each.id, "title": each.title, "path": each.path, "reopens": each.reopens or None}
                for each in problems
            ],
            "incoming": [shapes.decision(each.assessment, each) for each in arrivals.values()],
        }

    def text() -> Iterator[str]:
        states = ", ".join(f"{len(names)} {state}" for state, names in report.by_state.items() if names)
        top = [
            terminal.paint(
                f"{count(len(report.assessments), 'decision')}: {states}" if states else "No decisions yet.", "bold"
            )
        ]
        if report.live:
            top.append(
                "Trust: "
                + ", ".join(
                    f"{len(names)} {decision_text.TRUST[trust]}" for trust, names in report.by_trust.items() if names
                )
            )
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
            top += ["", terminal.paint(summary.headline(found, report.live), "bold")]
        steps = advice.next_steps(terminal, found)
        if uncommitted:
            steps.append(advice.commit_step(terminal, uncommitted))
        bottom = terminal.steps(*steps or [("Next:", "haft list") if states else advice.FIRST_STEP])
        yield from top
        yield from findings_text.listing(
            terminal, found, workspace.catalog.decisions, _SCREEN - len(top) - len(bottom) - 1
        )[1:]
        yield from bottom

    return Answer(data, text)
