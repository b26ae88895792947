"""Tells whether git has moved a work tree, as a switch, a rebase or a commit does, while haft was reading it.

What was read may then be partly of one commit and partly of another, and has to be read again.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress

from haft.errors import HaftError
from haft.git.repository import Repository
lazy from haft.system.clock import Clock, wait_out

type Position = tuple[tuple[str, tuple[int, int, int] | None], ...]

_MOST_TRIES = 20
_PAUSE = 0.02
_UNTIL_HEAD = 0.5
_LONGEST_CHANGE = 10.0
"""Seconds after which a lock is taken for one that a killed git has left."""


def position(repo: Repository, folders: Iterable[str] = ()) -> Position:
    """Git replaces each of these files to change it. Asking for HEAD's commit would need pygit2.

    A file that comes to one of `folders`, or leaves it, also counts as a move.
    """
    paths = [os.path.join(repo.git_dir, "HEAD"), os.path.join(repo.git_dir, "index")]
    paths += [os.path.join(repo.root, folder) for folder in folders]
    with suppress(OSError):
        if branch := repo.branch():
            paths.append(os.path.join(repo.common_dir, branch))
    return tuple((path, _stamp(path)) for path in paths)


def _stamp(file: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(file)
    except OSError, ValueError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


def is_being_changed(repo: Repository, now: float) -> bool:
    """Whether git is halfway through the files, as in a checkout.

    Its lock is empty until it is done with them, and full while a commit waits for a hook or an editor.
    """
    try:
        lock = os.stat(os.path.join(repo.git_dir, "index.lock"))
    except OSError:
        return False
    return lock.st_size == 0 and abs(now - lock.st_mtime) < _LONGEST_CHANGE


def let_head_follow(repo: Repository) -> None:
    """Wait a moment if the index has only just been written. A switch moves HEAD after that, with no lock between."""
    files = {path: stamp[-1] / 1e9 for path, stamp in position(repo) if stamp}
    index = os.path.join(repo.git_dir, "index")
    written = files.pop(index, 0)
    with suppress(OSError):
        written = os.stat(f"{index}.lock").st_ctime
    if written > max(files.values(), default=0):
        wait_out(written, _UNTIL_HEAD)


class Positions:
    """Where each work tree was when one command began to read it."""

    def __init__(self) -> None:
        self._noted: list[tuple[Repository, Position]] = []
        self.may_repeat = True

    def note(self, repo: Repository, at: Position) -> None:
        self._noted.append((repo, at))

    def call_for_repeat(self, clock: Clock) -> bool:
        """It waits for git to finish a change that is under way."""
        if not self.may_repeat:
            return False
        has_waited = False
        for _ in range(int(_LONGEST_CHANGE / _PAUSE)):
            if not any(is_being_changed(repo, clock.time()) for repo, _ in self._noted):
                break
            has_waited = True
            clock.sleep(_PAUSE)
        return has_waited or any(_stamp(path) != stamp for _, at in self._noted for path, stamp in at)


def undisturbed[T](read: Callable[[Positions], T], clock: Clock) -> T:
    """Read until the work trees that `read` notes have stood still. An error from a disturbed try means nothing."""
    for _ in range(_MOST_TRIES):
        positions = Positions()
        try:
            result = read(positions)
        except Exception:
            if not positions.call_for_repeat(clock):
                raise
        else:
            if not positions.call_for_repeat(clock):
                return result
    raise HaftError("git keeps changing this work tree", "Try again once the other git command has ended")
