"""The work trees in which this user has run a command. Each is a small file, so noting one needs no lock."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
lazy import re

from blake3 import blake3

from haft import writes
from haft.records import layout
from haft.system import places
lazy from haft.engine.workspace import Workspace
lazy from haft.records import adr_folders


def home(env: Mapping[str, str]) -> str:
    return os.path.join(places.state_directory(env), "haft", "recall")


def key(root: str) -> str:
    return blake3(os.fsencode(root)).hexdigest(10)


def note(env: Mapping[str, str], root: str) -> None:
    _keep(env, os.path.join(home(env), "projects", key(root)), root)


def takes_part(env: Mapping[str, str], workspace: Workspace) -> bool:
    """An opt-out is remembered for the clone, since its older branches and other work trees do not have it."""
    config, clone = workspace.catalog.config, os.path.realpath(workspace.repo.common_dir)
    mark = os.path.join(home(env), "private", key(clone))
    if not config.recall:
        _keep(env, mark, clone)
    elif "recall" in config.stated:
        with suppress(OSError):
            os.unlink(mark)
    # A configuration that is not understood may be one that opts out.
    parsed = workspace.catalog.files.get(layout.CONFIG)
    is_unclear = parsed and (parsed.content is None or any(each.key == "recall" for each in parsed.faults))
    return config.recall and not is_unclear and not os.path.exists(mark)


def opt_outs(env: Mapping[str, str]) -> str:
    """Changes whenever a clone opts out, or in again."""
    with suppress(OSError):
        return key("".join(sorted(os.listdir(os.path.join(home(env), "private")))))
    return ""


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
                    os.unlink(_logs_file(env, root))
    return sorted(set(roots))


def note_logs(env: Mapping[str, str], workspace: Workspace) -> None:
    """Where a work tree's ADRs are, which `stamp` could not find without listing all its files."""
    file = _logs_file(env, workspace.repo.root)
    if workspace.adrs.paths or os.path.exists(file):
        _keep(env, file, "\0".join(workspace.adrs.folders))


def _logs_file(env: Mapping[str, str], root: str) -> str:
    return os.path.join(home(env), "logs", key(root))


def stamp(env: Mapping[str, str], root: str) -> str:
    """Changes whenever a record does. It costs far less than opening the repository."""
    seen = blake3(b"%d" % _index_size(root))
    logs = os.fsdecode(writes.read(_logs_file(env, root)) or b"")
    for entry in _record_files(root, list(filter(None, logs.split("\0")))):
        with suppress(OSError):
            status = entry.stat(follow_symlinks=False)
            seen.update(b"%b %d %d %d" % (os.fsencode(entry.name), status.st_ino, status.st_size, status.st_ctime_ns))
    return seen.hexdigest(12)


def _index_size(root: str) -> int:
    """It changes when git is given a new file, which may start a log of ADRs anywhere."""
    git_dir = os.path.join(root, ".git")
    with suppress(OSError):
        if os.path.isfile(git_dir):
            git_dir = os.path.join(root, os.fsdecode(writes.read(git_dir) or b"").removeprefix("gitdir:").strip())
        return os.path.getsize(os.path.join(git_dir, "index"))
    return 0


def _record_files(root: str, logs: list[str]) -> Iterator[os.DirEntry[str]]:
    """Every file whose text may be in the index, and some more."""

    def read(name: str) -> bytes:
        with suppress(OSError):
            return writes.read(os.path.join(root, name)) or b""
        return b""

    # Any quoted word in the configuration may be a folder of ADRs.
    quoted = re.findall(r"""["']([^"'\n]+)["']""", read(layout.CONFIG).decode(errors="replace"))
    if "." in adr_folders.named(read, quoted):
        yield from (entry for entry in _listing(root) if adr_folders.number_of(entry.name))
    pending = [os.path.join(root, name) for name in (*layout.ROOTS, *adr_folders.folders(read, quoted), *logs)]
    files = set(filter(layout.is_document, pending))
    for directory in sorted(set(map(os.path.dirname, files))):
        yield from (entry for entry in _listing(directory) if entry.path in files)
    for directory in pending:
        for entry in _listing(directory):
            if not entry.is_dir(follow_symlinks=False):
                yield entry
            elif entry.name not in {"baselines", "evidence", "refresh"}:
                pending.append(entry.path)


def _listing(directory: str) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(directory) as entries:
        return list(entries)
    return []


def _keep(env: Mapping[str, str], file: str, path: str) -> None:
    with suppress(OSError):
        if writes.read(file) != os.fsencode(path):
            for directory in (os.path.dirname(home(env)), home(env)):
                os.makedirs(directory, mode=0o700, exist_ok=True)
            writes.replace(file, os.fsencode(path))
