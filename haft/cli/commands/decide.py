"""`haft decide`."""

import click

from haft.cli import advice, findings_text, recording
from haft.cli.command import Date, Text, command
from haft.cli.session import Answer, Session
from haft.reasoning.fpf import promoting
from haft.reasoning.fpf.files import Knowledge
from haft.workspace import deciding, queries


@command("decide", 'haft decide "Cache quotes in Redis" --file src/cache.py --implemented')
@click.argument("title", type=Text())
@click.option("--file", "files", multiple=True, metavar="BINDING", help="A file, directory or glob that it governs.")
@click.option("--implemented", is_flag=True, help="The code is in place: record its baseline too.")
@click.option("--reason", type=Text(), help="Why. It becomes the record's text.")
@click.option("--valid-until", type=Date(end_of_day=True), help="When to look at it again. Default: in 365 days.")
@click.option("--depends-on", multiple=True, metavar="ID", help="A decision that this one rests on.")
@click.option("--reversal", multiple=True, type=Text(), help="Something that would undo it.")
@click.option("--hypothesis", metavar="ID", help="The audited hypothesis that it comes from. Its evidence is kept.")
def decide(
    session: Session,
    title: str,
    files: tuple[str, ...],
    implemented: bool,
    reason: str | None,
    valid_until: int | None,
    depends_on: tuple[str, ...],
    reversal: tuple[str, ...],
    hypothesis: str | None,
) -> Answer:
    """Record a decision."""
    plan = recording.start(session)
    bindings = [deciding.binding_from(plan.workspace, session.directory, file) for file in files]
    parts, related = [reason or ""], []
    if hypothesis:
        knowledge = Knowledge(plan.workspace)
        origin = knowledge.find(
            hypothesis, queries.repository_path(plan.workspace.repo.root, session.directory, hypothesis)
        )
        audit = promoting.require_audited(knowledge, origin)
        depends_on = depends_on or tuple(promoting.decided_dependencies(plan, origin))
        parts.append(f"From the hypothesis `{origin.path}`, audited in `{audit.path}`.")
        related.append(origin.id)
    if reversal:
        parts += ["## Reversal Conditions", *(f"[REVERSAL-CONDITION] {' '.join(each.split())}" for each in reversal)]
    decision = deciding.decide(
        plan,
        title.strip(),
        bindings,
        implemented=implemented,
        valid_until=valid_until,
        depends_on=depends_on,
        reason="\n\n".join(filter(None, parts)),
        related=related,
    )
    if hypothesis:
        promoting.carry_evidence(plan, knowledge, origin, decision)
    handle = advice.handle(decision.id)
    lines = [f"Recorded {findings_text.name(decision, session.terminal.columns - 10)}"]
    lines += recording.unmatched(session, plan, decision.bindings)
    steps = []
    if not bindings:
        steps.append(("Name its code:", f"haft bind {handle} PATH"))
    elif not implemented:
        steps.append(("Once built:", f"haft baseline {handle}"))
    return recording.finish(session, plan, {"id": decision.id, "path": decision.path}, lines, *steps)
