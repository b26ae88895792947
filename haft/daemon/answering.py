"""What the daemon responds to a request."""

import logging
import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import msgspec

from haft import build, wire
from haft.daemon import control
from haft.daemon.checkout import Checkout
from haft.daemon.checkouts import Checkouts
from haft.daemon.imports import Upgraded
from haft.engine.host import Host, lock_file
from haft.engine.workspace import Workspace
from haft.errors import CallerNeeded, HaftError, LockNeeded
from haft.git.position import Positions, undisturbed
from haft.git.repository import Repository

log = logging.getLogger(__name__)

type Runner = Callable[[wire.Request, Host], wire.Reply]


class Answerer:
    def __init__(self, run: Runner, checkouts: Checkouts, *, on_demand: bool, is_managed: bool) -> None:
        self._run = run
        self._checkouts = checkouts
        self._is_managed = is_managed
        self._lock = threading.Lock()
        self._requests = 0
        self.on_demand = on_demand
        self.build = build()
        self.last_request = time.monotonic()

    def respond(self, message: list[bytes]) -> list[bytes]:
        """Raises wire.Malformed. After responding REPLACED, the daemon has to go."""
        match message:
            case [wire.STATUS, _, *_]:
                return [wire.DONE, msgspec.json.encode(self._status())]
            case [_, other, *_] if other != self.build.encode():
                return [wire.REPLACED if self.on_demand and self._is_outdated_by(other) else wire.DIRECT]
            case [wire.RUN, _, *fields]:
                return self._command(wire.Request.decode(fields))
        raise wire.Malformed("the request is unknown")

    def _status(self) -> control.Status:
        roots = [os.fsencode(root).decode(errors="replace") for root in self._checkouts.roots()]
        return control.Status(os.getpid(), self.build, self._requests, self.on_demand, roots, self._is_managed)

    def _is_outdated_by(self, other: bytes) -> bool:
        """A newer build, or any that was installed over this one, and so has the time that its files have now."""
        with suppress(OSError):
            if other.partition(b"+")[2].decode(errors="replace") == build().partition("+")[2]:
                return True
        return _rank(other) > _rank(self.build.encode())

    def _command(self, request: wire.Request) -> list[bytes]:
        try:
            reply = undisturbed(lambda positions: self._try(request, positions), time)
        except LockNeeded as needed:
            return [wire.LOCK, os.fsencode(needed.path)]
        except CallerNeeded, HaftError, Upgraded:
            return [wire.DIRECT]
        except Exception:
            log.exception("a command failed, and is left to the client")
            return [wire.DIRECT]
        with self._lock:
            self._requests += 1
            self.last_request = time.monotonic()
        return [wire.DONE, *reply.encode()]

    def _try(self, request: wire.Request, positions: Positions) -> wire.Reply:
        with ExitStack() as held:
            return self._run(request, _DaemonHost(self._checkouts, request, held, positions))


class _DaemonHost:
    is_caller = False

    def __init__(self, checkouts: Checkouts, request: wire.Request, held: ExitStack, positions: Positions) -> None:
        self._checkouts = checkouts
        self._request = request
        self._held = held
        self._positions = positions
        self._looks: dict[Checkout, int] = {}

    def now(self) -> int:
        return self._checkouts.clock()

    def open(self, root: str, *, writing: bool = False, rehash: bool = False) -> Workspace:
        checkout = self._held.enter_context(self._checkouts.use(root, self._request.env))
        # The client asks again once it has the lock, so catching up now would be in vain.
        if writing and (repo := checkout.loaded_repository()):
            self._require_lock(repo)
        workspace = self._current(checkout, rehash=rehash)
        if writing:
            self._require_lock(workspace.repo)
        return workspace

    @contextmanager
    def visit(self, root: str) -> Iterator[Workspace]:
        with self._checkouts.use(root, self._request.env) as checkout:
            # This request has had its barrier, and nobody has touched the workspace since.
            if checkout.workspace and self._looks.get(checkout) == checkout.looks:
                yield checkout.workspace
            else:
                yield self._current(checkout)

    def _current(self, checkout: Checkout, *, rehash: bool = False) -> Workspace:
        try:
            workspace = checkout.current(self._checkouts.clock, rehash=rehash)
        except (HaftError, OSError) as error:
            # The cause may be the daemon's own, such as a full table of open files.
            log.info("cannot load %s: %s", checkout.root, error)
            raise CallerNeeded from None
        self._looks[checkout] = checkout.looks
        self._positions.note(workspace.repo, checkout.position)
        return workspace

    def _require_lock(self, repo: Repository) -> None:
        if self._request.locked != lock_file(repo):
            raise LockNeeded(lock_file(repo))

    def is_warm(self, root: str) -> bool:
        return root in self._checkouts.roots()


def _rank(some_build: bytes) -> list[list[int]]:
    """What is no build ranks below all that are."""
    if not re.fullmatch(rb"\d[\w.]{0,40}\+\d{1,20}", some_build):
        return []
    return [[int(number) for number in re.findall(rb"\d+", part)] for part in some_build.split(b"+")]
