"""What the hooks check before a commit and before a push."""

from collections.abc import Iterator

from haft.engine.workspace import Workspace
from haft.findings.finding import Finding, in_all
from haft.findings.kinds import Severity
from haft.git.content import NO_BLOB
from haft.git.remotes import Remote, remote_name
from haft.git.repository import Repository
from haft.queries import explain, since
from haft.records import layout
from haft.records.read import read


def staged_conflicts(repo: Repository) -> dict[str, int]:
    """The staged records that have conflict markers, each with the line of the first."""
    return {
        path: fault.line
        for path, blob in repo.staged(layout.ROOTS).items()
        if layout.is_shared(path) and layout.is_stored(path)
        for fault in read(path, repo.objects.blob(blob)).faults
        if fault.is_conflict
    }


def new_errors(repo: Repository, remote: str, pushed: str, now: int) -> Iterator[tuple[Workspace, list[Finding]]]:
    """For each branch in git's list of what it pushes, the errors that it adds to the team's branch."""
    rows = [row for line in pushed.split("\n") if len(row := line.split()) == 4]
    for _, commit, ref, old in rows:
        if commit == NO_BLOB or not ref.startswith("refs/heads/"):
            continue
        workspace = Workspace.of_commit(repo, commit, now)
        known = Remote(repo, remote_name(repo) or remote, workspace.catalog.config.sync_team_branch)
        # Neither what the team has, nor what this branch has pushed before, is new.
        others = [each for each in (known.tips.get(known.team), old) if each and repo.objects.has(each)]
        found = explain.findings(workspace, workspace.report)
        bases = sorted({repo.objects.merge_base(commit, other) for other in others}) or [""]
        demoted = (since.demote_old(workspace, found, base, now) for base in bases)
        if errors := in_all([[each for each in found if each.severity is Severity.ERROR] for found in demoted]):
            yield workspace, errors
