"""`haft accept`."""

from collections.abc import Collection, Iterable, Mapping

import click
from msgspec import Struct

from haft.actions.baselining import Baselining
from haft.cli import advice, findings_text, recording, watch_text
from haft.cli.command import Text, command
from haft.cli.results.unwatched import UnwatchedJson, unwatched_json
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal
from haft.drift.subjects import path_of, spelled
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.findings.finding import Finding
from haft.findings.flat import FlatFinding, flatten
from haft.queries.targets import select
from haft.wording import count, cut_line

_MOVES_NAMED = 3
_BROKEN_ROWS = 8


class AcceptedJson(Struct, frozen=True):
    """The baseline file that was written. With no id, there was no drift to accept.

    `findings` are the violations of rules under those decisions or in those files, which stay.
    """

    id: str | None
    path: str | None
    decisions: list[str]
    files: list[str]
    moved: dict[str, str]
    written: list[str]
    unwatched: list[UnwatchedJson]
    findings: list[FlatFinding]


@command("accept", 'haft accept src/cache.py --reason "Only the TTL changed"')
@click.argument("targets", nargs=-1, metavar="[ID|PATH]...")
@click.option("--all", "everything", is_flag=True, help="All the drift there is.")
@click.option("--reason", required=True, type=Text(), help="Why the decisions still hold.")
@click.option("--agent", type=Text(), metavar="NAME", help="Record it as this coding agent's review.")
def accept(
    session: Session, targets: tuple[str, ...], everything: bool, reason: str, agent: str | None
) -> Answer[AcceptedJson]:
    """Accept the present code as true to its decisions.

    It need not be committed. A path is accepted for every implemented decision that binds it.
    Bindings follow code that has moved. A broken rule stays broken.
    """
    if bool(targets) == everything:
        raise click.UsageError("give either some ids and paths or --all", click.get_current_context())
    plan = recording.start(session)
    plan.agent = agent or ""
    workspace, terminal = plan.workspace, session.terminal
    chosen = dict.fromkeys(workspace.comparisons) if everything else select(workspace, session.directory, targets)
    _refuse_without_baseline(workspace, chosen)
    baselining = Baselining(plan)
    accepted = baselining.accept(chosen, reason)
    files = sorted({path_of(key) for keys in accepted.values() for key in keys})
    name, path = recording.id_and_path(baselining.files)
    named = [] if everything else list(chosen)
    broken = _still_broken(workspace, chosen)
    unwatched = unwatched_json(plan, named)
    result = AcceptedJson(name, path, list(accepted), files, baselining.moved, plan.paths, unwatched, flatten(broken))
    lines = _lines(terminal, workspace, accepted, baselining.moved)
    steps = advice.watch_steps(workspace.report.watch) if everything and not accepted else []
    if broken:
        lines.append("Accepting never clears a rule's violation. Fix the code, waive it, or retire the decision.")
        lines += findings_text.listing(terminal, broken, workspace.catalog.decisions, _BROKEN_ROWS)
        steps = advice.violation_steps(terminal, broken)
    return recording.finish(session, plan, result, lines, *steps, about=named)


def _still_broken(workspace: Workspace, chosen: Mapping[str, set[str] | None]) -> list[Finding]:
    """The violations of the chosen decisions, and those of any other in the chosen files."""
    paths = {path_of(key) for keys in chosen.values() for key in keys or ()}
    violations = (finding for finding in workspace.report.findings() if finding.is_violation)
    return sorted((each for each in violations if each.decision in chosen or each.path in paths), key=Finding.order)


def _refuse_without_baseline(workspace: Workspace, names: Iterable[str]) -> None:
    for name in sorted(set(names) - workspace.comparisons.keys()):
        if retired := workspace.cases[name].retired:
            raise HaftError(f"{name} is {retired}, so it has no drift", "See the live decisions with `haft list`")
        raise HaftError(
            f"{name} is not implemented, so it has no drift", f"Once it is built, run `haft baseline {name}`"
        )


def _lines(
    terminal: Terminal, workspace: Workspace, accepted: Mapping[str, Collection[str]], moved: Mapping[str, str]
) -> list[str]:
    if not accepted:
        return [watch_text.all_clear("There was no drift to accept", workspace.report.watch)]
    # A file that has moved is one file, though it has an entry at both places.
    paths = sorted({path_of(key) for keys in accepted.values() for key in keys if spelled(key) not in moved})
    what = terminal.path(paths[0]) if len(paths) == 1 else count(len(paths), "file")
    owners = [workspace.catalog.decisions[name] for name in accepted]
    lines = [f"Accepted {what} for {count(len(owners), 'decision')}"]
    lines += findings_text.owner_lines(terminal, owners, terminal.rows - 8, indent="  ")
    for old, new in list(moved.items())[:_MOVES_NAMED]:
        lines.append(f"Followed {terminal.path(old)} to {terminal.path(new)}")
    if len(moved) > _MOVES_NAMED:
        lines.append(cut_line(len(moved) - _MOVES_NAMED, noun="move"))
    return lines
