"""`haft mcp`, and `haft agent-hook`, which Claude Code calls around each edit."""

import json
import os
from collections.abc import Iterator

import click
import msgspec
from blake3 import blake3

from haft import writes
from haft.cli import advice, findings_text, standing_text
from haft.cli.command import command
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal, clip
from haft.drift.subjects import found_in
from haft.errors import HaftError
from haft.records.markdown import gist
from haft.report.wording import count
from haft.wire import Reply
from haft.workspace import queries
from haft.workspace.engine import Workspace

_DECISIONS_NAMED = 4
_MOST_TOLD = 500


class _Input(msgspec.Struct):
    file_path: str = ""
    notebook_path: str = ""


class _Event(msgspec.Struct):
    tool_input: _Input
    hook_event_name: str = "PreToolUse"
    session_id: str = ""
    cwd: str = ""


@command("mcp", "haft init --agent claude\nhaft mcp")
def mcp(session: Session) -> Reply:
    """Serve haft's tools and prompts to a coding agent, over standard input and output."""
    session.need_caller()
    import gc

    from haft.agents.calling import Caller

    try:
        from haft.agents.server import serve
    except ModuleNotFoundError:
        raise HaftError("this needs the MCP SDK", "In haft's source, run `pip install '.[mcp]'`") from None
    gc.enable()
    serve(Caller(session.directory, session.request.env))
    return Reply(0)


@command("agent-hook", "haft agent-hook < event.json", hidden=True)
@click.argument("given", default="")
def agent_hook(session: Session, given: str) -> Answer | Reply:
    """Before an edit, name the decisions on the file; after it, those that it drifted. It never stops an edit."""
    try:
        event = msgspec.json.decode(os.fsencode(given), type=_Event)
        file = os.path.join(session.directory, event.cwd, event.tool_input.file_path or event.tool_input.notebook_path)
        folder = os.path.dirname(file)
        while not os.path.isdir(folder) and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        session.change_directory(folder)
        workspace = session.workspace()
        path = queries.repository_path(workspace.repo.root, folder, file)
    except (msgspec.DecodeError, ValueError, HaftError, OSError):
        return Reply(0)
    session.terminal.here, memos = "", []
    if event.hook_event_name == "PreToolUse":
        lines = list(_governing(session.terminal, workspace, path)) if path else []
    else:
        lines = list(_drifted(session.terminal, workspace, path))
        # An agent edits a file many times over, and needs to hear of its drift only once.
        baselines = [
            entry.blob
            for name in sorted(workspace.index.above(path))
            for each in workspace.cases[name].drift
            if each.path == path
            for entry in workspace.comparisons[name].entries_for(found_in(each))
        ]
        store = os.path.join(workspace.repo.cache_dir, "told-agent")
        news = blake3(ascii((event.session_id, lines, baselines)).encode()).hexdigest(12).encode()
        told = (writes.read(store) or b"").split(b"\n")
        lines = [] if event.session_id and news in told else lines
        memos = [writes.Write(store, b"\n".join([*told[-_MOST_TOLD:], news]))] * bool(lines)
    data: dict[str, object] = {
        "hookSpecificOutput": {"hookEventName": event.hook_event_name, "additionalContext": "\n".join(lines)}
    }
    return Answer(lambda: data, lambda: [json.dumps(data)] * bool(lines), memos=memos)


def _governing(terminal: Terminal, workspace: Workspace, path: str) -> Iterator[str]:
    arrivals = workspace.incoming.at(workspace.report.at)
    found = queries.governing(workspace, path, [arrival.standing.case for arrival in arrivals.values()])
    if found:
        yield f"haft: {terminal.path(path)} is governed by {count(len(found), 'decision')}. Say so if you depart."
    for decision, bindings in found[:_DECISIONS_NAMED]:
        arrival, symbol = arrivals.get(decision.id), bindings[0].partition("#")[2]
        scope = f" [{clip(symbol, 40)}]" * bool(symbol) + (f" [{standing_text.origin(arrival)}]" if arrival else "")
        reason = clip(gist(queries.body(workspace, decision, arrival)), 160)
        undo = "".join(f" Undo it if: {clip(each, 120)}" for each in decision.reversal_conditions[:1])
        yield f"- {findings_text.name(decision, 100)}{scope}" + f": {reason}" * bool(reason) + undo
    if len(found) > _DECISIONS_NAMED:
        yield f"- and {len(found) - _DECISIONS_NAMED} more: haft why {terminal.words([path])} --all"


def _drifted(terminal: Terminal, workspace: Workspace, path: str) -> Iterator[str]:
    cases = (workspace.cases[name] for name in sorted(workspace.index.above(path)))
    if owners := [case.decision for case in cases if any(each.is_drift and each.path == path for each in case.drift)]:
        yield f"haft: {terminal.path(path)} now differs from the baseline of {count(len(owners), 'decision')}."
        yield from findings_text.owner_lines(terminal, owners, _DECISIONS_NAMED, "- ")
        yield f"When you are done, read `haft diff`. Only if they still hold: {advice.accept_command(terminal, [path])}"
