"""The work trees in which this user has run a command. Each is a small file, so noting one needs no lock."""

import os
from collections.abc import Mapping
from contextlib import suppress

from blake3 import blake3

from haft import system, writes
from haft.records import layout


def home(env: Mapping[str, str]) -> str:
    return os.path.join(system.state_directory(env), "haft", "recall")


def key(root: str) -> str:
    return blake3(os.fsencode(root)).hexdigest(10)


def note(env: Mapping[str, str], root: str) -> None:
    if not os.path.exists(file := _file(env, root)):
        with suppress(OSError):
            for directory in (os.path.dirname(home(env)), home(env)):
                os.makedirs(directory, mode=0o700, exist_ok=True)
            writes.replace(file, os.fsencode(root))


def known(env: Mapping[str, str]) -> list[str]:
    """Those that are still there. The others are forgotten."""
    roots = []
    with suppress(OSError):
        for entry in list(os.scandir(os.path.join(home(env), "projects"))):
            root = os.fsdecode(writes.read(entry.path) or b"")
            if root and os.path.lexists(os.path.join(root, ".git")):
                roots.append(root)
            elif root:
                with suppress(OSError):
                    os.unlink(entry.path)
    return sorted(set(roots))


def stamp(root: str) -> str:
    """Changes whenever a record does. It costs far less than opening the repository."""
    seen, pending = blake3(), [os.path.join(root, name) for name in layout.ROOTS]
    for directory in pending:
        with suppress(OSError), os.scandir(directory) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    status = entry.stat(follow_symlinks=False)
                    seen.update(
                        b"%b %d %d %d" % (os.fsencode(entry.name), status.st_ino, status.st_size, status.st_ctime_ns)
                    )
                elif entry.name not in {"baselines", "evidence", "refresh"}:
                    pending.append(entry.path)
    return seen.hexdigest(12)


def _file(env: Mapping[str, str], root: str) -> str:
    return os.path.join(home(env), "projects", key(root))
