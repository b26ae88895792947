"""What the commands that write records have in common."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence

import click

from haft.actions import outlook
from haft.actions.plan import Plan, Progress
from haft.cli import watch_text
from haft.cli.session import Answer, Session
from haft.drift.bindings import covered_files
from haft.records import layout
from haft.records.model import Baseline, Record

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


def finish[Result](
    session: Session,
    plan: Plan,
    result: Result,
    lines: Iterable[str],
    *steps: tuple[str, str],
    to_add: Sequence[str] | None = None,
    about: Iterable[str] = (),
) -> Answer[Result]:
    """The answer of a command that has planned its files. Its text ends with the `git add` line for them.

    It names each decision that is left unwatched, among those that the files concern and those that it is `about`.
    """
    if unwatched := outlook.left_unwatched(plan, about):
        lines = [*lines, *watch_text.lines(session.terminal, unwatched)]
        steps = tuple(dict.fromkeys([*steps, *watch_text.steps(unwatched[0])]))
    paths = _files_or_directories(plan.paths) if to_add is None else to_add
    if plan.paths and paths:
        steps = (*steps, ("Commit with:", _git_add(session, plan, paths)))
    ending = session.terminal.steps(*steps or [("Next:", "haft status")])
    return Answer(lambda: result, lambda: [*lines, *ending], writes=plan.writes)


def _files_or_directories(paths: Sequence[str]) -> Collection[str]:
    if len(paths) <= _PATHS_NAMED:
        return paths
    # Any other directory may hold files that are not meant to be committed.
    named = {os.path.dirname(path) if layout.is_reserved(path) else path for path in paths}
    return {path for path in named if not any(path.startswith(f"{other}/") for other in named)}


def _git_add(session: Session, plan: Plan, paths: Iterable[str]) -> str:
    option = "--sparse " if plan.workspace.repo.is_sparse else ""
    return f"git add {option}{session.terminal.words(sorted(paths))}"


def unmatched(session: Session, plan: Plan, bindings: Iterable[str]) -> list[str]:
    """Say at once when a binding matches nothing, since it may be a slip."""
    plan.workspace.settle(plan.now)
    within = plan.workspace.tree.within
    return [
        f"  {session.terminal.path(binding)} matches no file yet, or only ones that git ignores"
        for binding in bindings
        if not covered_files(binding, within)
    ]


def id_and_path(files: Sequence[Baseline | Record]) -> tuple[str | None, str | None]:
    """The id and path of the last record that a command wrote, if it wrote one."""
    if not files:
        return None, None
    return files[-1].id, files[-1].path
