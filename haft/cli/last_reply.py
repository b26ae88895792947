"""Repeats the last reply of a direct `check` while the work tree stays clean, which spares importing the engine.

A reply is stored only if it follows from the files in git's index, the time and the request. The index then stands for
all the files: as long as git has not replaced it and finds no file that differs from it, they are the same.
"""

import os
import time
from contextlib import suppress

from blake3 import blake3

from haft import cache, wire
from haft.engine.position import position
from haft.errors import HaftError
from haft.git.position import is_being_changed
from haft.git.repository import find_root
from haft.recall import projects
from haft.wire import Reply, Request
lazy from haft.cli.head_start import HeadStart, Opened
lazy from haft.engine.workspace import Workspace

_FILE = "reply"
_SETTLED = 2
"""The age in seconds that the index must have. Git may compare times by the second, and so miss an edit that is
made and undone in the second in which the file was added. The reply could be about that edit."""


def recall(request: Request, head_start: HeadStart) -> Reply | None:
    """The stored reply, if running the command would give the same."""
    opened = _opened_for_check(request, head_start) if _may_be_stored(request.directory) else None
    if not opened:
        return None
    repo = opened.repo
    stored = cache.load_bytes(repo.cache_dir, _FILE)
    if not stored:
        return None
    key, valid_from, valid_until, *fields = wire.unpack(stored[len(wire.pack([])) :])
    now = int(time.time())
    is_current = int(valid_from) <= now <= int(valid_until)
    if is_current and key == _key(request, opened) and _is_untouched(opened, now):
        projects.note(request.env, repo.root)
        return Reply.decode(fields)
    # Without it, the next run need not wait for git before it imports the command.
    with suppress(OSError):
        os.unlink(os.path.join(repo.cache_dir, _FILE))
    return None


def store(request: Request, head_start: HeadStart, workspace: Workspace, reply: Reply) -> None:
    """Call this only for a command that has not asked for its caller."""
    opened = _opened_for_check(request, head_start)
    if not opened or opened.repo is not workspace.repo:
        return
    is_plain = reply.status in {0, 1} and not reply.writes and not reply.memos
    if not is_plain:
        return
    report = workspace.report
    if _is_untouched(opened, report.at) and _is_settled(opened, report.at) and _rests_on_index(opened, workspace):
        fields = [_key(request, opened), b"%d" % report.at, b"%d" % report.until, *reply.encode()]
        cache.save_bytes(opened.repo.cache_dir, _FILE, wire.pack(fields))


def _may_be_stored(directory: str) -> bool:
    """Where the git directory is in its usual place, this spares waiting for git to name it."""
    try:
        git_dir = os.path.join(find_root(directory), ".git")
    except HaftError:
        return False
    return not os.path.isdir(git_dir) or os.path.exists(os.path.join(git_dir, "haft", _FILE))


def _opened_for_check(request: Request, head_start: HeadStart) -> Opened | None:
    return head_start.opened() if request.arguments[0] == "check" else None


def _key(request: Request, opened: Opened) -> bytes:
    """A hash, since the environment and the configuration may hold secrets."""
    asked = request.arguments, request.directory, sorted(request.env.items()), request.columns, request.rows
    return blake3(ascii((asked, opened.position, opened.repo.config, opened.repo.is_shallow)).encode()).digest()


def _is_untouched(opened: Opened, now: int) -> bool:
    """Whether the files are those of the index, and git has not moved since the repository was opened."""
    try:
        is_clean = opened.survey.is_clean()
    except HaftError, OSError:
        opened.repo.early_survey = None  # The command starts another, and reports the error.
        return False
    return is_clean and not is_being_changed(opened.repo, now) and position(opened.repo) == opened.position


def _is_settled(opened: Opened, now: int) -> bool:
    with suppress(OSError):
        return os.stat(os.path.join(opened.repo.git_dir, "index")).st_mtime <= now - _SETTLED
    return False


def _rests_on_index(opened: Opened, workspace: Workspace) -> bool:
    """False if the reply may also depend on something that can change while the index stays."""
    repo, tree, catalog = workspace.repo, workspace.tree, workspace.catalog
    # Git's objects are opened for the history, for a baseline that is not recorded, and for a file that cannot be read.
    if repo.has_opened_objects or repo.is_sparse or repo.is_partial:
        return False
    # Attributes may come from outside the work tree, and an absolute link may lead back into it through another link.
    if tree.line_ends.is_used or any(_is_absolute_link(repo.root, link) for link in opened.survey.links):
        return False
    # Each run has to renew the mark of a clone that stays out of `recall`.
    if "recall" in catalog.config.stated:
        return False
    is_all_read = not catalog.troubled_paths and not catalog.unread
    return is_all_read and not any(comparison.drift for comparison in workspace.comparisons.values())


def _is_absolute_link(root: str, path: str) -> bool:
    with suppress(OSError):
        return os.path.isabs(os.readlink(os.path.join(root, path)))
    return False
