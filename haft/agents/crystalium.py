"""Hands an emitted report to CRYSTALIUM, a memory server that speaks MCP."""

import logging
import os
import shutil
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

lazy import anyio
lazy from mcp import Client, StdioServerParameters, stdio_client

from haft.system import places

_PREFIXES = ("", "crystalium.", "crystalium_")


class Outcome(NamedTuple):
    status: str
    """`stored`, `skipped` or `failed`."""
    cause: str | None = None


def persist(
    command: Sequence[str], seconds: float, env: Mapping[str, str], calls: Sequence[tuple[str, dict[str, Any]]]
) -> Outcome:
    """Make some calls in order, and then end the session. Whatever goes wrong is only reported."""
    if not command or not shutil.which(command[0], path=env.get("PATH")):
        return Outcome("skipped", f"{command[0]} is not installed" if command else None)
    try:
        # Started in the repository, a command such as `python -m x` would run the repository's code.
        server = StdioServerParameters(command=command[0], args=list(command[1:]), env=dict(env), cwd=places.home(env))
    except ImportError:
        return Outcome("failed", "it needs haft's extra `mcp`")
    logging.getLogger("mcp").addHandler(logging.NullHandler())
    outcome = Outcome("failed", f"it did not answer within {seconds:g} seconds")

    async def converse() -> None:
        nonlocal outcome
        with open(os.devnull, "w") as quiet, anyio.move_on_after(seconds):
            async with Client(stdio_client(server, quiet), mode="legacy") as client:
                offered = {tool.name for tool in (await client.list_tools()).tools}
                prefix = next((each for each in _PREFIXES if f"{each}ingest" in offered), None)
                if prefix is None:
                    outcome = Outcome("skipped", "that server has no tool called ingest")
                    return
                failed = None
                for name, arguments in (*calls, ("session_end", {})):
                    is_due = failed is None or name == "session_end"
                    if is_due and (await client.call_tool(prefix + name, arguments)).is_error:
                        failed = failed or name
                outcome = Outcome("failed", f"its {failed} gave an error") if failed else Outcome("stored")

    try:
        anyio.run(converse)
    except Exception as error:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        return Outcome("failed", str(error) or type(error).__name__)
    return outcome


def calls_for(
    envelope: dict[str, Any], report: str, notes: Sequence[str], project: str, kind: str
) -> list[tuple[str, dict[str, Any]]]:
    provenance = {"author_agent": "forge", "decision_type": kind, "project": project}
    commits = (
        {"layer": "episodic", "payload": {"summary": note, "scope": {"project": project}}, "provenance": provenance}
        for note in notes
    )
    return [("ingest", {"envelope": envelope, "payload": report}), *(("commit", each) for each in commits)]
