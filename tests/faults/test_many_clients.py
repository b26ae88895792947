import fcntl
import shutil
import sys
import termios
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

from haft import build, wire
from haft.daemon.server import MOST_CLIENTS
from tests.daemon.clients import CACHE, OFF, ask, connect, errors, exchange, log, truth
from tests.sandbox import eventually, record


def request(repo, *words):
    return wire.pack(
        [wire.RUN, build().encode(), *wire.Request(list(words), str(repo.path), repo.sandbox.env).encode()]
    )


def unread(connection):
    return int.from_bytes(fcntl.ioctl(connection, termios.FIONREAD, bytes(4)), sys.byteorder)


def test_fifty_readers_and_writers_at_once(sandbox, drifted, daemon):
    files = [f"src/file{number}.py" for number in range(12)]
    drifted.write_all(dict.fromkeys(files, "1"))
    errors(drifted)
    with ThreadPoolExecutor(50) as pool:
        writers, readers = [], []
        for number in range(50):
            env = {} if number % 10 else OFF
            if number % 4 == 0 and number < 4 * len(files):
                writers.append(pool.submit(drifted.haft, "bind", "cache", files[number // 4], env=env))
            else:
                readers.append(pool.submit(drifted.drift, env=env))
    assert [each.result().stderr for each in writers] == [""] * 12
    assert [each.result() for each in readers] == [CACHE] * 38
    assert sorted(drifted.decision("cache")["bindings"]) == sorted(["src/cache.py", *files])
    assert ask(drifted, "check", "--json") == truth(drifted, "check", "--json")
    assert "Traceback" not in log(sandbox)


def test_a_reader_never_sees_the_second_of_a_writers_files_without_the_first(drifted, shim):
    shutil.rmtree(drifted.path / ".git/haft")
    shim.after("--others", f"haft -C {drifted.path} bind cache src/retry.py")
    assert (drifted.drift(), shim.has_acted) == (CACHE, True)


def test_more_idle_clients_than_there_is_room_for(sandbox, drifted, daemon):
    with ExitStack() as held:
        idle = [held.enter_context(connect(sandbox)) for _ in range(MOST_CLIENTS + 20)]
        assert drifted.drift() == CACHE
        for connection in idle:
            while connection.recv(1000):
                pass
        assert errors(drifted) == CACHE


def test_one_that_talks_another_protocol_or_never_stops(sandbox, drifted, daemon):
    for chunk in (b"GET / HTTP/1.0\r\n\r\n", bytes(4096)):
        with connect(sandbox) as noisy, suppress(ConnectionError):
            for _ in range(100_000):
                noisy.sendall(chunk)
            raise AssertionError("it was not dropped")
    assert errors(drifted) == CACHE


def test_one_that_never_reads_a_long_reply(sandbox, drifted, daemon):
    drifted.write(".haft/decisions/long.md", record("long", status="active") + "Words. " * 100_000)
    with connect(sandbox) as deaf:
        deaf.sendall(request(drifted, "show", "long", "--json"))
        eventually(lambda: unread(deaf) > 4096)
        assert errors(drifted) == CACHE
        eventually(lambda: "dropped a client: timed out" in log(sandbox))


def test_one_that_never_reads_its_heartbeats(sandbox, drifted, daemon, shim):
    """Linux has a sender with a timeout wait once some 70 small messages are unread."""
    shim.hold("diff-files")
    with connect(sandbox) as deaf:
        deaf.sendall(request(drifted, "check"))
        eventually(lambda: unread(deaf) > 80 * len(wire.HEARTBEAT))
        assert exchange(sandbox, wire.STATUS, b"")[0] == wire.DONE
        shim.release()
        assert wire.receive(deaf, 1 << 20, 60)[0] == wire.DONE
