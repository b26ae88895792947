"""The socket server."""

import logging
import os
import re
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import msgspec

from haft import build, system, wire
from haft.daemon import control
from haft.daemon.checkouts import Checkouts
from haft.daemon.service import Manager
from haft.errors import CallerNeeded, HaftError, LockNeeded
from haft.workspace.engine import Workspace
from haft.workspace.host import Host, lock_file

log = logging.getLogger(__name__)

Runner = Callable[[wire.Request, Host], wire.Reply]

_LONGEST_REQUEST = 16 << 20
_CLIENT_TIMEOUT = 10.0
_BEAT = wire.SILENCE / 5
_LONGEST_WORK = 30.0
"""Heartbeats stop after this many seconds, so that a client does not wait on a stuck thread for ever."""
_HOUSEKEEPING = 60.0
CLOCK_CHECK = 10.0
_IDLE_EXIT = 3 * 3600


class Server:
    def __init__(
        self, directory: str, lock: int, run: Runner, checkouts: Checkouts, manager: Manager, *, on_demand: bool
    ) -> None:
        self._manager = manager
        self.has_own_work: Callable[[], bool] = bool
        """While this holds, a daemon that started on demand stays though nobody asks."""
        self._socket_path = os.path.join(directory, system.SOCKET_NAME)
        self._daemon_lock = lock
        self._run = run
        self._checkouts = checkouts
        self._on_demand = on_demand
        self._build = build()
        self._socket_inode = 0
        self._requests = 0
        self._last_request = time.monotonic()
        self._lock = threading.Lock()
        self._waiting: dict[socket.socket, float] = {}
        """The connections that may be sent a heartbeat, each with the time at which it came."""

    def serve(self) -> None:
        """Answer until told to stop by a signal. Call this in the main thread."""
        sys.setswitchinterval(0.001)  # A thread that rescans would otherwise hold up a reply for 5 ms at a time.
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.default_int_handler)
        with self._manager.listener or self._listen() as listener:
            self._checkouts.scheduler.add_job(self._leave_if_unwanted, "interval", seconds=_HOUSEKEEPING)
            try:
                self._checkouts.scheduler.start()
                log.info("haft %s is listening on %s", self._build, listener.getsockname())
                self._manager.tell("READY=1")
                self._accept(listener)
            except KeyboardInterrupt:
                signal.signal(signal.SIGTERM, signal.SIG_IGN)
                self._manager.tell("STOPPING=1")
                log.info("stopped")
            finally:
                if self._is_reachable():
                    os.unlink(self._socket_path)

    def _listen(self) -> socket.socket:
        listener = socket.socket(socket.AF_UNIX)
        with suppress(FileNotFoundError):
            os.unlink(self._socket_path)
        listener.bind(self._socket_path)
        listener.listen(256)
        self._socket_inode = os.stat(self._socket_path).st_ino
        return listener

    def _accept(self, listener: socket.socket) -> None:
        last_beat = 0.0
        while True:
            listener.settimeout(_BEAT if self._waiting else CLOCK_CHECK)
            try:
                connection = listener.accept()[0]
            except TimeoutError:
                pass
            except OSError as error:
                log.warning("cannot accept a connection: %s", error)
                time.sleep(_BEAT)
            else:
                with self._lock:
                    self._waiting[connection] = time.monotonic()
                threading.Thread(target=self._converse, args=[connection], daemon=True).start()
            if (now := time.monotonic()) - last_beat >= _BEAT:
                last_beat = now
                self._beat(now)
                self._checkouts.mind_the_clock()

    def _beat(self, now: float) -> None:
        with self._lock:
            for connection, since in self._waiting.items():
                if _BEAT / 2 < now - since < _LONGEST_WORK:
                    with suppress(OSError):
                        connection.send(wire.HEARTBEAT)

    def _converse(self, connection: socket.socket) -> None:
        response = None
        with connection:
            try:
                connection.settimeout(_CLIENT_TIMEOUT)
                if system.peer_is_this_user(connection.fileno()):
                    response = self._respond(wire.receive(connection, _LONGEST_REQUEST))
            except (OSError, ValueError) as error:
                log.info("dropped a client: %s", error)
            finally:
                with self._lock:
                    del self._waiting[connection]
            if response:
                with suppress(OSError):
                    connection.sendall(wire.pack(response))
        if response == [wire.REPLACED]:
            _leave("a newer haft is installed")

    def _respond(self, message: list[bytes]) -> list[bytes]:
        verb, client_build, *fields = message
        if verb == wire.STATUS:
            roots = [os.fsencode(root).decode(errors="replace") for root in self._checkouts.roots()]
            status = control.Status(
                os.getpid(), self._build, self._requests, self._on_demand, roots, self._manager.is_there
            )
            return [wire.DONE, msgspec.json.encode(status)]
        if client_build.decode() != self._build:
            is_newer = _rank(client_build.decode()) > _rank(self._build)
            if not (is_newer and self._on_demand):
                return [wire.DIRECT]
            self._make_way()
            return [wire.REPLACED]
        if verb != wire.RUN:
            raise ValueError("unknown request")
        request = wire.Request.decode(fields)
        try:
            with ExitStack() as held:
                reply = self._run(request, _DaemonHost(self._checkouts, request, held))
        except LockNeeded as needed:
            return [wire.LOCK, os.fsencode(needed.path)]
        except CallerNeeded:
            return [wire.DIRECT]
        except Exception:
            log.exception("a command failed, and is left to the client")
            return [wire.DIRECT]
        with self._lock:
            self._requests += 1
            self._last_request = time.monotonic()
        return [wire.DONE, *reply.encode()]

    def _make_way(self) -> None:
        """Give up the socket and the lock before the client hears that it may start another daemon."""
        with self._lock:
            if self._is_reachable():
                os.unlink(self._socket_path)
                self._socket_inode = 0
                os.close(self._daemon_lock)

    def _leave_if_unwanted(self) -> None:
        # When the last login ends, its runtime directory goes. The scans go on.
        if self._manager.listener or self.has_own_work():
            return
        if not self._is_reachable():
            _leave("the socket is gone")
        elif self._on_demand and time.monotonic() - self._last_request > _IDLE_EXIT:
            _leave("nobody has asked for hours")

    def _is_reachable(self) -> bool:
        try:
            return os.stat(self._socket_path).st_ino == self._socket_inode
        except OSError:
            return False


class _DaemonHost:
    is_caller = False

    def __init__(self, checkouts: Checkouts, request: wire.Request, held: ExitStack) -> None:
        self._checkouts = checkouts
        self._request = request
        self._held = held

    def now(self) -> int:
        return self._checkouts.clock()

    def open(self, root: str, *, writing: bool = False, rehash: bool = False) -> Workspace:
        workspace = self._held.enter_context(self.visit(root, rehash=rehash))
        if writing and self._request.locked != lock_file(workspace.repo):
            raise LockNeeded(lock_file(workspace.repo))
        return workspace

    @contextmanager
    def visit(self, root: str, *, rehash: bool = False) -> Iterator[Workspace]:
        with self._checkouts.use(root, self._request.env) as checkout:
            try:
                workspace = checkout.current(self._checkouts.clock, rehash=rehash)
            except (HaftError, OSError) as error:
                # The cause may be the daemon's own, such as a full table of open files.
                log.info("cannot load %s: %s", root, error)
                raise CallerNeeded from None
            yield workspace

    def is_warm(self, root: str) -> bool:
        return root in self._checkouts.roots()


def _rank(some_build: str) -> list[list[int]]:
    return [[int(number) for number in re.findall(r"\d+", part)] for part in some_build.split("+")]


def _leave(reason: str) -> None:
    log.info("stopping: %s", reason)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
