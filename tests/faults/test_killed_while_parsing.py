"""A first run parses many records in worker processes, which inherit its lock and its output."""

import os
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
    with subprocess.Popen(words, cwd=repo.path, env=sandbox.env, start_new_session=True, **pipes) as command:
        try:
            while not (workers := set(members(command.pid)) - {command.pid}) or len(workers) < min(os.cpu_count(), 2):
                if command.poll() is not None:
                    pytest.skip("it had ended before its workers were seen")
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
