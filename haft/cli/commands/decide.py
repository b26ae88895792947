"""`haft decide`."""

import click

from haft.cli import advice, findings_text, recording
from haft.cli.command import Date, Text, command
from haft.cli.session import Answer, Session
from haft.workspace import deciding


@command("decide", 'haft decide "Cache quotes in Redis" --file src/cache.py --implemented')
@click.argument("title", type=Text())
@click.option("--file", "files", multiple=True, metavar="BINDING", help="A file, directory or glob that it governs.")
@click.option("--implemented", is_flag=True, help="The code is in place: record its baseline too.")
@click.option("--reason", type=Text(), help="Why. It becomes the record's text.")
@click.option("--valid-until", type=Date(end_of_day=True), help="When to look at it again. Default: in 365 days.")
@click.option("--depends-on", multiple=True, metavar="ID", help="A decision that this one rests on.")
def decide(
    session: Session,
    title: str,
    files: tuple[str, ...],
    implemented: bool,
    reason: str | None,
    valid_until: int | None,
    depends_on: tuple[str, ...],
) -> Answer:
    """Record a decision."""
    plan = recording.start(session)
    bindings = [deciding.binding_from(plan.workspace, session.directory, file) for file in files]
    decision = deciding.decide(
        plan,
        title.strip(),
        bindings,
        implemented=implemented,
        valid_until=valid_until,
        depends_on=depends_on,
        reason=reason or "",
    )
    handle = advice.handle(decision.id)
    lines = [f"Recorded {findings_text.name(decision, session.terminal.columns - 10)}"]
    lines += recording.unmatched(session, plan, decision.bindings)
    steps = []
    if not bindings:
        steps.append(("Name its code:", f"haft bind {handle} PATH"))
    elif not implemented:
        steps.append(("Once built:", f"haft baseline {handle}"))
    return recording.finish(session, plan, {"id": decision.id, "path": decision.path}, lines, *steps)
