"""Tells whether git has moved a work tree, as a switch, a rebase or a commit does, while haft was reading it.

What was read may then be partly of one commit and partly of another, and has to be read again.
"""

import os
from collections.abc import Callable
from typing import TypeVar

from haft.errors import HaftError
from haft.git.repository import Repository

T = TypeVar("T")
Position = tuple[object, ...]

_MOST_TRIES = 20


def position(repo: Repository) -> Position:
    """Git replaces each of these files to change it. Asking for HEAD's commit would need pygit2."""
    files = [os.path.join(repo.git_dir, "HEAD"), os.path.join(repo.git_dir, "index")]
    try:
        if branch := repo.branch():
            files.append(os.path.join(repo.common_dir, branch))
    except OSError:
        return ()
    return tuple(map(_stamp, files))


def _stamp(file: str) -> object:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


class Positions:
    """Where each work tree was when one command began to read it."""

    def __init__(self) -> None:
        self._noted: list[tuple[Repository, Position]] = []
        self.may_repeat = True

    def note(self, repo: Repository, at: Position) -> None:
        self._noted.append((repo, at))

    def have_moved(self) -> bool:
        return any(position(repo) != at for repo, at in self._noted)


def undisturbed(read: Callable[[Positions], T]) -> T:
    """Read until the work trees that `read` notes have stood still. An error from a disturbed try means nothing."""
    for _ in range(_MOST_TRIES):
        positions = Positions()
        try:
            result = read(positions)
        except Exception:
            if not (positions.may_repeat and positions.have_moved()):
                raise
        else:
            if not (positions.may_repeat and positions.have_moved()):
                return result
    raise HaftError("git keeps changing this work tree", "Try again once the other git command has ended")
