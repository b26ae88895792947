"""`haft mcp`, and `haft agent-hook`, which Claude Code calls around each edit."""

import os
lazy import gc

import click
import msgspec
from blake3 import blake3
from msgspec import Struct

from haft.cli import agent_text, encoding
from haft.cli.command import command
from haft.cli.session import Answer, Session
from haft.drift.subjects import found_in
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.queries.targets import repository_path
from haft.wire import Reply
lazy from haft.agents.calling import Caller
lazy from haft.agents.server import serve
lazy from haft.told import AGENT, Topics

_MOST_TOLD = 500


class _Input(Struct):
    file_path: str = ""
    notebook_path: str = ""


class _Event(Struct):
    tool_input: _Input
    hook_event_name: str = "PreToolUse"
    session_id: str = ""
    cwd: str = ""


class HookOutputJson(Struct, frozen=True, rename="camel"):
    hook_event_name: str
    additional_context: str


class AgentHookJson(Struct, frozen=True, rename="camel"):
    hook_specific_output: HookOutputJson


@command("mcp", "haft init --agent claude\nhaft mcp")
def mcp(session: Session) -> Reply:
    """Serve haft's tools and prompts to a coding agent, over standard input and output."""
    session.need_caller()
    try:
        run = serve  # Its first use imports it.
    except ModuleNotFoundError:
        raise HaftError("this needs the MCP SDK", "In haft's source, run `pip install '.[mcp]'`") from None
    gc.enable()
    run(Caller(session.directory, session.request.env))
    return Reply(0)


@command("agent-hook", "haft agent-hook < event.json", hidden=True, warns=False)
@click.argument("given", default="")
def agent_hook(session: Session, given: str) -> Answer[AgentHookJson] | Reply:
    """Before an edit, name the decisions on the file; after it, those that it drifted. It never stops an edit."""
    try:
        event = msgspec.json.decode(os.fsencode(given), type=_Event)
        file = os.path.join(session.directory, event.cwd, event.tool_input.file_path or event.tool_input.notebook_path)
        folder = os.path.dirname(file)
        while not os.path.isdir(folder) and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        session.change_directory(folder)
        workspace = session.workspace()
        path = repository_path(workspace.repo.root, folder, file)
    except msgspec.DecodeError, ValueError, HaftError, OSError:
        return Reply(0)
    if not path:
        return Reply(0)
    session.terminal.here = ""
    is_before = event.hook_event_name == "PreToolUse"
    describe = agent_text.governing if is_before else agent_text.drifted
    lines = list(describe(session.terminal, workspace, path))
    memos = []
    if lines and not is_before and event.session_id:
        # An agent edits a file many times over, and needs to hear of its drift only once.
        told = Topics(os.path.join(workspace.repo.cache_dir, "told-agent"))
        news = ascii((event.session_id, lines, _baselines(workspace, path)))
        key = blake3(news.encode()).hexdigest(12)
        if not told.take_new(AGENT, [key], most=_MOST_TOLD):
            lines = []
        if memo := told.memo():
            memos.append(memo)
    result = AgentHookJson(HookOutputJson(event.hook_event_name, "\n".join(lines)))
    return Answer(lambda: result, lambda: [encoding.as_ascii(result)] if lines else [], memos=memos)


def _baselines(workspace: Workspace, path: str) -> list[str]:
    """The blobs that a file has drifted from."""
    blobs: list[str] = []
    for name in sorted(workspace.catalog.index.above(path)):
        for finding in workspace.cases[name].findings:
            if finding.path == path:
                blobs += [entry.blob for entry in workspace.comparisons[name].entries_for(found_in(finding))]
    return blobs
