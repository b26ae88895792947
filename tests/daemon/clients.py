"""Ways to put a question to a sandbox's daemon, and the answer that it has to give."""

import json
import shutil
import socket
import tempfile
from pathlib import Path

from haft import wire
from haft.system import places
from tests.sandbox import Repo

OFF = {"HAFT_DAEMON": "off"}
ON_DEMAND = {"HAFT_DAEMON": None}
CACHE = [("modified", "src/cache.py")]


def ask(repo, *words):
    """Ask over the socket, with none of the delay that starting a client would give the events."""
    for _ in range(20):
        try:
            verdict, *fields = wire.run(wire.Request(list(words), str(repo.path), repo.sandbox.env))
        except TimeoutError:
            continue  # A loaded machine can keep the daemon silent for longer than a client waits.
        assert verdict == wire.DONE
        return wire.Reply.decode(fields).out.decode()
    raise TimeoutError


def errors(repo):
    found = json.loads(ask(repo, "check", "--json"))["findings"]
    return [(each["kind"], each["path"]) for each in found if each["severity"] == "error"]


def truth(repo, *words):
    """What a direct run prints in a copy of the repository that has no cache."""
    with tempfile.TemporaryDirectory(dir=repo.sandbox.directory) as directory:
        copy = Path(directory, repo.path.name)
        shutil.copytree(repo.path, copy, symlinks=True, ignore=shutil.ignore_patterns("haft", ".haft-barrier-*"))
        env = OFF | repo.sandbox.forked | {"XDG_STATE_HOME": directory}
        done = Repo(repo.sandbox, copy).haft(*words, status=None, env=env)
    assert (done.returncode in {0, 1}, done.stderr) == (True, "")
    return done.stdout


def connect(sandbox):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(str(sandbox.daemon_directory / places.SOCKET_NAME))
    connection.settimeout(60)
    return connection


def log(sandbox):
    return (sandbox.daemon_directory / "daemon.log").read_text()


def exchange(sandbox, *fields):
    return wire.exchange(str(sandbox.daemon_directory / places.SOCKET_NAME), list(fields), 60)
