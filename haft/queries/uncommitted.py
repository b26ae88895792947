"""The records that differ from HEAD's. `git commit -a` leaves a new one behind, so haft names them."""

from haft.catalog.changes import Changes
from haft.engine.workspace import Workspace
from haft.git.content import Version
from haft.records import layout


class Uncommitted:
    def __init__(self, workspace: Workspace) -> None:
        self._tree = workspace.tree
        self._head = ""
        self._committed: dict[str, str] = {}
        self._unchecked = set(filter(layout.is_stored, workspace.catalog.files))
        self._paths: set[str] = set()

    def update(self, changes: Changes) -> None:
        self._unchecked.update(filter(layout.is_stored, changes.records))

    def paths(self) -> list[str]:
        repo = self._tree.repo
        if (head := repo.objects.head()) != self._head:
            base = self._head if self._head and repo.objects.has(self._head) else ""
            changes = [change for root in layout.ROOTS for change in repo.objects.changes(base, head, root)]
            if not base:
                self._unchecked.update(self._committed)
                self._committed = {}
            for path, _, blob in changes:
                if layout.is_stored(path):
                    # The work tree's string is kept in place of this copy.
                    self._committed[path] = same if (same := self._tree.files.get(path)) == blob else blob
                    self._unchecked.add(path)
            self._head = head
            if not base:
                repo.objects.forget_trees()  # They are large, and from now on only their changes matter.
        differing = set(filter(self._differs, self._unchecked))
        # Whoever has git ignore the records does not mean to commit them.
        differing -= repo.ignored(path for path in differing if not self._committed.get(path))
        self._paths = (self._paths - self._unchecked) | differing
        self._unchecked = set()
        return sorted(self._paths)

    def _differs(self, path: str) -> bool:
        committed = self._committed.get(path)
        if not committed or path not in self._tree.files:
            return bool(committed) != (path in self._tree.files)
        if committed == self._tree.files[path]:
            return False
        now = self._tree.version(path)
        return not now or not self._tree.same(now, Version(committed))
