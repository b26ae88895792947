"""What the commands that write records have in common."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence

import click

from haft.actions import measuring
from haft.actions.measuring import Observation
from haft.actions.plan import Plan, Progress
from haft.cli import advice, findings_text
from haft.cli.session import Answer, Session
from haft.drift.bindings import covered_files
from haft.records.model import Baseline, Record, Verdict

_STEPS_WORTH_A_BAR = 5
_PATHS_NAMED = 4


def start(session: Session, *, writing: bool = True) -> Plan:
    return Plan(session.workspace(writing=writing), session.request.env, progress(session, "Reading the code"))


def progress(session: Session, label: str) -> Progress:
    def shown(steps: range) -> Iterator[int]:
        if len(steps) < _STEPS_WORTH_A_BAR or not session.terminal.is_present:
            yield from steps
            return
        with click.progressbar(steps, label=label, file=sys.stderr) as bar:
            yield from bar

    return shown


def finish(
    session: Session,
    plan: Plan,
    data: Mapping[str, object],
    lines: Iterable[str],
    *steps: tuple[str, str],
    to_add: Sequence[str] = (),
) -> Answer:
    """The answer of a command that has planned its files. It ends with the `git add` line for them."""
    terminal = session.terminal
    if plan.paths:
        paths = to_add or (
            plan.paths if len(plan.paths) <= _PATHS_NAMED else sorted({os.path.dirname(path) for path in plan.paths})
        )
        steps = (
            *steps,
            (
                "Commit with:",
                f"git add {'--sparse ' if plan.workspace.repo.is_sparse else ''}{terminal.words(sorted(paths))}",
            ),
        )
    ending = terminal.steps(*steps or [("Next:", "haft status")])
    return Answer(lambda: {**data, "written": plan.paths}, lambda: [*lines, *ending], writes=plan.writes)


def unmatched(session: Session, plan: Plan, bindings: Iterable[str]) -> list[str]:
    """Say at once when a binding matches nothing, since it may be a slip."""
    plan.workspace.settle(plan.now)
    within = plan.workspace.tree.within
    return [
        f"  {session.terminal.path(binding)} matches no file yet, or only ones that git ignores"
        for binding in bindings
        if not covered_files(binding, within)
    ]


def identity(files: Sequence[Baseline | Record]) -> dict[str, object]:
    """The id and path of the last record that a command wrote, if it wrote one."""
    return {"id": files[-1].id, "path": files[-1].path} if files else {"id": None, "path": None}


def add_evidence(session: Session, plan: Plan, seen: Observation) -> Answer:
    (item,) = measuring.record(plan, [seen])
    decision, width = seen.decisions[0], session.terminal.columns - 15
    lines = [f"New evidence: {findings_text.name(item, width)}"]
    if (comparison := plan.workspace.comparisons.get(decision.id)) and comparison.has_errors:
        lines.append("  The decision's drift stays until it is accepted")
    data = {"id": item.id, "path": item.path, "decision": decision.id}
    steps = [("Its score:", f"haft score {advice.handle(decision.id)}")]
    if item.verdict is Verdict.FAILED:
        data["suggestion"] = f'haft reopen {advice.handle(decision.id)} --reason "..."'
        steps.append(("Think again:", data["suggestion"]))
    return finish(session, plan, data, lines, *steps)
