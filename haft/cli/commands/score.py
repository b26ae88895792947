"""`haft score`."""

from collections.abc import Iterator

import click

from haft.cli import advice, decision_text, findings_text, shapes
from haft.cli.command import view
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal, clip
from haft.engine.workspace import Workspace
from haft.records import dates
from haft.trust import evidence
from haft.trust.lifecycle import Assessment
from haft.trust.report import Report
from haft.trust.score import VERBS, claim_score, decimal, open_claims
from haft.wording import cut_line, inert


@view("score", "haft score 1a2b3c4d\nhaft score --all")
@click.argument("part", required=False, metavar="[ID]")
@click.option("--all", "everything", is_flag=True, help="Every live decision, the weakest first.")
def score(session: Session, workspace: Workspace, report: Report, part: str | None, everything: bool) -> Answer:
    """Show a decision's R_eff and its weakest link.

    It is the lowest score of its evidence, overdue claims and dependencies."""
    if (part is not None) == everything:
        raise click.UsageError("give either an id or --all", click.get_current_context())
    if part is None:
        return _all(session.terminal, workspace, report)
    assessment = report.assessments[workspace.catalog.find_decision(part).id]
    return Answer(lambda: shapes.breakdown(report, assessment), lambda: _one(session.terminal, report, assessment))


def _all(terminal: Terminal, workspace: Workspace, report: Report) -> Answer:
    live = (each for each in report.assessments.values() if not each.case.retired)
    ranked = sorted(live, key=lambda each: (each.own.link.is_blind, each.weakest.score, each.case.decision.id))

    def text() -> Iterator[str]:
        if not ranked:
            yield from findings_text.no_decisions(terminal)
            return
        width = terminal.columns - 23
        for each in ranked:
            yield f"{decision_text.score(terminal, each, 20)} {findings_text.name(each.case.decision, width)}"
            if each.weakest.score < 100 and not each.own.link.is_blind:
                yield f"{'':21}{clip(each.cause(), width)}"
        yield from terminal.steps(("What lifts it:", f"haft score {advice.handle(ranked[0].case.decision.id)}"))

    return Answer(lambda: shapes.decisions(workspace, ranked), text)


def _one(terminal: Terminal, report: Report, assessment: Assessment) -> Iterator[str]:
    case, counted, width = assessment.case, assessment.own.counted, terminal.columns - 9
    yield terminal.paint(findings_text.name(case.decision, terminal.columns), "bold")
    yield f"R_eff {decision_text.score(terminal, assessment)}"
    rows: list[tuple[int | None, str]] = []
    for item in case.evidence:
        fate = shapes.fate(item, counted, report.at)
        until = f", until {dates.day(item.valid_until)}" if item.valid_until and fate == "current" else ""
        verdict = item.verdict and (item.verdict if item.is_measurement else VERBS[item.verdict])
        facts = f"  {verdict or 'no verdict'}, CL{evidence.level(item)}{until}" + (
            "" if fate == "current" else f", {fate}"
        )
        rows.append(
            (
                evidence.score(item, report.at) if item in counted else None,
                findings_text.name(item, max(width - len(facts), 30)) + facts,
            )
        )
    for claim, due in open_claims(case, counted):
        facts = f" ({inert(claim.id)})  {'overdue since' if report.at > due else 'due after'} {dates.day(due)}"
        rows.append(
            (
                claim_score(due, report.at) if report.at > due else None,
                f"claim: {clip(claim.text, width - len(facts) - 7)}{facts}",
            )
        )
    for name in report.dependencies.of(case.decision.id):
        other = report.assessments[name]
        rows.append((other.r_eff, f"depends on {findings_text.name(other.case.decision, width - 11)}"))
    rows.sort(key=lambda row: 101 if row[0] is None else row[0])
    room = terminal.rows - 9
    if rows:
        yield ""
    yield from (f"  {'   -' if value is None else decimal(value)}  {text}" for value, text in rows[:room])
    if len(rows) > room:
        yield "  " + cut_line(len(rows) - room, "add --json")
    yield ""
    yield f"Weakest link: {inert(assessment.cause())}"
    lift = assessment.weakest.lift()
    yield from terminal.steps(
        ("To lift it:", inert(lift)) if lift and not case.retired else ("What is ahead:", "haft decay")
    )
