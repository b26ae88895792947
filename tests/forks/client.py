"""Runs haft's commands in forks of a process that has imported haft, which takes a fraction of a real start."""

import io
import os
import pickle
import selectors
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from tests.forks import server

# Python, the C library and the libraries that haft imports read these once, when they start.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "LD_", "DYLD_", "GLIBC_", "MALLOC_", "SSL_", "OPENSSL_")
_SERVER_ENV = {"LANG": "C.UTF-8"}


class Forks:
    """One server, which starts with the first command and runs one command at a time."""

    def __init__(self):
        self._script = Path(sys.executable).with_name("haft")
        self._turn = threading.Lock()
        self._server = None

    def run(self, words, cwd, env):
        """As `subprocess.run`, with the output captured as text. Returns None if the command needs a real start."""
        read_at_start = {name: value for name, value in env.items() if name.startswith(_READ_AT_START)}
        if sys.platform != "linux" or words[0] != str(self._script) or read_at_start != _SERVER_ENV:
            return None
        request = pickle.dumps(([os.fsdecode(word) for word in words[1:]], env, _umask()))
        # Commands that a test runs from several threads are meant to overlap, so none waits for its turn.
        if len(request) > server.LONGEST_REQUEST or not self._turn.acquire(blocking=False):
            return None
        try:
            return subprocess.CompletedProcess(words, *self._fork(request, cwd))
        finally:
            self._turn.release()

    def close(self):
        if self._server:
            self._connection.close()
            self._server.communicate()
            self._server = None

    def _start(self):
        self._connection, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            # A fork keeps the server's `sys.stdout` and `sys.stderr`, so those have to be made for pipes as well.
            self._server = subprocess.Popen(
                [self._python(), "-P", server.__file__, str(theirs.fileno())],
                env=_SERVER_ENV,
                cwd="/",
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )

    def _python(self):
        """The Python that the `haft` script runs. Hooks record its path, and `python3` is not `python` to them."""
        first_line = self._script.with_name("haft-cli").read_text().partition("\n")[0]
        named = Path(first_line.removeprefix("#!"))
        return named if named.name.startswith("python") else sys.executable

    def _fork(self, request, cwd):
        directory = os.open(cwd, os.O_PATH | os.O_DIRECTORY)
        if not self._server:
            self._start()
        out, their_out = os.pipe()
        err, their_err = os.pipe()
        descriptors = [os.open(os.devnull, os.O_RDONLY), their_out, their_err, directory]
        socket.send_fds(self._connection, [request], descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        pid = self._receive_number()
        try:
            printed = _read_to_the_end(out, err)
            return self._receive_number(), *printed
        except BaseException:
            # The test was interrupted. The next one gets a new server, with no answer left over.
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
            self.close()
            raise

    def _receive_number(self):
        with suppress(ConnectionError):
            if answer := self._connection.recv(32):
                return int(answer)
        raise RuntimeError(f"the fork server ended:\n{self._server.stderr.read().decode()}")


def _umask():
    mask = os.umask(0o022)
    os.umask(mask)
    return mask


def _read_to_the_end(*pipes):
    """The text in each pipe, decoded as `subprocess.run` does it. This closes them."""
    content = dict.fromkeys(pipes, b"")
    with selectors.DefaultSelector() as selector:
        for pipe in pipes:
            selector.register(pipe, selectors.EVENT_READ)
        while selector.get_map():
            for ready, _ in selector.select():
                chunk = os.read(ready.fd, 1 << 20)
                content[ready.fd] += chunk
                if not chunk:
                    selector.unregister(ready.fd)
                    os.close(ready.fd)
    return [io.TextIOWrapper(io.BytesIO(content[pipe]), errors="surrogateescape").read() for pipe in pipes]
