"""`haft measure`."""

import click

from haft.cli import findings_text, recording
from haft.cli.command import Text, command
from haft.cli.session import Answer, Session
from haft.records.model import Verdict
from haft.workspace import deciding


@command("measure", 'haft measure 1a2b3c4d --verdict accepted --note "P95 is 41 ms in production"')
@click.argument("part", metavar="ID")
@click.option(
    "--verdict", required=True, type=click.Choice([verdict.value for verdict in Verdict]), help="How it turned out."
)
@click.option("--claim", metavar="ID", help="Measure this claim, not the whole decision.")
@click.option("--note", type=Text(), help="What was measured, and how.")
def measure(session: Session, part: str, verdict: str, claim: str | None, note: str | None) -> Answer:
    """Record how a decision turned out. The first measurement also records its baseline."""
    plan = recording.start(session)
    decision = deciding.live_decision(plan.workspace, part)
    claim_id = "" if claim is None else deciding.find_claim(decision, claim).id
    item = deciding.measure(plan, decision, Verdict(verdict), claim_id, note or "")
    lines = [f"Measured as {verdict}: {findings_text.name(decision, session.terminal.columns - 23)}"]
    if (comparison := plan.workspace.comparisons.get(decision.id)) and comparison.drift:
        lines.append("  Its drift stays until it is accepted")
    return recording.finish(session, plan, {"id": item.id, "path": item.path, "decision": decision.id}, lines)
