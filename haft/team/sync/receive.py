"""Brings a branch whose own commits touch only records up to date with its upstream."""

import os
from collections.abc import Mapping
from contextlib import nullcontext

from haft.git.content import as_text
from haft.git.paths import self_and_parents
from haft.git.porcelain import Dirty, Refused
from haft.records import layout
from haft.system.locks import Locked
from haft.team.sync import journal
from haft.team.sync.account import Outcome
from haft.team.sync.context import Context
from haft.team.sync.journal import Step
from haft.wording import listed
lazy from haft.engine.host import lock_file
lazy from haft.merge.record import Merged, conflicts_in
lazy from haft.team.carry import Carry, changed_records, content_at, has_code

_FILES_NAMED = 3


def receive(context: Context, head: str, upstream: str, label: str) -> str:
    """Returns the commit that the branch is at afterwards."""
    objects, account = context.repo.objects, context.account
    if head and objects.descends(head, upstream):
        return head
    if head and not objects.merge_base(head, upstream):
        account.note(f"Nothing was received: this clone has no commit that {label} and this branch share")
        return head
    if has_code(objects, head, upstream):
        account.note(f"Nothing was received from {label}: this branch has code commits of its own", "git pull")
        return head
    context.repo.fetch(upstream, layout.ROOTS)
    new = _replay(context, head, upstream)
    dirty = context.git.dirty()
    steps, results = _steps(context, head, new, upstream, dirty)
    if blockers := _in_the_way(context, head, new, dirty, steps):
        names = listed(blockers, _FILES_NAMED)
        account.note(f"Nothing was received from {label}: uncommitted changes are in the way, in {names}", "git status")
        return head
    if not context.is_dry and not _move(context, head, new, steps, label):
        return head
    base = head and objects.merge_base(head, upstream)
    theirs = set(changed_records(objects, base, upstream))
    account.source = label
    account.commits += sum(1 for _ in objects.walk(upstream, head))
    account.received = sorted({*account.received, *changed_records(objects, head, new)})
    account.code_files += sum(not layout.is_shared(path) for path, _, _ in objects.changes(head, new))
    account.conflicts |= {path: result.conflicts for path, result in results.items() if result.conflicts}
    account.merged = sorted({*account.merged, *theirs.intersection(results)} - account.conflicts.keys())
    return new


def _replay(context: Context, head: str, upstream: str) -> str:
    """Our commits on top of the upstream. One that has landed is dropped, and a conflict stays uncommitted."""
    objects, tip = context.repo.objects, upstream
    for commit in objects.walk(head, upstream, in_order=True):
        parents = objects.parents(commit)
        touched = changed_records(objects, next(iter(parents), ""), commit)
        results = Carry(context.repo, commit, upstream).merged()
        files = {path: content_at(objects, upstream, path) for path in touched if path not in results}
        files |= {path: result.content for path, result in results.items() if not result.conflicts}
        if (tree := objects.tree_with(tip, files)) != objects.tree_of(tip) or (len(parents) == 1 and not touched):
            tip = context.commit(tree, [tip], *objects.authorship(commit))
    return tip


def _steps(
    context: Context, head: str, new: str, upstream: str, dirty: Mapping[str, Dirty]
) -> tuple[list[Step], dict[str, Merged]]:
    """How the records go whose content in the work tree will not be that of the new commit."""
    objects = context.repo.objects
    edited = [path for path in dirty if layout.is_shared(path) and context.is_plain(path)]
    results = Carry(context.repo, context.draft(head, edited), upstream).merged()
    steps = []
    for path in sorted(filter(context.is_plain, {*edited, *results})):
        after = results[path].content if path in results else content_at(objects, upstream, path)
        old_blob, new_blob, before = objects.file(head, path), objects.file(new, path), context.on_disk(path)
        state = dirty.get(path, Dirty(old_blob, is_staged=False, is_unstaged=False))
        is_settled = (old_blob == new_blob and after == before) if path in dirty else _same(context, after, new, path)
        if not is_settled:
            # Git refuses to remove a file that has changes, so that one has to be out of its way.
            during, blob = (after, new_blob) if new_blob or not old_blob else (None, old_blob)
            restage = state.is_staged and not (path in results and results[path].conflicts)
            steps.append(Step(path, before, during, after, state.staged, blob, restage))
    return steps, results


def _same(context: Context, content: bytes | None, commit: str, path: str) -> bool:
    stored = content_at(context.repo.objects, commit, path)
    return content == stored or bool(content and stored and as_text(content) == as_text(stored))


def _in_the_way(context: Context, head: str, new: str, dirty: Mapping[str, Dirty], steps: list[Step]) -> list[str]:
    merged = {step.path for step in steps}
    changes = {path: blob for path, _, blob in context.repo.objects.changes(head, new) if path not in merged}
    # A file that is staged as it comes in is no obstacle to git.
    blockers = {
        path for path in changes.keys() & dirty.keys() if dirty[path].staged != changes[path] or not changes[path]
    }
    blockers -= {path for path in blockers if context.on_disk(path) is None and not changes[path]}
    added = (path for path in changes.keys() - dirty.keys() if not context.repo.objects.file(head, path))
    blockers |= {path for path in added if os.path.isfile(os.path.join(context.repo.root, path))}  # Ignored ones.
    blockers |= {
        above for path in changes for above in self_and_parents(path) if above in dirty and above not in changes
    }
    for step in steps:
        state = dirty.get(step.path)
        if state and ((state.is_staged and state.is_unstaged) or conflicts_in(step.before or b"")):
            blockers.add(step.path)
    return sorted(blockers)


def _move(context: Context, head: str, new: str, steps: list[Step], label: str) -> bool:
    try:
        with Locked(lock_file(context.repo)) if steps else nullcontext():
            journal.move(context.repo, context.git, context.branch, head, new, steps)
    except Refused as refusal:
        # A hook that fails after the move fails the command too.
        if context.repo.objects.head() != new:
            context.account.outcome = Outcome.REFUSED
            context.account.note(f"Nothing was received from {label}: {refusal.cause}", "git status")
            return False
    return True
