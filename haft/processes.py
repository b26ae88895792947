"""Runs other programs. No other module imports `subprocess`, and every program starts in `_launch`."""

import os
import subprocess
import sys
import threading
from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack, suppress
lazy import signal
lazy import tempfile  # It is slow to import, and `check` needs only pipes.
lazy from typing import IO

type _Env = Mapping[str, str] | None
type _Stream = IO[bytes] | int | None

_SECONDS_TO_END = 2.0
_LONGEST_COMPLAINT = 1 << 16
_CHUNK_SIZE = 1 << 16

_may_finish: dict[subprocess.Popen[bytes], bool] = {}
"""The programs that `run` is waiting for, and whether `stop_all` spares each."""
stopping = threading.Event()


class Done:
    """How a program ended, and what it printed. `status` is None if its time ran out."""

    __slots__ = ("out", "raw_err", "status")

    def __init__(self, status: int | None, out: bytes = b"", raw_err: bytes = b"") -> None:
        self.status = status
        self.out = out
        self.raw_err = raw_err

    @property
    def err(self) -> str:
        return self.raw_err.decode(errors="replace")


def _launch(
    command: Sequence[str],
    env: _Env,
    streams: Sequence[_Stream],
    *,
    directory: str | None = None,
    descriptors: Sequence[int] = (),
    own_session: bool = False,
) -> subprocess.Popen[bytes]:
    """The program inherits only its three streams and `descriptors`.

    In a session of its own it has no terminal, and it leads a process group that can be ended as a whole.
    """
    stdin, stdout, stderr = streams
    return subprocess.Popen(
        command,
        env=env,
        cwd=directory,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        pass_fds=descriptors,
        start_new_session=own_session,
    )


class Piped:
    """A running program that talks to this process through pipes, which is the fastest way."""

    def __init__(self, command: Sequence[str], env: _Env) -> None:
        self._process = _launch(command, env, [subprocess.PIPE] * 3)

    def wait(self, feed: bytes = b"") -> Done:
        out, err = self._process.communicate(feed)
        return Done(self._process.returncode, out, err)

    def chunks(self) -> Generator[bytes]:
        """Its output as it comes. Call `wait` or `kill` afterwards."""
        assert self._process.stdout
        while chunk := os.read(self._process.stdout.fileno(), _CHUNK_SIZE):
            yield chunk

    def kill(self) -> None:
        self._process.kill()
        self._process.communicate()


class Spooled:
    """A running program whose input and output are temporary files.

    Unlike with pipes, it can finish if this process dies, and a child that it leaves behind keeps nobody waiting.
    """

    def __init__(
        self,
        command: Sequence[str],
        env: _Env,
        feed: bytes,
        *,
        directory: str,
        descriptors: Sequence[int] = (),
        own_session: bool = False,
    ) -> None:
        with ExitStack() as files:
            streams = [files.enter_context(tempfile.TemporaryFile()) for _ in range(3)]
            given, self._out, self._err = streams
            given.write(feed)
            given.seek(0)
            self.process = _launch(
                command, env, streams, directory=directory, descriptors=descriptors, own_session=own_session
            )
            self._files = files.pop_all()

    def wait(self, longest_err: int = -1) -> Done:
        with self._files:
            status = self.process.wait()
            self._out.seek(0)
            self._err.seek(0)
            return Done(status, self._out.read(), self._err.read(longest_err))


def run(command: list[str], env: _Env, seconds: float, feed: bytes = b"", *, may_finish: bool = False) -> Done:
    """Run a program that nobody is watching, for a limited time.

    It gets no terminal, so it cannot ask anything. With `may_finish`, `stop_all` does not end it.
    """
    if stopping.is_set():
        return Done(None)
    program = Spooled(command, env, feed, directory=os.path.abspath(os.sep), own_session=True)
    process = program.process
    _may_finish[process] = may_finish
    is_late = threading.Event()

    def give_up() -> None:
        is_late.set()
        _end_group(process)

    # `wait(timeout)` polls, which would add up to 50 ms to each run.
    timer = threading.Timer(seconds, give_up)
    timer.daemon = True
    timer.start()
    try:
        done = program.wait(_LONGEST_COMPLAINT)
    finally:
        timer.cancel()
        _end_group(process)
        del _may_finish[process]
    if is_late.is_set():
        done.status = None
    return done


def stop_all() -> None:
    """End the programs that `run` is waiting for, and let it start no more."""
    stopping.set()
    running = dict(_may_finish)
    for process, may_finish in running.items():
        if not may_finish:
            _end_group(process)
    for process in running:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_END)


def _end_group(process: subprocess.Popen[bytes]) -> None:
    """Send SIGTERM before SIGKILL, so that git can remove its lock files."""
    for is_forced in (False, True):
        if process.returncode is not None:
            return
        with suppress(OSError, subprocess.TimeoutExpired):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL if is_forced else signal.SIGTERM)
            process.wait(_SECONDS_TO_END)


def run_attended(command: list[str], directory: str, env: _Env = None, *, capture_errors: bool = False) -> Done:
    """Run a program for a user who is waiting. It shares their terminal, so Ctrl-C reaches it.

    Its errors go to the terminal, or with `capture_errors` into `out` with the rest of its output.
    """
    stderr = subprocess.STDOUT if capture_errors else None
    with _launch(command, env, (None, subprocess.PIPE, stderr), directory=directory) as process:
        try:
            out, _ = process.communicate()
        except BaseException:
            process.kill()
            raise
    return Done(process.returncode, out)


def spawn_detached(command: list[str], env: _Env, log: str, descriptor: int) -> int:
    """Start a program that outlives this process and shares only `descriptor` with it. Returns its pid."""
    with open(log, "ab") as output:
        streams = subprocess.DEVNULL, output, output
        process = _launch(command, env, streams, directory="/", descriptors=[descriptor], own_session=True)
    process.returncode = 0  # Nobody waits for it, and `Popen` would warn of that.
    return process.pid


def own_command(*arguments: str) -> list[str]:
    """The command line that runs this installation. `-P` keeps the current directory off the import path."""
    return [sys.executable, "-P", "-m", "haft", *arguments]
