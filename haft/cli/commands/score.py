"""`haft score`."""

from collections.abc import Iterator

import click

from haft.cli.command import view
from haft.cli.results.breakdown import BreakdownJson, breakdown_json, evidence_status
from haft.cli.results.scored import DecisionsJson, decisions_json
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal, clip
from haft.engine.workspace import Workspace
from haft.records import dates
from haft.records.model import Evidence
from haft.trust import evidence
from haft.trust.lifecycle import Assessment
from haft.trust.report import Report
from haft.trust.score import VERBS, claim_score, decimal, open_claims
from haft.wording import cut_line, inert
lazy from haft.cli import advice, decision_text, findings_text


@view("score", "haft score 1a2b3c4d\nhaft score --all")
@click.argument("part", required=False, metavar="[ID]")
@click.option("--all", "everything", is_flag=True, help="Every live decision, the weakest first.")
def score(
    session: Session, workspace: Workspace, report: Report, part: str | None, everything: bool
) -> Answer[BreakdownJson | DecisionsJson]:
    """Show a decision's R_eff and its weakest link.

    It is the lowest score of its evidence, overdue claims and dependencies."""
    if (part is not None) == everything:
        raise click.UsageError("give either an id or --all", click.get_current_context())
    if part is None:
        return _all(session.terminal, workspace, report)
    assessment = report.assessments[workspace.catalog.find_decision(part).id]
    return Answer(lambda: breakdown_json(report, assessment), lambda: _one(session.terminal, report, assessment))


def _all(terminal: Terminal, workspace: Workspace, report: Report) -> Answer[DecisionsJson]:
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

    return Answer(lambda: decisions_json(workspace, ranked), text)


def _one(terminal: Terminal, report: Report, assessment: Assessment) -> Iterator[str]:
    case = assessment.case
    yield terminal.paint(findings_text.name(case.decision, terminal.columns), "bold")
    yield f"R_eff {decision_text.score(terminal, assessment)}"
    rows = list(_rows(report, assessment, terminal.columns - 9))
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


def _rows(report: Report, assessment: Assessment, width: int) -> Iterator[tuple[int | None, str]]:
    """Each item of evidence, open claim and dependency, with its score if it counts."""
    case, counted, now = assessment.case, assessment.own.counted, report.at
    for item in case.evidence:
        facts = _evidence_facts(item, evidence_status(item, counted, now))
        value = evidence.score(item, now) if item in counted else None
        yield value, findings_text.name(item, max(width - len(facts), 30)) + facts
    for claim, due in open_claims(case, counted):
        is_overdue = now > due
        facts = f" ({inert(claim.id)})  {'overdue since' if is_overdue else 'due after'} {dates.day(due)}"
        value = claim_score(due, now) if is_overdue else None
        yield value, f"claim: {clip(claim.text, width - len(facts) - 7)}{facts}"
    for name in report.dependencies.of(case.decision.id):
        other = report.assessments[name]
        yield other.r_eff, f"depends on {findings_text.name(other.case.decision, width - 11)}"


def _evidence_facts(item: Evidence, status: str) -> str:
    verdict = "no verdict"
    if item.verdict:
        verdict = item.verdict if item.is_measurement else VERBS[item.verdict]
    facts = f"  {verdict}, CL{evidence.level(item)}"
    if status != "current":
        return f"{facts}, {status}"
    if item.valid_until:
        return f"{facts}, until {dates.day(item.valid_until)}"
    return facts
