"""Runs a program that nobody is watching, for a limited time."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

_GRACE = 2.0
_LONGEST_COMPLAINT = 1 << 16

_running: dict[subprocess.Popen[bytes], bool] = {}
stopping = threading.Event()


class Done(NamedTuple):
    status: int | None
    """None if its time ran out."""
    out: bytes
    err: str


def run(
    command: list[str], env: Mapping[str, str] | None, seconds: float, feed: bytes = b"", *, may_finish: bool = False
) -> Done:
    """It gets no terminal, so it cannot ask anything. `may_finish` spares it when this process stops."""
    # With a pipe, a process that it left behind would keep this one waiting.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(feed)
        given.seek(0)
        if stopping.is_set():
            return Done(None, b"", "")
        root = os.path.abspath(os.sep)
        process = subprocess.Popen(
            command, stdin=given, stdout=out, stderr=err, env=env, cwd=root, start_new_session=True
        )
        _running[process] = may_finish
        late = threading.Event()

        def give_up() -> None:
            late.set()
            _end(process)

        # `wait(timeout)` polls, which would add up to 50 ms to each run.
        timer = threading.Timer(seconds, give_up)
        timer.daemon = True
        timer.start()
        try:
            status = process.wait()
        finally:
            timer.cancel()
            _end(process)
            del _running[process]
        out.seek(0)
        err.seek(0)
        return Done(
            None if late.is_set() else status, out.read(), err.read(_LONGEST_COMPLAINT).decode(errors="replace")
        )


def stop_all() -> None:
    stopping.set()
    running = dict(_running)
    for process, may_finish in running.items():
        if not may_finish:
            _end(process)
    for process in running:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE)


def _end(process: subprocess.Popen[bytes]) -> None:
    """Ask first, so that git removes its lock files."""
    for is_forced in (False, True):
        if process.returncode is not None:
            return
        with suppress(OSError, subprocess.TimeoutExpired):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL if is_forced else signal.SIGTERM)
            process.wait(_GRACE)


def own_command(*arguments: str) -> list[str]:
    """The command line that runs this installation. `-P` keeps the current directory off the import path."""
    return [sys.executable, "-P", "-m", "haft", *arguments]


def spawn_detached(command: list[str], env: dict[str, str], log: str, descriptor: int) -> int:
    """Start a process that outlives this one and shares only `descriptor` with it. Returns its pid."""

    with open(log, "ab") as output:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=[descriptor],
            cwd="/",
            env=env,
            start_new_session=True,
        )
    process.returncode = 0  # Nobody waits for it.
    return process.pid
