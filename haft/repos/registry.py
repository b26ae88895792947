"""The user's configuration file: reading it safely, and editing it without touching what a person wrote."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec

from haft import system, writes
from haft.errors import HaftError
from haft.git.program import without_credentials
from haft.records.model import SIZE_LIMIT
from haft.repos.settings import Repo, Settings, parse

_PRIVATE = 0o600
_LARGEST = 4 * SIZE_LIMIT
# A table runs to its last line that is no comment: those below it are about the next one.
_TABLE = re.compile(rb"""^\[\[ *["']?(?i:repo)\b.*\n?(?:(?:[ \t]*+(?:#.*|\r)?\n)*+(?!\[)[ \t]*+[^\s#].*\n?)*+""", re.M)
_REMARK = re.compile(rb""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(#[^\r\n]*)""")


class Loaded(NamedTuple):
    settings: Settings
    fault: str = ""
    """What is wrong with the file. The settings are then the last good ones."""


class Registry:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._home = system.home(env)
        self.file = os.path.join(system.config_directory(env), "haft", "config.toml")
        self.state = os.path.join(system.state_directory(env), "haft", "repos")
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
            return system.lock(os.path.join(self.state, "schedule.lock"), wait=False)
        except BlockingIOError:
            return None

    def is_scheduled(self) -> bool:
        if (lock := self.claim_schedule()) is not None:
            system.unlock(lock)
        return lock is None

    def prepare(self) -> None:
        for directory in (os.path.dirname(self.state), self.state):
            os.makedirs(directory, mode=0o700, exist_ok=True)

    def put(self, key: str, repo: Repo | None) -> None:
        """Add, replace or remove a repository."""
        import tomli_w

        self.prepare()
        lock = system.lock(os.path.join(self.state, "config.lock"))
        try:
            content, settings = self._read()
            table = b"[[repo]]\n" + tomli_w.dumps(msgspec.to_builtins(repo)).encode() if repo else b""
            keys, spans = [each.key for each in settings.repo], [each.span() for each in _TABLE.finditer(content)]
            at = keys.index(key) if key in keys else len(keys)
            if at < min(len(keys), len(spans)):
                remarks = b"".join(each + b"\n" for each in _REMARK.findall(content, *spans[at]) if each)
                edited = content[: spans[at][0]] + table.replace(b"\n", b"\n" + remarks, 1) + content[spans[at][1] :]
            else:
                edited = (content.rstrip() + b"\n\n" if content.strip() else b"") + table
            wanted = (*settings.repo[:at], *([repo] if repo else []), *settings.repo[at + 1 :])
            with suppress(ValueError):
                if parse(edited, self._home) == msgspec.structs.replace(settings, repo=wanted):
                    writes.replace(os.path.realpath(self.file), edited, mode=_PRIVATE, durable=True)
                    writes.replace(self.last_good, edited, mode=_PRIVATE)
                    return
            raise HaftError(f"haft cannot edit {self.file} as it is written", "Make this change by hand")
        except ValueError as error:
            raise HaftError(f"{self.file}: {error}", "Correct that first") from None
        finally:
            system.unlock(lock)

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
