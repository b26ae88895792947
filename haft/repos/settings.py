"""What the user's own configuration says, and what is refused in it."""

import os
import re
import shlex
from datetime import tzinfo
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import msgspec
from blake3 import blake3
lazy from tzlocal import get_localzone

from haft.git.mirror import check_url, is_url
from haft.git.program import without_credentials
from haft.git.refnames import is_ref_name
from haft.records.header import resembled
from haft.records.model import FORMAT, RecordError
from haft.records.text import decode, load_toml
from haft.repos import schedule
from haft.repos.schedule import Every, Schedule

DESKTOP = "desktop"
DEFAULT_EVERY = "15m"


class Repo(msgspec.Struct, frozen=True, omit_defaults=True):
    source: str
    ref: str = ""
    every: str = ""
    cron: str = ""
    notify: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The source as it may be shown."""
        return without_credentials(self.source)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.ref})" if self.ref else self.name

    @property
    def key(self) -> str:
        """Names its files. A new password does not change it."""
        return blake3(f"{self.name}\0{self.ref}".encode()).hexdigest(10)


class Server(msgspec.Struct, frozen=True):
    command: str | tuple[str, ...] = ()
    timeout: str = "20s"

    @property
    def words(self) -> tuple[str, ...]:
        if not isinstance(self.command, str):
            return self.command
        # A command that was pasted from a web page may have no-break spaces.
        return tuple(shlex.split(self.command.replace("\xa0", " ")))


class Settings(msgspec.Struct, frozen=True):
    format: int = FORMAT
    notify: tuple[str, ...] = ()
    """The targets of a repository that names none."""
    timeout: str = "10m"
    parallel: Annotated[int, msgspec.Meta(ge=1, le=32)] = 4
    timezone: str = ""
    metrics: str = ""
    crystalium: Server = Server()
    repo: tuple[Repo, ...] = ()

    def targets(self, repo: Repo) -> tuple[str, ...]:
        return tuple(dict.fromkeys(repo.notify or self.notify))

    def schedule(self, repo: Repo) -> Schedule:
        if repo.cron:
            return schedule.cron(repo.cron, self._zone())
        return Every(schedule.duration(repo.every or DEFAULT_EVERY), int(repo.key, 16))

    def _zone(self) -> tzinfo:

        try:
            return ZoneInfo(self.timezone) if self.timezone else get_localzone()
        except LookupError, ValueError, OSError:
            raise ValueError(
                f'"{self.timezone[:40]}" is no known time zone; set timezone = "UTC" or the like'
            ) from None

    def check(self) -> None:
        """Raises ValueError, whose text holds no secret."""
        if self.format > FORMAT:
            raise ValueError(f"it has format {self.format}; upgrade haft to read it")
        for limit in (self.timeout, self.crystalium.timeout):
            schedule.duration(limit)
        if self.crystalium.command and not self.crystalium.words:
            raise ValueError("crystalium.command is blank")
        if self.timezone:
            self._zone()
        if self.metrics and not os.path.isabs(self.metrics):
            raise ValueError("metrics should be a path from /")
        _check_targets(self.notify)
        seen = set()
        for number, repo in enumerate(self.repo, 1):
            try:
                self.check_repo(repo)
            except ValueError as error:
                raise ValueError(f"[[repo]] number {number}: {error}") from None
            if repo.key in seen:
                raise ValueError(f"{repo.label} is listed twice")
            seen.add(repo.key)

    def check_repo(self, repo: Repo) -> None:
        if is_url(repo.source):
            check_url(repo.source)
        elif not os.path.isabs(repo.source) or not repo.source.isprintable():
            raise ValueError("the source should be a URL, or a path from /")
        if repo.ref and not is_ref_name(repo.ref):
            raise ValueError(f'"{repo.ref[:60]}" cannot be the name of a branch or a tag')
        if repo.every and repo.cron:
            raise ValueError("give either an interval or a cron expression")
        self.schedule(repo)
        _check_targets(repo.notify)


def parse(content: bytes, home: str) -> Settings:
    """Raises ValueError."""
    try:
        table = _tidy(load_toml(decode(content)), Settings, home)
        if isinstance(table.get("repo"), list):
            table["repo"] = [_tidy(each, Repo, home) if isinstance(each, dict) else each for each in table["repo"]]
        if isinstance(table.get("crystalium"), dict):
            table["crystalium"] = _tidy(table["crystalium"], Server, home)
        settings = msgspec.convert(table, Settings, strict=False)
    except RecordError as error:
        raise ValueError(f"line {error.line}: {without_credentials(error.cause)}") from None
    except msgspec.ValidationError as error:
        raise ValueError(str(error).replace("$.", "")) from None
    settings.check()
    return settings


def _tidy(table: dict[str, Any], kind: type[msgspec.Struct], home: str) -> dict[str, Any]:
    """A key that is not read would leave a channel silent, so it is refused."""
    tidy = {}
    for given, value in table.items():
        if (key := given.strip().lower()) not in kind.__struct_fields__:
            meant = resembled(key, kind.__struct_fields__)
            shown = given[:30] if given.isidentifier() else "..."
            where = "; other settings go above the first [[repo]]" if key in Settings.__struct_fields__ else ""
            raise ValueError(f'"{shown}" is no key here' + (f'; did you mean "{meant}"?' if meant else where))
        if key in tidy:
            raise ValueError(f"{key} is given twice")
        tidy[key] = value.strip() if isinstance(value, str) else value
        if isinstance(value, str) and key == "notify":
            tidy[key] = [tidy[key]]
        elif isinstance(value, str) and key in {"source", "metrics"} and tidy[key].startswith("~/"):
            tidy[key] = home + tidy[key][1:]
    return tidy


def _check_targets(targets: tuple[str, ...]) -> None:
    for number, target in enumerate(targets, 1):
        if target != DESKTOP and not re.match(r"\w[\w+.-]*://", target):
            raise ValueError(f"notify target {number} should be an apprise URL, or {DESKTOP}")
