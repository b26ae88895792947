import sys
from pathlib import Path

from tests.daemon.clients import CACHE, ON_DEMAND
from tests.sandbox import eventually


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
    own = {"haft", "haft.client", "haft.system", "haft.system.bare", "haft.system.places", "haft.wire"}
    assert extra <= {*own, "_socket", "time"}
