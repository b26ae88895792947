"""`haft bind` and `haft unbind`."""

import click
from msgspec import Struct

from haft.actions import deciding
from haft.cli import findings_text, recording
from haft.cli.command import Text, command
from haft.cli.session import Answer, Session
from haft.wording import count


class BindingsJson(Struct, frozen=True):
    """A decision with all the bindings that it now has."""

    id: str
    path: str
    bindings: list[str]
    written: list[str]


@command("bind", "haft bind 1a2b3c4d src/cache.py src/adapters/ 'migrations/**/*.sql'")
@click.argument("part", metavar="ID")
@click.argument("given", nargs=-1, required=True, metavar="BINDING...")
def bind(session: Session, part: str, given: tuple[str, ...]) -> Answer[BindingsJson]:
    """Put files, directories, globs or symbols under a decision."""
    plan = recording.start(session)
    decision = deciding.live_decision(plan.workspace, part)
    bindings = [deciding.binding_from(plan.workspace, session.directory, each) for each in given]
    new = deciding.bind(plan, decision, bindings)
    name = findings_text.name(decision, session.terminal.columns - 25)
    lines = [f"Added {count(len(new), 'binding')} to {name}" if new else f"Already bound to {name}"]
    lines += recording.unmatched(session, plan, new)
    result = BindingsJson(decision.id, decision.path, [*decision.bindings, *new], plan.paths)
    return recording.finish(session, plan, result, lines)


@command("unbind", 'haft unbind 1a2b3c4d src/legacy.py --reason "The cache moved out of it"')
@click.argument("part", metavar="ID")
@click.argument("given", nargs=-1, required=True, metavar="BINDING...")
@click.option("--reason", type=Text(), help="Why. Needed if the code under a binding has drifted.")
def unbind(session: Session, part: str, given: tuple[str, ...], reason: str | None) -> Answer[BindingsJson]:
    """Take bindings away from a decision."""
    plan = recording.start(session)
    decision = plan.workspace.catalog.find_decision(part)
    gone = list({deciding.bound_as(plan.workspace, session.directory, decision, each) for each in given})
    deciding.unbind(plan, decision, gone, reason or "")
    name = findings_text.name(decision, session.terminal.columns - 30)
    lines = [f"Removed {count(len(gone), 'binding')} from {name}"]
    remaining = [each for each in decision.bindings if each not in gone]
    result = BindingsJson(decision.id, decision.path, remaining, plan.paths)
    return recording.finish(session, plan, result, lines)
