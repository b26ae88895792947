"""Moves the branch while some records hold uncommitted merges, so that a kill at any point loses nothing.

Git leaves a file alone if the index already has the incoming version. So the merged text is written first, that
version goes into the index, and then the branch moves. A journal lets the next sync finish that, or take it back.
"""

import os
from collections.abc import Sequence

import msgspec

from haft import writes
from haft.errors import HaftError
from haft.git.porcelain import Porcelain
from haft.git.repository import Repository
from haft.records.model import FORMAT


class Step(msgspec.Struct, frozen=True):
    """One file's content before, during and after the move, and its blob in the index."""

    path: str
    before: bytes | None
    during: bytes | None
    after: bytes | None
    index_before: str
    index_during: str
    restage: bool


class _Journal(msgspec.Struct, frozen=True):
    old: str
    new: str
    steps: list[Step]
    format: int = FORMAT


def move(repo: Repository, git: Porcelain, branch: str, old: str, new: str, steps: Sequence[Step]) -> None:
    if steps:
        writes.replace(_file(repo), msgspec.json.encode(_Journal(old, new, list(steps))), durable=True)
    try:
        for step in steps:
            if not _swap(repo, step.path, step.before, step.during):
                raise HaftError(f"{step.path} changed while haft was merging it", "Run `haft sync` again")
        git.set_index({step.path: step.index_during for step in steps})
        if repo.objects.head() != old:
            raise HaftError("something was committed while haft was syncing", "Run `haft sync` again")
        git.move(branch, new, fast_forward=not old or repo.objects.descends(new, old))
    finally:
        settle(repo, git)


def settle(repo: Repository, git: Porcelain) -> None:
    """Finish the move in the journal, or take it back. A file that someone has edited since stays as it is."""
    if (stored := writes.read(_file(repo))) is None:
        return
    journal, head = _decode(repo, stored), repo.objects.head()
    if head and repo.objects.has(journal.new) and repo.objects.descends(head, journal.new):
        done = [step for step in journal.steps if _swap(repo, step.path, step.during, step.after)]
        git.stage(step.path for step in done if step.restage and head == journal.new)
    else:
        undone = [step for step in journal.steps if _swap(repo, step.path, step.during, step.before)]
        git.set_index({step.path: step.index_before for step in undone if head == journal.old})
    os.unlink(_file(repo))


def _decode(repo: Repository, stored: bytes) -> _Journal:
    try:
        journal = msgspec.json.decode(stored, type=_Journal)
    except msgspec.DecodeError, UnicodeDecodeError:
        cause = f"{_file(repo)}, the journal of a sync that was cut short, cannot be read"
        raise HaftError(cause, "See with `git status` that your records are as you want them, then delete it") from None
    if journal.format > FORMAT:
        raise HaftError(f"{_file(repo)} has format {journal.format}", "Upgrade haft, to finish the sync that left it")
    return journal


def _swap(repo: Repository, path: str, old: bytes | None, new: bytes | None) -> bool:
    """Give a file new content if it still has the old. Returns whether it now has the new."""
    file = os.path.join(repo.root, path)
    if (present := writes.read(file)) != old or old == new:
        return present == new
    writes.apply([writes.Write(file, new, old)])
    return True


def _file(repo: Repository) -> str:
    return os.path.join(repo.git_dir, "haft-sync.json")
