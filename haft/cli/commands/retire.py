"""`haft supersede` and `haft deprecate`."""

import click

from haft.actions import deciding, refreshing
from haft.cli import findings_text, recording
from haft.cli.command import Text, command
from haft.cli.results.refreshed import RefreshedJson
from haft.cli.session import Answer, Session
from haft.records.model import Decision, Document
from haft.wording import count


@command("supersede", 'haft supersede 1a2b3c4d --by 77e0c1d2 --reason "The cache moved into the process"')
@click.argument("part", metavar="ID")
@click.option("--by", "successor", required=True, metavar="ID", help="The decision that replaces it.")
@click.option("--reason", required=True, type=Text(), help="Why.")
def supersede(session: Session, part: str, successor: str, reason: str) -> Answer[RefreshedJson]:
    """Retire a decision in favour of another. That one stands in for it as a dependency."""
    plan = recording.start(session)
    old, new = (deciding.live_decision(plan.workspace, each) for each in (part, successor))
    record = refreshing.supersede(plan, old, new, reason)
    width = session.terminal.columns - 12
    lines = [f"Superseded {findings_text.name(old, width)}", f"        by {findings_text.name(new, width)}"]
    return recording.finish(session, plan, RefreshedJson(record.id, record.path, [old.id], plan.paths), lines)


@command("deprecate", 'haft deprecate 1a2b3c4d --reason "We no longer serve quotes"')
@click.argument("parts", nargs=-1, required=True, metavar="ID...")
@click.option("--reason", required=True, type=Text(), help="Why.")
def deprecate(session: Session, parts: tuple[str, ...], reason: str) -> Answer[RefreshedJson]:
    """Retire decisions, drop problems, or withdraw evidence that was a mistake. All stay visible."""
    plan = recording.start(session)
    workspace, terminal = plan.workspace, session.terminal
    named = map(workspace.catalog.find_record, parts)
    targets = {
        each.id: each if isinstance(each, Document) else refreshing.live_target(workspace, each.id) for each in named
    }
    record = refreshing.deprecate(plan, list(targets.values()), reason)
    lines = [f"Deprecated {count(len(targets), 'record')}"]
    lines += findings_text.owner_lines(terminal, list(targets.values()), terminal.rows - 6, indent="  ")
    decisions = [name for name, target in targets.items() if isinstance(target, Decision)]
    dependents = {
        each for name in decisions for each in workspace.report.dependencies.dependents(name)
    } - targets.keys()
    steps = []
    if dependents:
        lines.append(f"That leaves {count(len(dependents), 'live decision')} with a dependency to remove")
        steps.append(("See which:", "haft check"))
    result = RefreshedJson(record.id, record.path, list(targets), plan.paths)
    return recording.finish(session, plan, result, lines, *steps)
