"""Records new evidence, for `measure`, `evidence add` and `renew`."""

from msgspec import UNSET, Struct, UnsetType

from haft.actions import measuring
from haft.actions.measuring import Observation
from haft.actions.plan import Plan
from haft.cli import advice, findings_text, recording
from haft.cli.results.unwatched import UnwatchedJson, unwatched_json
from haft.cli.session import Answer, Session
from haft.records.model import Verdict


class MeasuredJson(Struct, frozen=True, kw_only=True):
    """New evidence. If it says that the decision failed, the suggestion is the command that reopens it."""

    id: str
    path: str
    decision: str
    suggestion: str | UnsetType = UNSET
    written: list[str]
    unwatched: list[UnwatchedJson]


def add_evidence(session: Session, plan: Plan, seen: Observation) -> Answer[MeasuredJson]:
    (item,) = measuring.record(plan, [seen])
    decision = seen.decisions[0]
    handle = advice.handle(decision.id)
    lines = [f"New evidence: {findings_text.name(item, session.terminal.columns - 15)}"]
    comparison = plan.workspace.comparisons.get(decision.id)
    if comparison and comparison.has_errors:
        lines.append("  The decision's drift stays until it is accepted")
    if any(finding.is_violation for finding in plan.workspace.report.assessments[decision.id].findings):
        lines.append("  The decision stays stale until its rules hold")
    steps = [("Its score:", f"haft score {handle}")]
    suggestion: str | UnsetType = UNSET
    if item.verdict is Verdict.FAILED:
        suggestion = f'haft reopen {handle} --reason "..."'
        steps.append(("Think again:", suggestion))
    result = MeasuredJson(
        id=item.id,
        path=item.path,
        decision=decision.id,
        suggestion=suggestion,
        written=plan.paths,
        unwatched=unwatched_json(plan),
    )
    return recording.finish(session, plan, result, lines, *steps)
