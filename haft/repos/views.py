"""What may be shown of the registered repositories, to their owner and to the group that shares a host."""

import time

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from haft.findings.finding import Finding
from haft.records import dates
from haft.report.json_fields import Instant
from haft.repos.registry import Loaded, Registry, find
from haft.repos.schedule import Schedule
from haft.repos.settings import DEFAULT_EVERY, Repo, Settings
from haft.repos.store import Governing, Result, Status, Store

_GRACE = 30
"""Seconds after its second missed run from which a repository is overdue."""


class Row(Struct, frozen=True):
    """One registered repository, and how its scans have gone."""

    source: str
    ref: str | None
    schedule: str
    last_scan: Instant | None
    last_success: Instant | None
    duration: float | None
    commit: str | None
    errors: int | None
    notices: int | None
    failure: str | None
    undelivered: str | None
    overdue: bool
    watched: int | None = None
    unwatched: int | None = None


class Detail(Row, frozen=True, kw_only=True):
    summary: dict[str, int]
    live: int
    decisions: dict[str, Governing]
    findings: list[Finding] = field(name="found")


class Listing(Struct, frozen=True):
    repos: list[Row]
    config_error: str | None


def row(settings: Settings, repo: Repo, status: Status) -> Row:
    return Row(
        source=repo.name,
        ref=repo.ref or None,
        schedule=repo.cron or f"every {repo.every or DEFAULT_EVERY}",
        last_scan=_instant(status.last_scan),
        last_success=_instant(status.last_success),
        duration=status.duration,
        commit=status.commit,
        errors=status.errors,
        notices=status.notices,
        failure=status.failure,
        undelivered=status.undelivered,
        overdue=_is_overdue(settings.schedule(repo), status),
        watched=status.watched,
        unwatched=status.unwatched,
    )


def _instant(seconds: float | None) -> Instant | None:
    return None if seconds is None else dates.instant(int(seconds))


def _is_overdue(runs: Schedule, status: Status) -> bool:
    """A scan that seems to lie in the future is overdue too: the clock was set back, so its age is unknown."""
    if not status.last_scan:
        return False
    second_missed = runs.after(runs.after(status.last_scan)) + (status.duration or 0)
    return not status.last_scan - _GRACE <= time.time() <= second_missed + _GRACE


def listing(registry: Registry, loaded: Loaded) -> Listing:
    rows = [row(loaded.settings, repo, Store(registry.state, repo.key).status()) for repo in loaded.settings.repo]
    return Listing(rows, loaded.fault or None)


def detail(registry: Registry, loaded: Loaded, given: str, directory: str | None, ref: str | None) -> Detail:
    repo = find(loaded.settings, given, directory, ref)
    store = Store(registry.state, repo.key)
    status, result = store.status(), store.read(Result)
    if status.last_success and not result.build:
        status = replace(status, failure=status.failure or "its last result is damaged; the next scan replaces it")
    about = row(loaded.settings, repo, status)
    return Detail(
        **asdict(about), summary=result.summary, live=result.live, findings=result.findings, decisions=result.decisions
    )
