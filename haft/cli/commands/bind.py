"""`haft bind` and `haft unbind`."""

import click
from msgspec import Struct

from haft.actions import deciding
from haft.actions.plan import Plan
from haft.cli import findings_text, recording
from haft.cli.command import Text, command
from haft.cli.results.unwatched import UnwatchedJson, unwatched_json
from haft.cli.session import Answer, Session
from haft.records.model import Decision
from haft.wording import count


class BindingsJson(Struct, frozen=True):
    """A decision with all the bindings that it now has."""

    id: str
    path: str
    bindings: list[str]
    written: list[str]
    watched: bool
    unwatched: list[UnwatchedJson]


@command("bind", "haft bind 1a2b3c4d src/cache.py src/adapters/ 'migrations/**/*.sql'")
@click.argument("part", metavar="ID")
@click.argument("given", nargs=-1, required=True, metavar="BINDING...")
def bind(session: Session, part: str, given: tuple[str, ...]) -> Answer[BindingsJson]:
    """Put files, directories, globs, symbols or keys under a decision."""
    plan = recording.start(session)
    decision = deciding.live_decision(plan.workspace, part)
    bindings = [deciding.binding_from(plan.workspace, session.directory, each) for each in given]
    new = deciding.bind(plan, decision, bindings)
    name = findings_text.name(decision, session.terminal.columns - 25)
    lines = [f"Added {count(len(new), 'binding')} to {name}" if new else f"Already bound to {name}"]
    after = _as_planned(plan, decision)
    lines += recording.unmatched(session, plan, (each for each in after.bindings if each not in decision.bindings))
    return _answer(session, plan, after, lines)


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
    return _answer(session, plan, _as_planned(plan, decision), lines)


def _as_planned(plan: Plan, decision: Decision) -> Decision:
    return next((each for each in reversed(plan.records) if isinstance(each, Decision)), decision)


def _answer(session: Session, plan: Plan, decision: Decision, lines: list[str]) -> Answer[BindingsJson]:
    unwatched = unwatched_json(plan, [decision.id])
    is_watched = not unwatched and not plan.workspace.cases[decision.id].retired
    result = BindingsJson(decision.id, decision.path, list(decision.bindings), plan.paths, is_watched, unwatched)
    return recording.finish(session, plan, result, lines, about=[decision.id])
