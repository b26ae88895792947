"""A stand-in for CRYSTALIUM: `python memory_server.py LOG PREFIX MOOD`. It notes each call in LOG."""

import gc
import json
import sys
import time

lazy from mcp.server.mcpserver import MCPServer

gc.disable()  # It would only slow the import of the library.
log, prefix, mood = sys.argv[1:]
server = MCPServer("memory")


def note(name, **arguments):
    with open(log, "a") as file:
        print(json.dumps([name, arguments]), file=file)
    return "ok"


@server.tool(f"{prefix}ingest")
def ingest(envelope: dict, payload: str) -> str:
    if mood == "hangs":
        time.sleep(600)
    if mood == "fails":
        raise RuntimeError
    return note("ingest", envelope=envelope, payload=payload)


@server.tool(f"{prefix}commit")
def commit(layer: str, payload: dict, provenance: dict) -> str:
    return note("commit", layer=layer, payload=payload, provenance=provenance)


@server.tool(f"{prefix}session_end")
def session_end() -> str:
    return note("session_end")


if mood != "dies":
    server.run()
