"""A report for each registered repository, at the commit that its last scan saw, and an index of them."""

import gc
import os
from collections.abc import Mapping

from haft import writes
from haft.errors import HaftError
from haft.git.content import MissingObject
from haft.git.mirror import is_url
from haft.records import dates
from haft.report.page.content import content
from haft.report.page.render import page
from haft.repos import views
from haft.repos.examine import Examination, opened
from haft.repos.registry import Registry
from haft.repos.settings import Repo
from haft.repos.store import Status, Store


def write_all(registry: Registry, env: Mapping[str, str], directory: str, now: int) -> list[dict[str, str | None]]:
    """Returns the rows of the index. A repository that fails has a row that says why."""
    settings, rows = registry.load_some().settings, list[dict[str, str | None]]()
    for repo in settings.repo:
        store = Store(registry.state, repo.key)
        status = store.read(Status)
        try:
            row = _write(repo, store, status, env, directory, now)
        except (HaftError, OSError, MissingObject) as error:
            row = {"state": "no report", "tone": "error", "file": None}
            row["headline"] = status.failure or (error.cause if isinstance(error, HaftError) else "it cannot be read")
        if row["file"] and (status.failure or views.row(settings, repo, status).overdue):
            row |= {"state": "out of date", "tone": "error", "headline": status.failure or "Its scans have stopped"}
        rows.append({"name": repo.label, **row})
        gc.collect()
    rows.sort(key=lambda row: (row["tone"] != "error", row["name"]))
    writes.apply([page(os.path.join(directory, "index.html"), {"repos": rows, "at": dates.instant(now)})])
    return rows


def _write(
    repo: Repo, store: Store, status: Status, env: Mapping[str, str], directory: str, now: int
) -> dict[str, str | None]:
    if not status.commit:
        raise HaftError("it has not been scanned yet", "")
    # Never a work tree: what is not committed is not for publishing.
    source = store.mirror if is_url(repo.source) else os.path.realpath(repo.source)
    workspace, _, _ = opened(Examination(source, status.commit, is_url(repo.source), "", now), env)
    data = content(workspace, workspace.report, repo.label)
    file = f"{repo.key}.html"
    writes.apply([page(os.path.join(directory, file), data)])
    has_errors = any(each.severity == "error" for each in workspace.findings(workspace.report))
    state, tone = ("errors", "error") if has_errors else ("clean", "active")
    return {"state": state, "tone": tone, "file": file, "headline": str(data["headline"])}
