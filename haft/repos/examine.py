"""Judges one repository. It runs in a process of its own, which bounds its time and gives back its memory."""

import time
from collections.abc import Mapping

import msgspec

from haft import build
from haft.engine.position import position
from haft.engine.workspace import Workspace
from haft.errors import CallerNeeded, HaftError
from haft.findings.kinds import Kind
from haft.git import log
from haft.git.position import Positions, undisturbed
from haft.git.repository import Repository, find_root, is_bare
from haft.queries import explain
from haft.records import layout
from haft.report import summary
from haft.repos.store import Governing, Result


class Examination(msgspec.Struct, frozen=True, tag=True):
    directory: str
    ref: str
    """It is "" for the work tree."""
    is_mirror: bool
    previous: str
    now: int

    @property
    def is_work_tree(self) -> bool:
        return not self.ref and not is_bare(self.directory)


def repository(job: Examination, env: Mapping[str, str]) -> Repository:
    if find_root(job.directory, or_bare=True) != job.directory:
        raise HaftError(f"{job.directory} is not the top of a git repository", "")
    return Repository(job.directory, env, is_unattended=True)


def opened(job: Examination, repo: Repository) -> tuple[Workspace, str]:
    """With its commit."""
    if not job.ref and not repo.objects.head():
        raise HaftError("the repository has no commit", "")
    commit = repo.objects.branches("refs/heads/").get(job.ref) or repo.commit_named(job.ref or "HEAD")
    if job.is_mirror:
        # The engine takes a missing object for a shallow or partial clone's, and would go on.
        repo.git.run("rev-list", "--objects", "--quiet", "--no-walk", commit)
    workspace = (job.is_work_tree and _work_tree(repo, job.now)) or Workspace.of_commit(repo, commit, job.now)
    workspace.refuse_newer_format()
    workspace.save()
    return workspace, commit


def examine(job: Examination, env: Mapping[str, str]) -> Result:
    def once(positions: Positions) -> Result:
        repo = repository(job, env)
        if job.is_work_tree:
            positions.note(repo, position(repo))
        return _result(job, repo)

    return undisturbed(once, time)


def _result(job: Examination, repo: Repository) -> Result:
    workspace, commit = opened(job, repo)
    found = explain.with_commits(workspace, explain.findings(workspace, workspace.report))
    if job.is_mirror and any(finding.kind is Kind.BASELINE_UNKNOWN for finding in found):
        repo.git.run("rev-list", "--objects", "--quiet", commit)
    named = [
        workspace.catalog.decisions[name]
        for name in sorted({each.decision or "" for each in found})
        if name in workspace.cases
    ]
    adders = (
        log.first_authors(repo, commit, (*layout.ROOTS, *workspace.adrs.folders))
        if not all(each.owner for each in named)
        else {}
    )
    is_rewritten = (
        not job.is_work_tree
        and job.previous
        and not (repo.objects.has(job.previous) and repo.objects.descends(commit, job.previous))
    )
    return Result(
        build=build(),
        commit=commit,
        at=job.now,
        until=workspace.report.until,
        live=workspace.report.live,
        summary=summary.counts(workspace.report, found),
        findings=found,
        decisions={each.id: Governing(each.title, each.owner or adders.get(each.path, "")) for each in named},
        unreadable=sorted(name for name, times in workspace.catalog.unreadable.items() if name and times),
        rewritten=job.previous if is_rewritten else "",
    )


def _work_tree(repo: Repository, now: int) -> Workspace | None:
    """None while a changed file needs a clean filter, which nothing unattended may run."""
    workspace = Workspace(repo)
    try:
        workspace.refresh(now)
    except CallerNeeded:
        return None
    return workspace
