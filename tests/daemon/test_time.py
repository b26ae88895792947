"""Time alone changes the daemon's answers, with no file event."""

import subprocess
import sys

import pytest

from haft.records import dates
from tests.sandbox import eventually, evidence, record

# The daemon, with a clock that runs on from whatever time a file gives.
CONTROLLED = """
import os, sys, time
from haft.cli.serve import serve
from haft.daemon import server
server.CLOCK_CHECK = 0.1
start = time.monotonic()
def clock():
    with open(sys.argv[1]) as file:
        return int(int(file.read()) + time.monotonic() - start)
serve(dict(os.environ), 86400, None, None, on_demand=False, clock=clock)
"""


@pytest.fixture
def set_clock(sandbox):
    def set_to(time):
        sandbox.top.write("clock.new", str(dates.parse(time)))
        (sandbox.directory / "clock.new").replace(sandbox.directory / "clock")

    set_to("2040-01-01")
    with (sandbox.directory / "log").open("w") as log:
        daemon = subprocess.Popen(
            [sys.executable, "-c", CONTROLLED, sandbox.directory / "clock"], env=sandbox.env, stderr=log
        )
    del sandbox.env["HAFT_DAEMON"]
    eventually(lambda: sandbox.daemon_status()["running"])
    yield set_to
    daemon.terminate()
    daemon.wait()


@pytest.fixture
def due(repo):
    claim = "claims:\n  - id: fast\n    claim: Fast\n    verify_after: 2040-06-01\n"
    repo.write(".haft/decisions/d.md", record("d", "src/cache.py", extra=claim))
    repo.write(".haft/evidence/e.md", evidence("d", extra="valid_until: 2040-06-01\n"))
    repo.commit()
    repo.haft("hooks", "install")
    return repo


@pytest.mark.parametrize("time", ["2040-06-01T23:59:56Z", "2041-01-01"], ids=["reached", "jumped over"])
def test_it_wakes_at_a_deadline_and_the_next_commit_is_told_once(sandbox, due, set_clock, time):
    assert due.errors() == []
    set_clock(time)
    eventually(lambda: all(kind in sandbox.top.read("log") for kind in ("evidence_expired", "claim_overdue")))
    assert sorted(found["kind"] for found in due.errors()) == ["claim_overdue", "evidence_expired", "low_trust"]
    assert [line.split()[1] for line in due.commit().splitlines()] == ["OVERDUE", "EXPIRED"]
    assert due.commit() == ""
    set_clock("2040-01-01")
    assert due.errors() == []
