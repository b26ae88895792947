"""Starting, stopping and asking after the daemon, from outside it."""

import os
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec

from haft import build, processes, wire, writes
from haft.errors import HaftError
from haft.git.program import FOR_THE_NETWORK
from haft.system import locks, places

_LOCK_NAME = "daemon.lock"
_KEPT = (*FOR_THE_NETWORK, "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
_LONGEST_LOG = 1 << 20
_START_TIMEOUT = 30.0
_GRACE = 2.0
"""Seconds for a daemon that is starting to answer, or for one that is stopping to end."""


class Status(msgspec.Struct, frozen=True):
    pid: int
    build: str
    requests: int
    on_demand: bool
    checkouts: list[str]
    is_managed: bool = False


def prepare(env: dict[str, str]) -> str:
    """The daemon's directory, made if need be."""
    if not places.HAS_DAEMON:
        raise HaftError("the daemon runs on Linux and macOS only", "Every other command works without it")
    directory = places.daemon_directory(env)
    os.makedirs(directory, mode=0o700, exist_ok=True)
    if not places.is_private(directory):
        raise HaftError(f"{directory} is not a directory that only you can enter", "Remove it, or `chmod 700` it")
    return directory


def log_file(env: dict[str, str]) -> str:
    return os.path.join(prepare(env), "daemon.log")


def status(env: dict[str, str]) -> Status | None:
    """What the daemon says of itself, or None if it does not answer."""
    with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        match wire.ask(prepare(env), [wire.STATUS, build().encode()]):
            case [wire.DONE, text]:
                return msgspec.json.decode(text, type=Status)
    return None


def is_listening(env: dict[str, str]) -> bool:
    """Whether a daemon holds the socket, or systemd does so for one."""
    with suppress(OSError), socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(wire.SILENCE)
        probe.connect(os.path.join(prepare(env), places.SOCKET_NAME))
        return True
    return False


def claim(env: dict[str, str]) -> int | None:
    """Take the lock that makes a process this user's one daemon, or return None if it is taken."""
    try:
        descriptor = locks.lock(os.path.join(prepare(env), _LOCK_NAME), wait=False)
    except BlockingIOError:
        return None
    os.ftruncate(descriptor, 0)
    return descriptor


def sign(lock: int, pid: int) -> None:
    os.pwrite(lock, b"%d" % pid, 0)


def holder(env: dict[str, str]) -> int | None:
    """The pid of the daemon, whether it answers or not. Its lock proves that the pid is still its own."""
    if (lock := claim(env)) is not None:
        os.close(lock)
        return None
    pid = writes.read(os.path.join(prepare(env), _LOCK_NAME)) or b""
    return int(pid) if pid.isdigit() else None


def spawn(env: dict[str, str], *options: str) -> bool:
    """Start a daemon in the background, unless there is one. It gets none of the variables that git gives a hook.

    The lock is taken here and handed down, so the commands that run while it starts do not start more.
    """
    if (lock := claim(env)) is None:
        return False
    try:
        # On a full disk this fails, where signing afterwards would leave a daemon that nobody can stop.
        os.pwrite(lock, b" ", 0)
        log = log_file(env)
        with suppress(FileNotFoundError):
            if os.path.getsize(log) > _LONGEST_LOG:
                os.replace(log, log + ".1")
        clean = {name: value for name, value in env.items() if not name.startswith("GIT_") or name.startswith(_KEPT)}
        command = processes.own_command("daemon", "run", f"--lock={lock}", *options)
        sign(lock, processes.spawn_detached(command, clean, log, lock))
    finally:
        os.close(lock)
    return True


def start(env: dict[str, str], *options: str) -> Status:
    """Have this build's daemon running, in place of one that is hung or of another build."""
    _wait(lambda: status(env) is not None or (holder(env) is None and not is_listening(env)), _GRACE)
    if (found := status(env)) and found.build == build():
        return found
    stop(env)
    # systemd starts the next one itself, and one started here would take its socket away.
    if is_listening(env) and _wait(lambda: status(env) is not None, _START_TIMEOUT) and (found := status(env)):
        return found
    _wait(lambda: spawn(env, *options) or holder(env) is not None, _GRACE)
    _wait(lambda: status(env) is not None or holder(env) is None, _START_TIMEOUT)
    if not (found := status(env)):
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
        if _wait(lambda: holder(env) != pid, _GRACE):
            return pid
    raise HaftError(f"the daemon (pid {pid}) does not end", "See whether it is stuck on a network file system")


def _wait(done: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not done():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
