"""What the client and the daemon say to each other.

A message is a list of byte strings. It and each string are preceded by their length, so an
empty message is four zero bytes: the daemon sends that as a heartbeat while it works.
"""

import time
lazy import _socket

from haft import build
from haft.system import bare, places
lazy from haft.writes import Write

# A request is its verb and the client's build, then the verb's own fields. That much never changes,
# so any two versions can tell that they differ.
RUN, STATUS = b"run", b"status"
# The first field of a response.
DONE, LOCK, DIRECT, REPLACED = b"done", b"lock", b"direct", b"replaced"

HEARTBEAT = bytes(4)
SILENCE = 0.5
"""Seconds without a heartbeat after which the daemon counts as hung."""
BEAT = SILENCE / 5
LONGEST_WORK = 30.0
"""Seconds after which it counts as stuck, though its heart beats."""

LONGEST_REQUEST = 4 << 20
LONGEST_RESPONSE = 256 << 20
MOST_FIELDS = 100_000
_LARGEST_TERMINAL = 0xFFFF


class Malformed(ConnectionError):
    """The other end does not speak this protocol, or is past one of its limits. It counts as having hung up."""


class Request:
    """One command line, with all that its answer may depend on."""

    __slots__ = ("arguments", "columns", "directory", "env", "locked", "rows")

    def __init__(
        self, arguments: list[str], directory: str, env: dict[str, str], columns: int = 0, rows: int = 0
    ) -> None:
        self.arguments = arguments
        self.directory = directory
        self.env = env
        self.columns = columns
        """The size of the terminal, or 0 when the output goes elsewhere."""
        self.rows = rows
        self.locked = ""
        """The lock file that the caller holds."""

    def encode(self) -> list[bytes]:
        """The daemon gets only the variables that git and the output depend on."""
        env = [
            f"{name}={value}"
            for name, value in self.env.items()
            if name.startswith(("GIT_", "XDG_")) or name in {"HOME", "PATH", "EMAIL", "NO_COLOR", "TERM", "SUDO_UID"}
        ]
        fields = [self.directory, "\0".join(env), str(self.columns), str(self.rows), self.locked, *self.arguments]
        return [bare.fsencode(field) for field in fields]

    @classmethod
    def decode(cls, fields: list[bytes]) -> Request:
        if len(fields) < 5:
            raise Malformed("the request is incomplete")
        if any(b"\0" in field for field in fields[4:]):
            raise Malformed("an argument has a NUL in it")
        directory, locked, *arguments = _path(fields[0]), *map(bare.fsdecode, fields[4:])
        pairs = (pair.partition("=") for pair in bare.fsdecode(fields[1]).split("\0") if pair)
        columns, rows = (_number(field, _LARGEST_TERMINAL) for field in fields[2:4])
        request = cls(arguments, directory, {name: value for name, _, value in pairs}, columns, rows)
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

    def encode(self) -> list[bytes]:
        fields = [b"%d" % self.status, self.out, self.err]
        for write in self.writes:
            kind = b"new" if write.old is None else b"remove" if write.new is None else b"edit"
            fields += [kind, bare.fsencode(write.path), write.new or b"", write.old or b""]
        for memo in self.memos:
            fields += [b"memo", bare.fsencode(memo.path), memo.new or b"", b""]
        return fields

    @classmethod
    def decode(cls, fields: list[bytes]) -> Reply:
        if len(fields) % 4 != 3:
            raise Malformed("the reply is incomplete")
        reply = cls(_number(fields[0], 255), fields[1], fields[2])
        for start in range(3, len(fields), 4):
            kind, path, new, old = fields[start : start + 4]
            if kind not in (b"new", b"edit", b"remove", b"memo"):
                raise Malformed("the reply has an unknown kind of write")
            write = Write(
                _path(path), None if kind == b"remove" else new, old if kind in (b"edit", b"remove") else None
            )
            (reply.memos if kind == b"memo" else reply.writes).append(write)
        return reply


def lock_named(fields: list[bytes]) -> str:
    """The file that a LOCK response asks the caller to lock."""
    if len(fields) != 1:
        raise Malformed("no lock is named")
    return _path(fields[0])


def _number(field: bytes, most: int) -> int:
    if not (field.isdigit() and len(field) < 10 and int(field) <= most):
        raise Malformed(f"a field is not a number up to {most}")
    return int(field)


def _path(field: bytes) -> str:
    if not field.startswith(b"/") or b"\0" in field:
        raise Malformed("a field is not a path")
    return bare.fsdecode(field)


def pack(fields: list[bytes]) -> bytes:
    body = b"".join([len(field).to_bytes(4) + field for field in fields])
    return len(body).to_bytes(4) + body


def receive(connection: _socket.socket, limit: int, seconds: float) -> list[bytes]:
    """The next message that is not a heartbeat. It has a field at least.

    The socket's timeout is for each wait, and `seconds` for them all.
    """
    deadline = time.monotonic() + seconds
    for _ in range(int(seconds / BEAT) + 1):
        if size := int.from_bytes(_read(connection, 4, deadline)):
            break
    else:
        raise Malformed("only heartbeats come")
    if size > limit:
        raise Malformed("the message is too long")
    return unpack(_read(connection, size, deadline))


def unpack(body: bytes) -> list[bytes]:
    """The fields of a message, which is given without its own length."""
    fields: list[bytes] = []
    start = 0
    while start < len(body):
        end = start + 4 + int.from_bytes(body[start : start + 4])
        if end > len(body):
            raise Malformed("a field runs past the end of the message")
        if len(fields) == MOST_FIELDS:
            raise Malformed("the message has too many fields")
        fields.append(body[start + 4 : end])
        start = end
    return fields


def _read(connection: _socket.socket, size: int, deadline: float) -> bytes:
    received = bytearray()
    while len(received) < size:
        if time.monotonic() > deadline:
            raise TimeoutError("the message takes too long")
        part = connection.recv(min(size - len(received), 1 << 18))
        if len(part) == size:
            return part
        if not part:
            raise ConnectionError("the other end hung up")
        received += part
    return bytes(received)


def run(request: Request) -> list[bytes]:
    """Have the user's daemon run a command line. Raises OSError if it gives no answer."""
    return ask(places.daemon_directory(request.env), [RUN, build().encode(), *request.encode()])


def ask(directory: str, fields: list[bytes]) -> list[bytes]:
    """Put one request to the daemon that lives in `directory`. Raises OSError if it gives no answer."""
    if not places.is_private(directory):
        raise PermissionError(f"{directory} is open to other users")
    return exchange(f"{directory}/{places.SOCKET_NAME}", fields, SILENCE)


def exchange(path: str, fields: list[bytes], silence: float) -> list[bytes]:
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        connection.settimeout(silence)
        connection.connect(path)
        connection.sendall(pack(fields))
        return receive(connection, LONGEST_RESPONSE, LONGEST_WORK)
    finally:
        connection.close()
