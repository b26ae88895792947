"""A first run parses many records in worker processes, which inherit its lock and its output."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.sandbox import eventually, record


def members(group):
    found = []
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            name, _, rest = file.read_text().rpartition(")")
            state, _, own_group, *_ = rest.split()
            if int(own_group) == group and state != "Z" and "(python" in name:
                found.append(int(file.parent.name))
    return found


@pytest.mark.needs("linux")
@pytest.mark.parametrize("victim", ["command", "worker", "everyone"])
def test_nothing_is_left_running_and_the_next_answer_is_whole(sandbox, repo, victim):
    padding = "".join(f"key{n}: value\n" for n in range(5))
    repo.write_all({f".haft/decisions/d{n}.md": record(f"d{n}", status="active", extra=padding) for n in range(1600)})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    words = [sandbox.scripts / "haft", "check"]

    def caught_while_parsing():
        """None if it ended before its workers were seen."""
        shutil.rmtree(repo.path / ".git/haft", ignore_errors=True)
        command = subprocess.Popen(words, cwd=repo.path, env=sandbox.env, start_new_session=True, **pipes)
        while command.poll() is None:
            if len(workers := set(members(command.pid)) - {command.pid}) >= min(os.cpu_count(), 2):
                return command, workers
        command.communicate()
        return None

    command, workers = eventually(caught_while_parsing)
    with command:
        try:
            with suppress(ProcessLookupError):
                if victim == "everyone":
                    os.killpg(command.pid, signal.SIGINT)
                else:
                    os.kill(command.pid if victim == "command" else workers.pop(), signal.SIGKILL)
            eventually(lambda: not members(command.pid))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(command.pid, signal.SIGKILL)
        out, err = command.communicate()
    assert "Traceback" not in err
    assert victim != "worker" or "of 1600 decisions are watched" in out
    assert len(repo.json("list", env=sandbox.forked)["decisions"]) == 1600
