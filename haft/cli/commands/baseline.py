"""`haft baseline`."""

import click
from msgspec import Struct

from haft.actions import deciding
from haft.actions.baselining import Baselining
from haft.cli import recording
from haft.cli.command import command
from haft.cli.results.unwatched import UnwatchedJson, unwatched_json
from haft.cli.session import Answer, Session
from haft.drift.compare import Source
from haft.errors import HaftError
from haft.wording import count


class BaselinedJson(Struct, frozen=True):
    """With no id, there was nothing to record. The unknown decisions are those whose history this clone lacks.

    The widened ones had a symbol that was watched only in its own text.
    """

    id: str | None
    path: str | None
    decisions: list[str]
    unknown: list[str]
    widened: list[str]
    written: list[str]
    unwatched: list[UnwatchedJson]


@command("baseline", "haft baseline 1a2b3c4d\nhaft baseline --all")
@click.argument("parts", nargs=-1, metavar="[ID]...")
@click.option("--all", "everything", is_flag=True, help="Every implemented decision that needs it.")
def baseline(session: Session, parts: tuple[str, ...], everything: bool) -> Answer[BaselinedJson]:
    """Record the code under decisions, which makes them implemented.

    A decision that is implemented already has its provisional baseline recorded as it stands.
    A symbol that is watched only in its own text comes to cover what it uses in its file.
    Drift stays: only `haft accept` clears it.
    """
    if bool(parts) == everything:
        raise click.UsageError("give either some ids or --all", click.get_current_context())
    plan = recording.start(session)
    workspace, baselining = plan.workspace, Baselining(plan)
    names = sorted(
        workspace.comparisons if everything else {deciding.live_decision(workspace, part).id for part in parts}
    )
    decisions = [workspace.catalog.decisions[name] for name in names]
    unknown = [decision.id for decision in decisions if baselining.source(decision) is Source.UNKNOWN]
    if unknown and not everything:
        raise HaftError(
            f"this clone lacks the history that holds the baseline of {unknown[0]}",
            f"Run `git fetch --unshallow`, or take the code as it is with `haft accept {unknown[0]} --reason ...`",
        )
    recorded = [decision.id for decision in baselining.record(decisions)]
    widened = baselining.widen(decisions)
    lines = []
    if recorded:
        lines.append(f"Recorded the baseline of {count(len(recorded), 'decision')}")
    if widened.done:
        lines.append(f"Widened the baseline of {count(len(widened.done), 'symbol')} to what is used in the same file")
    lines = lines or ["No baseline was recorded" if widened.left else "No baseline needed recording"]
    steps = []
    unknown = sorted({*unknown, *widened.left})
    if unknown:
        lines.append(f"  Left out {count(len(unknown), 'decision')} whose history this clone lacks")
        steps.append(("Fetch it:", "git fetch --unshallow"))
    if drifted := sum(workspace.comparisons[name].has_errors for name in names if name in workspace.comparisons):
        lines.append(f"  The drift under {count(drifted, 'decision')} stays until it is accepted")
    if drifted or widened.done:
        steps.append(("See it:" if drifted else "Has any of that changed?", "haft check"))
    # --all records only what is implemented, but the others are just as unwatched.
    about = list(workspace.cases) if everything else names
    name, path = recording.id_and_path(baselining.files)
    result = BaselinedJson(
        name, path, recorded, unknown, sorted(set(widened.done)), plan.paths, unwatched_json(plan, about)
    )
    return recording.finish(session, plan, result, lines, *steps, about=about)
