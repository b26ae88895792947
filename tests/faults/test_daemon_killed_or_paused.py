import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.daemon.clients import CACHE, ON_DEMAND, ask, errors, truth
from tests.sandbox import eventually

either_fault = pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "paused"])


@either_fault
def test_between_commands(sandbox, drifted, daemon, fault):
    assert errors(drifted) == CACHE
    os.kill(daemon, fault)
    assert drifted.drift(env={"CI": "1"}) == CACHE
    drifted.haft("accept", "--all", "--reason", "Fine", env={"CI": "1"})
    assert sandbox.use_daemon() != daemon
    assert errors(drifted) == []


@either_fault
def test_while_it_plans_a_write_under_the_clients_lock(sandbox, drifted, daemon, shim, fault):
    errors(drifted)
    # Only a plan asks for the author. Under load the client may have given up already, and ask git itself.
    shim.after("GIT_AUTHOR_IDENT", f"kill -{fault.value} {daemon}")
    drifted.haft("accept", "--all", "--reason", "Fine", env={"CI": "1"})
    assert shim.has_acted
    if fault == signal.SIGSTOP:
        os.kill(daemon, signal.SIGCONT)
        assert errors(drifted) == []
    assert len(drifted.git("ls-files", "--others", ".haft").split()) == 1
    assert drifted.drift(env={"CI": "1"}) == []


def test_killed_while_it_loads_it_is_started_again(sandbox, drifted, daemon, shim):
    shim.hold("diff-files")
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(drifted.haft, "check", "--json", status=1)
        shim.await_held()
        os.kill(daemon, signal.SIGKILL)
        shim.release()
    assert answer.result().stdout == truth(drifted, "check", "--json")
    eventually(lambda: drifted.drift() == CACHE and sandbox.daemon_status()["running"])


def test_paused_it_knows_what_happened_meanwhile(drifted, daemon):
    assert errors(drifted) == CACHE
    os.kill(daemon, signal.SIGSTOP)
    drifted.haft("accept", "--all", "--reason", "Fine")
    drifted.decide("Retry", "src/retry.py")
    drifted.commit()
    drifted.git("mv", "src/retry.py", "src/again.py")
    os.kill(daemon, signal.SIGCONT)
    assert ask(drifted, "check", "--json") == truth(drifted, "check", "--json")
    assert errors(drifted) == [("file_missing", "src/retry.py")]


def test_its_socket_and_lock_are_deleted(sandbox, drifted, daemon):
    try:
        for file in sandbox.daemon_directory.iterdir():
            file.unlink()
        assert drifted.drift(env=ON_DEMAND) == CACHE
        successor = eventually(lambda: sandbox.daemon_status()["running"] and sandbox.daemon_status()["pid"])
    finally:
        os.kill(daemon, signal.SIGTERM)
    assert (successor != daemon, errors(drifted)) == (True, CACHE)
