"""Starting, stopping and asking after the daemon, from outside it."""

import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec

from haft import build, system, wire, writes
from haft.errors import HaftError

LOCK_NAME = "daemon.lock"
_LONGEST_LOG = 1 << 20
_START_TIMEOUT = 30.0


class Status(msgspec.Struct, frozen=True):
    pid: int
    build: str
    requests: int
    on_demand: bool
    checkouts: list[str]


def prepare(env: dict[str, str]) -> str:
    """The daemon's directory, made if need be."""
    if not system.HAS_DAEMON:
        raise HaftError("the daemon runs on Linux and macOS only", "Every other command works without it")
    directory = system.daemon_directory(env)
    os.makedirs(directory, mode=0o700, exist_ok=True)
    if not system.is_private(directory):
        raise HaftError(f"{directory} is not a directory that only you can enter", "Remove it, or `chmod 700` it")
    return directory


def log_file(env: dict[str, str]) -> str:
    return os.path.join(prepare(env), "daemon.log")


def status(env: dict[str, str]) -> Status | None:
    """What the daemon says of itself, or None if it does not answer."""
    try:
        verdict, *fields = wire.ask(prepare(env), [wire.STATUS, build().encode()])
        return msgspec.json.decode(fields[0], type=Status) if verdict == wire.DONE else None
    except (OSError, msgspec.DecodeError):
        return None


def holder(env: dict[str, str]) -> int | None:
    """The pid of the daemon, whether it answers or not. Its lock proves that the pid is still its own."""
    path = os.path.join(prepare(env), LOCK_NAME)
    try:
        os.close(system.lock(path, wait=False))
    except BlockingIOError:
        pid = writes.read(path) or b""
        return int(pid) if pid.isdigit() else None
    return None


def spawn(env: dict[str, str], *options: str) -> None:
    """Start a daemon in the background. It gets none of the variables that git gives to a hook."""
    log = log_file(env)
    with suppress(FileNotFoundError):
        if os.path.getsize(log) > _LONGEST_LOG:
            os.replace(log, log + ".1")
    clean = {name: value for name, value in env.items() if not name.startswith("GIT_")}
    system.spawn_detached(system.own_command("daemon", "run", *options), clean, log)


def start(env: dict[str, str], *options: str) -> Status:
    """Have this build's daemon running, in place of one that is hung or of another build."""
    if (found := status(env)) and found.build == build():
        return found
    stop(env)
    spawn(env, *options)
    if not _wait(lambda: status(env) is not None, _START_TIMEOUT) or not (found := status(env)):
        raise HaftError("the daemon did not start", f"See {log_file(env)}")
    return found


def stop(env: dict[str, str]) -> int | None:
    """End the daemon, by force if it is hung. Returns the pid that it had."""
    if (pid := holder(env)) is None:
        return None
    for signals in ((signal.SIGTERM, signal.SIGCONT), (signal.SIGKILL,)):
        with suppress(ProcessLookupError):
            for number in signals:
                os.kill(pid, number)
        if _wait(lambda: holder(env) != pid, 5.0):
            return pid
    raise HaftError(f"the daemon (pid {pid}) does not end", "See whether it is stuck on a network file system")


def _wait(done: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not done():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
