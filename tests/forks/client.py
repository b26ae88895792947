"""Runs haft's commands in forks of a process that has imported haft, which takes a fraction of a real start."""

import io
import os
import selectors
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from tests.forks import server
from tests.forks.startup import sitecustomize
from tests.forks.startup.sitecustomize import SCRIPT, SERVERS, ask, receive_number


class Forks:
    """One server for commands and one for daemons.

    Forks share their server's hash seed. With a server of its own, a daemon orders sets differently from the direct run
    that it is compared with, as it does in real use.
    """

    def __init__(self):
        self._script = Path(sys.executable).with_name("haft")
        self._python = self._scripts_python()
        self._resources = ExitStack()
        directory = self._resources.enter_context(tempfile.TemporaryDirectory(prefix="haft-forks-"))
        self.env = {"PYTHONPATH": os.path.dirname(sitecustomize.__file__), SERVERS: directory}
        for name in ("commands", "daemons"):
            self._start(os.path.join(directory, name))

    def run(self, words, cwd, env):
        """As `subprocess.run`, with the output captured as text. Returns None if the command needs a real start."""
        if words[0] != str(self._script) or SERVERS not in env:
            return None
        command = [self._python, *SCRIPT, *map(os.fsdecode, words[1:])]
        # The `haft` script is run by a shell, which sets PWD.
        env = {name: os.fsdecode(value) for name, value in env.items()} | {"PWD": os.path.realpath(cwd)}
        if len(repr((command, env))) > server.LONGEST_REQUEST // 2:
            return None
        directory = os.open(cwd, os.O_PATH | os.O_DIRECTORY)
        out, their_out = os.pipe()
        err, their_err = os.pipe()
        descriptors = {0: os.open(os.devnull, os.O_RDONLY), 1: their_out, 2: their_err, "cwd": directory}
        try:
            connection, pid = ask("commands", command, env, descriptors)
        finally:
            for descriptor in descriptors.values():
                os.close(descriptor)
        with closing(connection):
            printed = _read_to_the_end(out, err)
            if not pid:
                return None
            return subprocess.CompletedProcess(words, receive_number(connection), *printed)

    def close(self):
        self._resources.close()

    def _start(self, path):
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
            listener.bind(path)
            listener.listen()
            # A fork keeps the server's `sys.stdout`, so that has to be made for a pipe as well.
            process = subprocess.Popen(
                [self._python, "-P", server.__file__, str(listener.fileno())],
                env={"LANG": "C.UTF-8", "PYTHONPATH": self.env["PYTHONPATH"]},
                cwd="/",
                pass_fds=[listener.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        self._resources.callback(_stop, process)

    def _scripts_python(self):
        """The Python that the `haft` script runs. Hooks record its path, and `python3` is not `python` to them."""
        first_line = self._script.with_name("haft-cli").read_text().partition("\n")[0]
        named = Path(first_line.removeprefix("#!"))
        return str(named) if named.name.startswith("python") else sys.executable


def _stop(process):
    """A server ends when its input does."""
    _, complaint = process.communicate()
    assert process.returncode == 0, complaint.decode()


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
