"""`haft accept`."""

import click

from haft.actions.baselining import Baselining
from haft.cli import findings_text, recording
from haft.cli.command import Text, command
from haft.cli.session import Answer, Session
from haft.drift.subjects import path_of, spelled
from haft.errors import HaftError
from haft.queries.targets import select
from haft.wording import count, cut_line

_MOVES_NAMED = 3


@command("accept", 'haft accept src/cache.py --reason "Only the TTL changed"')
@click.argument("targets", nargs=-1, metavar="[ID|PATH]...")
@click.option("--all", "everything", is_flag=True, help="All the drift there is.")
@click.option("--reason", required=True, type=Text(), help="Why the decisions still hold.")
@click.option("--agent", type=Text(), metavar="NAME", help="Record it as this coding agent's review.")
def accept(session: Session, targets: tuple[str, ...], everything: bool, reason: str, agent: str | None) -> Answer:
    """Accept the present code as true to its decisions.

    It need not be committed. A path is accepted for every implemented decision that binds it.
    Bindings follow code that has moved.
    """
    if bool(targets) == everything:
        raise click.UsageError("give either some ids and paths or --all", click.get_current_context())
    plan = recording.start(session)
    plan.agent = agent or ""
    workspace, terminal = plan.workspace, session.terminal
    chosen = dict.fromkeys(workspace.comparisons) if everything else select(workspace, session.directory, targets)
    for name in sorted(chosen.keys() - workspace.comparisons.keys()):
        if retired := workspace.cases[name].retired:
            raise HaftError(f"{name} is {retired}, so it has no drift", "See the live decisions with `haft list`")
        raise HaftError(
            f"{name} is not implemented, so it has no drift", f"Once it is built, run `haft baseline {name}`"
        )
    baselining = Baselining(plan)
    accepted = baselining.accept(chosen, reason)
    files = sorted({path_of(key) for keys in accepted.values() for key in keys})
    lines = ["There was no drift to accept"]
    if accepted:
        # A file that has moved is one file, though it has an entry at both places.
        named = sorted(
            {path_of(key) for keys in accepted.values() for key in keys if spelled(key) not in baselining.moved}
        )
        what = terminal.path(named[0]) if len(named) == 1 else count(len(named), "file")
        owners = [workspace.catalog.decisions[name] for name in accepted]
        lines = [f"Accepted {what} for {count(len(owners), 'decision')}"]
        lines += findings_text.owner_lines(terminal, owners, terminal.rows - 8, indent="  ")
        lines += [
            f"Followed {terminal.path(old)} to {terminal.path(new)}"
            for old, new in list(baselining.moved.items())[:_MOVES_NAMED]
        ]
        if len(baselining.moved) > _MOVES_NAMED:
            lines.append(cut_line(len(baselining.moved) - _MOVES_NAMED, noun="move"))
    return recording.finish(
        session,
        plan,
        {
            **recording.identity(baselining.files),
            "decisions": list(accepted),
            "files": files,
            "moved": baselining.moved,
        },
        lines,
    )
