"""`haft review`."""

import os
import textwrap
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import click

from haft import processes
from haft.cli import advice, decision_text, diff_text, findings_text, watch_text
from haft.cli.command import command
from haft.cli.commands import diff
from haft.cli.session import Answer, Session
from haft.cli.terminal import clip
from haft.drift.subjects import path_of
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.queries import record_text
from haft.queries.diff import Change, changes, patch
from haft.queries.targets import select
from haft.records.markdown import gist
from haft.records.model import Decision
from haft.wire import Reply
from haft.wording import count, cut_line, inert

_MENU = "[a]ccept  [s]kip  s[u]persede  [d]eprecate  [m]ore  [q]uit"
_DECISIONS_EXPLAINED = 4
_DIFF_LINES = 60


@command("review", "haft review")
@click.argument("targets", nargs=-1, metavar="[ID|PATH]...")
def review(session: Session, targets: tuple[str, ...]) -> Answer[diff.DiffJson] | Reply:
    """Walk through the drift one file at a time, in a terminal. One answer covers all the decisions on a file.

    With --json it asks nothing, and prints what `diff` does.
    """
    if session.wants_json:
        return diff.answer(session, session.workspace(), targets)
    session.need_caller()
    if not session.terminal.is_present or not os.isatty(0):
        raise HaftError("review asks questions, and needs a terminal", "Use `haft diff` and `haft accept`")
    workspace = session.workspace()
    chosen = select(workspace, session.directory, targets) if targets else dict.fromkeys(workspace.comparisons)
    # An answer covers every decision on a file, so all of them are shown, also if only one was asked for.
    paths = {
        path_of(key)
        for name, keys in chosen.items()
        for key in _drifted(workspace, name)
        if keys is None or key in keys
    }
    on_those: dict[str, set[str] | None] = {
        name: {key for key in _drifted(workspace, name) if path_of(key) in paths} for name in workspace.comparisons
    }
    drifted = changes(workspace, on_those)
    files = [list(group) for _, group in groupby(drifted, lambda change: change.first.path)]
    walk = _Walk(session, workspace, files)
    try:
        for number, file in enumerate(files, 1):
            walk.visit(file, f"{number} of {len(files)}")
    except click.Abort:
        click.echo()
    summary = ", ".join(f"{times} {what}" for what, times in walk.done.items())
    lines = [
        f"{count(len(files), 'file')} with drift: {summary or 'none answered'}"
        if files
        else watch_text.all_clear("There is no drift to review", workspace.report.watch)
    ]
    lines += watch_text.still_broken(session.terminal, session.workspace().report.findings())
    wrote = walk.done.keys() - {"skipped"}
    steps = [] if files else advice.watch_steps(workspace.report.watch)
    if wrote:
        steps.append(("Commit with:", f"git add {session.terminal.words(['.haft'])}"))
    ending = session.terminal.steps(*steps or [("Next:", "haft status")])
    return session.reply(Answer(dict, lambda: [*lines, *ending]))


def _drifted(workspace: Workspace, name: str) -> list[str]:
    comparison = workspace.comparisons.get(name)
    return [key for key, drift in comparison.drift.items() if drift.is_error] if comparison else []


class _Walk:
    """Each answer runs the command that the user could have typed, so it is locked and checked in the same way."""

    def __init__(self, session: Session, workspace: Workspace, files: list[list[Change]]) -> None:
        self._terminal = session.terminal
        self._workspace = workspace
        self._retired: set[str] = set()
        self._shown = {
            file[0].first.path: {each.first.drift.moved_to or each.first.path for each in file} for file in files
        }
        self._seen = {path: self._stamp(path) for old, shown in self._shown.items() for path in {old, *shown}}
        self.done: Counter[str] = Counter()

    def visit(self, file: list[Change], position: str) -> None:
        names = sorted({name for change in file for name in change.decisions} - self._retired)
        if not names:
            return
        decisions, path = [self._workspace.catalog.decisions[name] for name in names], file[0].first.path
        click.echo("\n".join(self._screen(file, decisions, position, whole=False)))
        while True:
            click.echo(f"\n{self._terminal.paint(_MENU, 'cyan')} ", nl=False)
            try:
                key = click.getchar().lower()
            except EOFError, KeyboardInterrupt:
                raise click.Abort from None
            click.echo(inert(key[:1]))
            if key == "q":
                raise click.Abort
            if key == "m":
                click.echo("\n".join(self._screen(file, decisions, position, whole=True)))
            elif done := self._act(key, path, names):
                self.done[done] += 1
                return

    def _act(self, key: str, path: str, names: list[str]) -> str:
        """Returns what was done, or "" if the question has to be put again."""
        if key == "s" or (key == "a" and self._has_changed(path)):
            return "skipped"
        if key not in {"a", "u", "d"}:
            return ""
        successor = _ask("Superseded by (id)") if key == "u" else "-"
        if not successor or not (
            reason := _ask("Why it still holds" if key == "a" else f"Why {count(len(names), 'decision')} should go")
        ):
            return ""
        if key == "a":
            if self._has_changed(path):
                return "skipped"
            return "accepted" if self._run("accept", f"--reason={reason}", "--", f"./{path}") else ""
        for name in [name for name in names if name not in self._retired]:
            words = ("supersede", f"--by={successor}") if key == "u" else ("deprecate",)
            if not self._run(*words, f"--reason={reason}", "--", name):
                return ""
            self._retired.add(name)
        return "superseded" if key == "u" else "deprecated"

    def _has_changed(self, path: str) -> bool:
        if changed := any(self._stamp(each) != self._seen[each] for each in {path, *self._shown[path]}):
            click.echo("It has changed again since this diff was made, so it is left for the next review.")
        return changed

    def _stamp(self, path: str) -> tuple[int, int] | None:
        file = os.path.join(self._workspace.repo.root, path)
        return (os.lstat(file).st_mtime_ns, os.lstat(file).st_size) if os.path.lexists(file) else None

    def _run(self, *words: str) -> bool:
        done = processes.run_attended(processes.own_command(*words), self._workspace.repo.root)
        return done.status == 0

    def _screen(self, file: list[Change], decisions: list[Decision], position: str, *, whole: bool) -> Iterator[str]:
        terminal = self._terminal
        yield "\n" + terminal.paint(f"{position}: {terminal.path(file[0].first.path)}", "bold")
        for change in file:
            yield from findings_text.block(terminal, change.findings, {}, None)
            lines = list(diff_text.hunk_lines(terminal, *patch(self._workspace, change)))
            yield from lines if whole else lines[:_DIFF_LINES]
            if not whole and len(lines) > _DIFF_LINES:
                yield cut_line(len(lines) - _DIFF_LINES, noun="line")
        yield ""
        for number, decision in enumerate(decisions):
            yield terminal.paint(findings_text.name(decision, terminal.columns - 1), "bold")
            if whole or number < _DECISIONS_EXPLAINED:
                reason = clip(
                    gist(record_text.body(self._workspace, decision)), 2000 if whole else 3 * terminal.columns - 20
                )
                yield from textwrap.wrap(reason, terminal.columns - 1, initial_indent="  ", subsequent_indent="  ")
                yield from (f"  claim: {clip(claim.text, terminal.columns - 10)}" for claim in decision.claims)
            yield from decision_text.reversal(terminal, decision, "  ")


def _ask(question: str) -> str:
    answer: str = click.prompt(f"{question} (empty to go back)", default="", show_default=False)
    return answer.strip()
