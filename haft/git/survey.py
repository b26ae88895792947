"""One look at the work tree through git's index, which spares reading the files that have not changed."""

import os
import stat
from collections.abc import Collection

from haft.errors import HaftError
from haft.git.program import pathspecs
from haft.git.repository import Repository

UNREAD = ""
"""In place of a blob id: the index does not vouch for this file, so only reading it will tell."""
_MOST_TRIES = 50


class Survey:
    """The tracked files, and the untracked ones that are not ignored. Git works while the caller does."""

    def __init__(self, repo: Repository, scope: Collection[str], never_ignored: Collection[str]) -> None:
        self._repo, self._scope, self._never_ignored = repo, scope, never_ignored
        self.links: set[str] = set()
        """The symbolic links in the index. `finish` fills this in."""
        self._found: tuple[dict[str, str], dict[str, str]] | None = None
        self._is_clean = False
        self._start()

    def _start(self) -> None:
        repo, limit = self._repo, pathspecs(self._scope)
        keep = [f"--exclude=!/{folder}{below}" for folder in self._never_ignored for below in ("/", "/**")]
        self._index = repo.index_stamp()
        self._differing = repo.git.start("diff-files", "--name-status", "--ignore-submodules", "-z", *limit)
        self._untracked = repo.git.start("ls-files", "--others", "--exclude-standard", *keep, "-z", *limit)
        self._tracked = repo.git.start("ls-files", "--stage", "-v", "-z", *limit)

    def finish(self) -> tuple[dict[str, str], dict[str, str]]:
        """The blob id of each file, and the commit that the index has for each submodule."""
        if self._found:
            return self._found
        for _ in range(_MOST_TRIES):
            found = self._collect()
            # Each process reads the index for itself. If it was replaced between them, a file can be in no list.
            if self._repo.index_stamp() == self._index:
                self._found = found
                return found
            self._start()
        self._collect()
        raise HaftError("git's index keeps changing", "Try again once the other git command has ended")

    def is_clean(self) -> bool:
        """Whether the index vouches for every file, and there is no other file and no submodule. This waits for git."""
        self.finish()
        return self._is_clean

    def _collect(self) -> tuple[dict[str, str], dict[str, str]]:
        try:
            entries = self._tracked.words()
        finally:
            try:
                differing = self._differing.words()
            finally:
                untracked = self._untracked.words()
        # An entry reads "H 100644 <40 digits> 0\t<path>": flag, mode, blob, merge stage, path.
        files = {entry[52:]: entry[9:49] for entry in entries}
        submodules = {}
        suspects = set(differing[1::2])
        for entry in [entry for entry in entries if not entry.startswith("H 10")]:
            path = entry[52:]
            if entry.startswith("120000", 2):
                self.links.add(path)
            if entry.startswith("160000", 2):
                submodules[path] = entry[9:49]
            elif entry[0] != "H" and not self._is_left_out(entry):
                suspects.add(path)  # Unmerged, or marked so that git does not look at it.
        deleted = {path for change, path in zip(differing[::2], differing[1::2], strict=True) if change == "D"}
        for path in suspects - submodules.keys():
            if path not in deleted and is_file(os.path.join(self._repo.root, path)):
                files[path] = UNREAD
            else:
                files.pop(path, None)
        # A name that ends in a slash is another repository.
        files.update((path, UNREAD) for path in untracked if not path.endswith("/"))
        self._is_clean = not (suspects or untracked or submodules)
        return files, submodules

    def _is_left_out(self, entry: str) -> bool:
        """Whether a sparse checkout explains the file's absence."""
        on_disk = os.path.join(self._repo.root, entry[52:])
        return entry[0] in "Ss" and self._repo.is_sparse and not os.path.lexists(on_disk)


def is_file(path: str) -> bool:
    """Whether git could store what is at this path."""
    try:
        mode = os.lstat(path).st_mode
    except OSError:
        return False
    return stat.S_ISREG(mode) or stat.S_ISLNK(mode)
