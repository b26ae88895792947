"""The daemon's socket: who is let in, the heartbeats, and when to stop listening."""

import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from haft import wire
from haft.daemon.answering import Answerer
from haft.daemon.checkouts import Checkouts
from haft.daemon.service import Manager
from haft.daemon.triggers import every
from haft.system import places
from haft.system.memory import release_memory
from haft.system.peers import peer_is_this_user

log = logging.getLogger(__name__)

MOST_CLIENTS = 128
_CLIENT_SECONDS = 5.0
"""For a client to send its request, and again to take the response."""
_LARGE_RESPONSE = 1 << 20
_HOUSEKEEPING = 60.0
_CLOCK_CHECK = 10.0
_IDLE_EXIT = 3 * 3600


class Server:
    def __init__(
        self,
        directory: str,
        lock: int,
        answerer: Answerer,
        checkouts: Checkouts,
        manager: Manager,
        has_own_work: Callable[[], bool],
    ) -> None:
        """While `has_own_work` holds, a daemon that started on demand stays though nobody asks."""
        self._socket_path = os.path.join(directory, places.SOCKET_NAME)
        self._daemon_lock = lock
        self._answerer = answerer
        self._checkouts = checkouts
        self._manager = manager
        self._has_own_work = has_own_work
        self._socket_inode = 0
        self._room = threading.BoundedSemaphore(MOST_CLIENTS)
        self._lock = threading.Lock()
        self._waiting: dict[socket.socket, float] = {}
        """The connections that may be sent a heartbeat, each with the time at which it came."""

    def serve(self) -> None:
        """Answer until told to stop by a signal. Call this in the main thread."""
        sys.setswitchinterval(0.001)  # A thread that rescans would otherwise hold up a reply for 5 ms at a time.
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.default_int_handler)
        with self._manager.listener or self._listen() as listener:
            self._checkouts.scheduler.add_job(self._leave_if_unwanted, every(_HOUSEKEEPING))
            try:
                self._checkouts.scheduler.start()
                log.info("haft %s is listening on %s", self._answerer.build, listener.getsockname())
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
        listener.listen(2 * MOST_CLIENTS)
        self._socket_inode = os.stat(self._socket_path).st_ino
        return listener

    def _accept(self, listener: socket.socket) -> None:
        last_beat = 0.0
        while True:
            listener.settimeout(wire.BEAT if self._waiting else _CLOCK_CHECK)
            try:
                self._admit(listener.accept()[0])
            except TimeoutError:
                pass
            except OSError as error:
                log.warning("cannot accept a connection: %s", error)
                time.sleep(wire.BEAT)
            if (now := time.monotonic()) - last_beat >= wire.BEAT:
                last_beat = now
                self._beat(now)
                self._checkouts.mind_the_clock()

    def _admit(self, connection: socket.socket) -> None:
        """A client that is turned away runs its command itself."""
        if not self._room.acquire(blocking=False):
            connection.close()
            return
        connection.settimeout(_CLIENT_SECONDS)
        with self._lock:
            self._waiting[connection] = time.monotonic()
        threading.Thread(target=self._converse, args=[connection], daemon=True).start()

    def _beat(self, now: float) -> None:
        with self._lock:
            for connection, since in self._waiting.items():
                if now - since > wire.BEAT / 2:
                    # `send` would wait out its timeout for a client that does not read, and all others with it.
                    with suppress(OSError):
                        os.write(connection.fileno(), wire.HEARTBEAT)

    def _converse(self, connection: socket.socket) -> None:
        response = None
        try:
            with connection:
                response = self._response_for(connection)
                connection.sendall(wire.pack(response))
        except OSError as error:
            log.info("dropped a client: %s", error)
        finally:
            self._room.release()
        if response == [wire.REPLACED]:
            _leave("another haft is installed")
        elif response and sum(map(len, response)) > _LARGE_RESPONSE:
            del response
            release_memory()

    def _response_for(self, connection: socket.socket) -> list[bytes]:
        try:
            if not peer_is_this_user(connection.fileno()):
                raise PermissionError("it is another user's")
            response = self._answerer.respond(wire.receive(connection, wire.LONGEST_REQUEST, _CLIENT_SECONDS))
            if response == [wire.REPLACED]:
                self._make_way()
            return response
        finally:
            with self._lock:
                del self._waiting[connection]

    def _make_way(self) -> None:
        """Give up the socket and the lock before the client hears that it may start another daemon."""
        with self._lock:
            if self._is_reachable():
                os.unlink(self._socket_path)
                self._socket_inode = 0
                os.close(self._daemon_lock)

    def _leave_if_unwanted(self) -> None:
        # When the last login ends, its runtime directory goes. The scans go on.
        if self._manager.listener or self._has_own_work():
            return
        if not self._is_reachable():
            _leave("the socket is gone")
        elif self._answerer.on_demand and time.monotonic() - self._answerer.last_request > _IDLE_EXIT:
            _leave("nobody has asked for hours")

    def _is_reachable(self) -> bool:
        try:
            return os.stat(self._socket_path).st_ino == self._socket_inode
        except OSError:
            return False


def _leave(reason: str) -> None:
    log.info("stopping: %s", reason)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
