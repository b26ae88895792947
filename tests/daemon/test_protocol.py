"""Nonsense in both directions. HAFT_TEST_SEEDS lengthens the random part."""

import os
import random
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import msgspec
import pytest

from haft import build, wire
from haft.daemon import control, shared
from haft.errors import HaftError
from haft.system import places
from haft.writes import Write
from tests.daemon.clients import CACHE, ON_DEMAND, connect, errors, log, truth
from tests.sandbox import eventually

SEEDS = range(int(os.environ.get("HAFT_TEST_SEEDS", "1")))
ODD = [b"", b"\0", b"-1", b"1e9", b"9" * 5000, b"65535", b"1", b"\xff\xfe", b"=", b"a\0b", b".", b"[" * 5000, b"{}"]
WORDS = [b"check", b"show", b"why", b"diff", b"list", b"status", b"accept", b"--json", b"--at", b"-C", b"--", b"cache"]
VERBS = [wire.RUN, wire.STATUS, wire.DONE, wire.LOCK, wire.DIRECT, b"refused", b"new", b"edit", b"memo"]


def mutated(chance, fields):
    """A good message, spoiled in its fields or in its bytes."""
    fields = list(fields)
    for _ in range(chance.randint(0, 3)):
        at = chance.randint(0, len(fields))
        fields[at : at + chance.randint(0, 1)] = chance.sample(ODD + WORDS + VERBS, chance.randint(0, 2))
    data = bytearray(wire.pack(fields))
    for _ in range(chance.choice([0, 0, 1, 3])):
        at = chance.randint(0, len(data))
        data[at : at + chance.choice([0, 1, 1, 4, 1000])] = chance.randbytes(chance.choice([0, 1, 1, 4]))
    return bytes(data)


def response_to(sandbox, data):
    """None if the daemon hangs up."""
    with connect(sandbox) as connection, suppress(ConnectionError):
        connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)
        return wire.receive(connection, wire.LONGEST_RESPONSE, 60)
    return None


def run_request(repo, *words):
    # With no HOME in it, no change to a request can have the daemon leave the sandbox's.
    return [wire.RUN, build().encode(), *wire.Request(list(words), str(repo.path), {"PATH": os.defpath}).encode()]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_daemon_outlasts_random_requests(sandbox, drifted, daemon, seed):
    chance, before = random.Random(seed), drifted.snapshot()
    lines = (["check"], ["show", "cache"], ["why", "src/cache.py"], ["accept", "--all", "--reason", "Fine"])
    requests = [[wire.STATUS, b""], *(run_request(drifted, *words) for words in lines)]
    responses = [response_to(sandbox, mutated(chance, chance.choice(requests))) for _ in range(400)]
    assert {each and each[0] for each in responses} == {None, wire.DONE, wire.DIRECT, wire.LOCK}
    assert (errors(drifted), drifted.snapshot()) == (CACHE, before)
    assert "Traceback" not in log(sandbox), log(sandbox).partition("Traceback")[2][:4000]


def test_the_daemon_refuses_what_is_past_a_limit_in_little_memory(sandbox, drifted, daemon):
    def peak():
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{daemon}/status").read_text())[1]) << 10

    good, before = run_request(drifted, "check"), peak()
    refused = {
        "too long": (wire.LONGEST_REQUEST + 1).to_bytes(4),
        "too many fields": wire.LONGEST_REQUEST.to_bytes(4) + bytes(wire.LONGEST_REQUEST),
        "past the end": wire.pack(good)[:-9] + (6).to_bytes(4) + b"check",
        "not a number": wire.pack([*good[:4], b"999999999", *good[5:]]),
        "not a path": wire.pack([*good[:2], b"repo", *good[3:]]),
        "NUL": wire.pack([*good, b"-C", b"a\0b"]),
        "incomplete": wire.pack(good[:4]),
    }
    for cause, data in refused.items():
        assert response_to(sandbox, data) is None, cause
        eventually(lambda cause=cause: cause in log(sandbox))
    assert peak() - before < 5 * wire.LONGEST_REQUEST


def test_nonsense_for_a_build_does_not_replace_the_daemon(sandbox, drifted):
    drifted.drift(env=ON_DEMAND)
    eventually(lambda: sandbox.daemon_status()["running"])
    for nonsense in (b"HTTP/1.1", b"9" * 5000, b"\xff"):
        assert response_to(sandbox, wire.pack([wire.RUN, nonsense])) == [wire.DIRECT]


class Impostor:
    """It listens in the daemon's place, and gives each client `response`."""

    def __init__(self, sandbox):
        sandbox.daemon_directory.mkdir(mode=0o700)
        self.path, self.response, self.is_endless = str(sandbox.daemon_directory / places.SOCKET_NAME), b"", False
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(self.path)
        self._listener.listen()
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def _serve(self):
        with suppress(OSError):
            while True:
                with self._listener.accept()[0] as connection, suppress(OSError):
                    wire.receive(connection, wire.LONGEST_REQUEST, 60)
                    connection.sendall(self.response)
                    while self.is_endless:
                        connection.sendall(self.response)

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._listener.close()


@pytest.fixture
def impostor(sandbox):
    with closing(Impostor(sandbox)) as made:
        yield made


@pytest.mark.parametrize("seed", SEEDS)
def test_each_reader_refuses_a_random_response_in_its_own_way(sandbox, impostor, seed):
    chance, reply, outcomes = random.Random(seed), wire.Reply(1, b"out", b"err"), set()
    reply.writes = [Write("/nowhere/a", b"new"), Write("/nowhere/b", None, b"old")]
    status = msgspec.json.encode(control.Status(1, build(), 0, False, ["/a"]))
    for _ in range(500):
        impostor.response = mutated(chance, [wire.DONE, *reply.encode()])
        try:
            decoded = wire.Reply.decode(wire.run(wire.Request(["check"], "/", sandbox.env))[1:])
            assert 0 <= decoded.status <= 255
            outcomes.add("reply")
        except OSError:
            outcomes.add("no reply")
        impostor.response = mutated(chance, [wire.DONE, status])
        outcomes.add("status" if control.status(sandbox.env) else "no status")
        impostor.response = mutated(chance, [wire.DONE, b'{"repos":[],"config_error":"none"}'])
        try:
            outcomes.add(type(shared.read_listing(impostor.path)).__name__)
        except HaftError:
            outcomes.add("no listing")
    assert outcomes == {"reply", "no reply", "status", "no status", "Listing", "no listing"}


def test_a_client_that_is_told_nonsense_runs_the_command_itself(sandbox, drifted, impostor):
    expected, stray = truth(drifted, "check"), os.fsencode(drifted.path / "stray")
    done = [wire.DONE, b"0", b"", b""]
    responses = {
        "no reply": wire.pack([wire.DONE]),
        "a status that is no number": wire.pack([wire.DONE, b"fine", b"", b""]),
        "a status that would wrap to 0": wire.pack([wire.DONE, b"256", b"", b""]),
        "an unknown write": wire.pack([*done, b"what", stray, b"x", b""]),
        "a write to no path": wire.pack([*done, b"new", stray + b"\0", b"x", b""]),
        "no lock": wire.pack([wire.LOCK]),
        "a lock for ever": wire.pack([wire.LOCK, os.fsencode(drifted.path / ".git/haft/lock")]),
        "too long": (wire.LONGEST_RESPONSE + 1).to_bytes(4),
        "heartbeats for ever": wire.HEARTBEAT,
    }
    for name, impostor.response in responses.items():
        impostor.is_endless = name in {"too long", "heartbeats for ever"}
        answer = drifted.haft("check", status=1, env={**ON_DEMAND, "CI": "1"}, timeout=120)
        assert (answer.stdout, answer.stderr, os.path.exists(stray)) == (expected, "", False), name


def test_a_message_that_trickles_in_is_given_up():
    ours, theirs = socket.socketpair()
    stop = threading.Event()

    def trickle():
        theirs.sendall((1 << 20).to_bytes(4))
        while not stop.wait(0.01):
            theirs.sendall(b"x")

    with ours, theirs, ThreadPoolExecutor() as pool:
        pool.submit(trickle)
        try:
            with pytest.raises(TimeoutError, match="too long"):
                wire.receive(ours, 1 << 20, 0.1)
        finally:
            stop.set()
