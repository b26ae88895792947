"""Where haft keeps its files and sockets.

The client imports this module on every run, so it loads nothing that Python has not loaded already.
"""

import sys
lazy import os
lazy from collections.abc import Mapping
lazy from zlib import crc32

from haft.system import bare

HAS_DAEMON = sys.platform != "win32"
SOCKET_NAME = "daemon.sock"
SHARED_SOCKET = "/run/haft/shared.sock"
_LONGEST_SOCKET_PATH = 107 if sys.platform == "linux" else 103


def home(env: Mapping[str, str]) -> str:
    return env.get("HOME") or os.path.expanduser("~")


def state_directory(env: Mapping[str, str]) -> str:
    return env.get("XDG_STATE_HOME") or home(env).rstrip("/") + "/.local/state"


def config_directory(env: Mapping[str, str]) -> str:
    return env.get("XDG_CONFIG_HOME") or os.path.join(home(env), ".config")


def is_daemon_off(env: dict[str, str]) -> bool:
    return not HAS_DAEMON or env.get("HAFT_DAEMON", "").lower() == "off"


def daemon_directory(env: dict[str, str]) -> str:
    """Where this user's daemon keeps its socket, lock and log."""
    base = env.get("XDG_RUNTIME_DIR") or state_directory(env)
    directory = f"{base}/haft"
    # Nearly every such path is absolute and plain already, and then `os` need not be imported.
    if not directory.startswith("/") or "//" in directory or "/./" in directory or "/../" in directory:
        directory = os.path.abspath(os.path.join(base, "haft"))
    if len(bare.fsencode(f"{directory}/{SOCKET_NAME}")) <= _LONGEST_SOCKET_PATH:
        return directory

    return f"/tmp/haft-{os.getuid()}-{crc32(os.fsencode(directory)):08x}"


def is_private(directory: str) -> bool:
    """Whether this is a real directory that only this user can enter."""
    status = bare.lstat(directory)
    return status.st_uid == bare.getuid() and status.st_mode & 0o170077 == 0o040000
