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
            self._follow_head(head)
        differing = set(filter(self._differs, self._unchecked))
        # Whoever has git ignore the records does not mean to commit them.
        differing -= repo.ignored(path for path in differing if not self._committed.get(path))
        self._paths = (self._paths - self._unchecked) | differing
        self._unchecked = set()
        return sorted(self._paths)

    def _follow_head(self, head: str) -> None:
        objects = self._tree.repo.objects
        is_known = bool(self._head) and objects.has(self._head)
        base = self._head if is_known else ""
        changes = [change for root in layout.ROOTS for change in objects.changes(base, head, root)]
        if not is_known:
            self._unchecked.update(self._committed)
            self._committed = {}
            objects.forget_trees()  # They are large, and from now on only their changes matter.
        for path, _, blob in changes:
            if layout.is_stored(path):
                present = self._tree.files.get(path)
                # Where the two are equal, sharing the work tree's string saves memory.
                self._committed[path] = present if present == blob else blob
                self._unchecked.add(path)
        self._head = head

    def _differs(self, path: str) -> bool:
        committed = self._committed.get(path)
        if not committed or path not in self._tree.files:
            return bool(committed) != (path in self._tree.files)
        if committed == self._tree.files[path]:
            return False
        now = self._tree.version(path)
        return not now or not self._tree.same(now, Version(committed))
