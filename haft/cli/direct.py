"""Runs a command in the caller's own process."""

import time
from contextlib import AbstractContextManager, nullcontext, suppress

from haft.cli import last_reply
from haft.cli.head_start import HeadStart
from haft.cli.main import run
from haft.engine.position import position
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.git.position import Positions, undisturbed
from haft.git.repository import Repository
from haft.wire import Reply, Request
lazy from haft.cli.failure import failure
lazy from haft.daemon.control import spawn
lazy from haft.engine.host import lock_file
lazy from haft.system import locks


class _DirectHost:
    def __init__(self, request: Request, positions: Positions, head_start: HeadStart | None) -> None:
        self._request = request
        self._positions = positions
        self._head_start = head_start
        self._visited: dict[str, Workspace] = {}
        self.opened: Workspace | None = None
        self.has_used_caller = False

    @property
    def is_caller(self) -> bool:
        """A command asks this before it reads input, prompts or has git write. One that never does can be run again."""
        self._positions.may_repeat = False
        self.has_used_caller = True
        return True

    def now(self) -> int:
        return int(time.time())

    def open(self, root: str, *, writing: bool = False, rehash: bool = False) -> Workspace:
        early = self._head_start.take(root) if self._head_start else None
        if early and not writing:
            repo, before = early
        else:
            repo = Repository(root, self._request.env)
            # The lock may be held already, at the daemon's request or from an earlier try.
            if writing and self._request.locked != lock_file(repo):
                locks.lock(lock_file(repo))
                self._request.locked = lock_file(repo)
            before = position(repo)
        self._positions.note(repo, before)
        self.opened = Workspace(repo)
        self.opened.refresh(self.now(), rehash=rehash)
        return self.opened

    def visit(self, root: str) -> AbstractContextManager[Workspace]:
        if root not in self._visited:
            self._visited[root] = self.open(root)
            self._visited[root].save()
        return nullcontext(self._visited[root])

    def is_warm(self, root: str) -> bool:
        return False


_kept_alive: list[_DirectHost] = []
"""Freeing every record one by one would only delay the exit."""


def run_directly(request: Request, *, start_daemon: bool, head_start: HeadStart | None = None) -> Reply:
    try:
        reply, host = undisturbed(lambda positions: _run(request, positions, head_start), time)
    except Exception as error:
        if request.env.get("HAFT_DEBUG"):
            raise
        return failure(error, request.arguments)
    if workspace := host.opened:
        workspace.save()
        if start_daemon:
            with suppress(HaftError, OSError):
                spawn(request.env, "--on-demand", "--load", workspace.repo.root)
        elif head_start and not host.has_used_caller:
            last_reply.store(request, head_start, workspace, reply)
    return reply


def _run(request: Request, positions: Positions, head_start: HeadStart | None) -> tuple[Reply, _DirectHost]:
    host = _DirectHost(request, positions, head_start)
    _kept_alive[:] = [host]
    return run(request, host), host
