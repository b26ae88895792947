"""Commits the changed records alone, and works out what may be pushed."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from haft.engine.workspace import Workspace
from haft.git.porcelain import Dirty
from haft.git.remotes import Remote
from haft.records import layout
from haft.records.model import Decision
from haft.team.sync.context import Context
from haft.team.sync.readiness import Readiness
lazy from haft.queries.uncommitted import Uncommitted
lazy from haft.team.carry import changed_records, content_at, has_code, touches_code

_LONGEST_TITLE = 50


class Push(NamedTuple):
    commit: str
    branch: str
    records: list[str]


def changed_in_work_tree(context: Context) -> dict[str, Dirty]:
    objects, head = context.repo.objects, context.repo.objects.head()
    return {
        path: state
        for path, state in context.git.dirty(layout.ROOTS).items()
        if layout.is_shared(path) and context.on_disk(path) != content_at(objects, head, path)
        if context.is_plain(path)
    }


def commit_records(
    context: Context, workspace: Workspace, head: str, dirty: Mapping[str, Dirty], targets: list[str], message: str
) -> str:
    """Commit those that are ready for each of the commits that they would go on. Returns the new head."""
    account, ready = context.account, dict(dirty)
    for target in targets:
        invalid, waiting = Readiness(workspace, target).sort_out(ready)
        account.invalid |= invalid
        account.waiting |= waiting
        ready = {path: state for path, state in ready.items() if path not in invalid and path not in waiting}
    if not ready:
        return head
    if context.is_dry:
        head = context.draft(head, ready.keys() - account.conflicts.keys())
    else:
        context.git.commit(ready, message or describe(workspace, ready))
        head = _without_code(context, head, context.repo.objects.head())
    account.committed = sorted({*account.committed, *ready})
    return head


def _without_code(context: Context, parent: str, commit: str) -> str:
    """A pre-commit hook may have added the user's code to the commit."""
    objects = context.repo.objects
    if (objects.parents(commit) or [""]) != [parent] or not touches_code(objects, parent, commit):
        return commit
    files = {path: content_at(objects, commit, path) for path in changed_records(objects, parent, commit)}
    clean = context.commit(objects.tree_with(parent, files), objects.parents(commit), *objects.authorship(commit))
    context.git.replace_head(commit, clean)
    return clean


def describe(workspace: Workspace, paths: Collection[str]) -> str:
    """A commit message, in the form that linters of those commonly ask for."""
    parsed = (workspace.catalog.files.get(path) for path in paths)
    titles = [" ".join(each.content.title.split()) for each in parsed if each and isinstance(each.content, Decision)]
    if len(titles) == 1 and len(titles[0]) <= _LONGEST_TITLE and titles[0].isprintable():
        return f'docs: record "{titles[0]}"'
    return f"docs: update {len(paths)} decision {'record' if len(paths) == 1 else 'records'}"


def own_push(
    context: Context, workspace: Workspace, head: str, remote: Remote, branch: str, tracked: str
) -> Push | None:
    """The push of this branch, if all that the remote lacks touches only records, and valid ones."""
    objects, account, label = context.repo.objects, context.account, remote.label(branch)
    tip = remote.tips.get(branch, "")
    known = [tip] if tip else list(remote.tips.values())
    outgoing = list(objects.walk(head, *known))
    steps = [(parents[0] if (parents := objects.parents(commit)) else "", commit) for commit in outgoing]
    records = sorted({path for old, new in steps for path in changed_records(objects, old, new)})
    if not records:
        return None
    if has_code(objects, head, *known):
        account.note("This branch has code that is not pushed, so its records go out with the next `git push`")
    elif tip and not objects.descends(head, tip):
        account.note(f"The records go out once this branch has what is on {label}")
    elif not tip and tracked == branch and remote.tips and branch != remote.team:
        account.note(f"Nothing was pushed: {label} has been deleted", f"git switch {remote.team or 'BRANCH'}")
    elif invalid := _invalid(context, workspace, head, records):
        account.invalid |= invalid
        account.note("Nothing was pushed: a commit on this branch has a record that is invalid there")
    elif waiting := _waiting(workspace, tip, records):
        account.waiting |= waiting
        account.note("Nothing was pushed: a commit on this branch has a rule that its code does not satisfy")
    else:
        return Push(head, branch, records)
    return None


def _waiting(workspace: Workspace, tip: str, paths: Collection[str]) -> dict[str, str]:
    """Records that were committed by hand, without the code that their rules need."""
    readiness = Readiness(workspace, tip)
    return {path: cause for path in paths if tip and (cause := readiness.awaited_by_rules(path))}


def _invalid(context: Context, workspace: Workspace, head: str, paths: Collection[str]) -> dict[str, str]:
    """It is the commit that goes out, so what the work tree has besides does not count."""
    if head != context.repo.objects.head() or workspace.view(Uncommitted).paths():
        workspace = Workspace.of_commit(context.repo, head, workspace.report.at)
    faults = Readiness(workspace, head).faults
    return {path: faults[path] for path in paths if path in faults}
