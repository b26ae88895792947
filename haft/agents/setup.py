"""Adds haft to a coding agent's configuration in the project, keeping what is there."""

import json
import os
import re
from collections.abc import Callable
from typing import Any

from haft import writes
from haft.actions.plan import Plan
from haft.errors import HaftError
from haft.records.model import RecordError
from haft.records.text import decode, load_toml

AGENTS = ("claude", "codex")

# These files are committed, so they name no path of this machine.
_SERVER = {"command": "haft", "args": ["mcp"]}
_CODEX = b'[mcp_servers.haft]\ncommand = "haft"\nargs = ["mcp"]\n'
# An exit status of 2 would block the edit, and a teammate may not have haft.
_HOOK = "haft agent-hook 2>/dev/null || true"
_EDITS = "Edit|Write|MultiEdit|NotebookEdit"


def add(plan: Plan, agent: str) -> None:
    if agent == "claude":
        _edit_json(plan, ".mcp.json", _add_server)
        _edit_json(plan, ".claude/settings.json", _add_hooks)
    else:
        _append_server(plan, ".codex/config.toml")


def _append_server(plan: Plan, path: str) -> None:
    old = _read(plan, path)
    try:
        if "haft" in load_toml(decode(old or b"")).get("mcp_servers", {}):
            return
        if old:
            gap = b"\n" if old.endswith(b"\n") else b"\n\n"
            new = old + _with_line_ends_of(old, gap + _CODEX)
        else:
            new = _CODEX
        load_toml(decode(new))  # An inline table cannot be added to.
    except (RecordError, TypeError) as error:
        raise _left_alone(path, str(error)) from None
    plan.write(path, new, old)


def _add_server(settings: dict[str, Any]) -> None:
    settings.setdefault("mcpServers", {}).setdefault("haft", _SERVER)


def _add_hooks(settings: dict[str, Any]) -> None:
    for event in ("PreToolUse", "PostToolUse"):
        groups = settings.setdefault("hooks", {}).setdefault(event, [])
        if "haft agent-hook" not in json.dumps(groups):
            groups.append({"matcher": _EDITS, "hooks": [{"type": "command", "command": _HOOK}]})


def _edit_json(plan: Plan, path: str, change: Callable[[dict[str, Any]], None]) -> None:
    old = _read(plan, path)
    try:
        text = decode(old or b"").strip() or "{}"
        settings = json.loads(text, object_pairs_hook=_each_key_once)
        change(settings)
        indent = found[1] if (found := re.search(r"\n([ \t]+)", text)) else "  "
        written = json.dumps(settings, indent=indent, ensure_ascii=False, allow_nan=False)
    except (RecordError, ValueError, RecursionError) as error:
        raise _left_alone(path, str(error)) from None
    except AttributeError:
        raise _left_alone(path, "its values are not of the kinds that the agent reads") from None
    if settings != json.loads(text):
        new = f"{written}\n".encode(errors="backslashreplace")
        plan.write(path, _with_line_ends_of(old or b"", new), old)


def _with_line_ends_of(old: bytes, new: bytes) -> bytes:
    return new.replace(b"\n", b"\r\n") if b"\r\n" in old else new


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return found


def _read(plan: Plan, path: str) -> bytes | None:
    return writes.read(os.path.join(plan.workspace.repo.root, path))


def _left_alone(path: str, cause: str) -> HaftError:
    return HaftError(
        f"haft cannot add to {path} ({cause}), and has left it alone", "Correct it, or add `haft mcp` by hand"
    )
