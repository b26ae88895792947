"""`haft init` and `haft hooks`."""

import os
import sys
from collections.abc import Iterator, Sequence

import click
import msgspec

from haft.cli import advice, notice_text, recording, shapes
from haft.cli.command import command, group
from haft.cli.session import Answer, Session
from haft.records import layout
from haft.records.model import FORMAT
from haft.report.wording import inert
from haft.team import hooks, notice
from haft.team.hooks import Hook, HookState


@command("init", "haft init")
@click.option("--no-hooks", is_flag=True, help="Leave the git hooks as they are.")
def init(session: Session, no_hooks: bool) -> Answer:
    """Set up this repository and install its hooks. Safe to repeat."""
    session.need_caller()
    plan = recording.start(session)
    repo = plan.workspace.repo
    if not os.path.lexists(os.path.join(repo.root, layout.CONFIG)):
        plan.create(layout.CONFIG, f"format = {FORMAT}\n".encode())
    installed = [] if no_hooks else hooks.install(repo, sys.executable)
    lines = [f"{'Created' if plan.paths else 'Found'} {session.terminal.path(layout.CONFIG)}", *_describe(installed)]
    step = ("Next:", "haft status") if plan.workspace.cases else advice.FIRST_STEP
    return recording.finish(session, plan, {"path": layout.CONFIG, **_data(installed)}, lines, step)


@command("install", "haft hooks install")
def install(session: Session) -> Answer:
    """Install the hooks, keeping any that are there. Exits 2 if one has to be added by hand."""
    found = hooks.install(session.repository(), sys.executable)
    return _answer(session, found)._replace(status=2 if any(hook.state is HookState.MANUAL for hook in found) else 0)


@command("uninstall", "haft hooks uninstall")
def uninstall(session: Session) -> Answer:
    """Remove haft's hooks, and restore what was there before."""
    found = hooks.uninstall(session.repository(), sys.executable)

    def text() -> Iterator[str]:
        for hook in found:
            by_hand = hook.state is HookState.INSTALLED
            yield (
                f"Remove the haft line from {inert(hook.path)}"
                if by_hand
                else f"The {hook.name} hook does not run haft"
            )
        yield from session.terminal.steps(("To undo:", "haft hooks install"))

    return Answer(lambda: _data(found), text)


@command("status", "haft hooks status")
def hooks_status(session: Session) -> Answer:
    """Show whether the hooks are installed."""
    return _answer(session, hooks.status(session.repository(), sys.executable))


@command("run", "haft hooks run post-commit")
@click.argument("name", type=click.Choice(hooks.HOOKS))
def run(session: Session, name: str) -> Answer:
    """Do a hook's work. This is what the hooks, or your hook manager, call."""
    workspace = session.workspace()
    told = notice.after_commit(workspace)
    # Git runs a hook at the root, and says here where the user is.
    session.terminal.here = session.request.env.get("GIT_PREFIX", session.terminal.here).strip("/")

    def data() -> dict[str, object]:
        drift = shapes.findings([finding for each in told.caused for finding in each.findings])
        return {"drift": drift, "due": shapes.findings(told.due), "uncommitted": told.uncommitted}

    return Answer(
        data,
        lambda: notice_text.lines(session.terminal, told, workspace.catalog.decisions),
        memos=[told.memo] if told.memo else [],
    )


hooks_group = group(
    "hooks", "Install, remove or inspect the git hooks.", "haft hooks install", install, uninstall, hooks_status, run
)


def _answer(session: Session, found: Sequence[Hook]) -> Answer:
    is_due = any(hook.state in {HookState.MISSING, HookState.OUTDATED} for hook in found)
    ending = session.terminal.steps(("Next:", "haft hooks install" if is_due else "haft status"))
    return Answer(lambda: _data(found), lambda: [*_describe(found), *ending])


def _data(found: Sequence[Hook]) -> dict[str, object]:
    shaped = [{**msgspec.to_builtins(hook), "line": hooks.manual_line(hook.name)} for hook in found]
    return {"installed": bool(found) and all(hook.state is HookState.INSTALLED for hook in found), "hooks": shaped}


def _describe(found: Sequence[Hook]) -> Iterator[str]:
    for hook in found:
        if hook.state is HookState.MANUAL:
            yield f"The {hook.name} hook is shared, so haft has left it alone. Add this line to {inert(hook.path)}:"
            yield f"  {hooks.manual_line(hook.name)}"
        else:
            yield f"The {hook.name} hook is {hook.state}"
