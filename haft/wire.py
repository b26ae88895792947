"""What the client and the daemon say to each other.

A message is a list of byte strings. It and each string are preceded by their length, so an
empty message is four zero bytes: the daemon sends that as a heartbeat while it works.
"""

import _socket
import os

from haft import system
from haft.writes import Write

# A request is its verb and the client's build, then the verb's own fields. That much never changes,
# so any two versions can tell that they differ.
RUN, STATUS = b"run", b"status"
# The first field of a response.
DONE, LOCK, DIRECT, REPLACED = b"done", b"lock", b"direct", b"replaced"

HEARTBEAT = bytes(4)
SILENCE = 0.5
"""Seconds without a heartbeat after which the daemon counts as hung."""


class Request:
    """One command line, with all that its answer may depend on."""

    __slots__ = ("arguments", "columns", "directory", "env", "locked", "rows")

    def __init__(
        self, arguments: "list[str]", directory: str, env: "dict[str, str]", columns: int = 0, rows: int = 0
    ) -> None:
        self.arguments = arguments
        self.directory = directory
        self.env = env
        self.columns = columns
        """The size of the terminal, or 0 when the output goes elsewhere."""
        self.rows = rows
        self.locked = ""
        """The lock file that the caller holds."""

    def encode(self) -> "list[bytes]":
        """The daemon gets only the variables that git and the output depend on."""
        env = [
            f"{name}={value}"
            for name, value in self.env.items()
            if name.startswith(("GIT_", "XDG_")) or name in {"HOME", "PATH", "EMAIL", "NO_COLOR", "TERM", "SUDO_UID"}
        ]
        fields = [self.directory, "\0".join(env), str(self.columns), str(self.rows), self.locked, *self.arguments]
        return [os.fsencode(field) for field in fields]

    @classmethod
    def decode(cls, fields: "list[bytes]") -> "Request":
        directory, env, columns, rows, locked, *arguments = map(os.fsdecode, fields)
        variables = dict(pair.split("=", 1) for pair in env.split("\0") if pair)
        request = cls(arguments, directory, variables, int(columns), int(rows))
        request.locked = locked
        return request


class Reply:
    """What is left for the caller to do: write the files, then print and exit."""

    __slots__ = ("err", "memos", "out", "status", "writes")

    def __init__(self, status: int, out: bytes = b"", err: bytes = b"") -> None:
        self.status = status
        self.out = out
        self.err = err
        self.writes: list[Write] = []
        self.memos: list[Write] = []
        """Cache files that note what the user has now been told."""

    def encode(self) -> "list[bytes]":
        fields = [b"%d" % self.status, self.out, self.err]
        for write in self.writes:
            kind = b"new" if write.old is None else b"remove" if write.new is None else b"edit"
            fields += [kind, os.fsencode(write.path), write.new or b"", write.old or b""]
        for memo in self.memos:
            fields += [b"memo", os.fsencode(memo.path), memo.new or b"", b""]
        return fields

    @classmethod
    def decode(cls, fields: "list[bytes]") -> "Reply":
        reply = cls(int(fields[0]), fields[1], fields[2])
        for start in range(3, len(fields), 4):
            kind, path, new, old = fields[start : start + 4]
            write = Write(
                os.fsdecode(path), None if kind == b"remove" else new, old if kind in (b"edit", b"remove") else None
            )
            (reply.memos if kind == b"memo" else reply.writes).append(write)
        return reply


def pack(fields: "list[bytes]") -> bytes:
    body = b"".join([len(field).to_bytes(4) + field for field in fields])
    return len(body).to_bytes(4) + body


def receive(connection: _socket.socket, limit: int = 1 << 31) -> "list[bytes]":
    """The next message that is not a heartbeat."""
    size = 0
    while not size:
        size = int.from_bytes(_read(connection, 4))
    if size > limit:
        raise ConnectionError("the message is too long")
    body, fields, start = _read(connection, size), [], 0
    while start < size:
        end = start + 4 + int.from_bytes(body[start : start + 4])
        fields.append(body[start + 4 : end])
        start = end
    return fields


def _read(connection: _socket.socket, size: int) -> bytes:
    parts = []
    while size:
        part = connection.recv(min(size, 1 << 18))
        if not part:
            raise ConnectionError("the other end hung up")
        parts.append(part)
        size -= len(part)
    return b"".join(parts)


def ask(directory: str, fields: "list[bytes]") -> "list[bytes]":
    """Put one request to the daemon that lives in `directory`. Raises OSError if it gives no answer."""
    if not system.is_private(directory):
        raise PermissionError(f"{directory} is open to other users")
    return exchange(f"{directory}/{system.SOCKET_NAME}", fields, SILENCE)


def exchange(path: str, fields: "list[bytes]", patience: float) -> "list[bytes]":
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        connection.settimeout(patience)
        connection.connect(path)
        connection.sendall(pack(fields))
        return receive(connection)
    finally:
        connection.close()
