"""What is kept about one registered repository."""

import os
import shutil
from contextlib import suppress
from typing import TypeVar

import msgspec
from msgspec import Struct

from haft import writes
from haft.records.model import FORMAT
from haft.trust.findings import Finding

T = TypeVar("T", bound=Struct)


class Status(Struct, frozen=True):
    """How the scans have gone."""

    format: int = FORMAT
    last_scan: float | None = None
    last_success: float | None = None
    duration: float | None = None
    failure: str | None = None
    commit: str | None = None
    errors: int | None = None
    notices: int | None = None
    """With `errors` and `commit`, from the last scan that got that far."""
    undelivered: str | None = None
    """Why a notice is still to be sent."""


class Governing(Struct, frozen=True):
    title: str
    owner: str


class Result(Struct, frozen=True):
    """What one commit, or a work tree, was found to have."""

    build: str = ""
    fetched: str = ""
    commit: str = ""
    at: int = 0
    until: int = 0
    """The last second for which it holds."""
    live: int = 0
    summary: dict[str, int] = {}
    findings: list[Finding] = []
    decisions: dict[str, Governing] = {}
    unreadable: list[str] = []
    """The decisions that cannot be read, so that nothing is known of their findings."""
    rewritten: str = ""
    """The last scanned commit that a forced push did away with."""


class Heard(Struct, frozen=True):
    """What one target has been told."""

    findings: dict[str, str] | None = None
    """The line for each key. It is None before the first summary."""
    is_failing: bool = False
    rewritten: str = ""
    has_decisions: bool = False


class Told(Struct, frozen=True):
    format: int = FORMAT
    targets: dict[str, Heard] = {}
    """By a hash of the target, which may hold a secret."""


class Store:
    def __init__(self, state: str, key: str) -> None:
        self.directory = os.path.join(state, key)
        self.mirror = os.path.join(self.directory, "mirror.git")

    def lock_file(self, work: str) -> str:
        return os.path.join(self.directory, f"{work}.lock")

    def read(self, kind: type[T]) -> T:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(writes.read(self._file(kind)) or b"", type=kind)
        return kind()

    def write(self, value: Struct) -> None:
        writes.replace(self._file(type(value)), msgspec.json.encode(value), durable=isinstance(value, Told))

    def remove(self) -> None:
        shutil.rmtree(self.directory, ignore_errors=True)

    def _file(self, kind: type[Struct]) -> str:
        return os.path.join(self.directory, f"{kind.__name__.lower()}.json")
