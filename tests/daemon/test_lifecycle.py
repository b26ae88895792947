import os
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from haft import wire
from tests.sandbox import eventually

ON_DEMAND = {"HAFT_DAEMON": None}
CACHE = [("modified", "src/cache.py")]


@pytest.fixture
def drifted(repo):
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    repo.write("src/cache.py", "2")
    return repo


def test_start_status_and_stop(sandbox, drifted):
    assert sandbox.daemon_status().items() >= {"running": False, "pid": None}.items()
    pid = sandbox.use_daemon()
    assert sandbox.use_daemon() == pid
    assert drifted.drift() == CACHE
    drifted.drift(env={"HAFT_DAEMON": "off"})
    assert sandbox.daemon_status().items() >= {"running": True, "pid": pid, "requests": 1}.items()
    assert sandbox.daemon_directory.stat().st_mode & 0o777 == 0o700
    assert "already" in sandbox.top.haft("daemon", "run", status=2).stderr
    sandbox.top.haft("daemon", "stop")
    assert not sandbox.daemon_status()["running"]


def test_it_starts_on_demand_but_not_in_ci_or_when_off(sandbox, drifted):
    drifted.drift()
    drifted.drift(env={**ON_DEMAND, "CI": "true"})
    assert not sandbox.daemon_directory.exists()
    assert drifted.drift(env=ON_DEMAND) == CACHE
    eventually(lambda: sandbox.daemon_status()["checkouts"] == [str(drifted.path)])


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_hung_daemon_is_done_without(sandbox, drifted, daemon, fault):
    os.kill(daemon, fault)
    assert drifted.drift(env={"CI": "1"}) == CACHE
    drifted.haft("accept", "--all", "--reason", "Fine", env={"CI": "1"})
    assert sandbox.use_daemon() != daemon
    assert drifted.drift() == []


def test_a_daemon_started_by_a_hook_inherits_nothing_of_gits(sandbox, drifted):
    drifted.haft("hooks", "install")
    drifted.git("worktree", "add", "-q", "../linked")
    drifted.git("-C", "../linked", "commit", "-q", "--allow-empty", "-am", "Edit", env=ON_DEMAND)
    pid = eventually(lambda: sandbox.daemon_status()["pid"])
    other = sandbox.repo("other", {"a.py": "1"})
    other.decide("Other", "a.py")
    other.write("a.py", "2")
    assert other.drift(env={**ON_DEMAND, "GIT_DIR": str(drifted.path / ".git")}) == [("modified", "a.py")]
    if sys.platform == "linux":
        assert b"GIT_" not in Path(f"/proc/{pid}/environ").read_bytes().replace(b"GIT_CONFIG_NOSYSTEM", b"")


@pytest.mark.parametrize(
    ("on_demand", "version", "verdict"),
    [(True, b"99.0.0+1", wire.REPLACED), (True, b"0.0.1+1", wire.DIRECT), (False, b"99.0.0+1", wire.DIRECT)],
)
def test_only_a_newer_client_replaces_a_daemon_and_only_one_started_on_demand(
    sandbox, drifted, on_demand, version, verdict
):
    drifted.drift(env=ON_DEMAND) if on_demand else sandbox.use_daemon()
    eventually(lambda: sandbox.daemon_status()["running"])
    assert wire.ask(str(sandbox.daemon_directory), [wire.RUN, version]) == [verdict]
    eventually(lambda: sandbox.daemon_status()["running"] == (verdict == wire.DIRECT))


def test_many_clients_and_bad_ones_do_not_disturb_it(sandbox, drifted, daemon):
    with socket.socket(socket.AF_UNIX) as silent, socket.socket(socket.AF_UNIX) as noisy:
        for client in (silent, noisy):
            client.connect(str(sandbox.daemon_directory / "daemon.sock"))
        noisy.sendall(b"GET / HTTP/1.0\r\n\r\n")
        with ThreadPoolExecutor(20) as pool:
            assert list(pool.map(lambda _: drifted.drift(), range(20))) == [CACHE] * 20
    assert sandbox.daemon_status()["pid"] == daemon


def test_a_socket_that_others_could_replace_is_not_used(sandbox, drifted, daemon):
    sandbox.daemon_directory.chmod(0o777)
    assert drifted.drift() == CACHE
    sandbox.daemon_directory.chmod(0o700)
    assert sandbox.daemon_status()["requests"] == 0


def test_a_long_runtime_path_still_gets_a_socket(sandbox, drifted):
    sandbox.env["XDG_RUNTIME_DIR"] += "/" + "x" * 120
    sandbox.use_daemon()
    assert (drifted.drift(), sandbox.daemon_status()["requests"]) == (CACHE, 1)
    sandbox.close()
    for file in sandbox.daemon_directory.iterdir():
        file.unlink()
    sandbox.daemon_directory.rmdir()


def test_it_runs_no_filter_and_no_monitor(sandbox, repo, daemon):
    spy = f"echo $HAFT_CALLER >> {sandbox.directory}/ran; cat"
    repo.write_all({".gitattributes": "*.py filter=spy\n"})
    repo.decide("Source", "src/")
    repo.commit()
    repo.git("config", "filter.spy.clean", spy)
    repo.git("config", "core.fsmonitor", f"echo monitor >> {sandbox.directory}/ran; false")
    repo.write("src/cache.py", "2")
    assert repo.drift(env={"HAFT_CALLER": "caller"}) == CACHE
    assert set(sandbox.top.read("ran").splitlines()) == {"caller"}


def test_the_client_imports_next_to_nothing(drifted, daemon):
    def imported(*words):
        lines = drifted.run(*words, status=None, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.splitlines()
        return {line.rpartition("|")[2].strip() for line in lines}

    extra = imported("haft", "check") - imported(sys.executable, "-c", "pass")
    assert extra <= {"haft", "haft.client", "haft.errors", "haft.system", "haft.wire", "haft.writes", "_socket", "time"}
