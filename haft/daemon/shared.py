"""The build host's second socket. One group can read the scans' results through it, and it runs no command."""

import logging
import os
import socket
import stat
import threading
import time
from contextlib import suppress

import msgspec

from haft import wire
from haft.errors import HaftError
from haft.repos import views
from haft.repos.registry import Registry
from haft.repos.views import Detail, Listing
from haft.system.peers import group_id, peer_is_this_user

log = logging.getLogger(__name__)


_LIST, _SHOW, _REFUSED = b"list", b"show", b"refused"
_LONGEST_REQUEST = 8192
_MOST_CLIENTS = 16
_SECONDS = 10.0


class SharedSocket:
    def __init__(self, path: str, group: str, registry: Registry) -> None:
        if (number := group_id(group)) is None:
            raise HaftError(f'there is no group "{group}"', "Make it with `groupadd`")
        self._path, self._registry, self._group = path, registry, number
        self._room = threading.BoundedSemaphore(_MOST_CLIENTS)
        self._listener = socket.socket(socket.AF_UNIX)
        with suppress(FileNotFoundError):
            if stat.S_ISSOCK(os.lstat(path).st_mode):
                os.unlink(path)
        try:
            self._listener.bind(path)
            os.chown(path, -1, self._group)
            os.chmod(path, 0o660)
        except OSError as error:
            cause = f"cannot share {path} with the group {group}: {error.strerror or error}"
            raise HaftError(cause, "This account has to be in that group, and able to write there") from None
        self._listener.listen(64)
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        with suppress(OSError):
            os.unlink(self._path)

    def _accept(self) -> None:
        while self._room.acquire():
            try:
                threading.Thread(target=self._converse, args=[self._listener.accept()[0]], daemon=True).start()
            except OSError as error:
                log.warning("cannot accept a reader: %s", error)
                self._room.release()
                time.sleep(1)

    def _converse(self, connection: socket.socket) -> None:
        try:
            with connection, suppress(OSError, ValueError):
                connection.settimeout(_SECONDS)
                if peer_is_this_user(connection.fileno(), or_in_group=self._group):
                    connection.sendall(wire.pack(self._respond(wire.receive(connection, _LONGEST_REQUEST, _SECONDS))))
        finally:
            self._room.release()

    def _respond(self, request: list[bytes]) -> list[bytes]:
        registry, loaded = self._registry, self._registry.load()
        try:
            if request == [_LIST]:
                return [wire.DONE, msgspec.json.encode(views.listing(registry, loaded))]
            if len(request) in {2, 3} and request[0] == _SHOW:
                ref = request[2].decode() if request[2:] else None
                return [wire.DONE, msgspec.json.encode(views.detail(registry, loaded, request[1].decode(), None, ref))]
        except HaftError as error:
            return [_REFUSED, error.cause.encode(), error.hint.encode()]
        return [_REFUSED, b"this socket only gives results", b"Use `haft repos list` or `haft repos show`"]


def read_listing(path: str) -> Listing:
    return _ask(path, [_LIST], Listing)


def read_detail(path: str, source: str, ref: str | None) -> Detail:
    return _ask(path, [_SHOW, *(os.fsencode(each) for each in (source, ref) if each is not None)], Detail)


def _ask[T: (Listing, Detail)](path: str, request: list[bytes], kind: type[T]) -> T:
    try:
        match wire.exchange(path, request, _SECONDS):
            case [wire.DONE, text]:
                return msgspec.json.decode(text, type=kind)
            case [verb, cause, hint] if verb == _REFUSED:
                raise HaftError(cause.decode(), hint.decode())
        raise wire.Malformed("its response is unknown")
    except (OSError, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        reason = error.strerror if isinstance(error, OSError) and error.strerror else error
        advice = "See that its service is running, and that you are in its group"
        raise HaftError(f"the build host at {path} gave no results ({reason})", advice) from None
