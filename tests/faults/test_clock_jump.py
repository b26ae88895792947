"""libfaketime moves the wall clock of the sandbox's processes, and leaves the monotonic one alone, as a jump does."""

import subprocess
import time

import pytest

from haft.records import dates
from tests import needs
from tests.daemon.clients import OFF, ask, errors, log, truth
from tests.repos.test_scheduled import rows
from tests.sandbox import eventually, evidence, record


@pytest.fixture
def set_clock(sandbox):
    needs.require("libfaketime")

    def set_to(date):
        sandbox.top.write("clock.new", f"{dates.parse(date) - int(time.time()):+}")
        (sandbox.directory / "clock.new").replace(sandbox.directory / "clock")

    set_to("2040-01-01T12:00:00Z")
    sandbox.env |= {
        "LD_PRELOAD": needs.libfaketime(),
        "FAKETIME_TIMESTAMP_FILE": str(sandbox.directory / "clock"),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "FAKETIME_DISABLE_SHM": "1",
        "NO_FAKE_STAT": "1",
        # It would shift the timed waits by which Python's threads take turns.
        "FAKETIME_FORCE_MONOTONIC_FIX": "0",
    }
    return set_to


@pytest.fixture
def daemon(sandbox, set_clock):
    """In the foreground, since `daemon start` and `stop` sleep, which this library breaks."""
    del sandbox.env["HAFT_DAEMON"]
    sandbox.daemon_directory.mkdir(mode=0o700, exist_ok=True)
    with (sandbox.daemon_directory / "daemon.log").open("w") as output:
        process = subprocess.Popen([sandbox.scripts / "haft", "daemon", "run"], env=sandbox.env, stderr=output)
    eventually(lambda: sandbox.daemon_status()["running"])
    yield process
    process.kill()
    process.wait()


@pytest.fixture
def due(repo):
    claim = "claims:\n  - id: fast\n    claim: Fast\n    verify_after: 2040-06-01\n"
    repo.write(".haft/decisions/d.md", record("d", "src/cache.py", extra=claim))
    repo.write(".haft/evidence/e.md", evidence("d", extra="valid_until: 2040-06-01\n"))
    repo.commit()
    repo.haft("hooks", "install")
    return repo


def test_each_answer_is_for_the_time_at_which_it_is_asked(sandbox, due, set_clock, daemon):
    for date, number in (("2040-01-01", 0), ("2041-01-01", 3), ("2001-01-01", 0)):
        set_clock(date)
        assert ask(due, "check", "--json") == truth(due, "check", "--json")
        assert len(errors(due)) == number


@pytest.mark.parametrize("date", ["2040-06-01T23:59:57Z", "2041-01-01"], ids=["reached", "jumped over"])
def test_the_daemon_wakes_at_a_deadline_and_the_next_commit_is_told_once(sandbox, due, set_clock, daemon, date):
    assert errors(due) == []
    set_clock(date)
    sandbox.daemon_status()  # Any connection has it look at the clock, which spares a wait.
    eventually(lambda: all(kind in log(sandbox) for kind in ("evidence_expired", "claim_overdue")))
    assert [line.split()[1] for line in due.commit().splitlines()] == ["OVERDUE", "EXPIRED"]
    assert due.commit() == ""


def test_the_runs_of_a_century_are_not_gone_through(sandbox, due, set_clock, daemon):
    """Nothing connects, so the schedule meets the jump before the daemon has looked at the clock."""
    due.haft("repos", "add", ".", "--cron", "@yearly", env=OFF)
    eventually(lambda: rows(sandbox)[0]["last_scan"])
    set_clock("2140-01-01T12:00:00Z")
    eventually(lambda: rows(sandbox)[0]["last_scan"] > "2140")


def test_scheduled_scans_follow_it_both_ways(sandbox, due, set_clock, daemon):
    def scanned(year):
        sandbox.daemon_status()
        return (row := rows(sandbox)[0])["last_scan"] and row["last_scan"].startswith(year) and row

    due.haft("repos", "add", due.path.as_uri(), "--cron", "@monthly")
    for year, number in (("2040", 0), ("2041", 3), ("2039", 0)):
        set_clock(f"{year}-01-15")
        assert eventually(lambda year=year: scanned(year))["errors"] == number
    daemon.terminate()
    daemon.wait()
    set_clock("2030-01-01")
    assert sandbox.top.json("repos", "list", env=OFF)["repos"][0]["overdue"]
