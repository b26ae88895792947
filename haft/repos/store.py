"""What is kept about one registered repository."""

import os
import shutil
import stat
from contextlib import suppress

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from haft import sealed, writes
from haft.errors import HaftError
from haft.findings.finding import Finding
from haft.findings.flat import FlatFinding
from haft.records.model import FORMAT
from haft.repos import format1
from haft.told import Told
from haft.trust.report import Watch

UNSTORED = "its results cannot be stored"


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
    watched: int | None = None
    unwatched: int | None = None
    """With `watched`, from the same scan as `errors`. haft 0.1.0 counted neither."""
    broken: int | None = None
    """The decisions that break a rule, from the same scan."""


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
    findings: list[Finding] = field(name="found", default_factory=list)
    decisions: dict[str, Governing] = {}
    unreadable: list[str] = []
    """The decisions that cannot be read, so that nothing is known of their findings."""
    rewritten: str = ""
    """The last scanned commit that a forced push removed from the history."""
    flat_findings: list[FlatFinding] = field(name="findings", default_factory=list)
    """Only a result of haft 0.1.0 has these. They become `findings` as it is read."""

    @property
    def watch(self) -> Watch:
        return Watch(self.summary.get("watched"), self.live)

    def __post_init__(self) -> None:
        self.findings.extend(map(format1.migrated, self.flat_findings))
        self.flat_findings.clear()


class Heard(Struct, frozen=True):
    """What one target has been told."""

    findings: dict[str, str] | None = None
    """The line for each key. It is None before the first summary."""
    is_failing: bool = False
    rewritten: str = ""
    has_decisions: bool = False
    has_watched: bool = False


class _Versioned(Struct):
    format: int = FORMAT


class Store:
    def __init__(self, state: str, key: str) -> None:
        self.directory = os.path.join(state, key)
        self.mirror = os.path.join(self.directory, "mirror.git")

    def lock_file(self, work: str) -> str:
        return os.path.join(self.directory, f"{work}.lock")

    def read[T: Struct](self, kind: type[T]) -> T:
        """A file that is missing or damaged reads as if nothing had happened yet."""
        return self._decode(self._file(kind), kind)

    def write(self, value: Struct) -> None:
        content = sealed.add_to_json(msgspec.json.encode(value))
        writes.replace(self._file(type(value)), content)

    def told(self) -> Told[Heard]:
        """Its entries are named by a hash of the target, since a target may hold a secret."""
        return Told(self._file(Told), Heard)

    def status(self) -> Status:
        """The status to show. If later scans could not replace the file, it shows as a failure."""
        status = self.read(Status)
        with suppress(OSError):
            if not (os.stat(self._file(Status)).st_mode & stat.S_IWUSR and os.access(self.directory, os.W_OK)):
                return replace(status, failure=UNSTORED)
        return status

    def mark_outdated(self) -> None:
        """Make the status file read-only, which `status` takes for a failure. That works even on a full disk."""
        with suppress(OSError):
            os.chmod(self._file(Status), stat.S_IRUSR)

    def refuse_newer_format(self) -> None:
        for kind in (Status, Told):
            if (version := self._decode(self._file(kind), _Versioned).format) > FORMAT:
                raise HaftError(f"{self._file(kind)} has format {version}; upgrade haft", "")

    def remove(self) -> None:
        shutil.rmtree(self.directory, ignore_errors=True)

    def _decode[T: Struct](self, file: str, kind: type[T]) -> T:
        with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
            content = writes.read(file) or b""
            if not sealed.is_damaged_json(content):
                return msgspec.json.decode(content, type=kind)
        return kind()

    def _file(self, kind: type) -> str:
        return os.path.join(self.directory, f"{kind.__name__.lower()}.json")
