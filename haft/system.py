"""Every call that depends on the platform.

The client imports this module on each run, so other imports wait until they are needed.
"""

import os
import sys

TYPE_CHECKING = False  # Importing `typing` would cost the client more than all else.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping
    from contextlib import AbstractContextManager
    from typing import Any

HAS_DAEMON = sys.platform != "win32"
HAS_INOTIFY = sys.platform == "linux"
SOCKET_NAME = "daemon.sock"
SHARED_SOCKET = "/run/haft/shared.sock"
_SO_PEERGROUPS = 59
_M_ARENA_MAX = -8
_LOCAL_FILE_SYSTEMS = (
    "bcachefs", "btrfs", "ecryptfs", "exfat", "ext2", "ext3", "ext4", "f2fs", "jfs", "nilfs2", "ntfs3", "overlay",
    "ramfs", "reiserfs", "rootfs", "tmpfs", "vfat", "xfs", "zfs",
)  # fmt: skip
_LONGEST_SOCKET_PATH = 107 if sys.platform == "linux" else 103


def home(env: Mapping[str, str]) -> str:
    return env.get("HOME") or os.path.expanduser("~")


def state_directory(env: Mapping[str, str]) -> str:
    return env.get("XDG_STATE_HOME") or os.path.join(home(env), ".local/state")


def config_directory(env: Mapping[str, str]) -> str:
    return env.get("XDG_CONFIG_HOME") or os.path.join(home(env), ".config")


def is_daemon_off(env: dict[str, str]) -> bool:
    return not HAS_DAEMON or env.get("HAFT_DAEMON", "").lower() == "off"


def daemon_directory(env: dict[str, str]) -> str:
    """Where this user's daemon keeps its socket, lock and log."""
    directory = os.path.abspath(os.path.join(env.get("XDG_RUNTIME_DIR") or state_directory(env), "haft"))
    if len(os.fsencode(f"{directory}/{SOCKET_NAME}")) <= _LONGEST_SOCKET_PATH:
        return directory
    from zlib import crc32

    return f"/tmp/haft-{os.getuid()}-{crc32(os.fsencode(directory)):08x}"


def is_private(directory: str) -> bool:
    """Whether this is a real directory that only this user can enter."""
    status = os.lstat(directory)
    return status.st_uid == os.getuid() and status.st_mode & 0o170077 == 0o040000


def lock(path: str, *, wait: bool = True) -> int:
    """Lock a file until the returned descriptor is closed or the process ends, however it ends.

    Without `wait`, a lock that someone else holds raises BlockingIOError.
    """
    os.makedirs(os.path.dirname(path), exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BaseException:
        os.close(descriptor)
        raise
    return descriptor


def unlock(descriptor: int) -> None:
    """Release a lock, also for the processes that were handed it."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_UN)
    os.close(descriptor)


class Locked:
    """Holds a lock for the length of a `with` block, and gives its descriptor."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __enter__(self) -> int:
        self._descriptor = lock(self._path)
        return self._descriptor

    def __exit__(self, *_: object) -> None:
        unlock(self._descriptor)


def peer_is_this_user(descriptor: int, *, or_in_group: int | None = None) -> bool:
    """Whether the other end of a connected Unix socket runs as this user, or else in some group."""
    import socket
    import struct

    with socket.fromfd(descriptor, socket.AF_UNIX, socket.SOCK_STREAM) as connection:
        if sys.platform == "linux":
            _, uid, *groups = struct.unpack("III", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
            if or_in_group is not None:
                groups += memoryview(connection.getsockopt(socket.SOL_SOCKET, _SO_PEERGROUPS, 1024)).cast("I")
        else:
            _, uid, known, *groups = struct.unpack("IIh16I", connection.getsockopt(0, socket.LOCAL_PEERCRED, 76))
            groups = groups[:known]
    return bool(uid == os.getuid()) or (or_in_group is not None and (or_in_group in groups or uid == 0))


def group_id(name: str) -> int | None:
    import grp

    try:
        return int(name) if name.isdecimal() else grp.getgrnam(name).gr_gid
    except KeyError:
        return None


def lacks_events(path: str) -> str:
    """The type of a path's file system if its files can change with no event here, as a network's can. Else ""."""
    import re

    try:
        with open("/proc/self/mountinfo", "rb") as file:
            # A line reads "<id> <parent> <device> <root> <mount point> ... - <type> ...", with spaces as \040.
            mounts = [(line.split(b" ")[4], line.partition(b" - ")[2].split(b" ")[0]) for line in file]
    except OSError:
        return ""
    inside = re.sub(rb"[ \t\n\\]", lambda found: b"\\%03o" % ord(found[0]), os.fsencode(path)) + b"/"
    above = [(point, kind) for point, kind in mounts if inside.startswith(point.rstrip(b"/") + b"/")]
    # Of two mounts at one place, the later hides the earlier.
    _, kind = max(reversed(above), key=lambda mount: len(mount[0]), default=(b"", b""))
    return "" if kind.decode() in _LOCAL_FILE_SYSTEMS else kind.decode()


def watch_limit() -> int:
    with open("/proc/sys/fs/inotify/max_user_watches", "rb") as file:
        return int(file.read())


def watches_in_use() -> int:
    """The inotify watches of this user's processes."""
    from contextlib import suppress
    from glob import iglob

    used = 0
    for link in iglob("/proc/[0-9]*/fd/*"):
        with suppress(OSError):
            if os.readlink(link) == "anon_inode:inotify" and os.lstat(link).st_uid == os.getuid():
                with open(link.replace("/fd/", "/fdinfo/"), "rb") as file:
                    used += file.read().count(b"inotify wd:")
    return used


def desktop_notice(title: str, body: str) -> list[str]:
    """The command that shows a notice. The texts are its arguments, never part of a script."""
    if sys.platform == "darwin":
        script = ("on run a", "display notification (item 2 of a) with title (item 1 of a)", "end run")
        return ["osascript", *(word for line in script for word in ("-e", line)), title, body]
    return ["notify-send", "--app-name=haft", "--", title, body]


def wait_out(since: float, seconds: float) -> None:
    """Return once a file's time stamp is that old. One from the future is not waited for."""
    import time

    if 0 <= (age := time.time() - since) < seconds:
        time.sleep(seconds - age)


def can_share(jobs: int) -> bool:
    """Whether there are enough jobs for more processes, and forking is safe."""
    import threading

    return jobs >= 100 and sys.platform == "linux" and threading.active_count() == 1


def workers(jobs: int) -> AbstractContextManager[Callable[..., Iterable[Any]]]:
    """A `map` that uses every core, if it `can_share`."""
    from contextlib import contextmanager, nullcontext

    if not can_share(jobs):
        return nullcontext(map)

    @contextmanager
    def pool() -> Iterator[Callable[..., Iterable[Any]]]:
        import signal
        from concurrent.futures import ProcessPoolExecutor
        from functools import partial
        from multiprocessing import get_context

        with ProcessPoolExecutor(min(os.cpu_count() or 1, 8), get_context("fork"), _end_with_parent) as executor:
            # The first job starts them all. They inherit this mask, so Ctrl-C is for this process alone.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            try:
                executor.submit(int)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            yield partial(executor.map, chunksize=min(jobs // 50, 20))

    return pool()


def _end_with_parent() -> None:
    """A worker whose parent is killed would wait for ever, with the parent's lock and its output still open."""
    import threading
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def release_memory() -> None:
    """Hand freed memory back. glibc keeps large blocks, such as the ones that loading a repository goes through."""
    import ctypes

    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def share_one_heap() -> None:
    """Call this before any thread starts. glibc would give each its own, and never hand back the top of those."""
    import ctypes

    if sys.platform == "linux" and (configure := getattr(ctypes.CDLL(None), "mallopt", None)):
        configure(_M_ARENA_MAX, 1)


def own_command(*arguments: str) -> list[str]:
    """The command line that runs this installation. `-P` keeps the current directory off the import path."""
    return [sys.executable, "-P", "-m", "haft", *arguments]


def spawn_detached(command: list[str], env: dict[str, str], log: str, descriptor: int) -> int:
    """Start a process that outlives this one and shares only `descriptor` with it. Returns its pid."""
    import subprocess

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
