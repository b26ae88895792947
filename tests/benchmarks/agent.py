"""Calls the tools of `haft mcp` with no client library, which would be timed along with them."""

import json
import subprocess
from contextlib import contextmanager


@contextmanager
def agent(repo):
    """Gives a function that takes a tool's name and its arguments."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [repo.sandbox.scripts / "haft", "mcp"], cwd=repo.path, env=repo.sandbox.env, **pipes
    ) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def ask(method, **params):
            send(id=1, method=method, params=params)
            result = json.loads(server.stdout.readline())["result"]
            assert not result.get("isError"), result

        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "bench", "version": "1"})
        send(method="notifications/initialized")
        yield lambda tool, arguments: ask("tools/call", name=tool, arguments=arguments)
