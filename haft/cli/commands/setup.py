"""`haft init`."""

import os
import shutil
import sys
from importlib.util import find_spec

import click
from msgspec import Struct

from haft.agents import setup
from haft.cli import advice, hooks_text, recording
from haft.cli.command import command
from haft.cli.results.hooks import HookJson, hooks_json
from haft.cli.session import Answer, Session
from haft.records import layout
from haft.records.model import FORMAT
from haft.team import driver, hooks


class InitJson(Struct, frozen=True):
    path: str
    installed: bool
    hooks: list[HookJson]
    written: list[str]


@command("init", "haft init")
@click.option("--no-hooks", is_flag=True, help="Leave the git hooks as they are.")
@click.option(
    "--agent", "agents", multiple=True, type=click.Choice(setup.AGENTS), help="Give this coding agent haft's tools."
)
def init(session: Session, no_hooks: bool, agents: tuple[str, ...]) -> Answer[InitJson]:
    """Set up this clone, with its hooks and the merge driver. Safe to repeat."""
    session.need_caller()
    plan = recording.start(session)
    repo = plan.workspace.repo
    if not os.path.lexists(os.path.join(repo.root, layout.CONFIG)):
        plan.create(layout.CONFIG, f"format = {FORMAT}\n".encode())
    lines = [f"{'Created' if plan.paths else 'Found'} {session.terminal.path(layout.CONFIG)}"]
    for agent in dict.fromkeys(agents):
        setup.add(plan, agent)
        lines.append(f"Set up {agent} to start `haft mcp` here, once you have told it to trust this project")
    if agents and not (find_spec("mcp") and shutil.which("haft", path=session.request.env.get("PATH"))):
        lines.append("For that, `haft` has to be on the PATH, and installed with its extra `mcp`")
    driver.set_up(plan, sys.executable)
    installed = [] if no_hooks else hooks.install(repo, sys.executable)
    lines += ["Git merges records with haft's driver", *hooks_text.describe(installed)]
    step = ("Next:", "haft status") if plan.workspace.cases else advice.FIRST_STEP
    state = hooks_json(installed)
    result = InitJson(layout.CONFIG, state.installed, state.hooks, plan.paths)
    # `git add` fails if it is given an ignored file.
    ignored = repo.ignored(plan.paths)
    lines += [
        f"Git ignores {session.terminal.path(path)}, so only this clone has the change" for path in sorted(ignored)
    ]
    to_add = [path for path in plan.paths if path not in ignored]
    return recording.finish(session, plan, result, lines, step, to_add=to_add)
