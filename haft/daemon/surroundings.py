"""What a work tree's answers depend on that has no events: which tree it is, and git's settings."""

import os
import stat

from haft import writes
from haft.git.repository import Repository

# What git and its tools write in passing, as `push -u` does. None of it bears on the files or their history.
_PASSING = ("alias.", "branch.", "gui.", "maintenance.", "merge.", "pull.", "push.", "rebase.", "rerere.", "user.")


class Surroundings:
    def __init__(self, root: str, env: dict[str, str]) -> None:
        self._root = root
        self._env = env
        self._identity = self._identify()
        self._contents = {file: _content(file) for file in Repository(root, env).setting_files()}
        # Opened again after the files were read, so that a change in between shows at the next look.
        self.repo = Repository(root, env)

    def changed_files(self) -> set[str]:
        """The files are small, so they are compared whole."""
        return {file for file, content in self._contents.items() if _content(file) != content}

    def is_replaced(self) -> bool:
        return self._identify() != self._identity

    def take_in(self, changed: set[str]) -> bool:
        """Give `repo` the new configuration, if all that was read under the old one still holds. Says whether."""
        own = os.path.join(self.repo.common_dir, "config")
        if changed != {own}:
            return False
        content = _content(own)
        fresh = Repository(self._root, self._env)
        if _lasting(fresh) != _lasting(self.repo):
            return False
        self._contents[own] = content
        self.repo.config = fresh.config
        return True

    def _identify(self) -> tuple[int, ...]:
        root, git = os.stat(self._root), os.stat(os.path.join(self._root, ".git"))
        return root.st_dev, root.st_ino, git.st_ino, 0 if stat.S_ISDIR(git.st_mode) else git.st_mtime_ns


def _content(file: str) -> bytes | None:
    return writes.read(file) if os.access(file, os.R_OK) else None


def _lasting(repo: Repository) -> dict[str, str]:
    return {key: value for key, value in repo.config.items() if not key.startswith(_PASSING)}
