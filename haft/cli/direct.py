"""Runs a command in the caller's own process."""

import time
from contextlib import AbstractContextManager, nullcontext, suppress

from haft import system
from haft.cli.failure import failure
from haft.cli.main import run
from haft.errors import HaftError
from haft.git.repository import Repository
from haft.wire import Reply, Request
from haft.workspace.engine import Workspace
from haft.workspace.host import lock_file


class _DirectHost:
    is_caller = True

    def __init__(self, request: Request) -> None:
        self._request = request
        self.opened: Workspace | None = None
        self._visited: dict[str, Workspace] = {}

    def now(self) -> int:
        return int(time.time())

    def open(self, root: str, *, writing: bool = False, rehash: bool = False) -> Workspace:
        repo = Repository(root, self._request.env)
        # The client holds the lock already if the daemon asked for it and then handed the command back.
        if writing and self._request.locked != lock_file(repo):
            system.lock(lock_file(repo))
        self.opened = Workspace(repo)
        self.opened.refresh(self.now(), rehash=rehash)
        return self.opened

    def visit(self, root: str) -> AbstractContextManager[Workspace]:
        if root not in self._visited:
            workspace = Workspace(Repository(root, self._request.env))
            workspace.refresh(self.now())
            workspace.save()
            self._visited[root] = self.opened = workspace
        return nullcontext(self._visited[root])

    def is_warm(self, root: str) -> bool:
        return False


_kept_alive: list[_DirectHost] = []
"""Freeing every record one by one would only delay the exit."""


def run_directly(request: Request, *, start_daemon: bool) -> Reply:
    host = _DirectHost(request)
    _kept_alive.append(host)
    try:
        reply = run(request, host)
    except Exception as error:
        if request.env.get("HAFT_DEBUG"):
            raise
        return failure(error, request.arguments)
    if host.opened:
        host.opened.save()
        if start_daemon:
            from haft.daemon.control import spawn

            with suppress(HaftError, OSError):
                spawn(request.env, "--on-demand", "--load", host.opened.repo.root)
    return reply
