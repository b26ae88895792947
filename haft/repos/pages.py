"""A report for each registered repository, at the commit that its last scan saw, and an index of them."""

import gc
import os
import re
from collections.abc import Mapping
from typing import Literal, cast

import msgspec

from haft import writes
from haft.errors import HaftError
from haft.git.content import MissingObject
from haft.git.mirror import is_url
from haft.records import dates
from haft.report.page.content import content
from haft.report.page.render import is_page, page
from haft.repos import views
from haft.repos.examine import Examination, opened, repository
from haft.repos.registry import Registry
from haft.repos.settings import Repo
from haft.repos.store import Status, Store

_REPORT = re.compile(r"[0-9a-f]{20}\.html")


class IndexRow(msgspec.Struct, frozen=True):
    """The fields are those of the JSON output, and of the index page's data."""

    name: str
    state: Literal["clean", "unwatched", "errors", "out of date", "no report"]
    tone: str
    file: str | None
    headline: str


def write_all(registry: Registry, env: Mapping[str, str], directory: str, now: int) -> list[IndexRow]:
    """A repository that fails has a row that says why."""
    settings, rows = registry.load_some().settings, []
    for repo in settings.repo:
        store = Store(registry.state, repo.key)
        status = store.status()
        try:
            row = _write(repo, store, status, env, directory, now)
        except (HaftError, OSError, MissingObject) as error:
            cause = error.cause if isinstance(error, HaftError) else "it cannot be read"
            row = IndexRow(repo.label, "no report", "error", None, status.failure or cause)
        if row.file and (status.failure or views.row(settings, repo, status).overdue):
            row = IndexRow(repo.label, "out of date", "error", row.file, status.failure or "Its scans have stopped")
        rows.append(row)
        gc.collect()
    rows.sort(key=lambda row: (row.tone != "error", row.tone != "notice", row.name))
    index = {"repos": msgspec.to_builtins(rows), "at": dates.instant(now)}
    writes.apply([page(os.path.join(directory, "index.html"), index)])
    _withdraw_others(directory, {_file(repo) for repo in settings.repo})
    return rows


def _file(repo: Repo) -> str:
    return f"{repo.key}.html"


def _write(repo: Repo, store: Store, status: Status, env: Mapping[str, str], directory: str, now: int) -> IndexRow:
    if not status.commit:
        raise HaftError("it has not been scanned yet", "")
    # Never a work tree: what is not committed is not for publishing.
    source = store.mirror if is_url(repo.source) else os.path.realpath(repo.source)
    job = Examination(source, status.commit, is_url(repo.source), "", now)
    workspace, _ = opened(job, repository(job, env))
    data = content(workspace, workspace.report, repo.label)
    writes.apply([page(os.path.join(directory, _file(repo)), data)])
    counts = cast("dict[str, int]", data["summary"])
    headline = str(data["headline"])
    if counts["errors"]:
        return IndexRow(repo.label, "errors", "error", _file(repo), headline)
    if not counts["watched"]:
        return IndexRow(repo.label, "unwatched", "notice", _file(repo), headline)
    return IndexRow(repo.label, "clean", "active", _file(repo), headline)


def _withdraw_others(directory: str, wanted: set[str]) -> None:
    """The decisions and the code of a repository that was removed must not stay published."""
    for name in os.listdir(directory):
        path = os.path.join(directory, name)
        if _REPORT.fullmatch(name) and name not in wanted and is_page(writes.read(path) or b""):
            os.unlink(path)
