"""`haft mcp`, and `haft agent-hook`, which Claude Code calls around each edit."""

import os
lazy import gc

import click
import msgspec
from blake3 import blake3
from msgspec import Struct

from haft.checks.rules import RulesCheck
from haft.cli import agent_text, encoding
from haft.cli.command import command
from haft.cli.session import Answer, Session
from haft.drift.subjects import found_in
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.findings.finding import Finding
from haft.queries.rules import applying
from haft.queries.targets import repository_path
from haft.wire import Reply
lazy from haft.agents.calling import Caller
lazy from haft.agents.server import serve
lazy from haft.told import AGENT, Topics

_MOST_TOLD = 500
_VIOLATIONS = "violations"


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
    """Before an edit, name the decisions on the file; after it, those that it broke or drifted. It stops no edit."""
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
    violations = [] if is_before else _violations(workspace, path)
    memos = []
    if not is_before and event.session_id and (lines or workspace.check(RulesCheck).cases):
        # An agent edits a file many times over, and needs to hear of its drift and its violations only once.
        told = Topics(os.path.join(workspace.repo.cache_dir, "told-agent"))
        key = _digest(event.session_id, lines, _baselines(workspace, path))
        if lines and not told.take_new(AGENT, [key], most=_MOST_TOLD):
            lines = []
        violations = _take_new(told, _digest(event.session_id, path), violations)
        if memo := told.memo():
            memos.append(memo)
    lines = [*agent_text.violated(workspace, violations), *lines]
    result = AgentHookJson(HookOutputJson(event.hook_event_name, "\n".join(lines)))
    return Answer(lambda: result, lambda: [encoding.as_ascii(result)] if lines else [], memos=memos)


def _digest(*parts: object) -> str:
    return blake3(ascii(parts).encode()).hexdigest(12)


def _violations(workspace: Workspace, path: str) -> list[Finding]:
    """Those in a file, and those that no file is at fault for but whose rule is about this one."""
    found = []
    for outcome in applying(workspace, workspace.report, path):
        errors = (finding for finding in outcome.findings if finding.is_violation)
        found += [each for each in errors if each.path == path or (each.violated and not each.violated.has_file)]
    return sorted(found, key=Finding.order)


def _take_new(told: Topics, file: str, violations: list[Finding]) -> list[Finding]:
    """All of a file's violations if one is new, since only their number tells that. A fixed one is forgotten."""
    present = {f"{file} {_digest(finding.identity())}": "" for finding in violations}
    known = told.entries.get(_VIOLATIONS, {})
    others = [key for key in known if not key.startswith(file)][-_MOST_TOLD:]
    if present or len(others) < len(known):
        told.entries[_VIOLATIONS] = dict.fromkeys(others, "") | present
    return violations if present.keys() - known.keys() else []


def _baselines(workspace: Workspace, path: str) -> list[str]:
    """The blobs that a file has drifted from."""
    blobs: list[str] = []
    for name in sorted(workspace.catalog.index.above(path)):
        for finding in workspace.cases[name].findings:
            if finding.path == path and not finding.violated:
                blobs += [entry.blob for entry in workspace.comparisons[name].entries_for(found_in(finding))]
    return blobs
