"""`haft waive` and `haft renew`."""

import click

from haft.actions import deciding, measuring, refreshing
from haft.actions.plan import Plan
from haft.actions.refreshing import Target
from haft.cli import findings_text, recording
from haft.cli.command import Date, Text, command
from haft.cli.evidence_options import VERDICT, Level, Word
from haft.cli.new_evidence import MeasuredJson, add_evidence
from haft.cli.results.refreshed import RefreshedJson
from haft.cli.session import Answer, Session
from haft.errors import HaftError
from haft.records import dates
from haft.records.model import Decision, RefreshAction
from haft.records.scales import ceiling
from haft.wording import count, inert
lazy from haft.actions import waiving


@command("waive", 'haft waive --expired --until 2027-06-30 --reason "To be reviewed at the June planning"')
@click.argument("parts", nargs=-1, metavar="[ID]...")
@click.option("--expired", is_flag=True, help="Every decision and item of evidence that has expired.")
@click.option("--claim", metavar="ID", help="Move this claim's due date, not the decision's expiry.")
@click.option("--broken", is_flag=True, help="Today's violations of its rules, in place of its expiry.")
@click.option("--until", required=True, type=Date(end_of_day=True), help="The new date, in the future.")
@click.option("--reason", required=True, type=Text(), help="Why it can wait.")
def waive(
    session: Session, parts: tuple[str, ...], expired: bool, claim: str | None, broken: bool, until: int, reason: str
) -> Answer[RefreshedJson]:
    """Put off an expiry, a claim's due date, or the fixing of a broken rule.

    A waiver stays visible. It hides no refutation, no drift, and no violation that comes later.
    """
    if broken:
        if not parts or expired or claim is not None:
            raise click.UsageError("--broken takes some ids, and no --expired or --claim", click.get_current_context())
        return _waive_broken(session, parts, until, reason)
    if bool(parts) == expired or (claim is not None and len(parts) != 1):
        raise click.UsageError("give some ids, --expired, or one id and --claim", click.get_current_context())
    plan = recording.start(session)
    names = refreshing.expired(plan.workspace) if expired else parts
    found = {target.id: target for target in (refreshing.live_target(plan.workspace, name) for name in names)}
    claim_id = ""
    for target in found.values():
        if not isinstance(target, Decision):
            refreshing.counting(plan.workspace, target)
        if claim is not None:
            claim_id = deciding.find_claim(deciding.live_decision(plan.workspace, target.id), claim).id
    return _extend(session, plan, RefreshAction.WAIVE, list(found.values()), until, reason, claim_id)


@command("renew", 'haft renew 5e6f7a8b --verdict supports --note "Ran it again on this release"')
@click.argument("part", metavar="ID")
@click.option("--verdict", type=VERDICT, metavar="supports|weakens|refutes", help="Default: as before.")
@click.option("--cl", "level", type=Level(), help="Default: as before.")
@click.option("--type", "kind", type=Word(), help="Default: as before.")
@click.option("--title", type=Text(), help="Default: as before.")
@click.option("--valid-until", "--until", type=Date(end_of_day=True), help="Default: 180 days, or 365 for a decision.")
@click.option("--note", "--reason", type=Text(), help="What was found.")
def renew(
    session: Session,
    part: str,
    verdict: str | None,
    level: int | None,
    kind: str | None,
    title: str | None,
    valid_until: int | None,
    note: str | None,
) -> Answer[RefreshedJson | MeasuredJson]:
    """Replace evidence, or confirm a decision for another term."""
    plan = recording.start(session)
    old = refreshing.live_target(plan.workspace, part)
    if isinstance(old, Decision):
        if not note or any(option is not None for option in (verdict, level, kind, title)):
            raise HaftError(
                "renewing a decision takes a reason and no verdict", 'Give --reason "...", or use `haft measure`'
            )
        term = dates.days_ahead(plan.now, plan.workspace.catalog.config.decision_days)
        return _extend(session, plan, RefreshAction.RENEW, [old], term if valid_until is None else valid_until, note)
    if not verdict and not note:
        raise HaftError("new evidence has to say what was found", "Give --verdict or --note")
    if valid_until is not None:
        refreshing.refuse_past(plan, valid_until)
    # A new --cl means a new source, so drop the tags that capped the level of the old one.
    tags = tuple(tag for tag in old.tags if level is None or ceiling([tag]) == 3)
    verdict = verdict or old.verdict
    level = old.level if level is None else level
    kind = kind or old.type
    if not verdict or level is None or not kind:
        raise HaftError(f"{old.id} lacks a verdict, a level or a type", "Give --verdict, --cl and --type")
    decisions = tuple(refreshing.counting(plan.workspace, old))
    title = title or (f"Measured as {verdict}: {decisions[0].title}" if old.is_measurement else old.title)
    seen = measuring.Observation(
        decisions, title, verdict, level, kind, old.claims, valid_until, tags, (old.id,), note or ""
    )
    return add_evidence(session, plan, seen)


def _waive_broken(session: Session, parts: tuple[str, ...], until: int, reason: str) -> Answer[RefreshedJson]:
    plan = recording.start(session)
    decisions = dict.fromkeys(deciding.live_decision(plan.workspace, part) for part in parts)
    waivers = {decision: waiving.waive_broken(plan, decision, until, reason) for decision in decisions}
    waived = [decision for decision, waiver in waivers.items() if waiver.records]
    violations = count(sum(waiver.violations for waiver in waivers.values()), "violation")
    lines = [
        f"Waived {violations} until {dates.expiry(until)}" if waived else "No rule is broken, so nothing is waived"
    ]
    lines += findings_text.owner_lines(session.terminal, waived, session.terminal.rows - 5, indent="  ")
    name, path = recording.id_and_path([record for waiver in waivers.values() for record in waiver.records])
    result = RefreshedJson(name, path, [decision.id for decision in waived], plan.paths)
    return recording.finish(session, plan, result, lines)


def _extend(
    session: Session, plan: Plan, action: RefreshAction, targets: list[Target], until: int, reason: str, claim: str = ""
) -> Answer[RefreshedJson]:
    expiries = {target.id: refreshing.expiry_of(plan.workspace, target, claim) for target in targets}
    moved = [target for target in targets if (expiry := expiries[target.id]) is not None and expiry < until]
    records = refreshing.extend(plan, action, [target.id for target in moved], until, reason, claim)
    terminal, verb = session.terminal, "Waived" if action is RefreshAction.WAIVE else "Renewed"
    what = f"the claim {inert(claim)}" if claim else count(len(moved), "record")
    lines = [f"{verb} {what} until {dates.expiry(until)}" if moved else "Nothing falls due before that date"]
    lines += findings_text.owner_lines(terminal, moved, terminal.rows - 5, indent="  ")
    if moved and (kept := len(targets) - len(moved)):
        lines.append(f"Left {count(kept, 'record')} that already lasts as long")
    name, path = recording.id_and_path(records)
    result = RefreshedJson(name, path, [target.id for target in moved], plan.paths)
    return recording.finish(session, plan, result, lines)
