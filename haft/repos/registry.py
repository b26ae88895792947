"""The user's configuration file: where it is, and the last good one when it is broken."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from haft import writes
from haft.errors import HaftError
from haft.git.program import without_credentials
from haft.records.model import SIZE_LIMIT
from haft.repos import editing
from haft.repos.settings import Repo, Settings, parse
from haft.system import locks, places
from haft.system.locks import Locked

_PRIVATE = 0o600
_LARGEST = 4 * SIZE_LIMIT


class Loaded(NamedTuple):
    settings: Settings
    fault: str = ""
    """What is wrong with the file. The settings are then the last good ones."""


class Registry:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._home = places.home(env)
        self.file = os.path.join(places.config_directory(env), "haft", "config.toml")
        self.state = os.path.join(places.state_directory(env), "haft", "repos")
        self.last_good = os.path.join(self.state, "last-good.toml")

    def stamp(self) -> object:
        with suppress(OSError):
            status = os.stat(self.file)
            return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size
        return None

    def load(self) -> Loaded:
        # Some editors save a new file, with the default mode.
        with suppress(OSError):
            if os.stat(self.file).st_mode & 0o077:
                os.chmod(self.file, _PRIVATE)
        try:
            content, settings = self._read()
            if not os.path.exists(self.file) and writes.read(self.last_good):
                raise ValueError("it is gone; to scan nothing, leave an empty file")
        except (ValueError, OSError) as error:
            fault = f"{self.file}: {error.strerror if isinstance(error, OSError) else error}"
            with suppress(ValueError):
                return Loaded(parse(writes.read(self.last_good) or b"", self._home), fault)
            return Loaded(Settings(), fault)
        with suppress(OSError):
            if content != (writes.read(self.last_good) or b""):
                self.prepare()
                writes.replace(self.last_good, content, mode=_PRIVATE)
        return Loaded(settings)

    def load_some(self) -> Loaded:
        """For a command, which has nothing to work with if the file is broken and was never good."""
        if (loaded := self.load()).fault and not loaded.settings.repo:
            raise HaftError(loaded.fault, "Correct that first")
        return loaded

    def claim_schedule(self) -> int | None:
        """The lock of the process that scans on schedule, or None if another has it."""
        self.prepare()
        try:
            return locks.lock(os.path.join(self.state, "schedule.lock"), wait=False)
        except BlockingIOError:
            return None

    def is_scheduled(self) -> bool:
        if (lock := self.claim_schedule()) is not None:
            locks.unlock(lock)
        return lock is None

    def prepare(self) -> None:
        for directory in (os.path.dirname(self.state), self.state):
            os.makedirs(directory, mode=0o700, exist_ok=True)

    def put(self, key: str, repo: Repo | None) -> None:
        """Add, replace or remove a repository."""
        self.prepare()
        with Locked(os.path.join(self.state, "config.lock")):
            try:
                content, settings = self._read()
            except ValueError as error:
                raise HaftError(f"{self.file}: {error}", "Correct that first") from None
            if (edited := editing.with_repo(content, settings, key, repo, self._home)) is None:
                raise HaftError(f"haft cannot edit {self.file} as it is written", "Make this change by hand")
            writes.replace(os.path.realpath(self.file), edited, mode=_PRIVATE, durable=True)
            # The change stands, and each later load tries this again.
            with suppress(OSError):
                writes.replace(self.last_good, edited, mode=_PRIVATE)

    def _read(self) -> tuple[bytes, Settings]:
        with suppress(FileNotFoundError):
            if os.path.getsize(self.file) > _LARGEST:
                raise ValueError("it is larger than 4 MiB")
        content = writes.read(self.file) or b""
        return content, parse(content, self._home)


def find(settings: Settings, given: str, directory: str | None, ref: str | None, *, whole: bool = False) -> Repo:
    """A repository by its source, or by any part of that which is unique."""
    name, path = without_credentials(given), directory and os.path.realpath(os.path.join(directory, given))
    repos = [each for each in settings.repo if ref in {None, each.ref}]
    found = [each for each in repos if each.name in {name, path}] or [
        each for each in repos if name and name in each.name and not whole
    ]
    if len(found) > 1 and len({each.name for each in found}) == 1:
        found = [each for each in found if not each.ref] or found
    if len(found) == 1:
        return found[0]
    if found:
        labels = ", ".join(each.label for each in found[:8])
        raise HaftError(f'"{name}" names {len(found)} repositories: {labels}', "Give more of it, or --ref")
    raise HaftError(f'no registered repository has "{name}" in its source', "See them with `haft repos list`")
