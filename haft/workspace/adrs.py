"""Which of a checkout's files are ADRs."""

from collections.abc import Collection
from contextlib import suppress

from haft.git.content import MissingObject
from haft.git.worktree import WorkTree
from haft.records import adr_folders

_LONGEST_POINTER = 1 << 16


class Adrs:
    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree
        self._prefixes: tuple[str, ...] = ()
        self.paths: set[str] = set()

    def holds(self, path: str) -> bool:
        """Whether a file at this path would be one."""
        return path.startswith(self._prefixes) and adr_folders.may_be_record(path)

    @property
    def folders(self) -> tuple[str, ...]:
        """Those that have any."""
        return tuple(prefix[:-1] for prefix in self._prefixes if any(path.startswith(prefix) for path in self.paths))

    def take(self, changed: Collection[str], configured: Collection[str]) -> set[str]:
        """Returns the paths that are ADRs and have changed, or have ceased to be ones."""
        tree = self._tree
        if not self._prefixes or any(name in changed for name in adr_folders.POINTERS):
            before, self._prefixes = (
                self._prefixes,
                tuple(f"{each}/" for each in adr_folders.folders(self._read, configured)),
            )
            changed = [*self.paths, *tree.files] if before and before != self._prefixes else changed
        touched = {path for path in changed if path[-1] in "dnDN" and (path in self.paths or self.holds(path))}
        self.paths -= touched
        self.paths.update(
            path for path in touched if path in tree.files and self.holds(path) and not tree.is_link(path)
        )
        return touched

    def _read(self, path: str) -> bytes:
        if path in self._tree.files:
            with suppress(OSError, MissingObject):
                return self._tree.on_disk(path, _LONGEST_POINTER)
        return b""
