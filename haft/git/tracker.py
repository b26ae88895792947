"""Keeps a WorkTree current from file events, at a cost that follows what changed."""

import os
from collections.abc import Callable, Collection

from haft.git.paths import is_within, join, parent, self_and_parents
from haft.git.program import pathspecs
from haft.git.survey import is_file
from haft.git.worktree import WorkTree

_RULE_FILES = frozenset({".gitignore", ".gitattributes", ".git"})
_MOST_PATHSPECS = 100
_MOST_FILES_TO_READ = 2000


class Tracker:
    """Events tell what happened on disk, but not what happened to the index.

    Rereading the index after every commit would cost more than the whole answer. It matters only
    for the paths that *hinge* on it: ignored ones, which count just while they are tracked, and
    submodules. So a changed index is read for those alone, and only if someone cares about them.
    """

    def __init__(self, tree: WorkTree, watch: Callable[[str], None]) -> None:
        self._tree = tree
        self._repo = tree.repo
        self._watch = watch
        self._index_dependent: set[str] = set()
        self._unsettled: set[str] = set()
        """Hinged paths that have not been looked up in the present index."""
        self._staged: dict[str, str] = {}
        """The index's entries at or below hinged paths."""
        self._closed: set[str] = set()
        """Directories that hold nothing of ours and are not watched within."""
        self._nested: set[str] = set()
        """Directories with a `.git` that count as ours only because the index has files in them."""
        self._index = self._repo.index_stamp()

    def update(self, touched: Collection[str] | None) -> bool:
        """Catch up with the paths that had events, or with everything. Returns whether more is unsettled."""
        unsettled = len(self._unsettled)
        index_changed = (stamp := self._repo.index_stamp()) != self._index
        self._index = stamp
        if index_changed:
            self._unsettled = self._index_dependent.copy()
        if touched is None or len(touched) > _MOST_FILES_TO_READ or (index_changed and self._repo.is_sparse):
            self._rescan([""])
        elif touched or index_changed:
            self._rescan(self._follow(touched) | (self._nested if index_changed else set()))
        self._tree.read_submodules()
        return index_changed or len(self._unsettled) != unsettled

    def settle(self, matters: Callable[[str], bool]) -> None:
        """Look up in the index those hinged paths that matter."""
        asked = set(filter(matters, self._unsettled))
        if not asked:
            return
        entries = self._entries(asked if len(asked) <= 10 * _MOST_PATHSPECS else [""])
        now, before = _at_or_below(entries, asked), _at_or_below(self._staged, asked)
        self._unsettled -= asked
        self._rescan({path for path, _ in now.items() ^ before.items()})

    def _follow(self, touched: Collection[str]) -> set[str]:
        """Deal with plain files, which needs no index. Returns the places that need a rescan."""
        tree, places, new = self._tree, set(), []
        for path in touched:
            directory, _, name = path.rpartition("/")
            on_disk = os.path.join(self._repo.root, path)
            if name in _RULE_FILES:
                places.add(directory)
            elif not self._closed.isdisjoint(self_and_parents(directory)):
                continue
            elif path in tree.submodules or path in self._closed:
                places.add(path)
            elif not is_file(on_disk):
                if path in tree.files and not os.path.lexists(on_disk) and not self._repo.is_sparse:
                    tree.remove(path)
                elif os.path.lexists(on_disk) or tree.within(path):
                    places.add(path)
            elif path in tree.files:
                tree.put(path)
            elif tree.within(path) or path in self._staged:
                places.add(path)
            elif any(is_within(path, folder) for folder in tree.never_ignored):
                tree.put(path)
            elif path not in self._index_dependent:
                new.append(path)
        new = [path for path in new if places.isdisjoint(self_and_parents(path))]
        ignored = self._repo.ignored(new)
        self._index_dependent |= ignored
        self._unsettled |= ignored
        for path in set(new) - ignored:
            tree.put(path)
        return places

    def _rescan(self, places: Collection[str]) -> None:
        """Watch first and survey second, so that no change falls between the two."""
        if not places:
            return
        scope = self._widen(places)
        for paths in (self._index_dependent, self._unsettled, self._closed, self._nested):
            paths.difference_update([path for path in paths if not scope.isdisjoint(self_and_parents(path))])
        for path in _at_or_below(self._staged, scope):
            del self._staged[path]

        tracked_but_ignored = self._entries(scope, "--cached", "--ignored", "--exclude-standard")
        seen, shut = self._walk(
            scope, {above for path in tracked_but_ignored for above in self_and_parents(parent(path))}
        )
        tree = self._tree
        tree.absorb(tree.survey(scope), scope)

        submodules = _at_or_below(tree.submodules, scope)
        self._staged |= tracked_but_ignored | submodules
        self._closed |= shut
        self._index_dependent.update(
            shut, submodules, tracked_but_ignored, (path for path in seen if path not in tree.files)
        )

    def _widen(self, places: Collection[str]) -> set[str]:
        """The topmost places that cover these, none of them inside a directory that is not watched."""
        widened = {
            next((above for above in self_and_parents(place) if above in self._closed), place) for place in places
        }
        scope = {place for place in widened if not place or widened.isdisjoint(self_and_parents(parent(place)))}
        return scope if len(scope) <= _MOST_PATHSPECS else {""}

    def _walk(self, scope: set[str], needed: set[str]) -> tuple[list[str], set[str]]:
        """Watch the directories in scope. Returns the files seen, and the directories not entered."""
        root, files, shut = self._repo.root, [], set()
        level = []
        for place in scope:
            on_disk = os.path.join(root, place)
            if is_file(on_disk):
                files.append(place)
            elif os.path.isdir(on_disk):
                level.append(place)
        while level:
            exempt = self._tree.never_ignored
            optional = [d for d in level if d and d not in needed and d.partition("/")[0] not in exempt]
            ignored = self._repo.ignored(optional)
            shut |= ignored
            below: list[str] = []
            for directory in set(level) - ignored:
                self._watch(directory)
                entries = _list(os.path.join(root, directory))
                if directory and ".git" in entries:
                    if self._is_foreign(directory):
                        shut.add(directory)
                        continue
                    self._nested.add(directory)
                entries.pop(".git", None)
                for name, is_directory in entries.items():
                    (below if is_directory else files).append(join(directory, name))
            level = below
        return files, shut

    def _is_foreign(self, directory: str) -> bool:
        """Whether git treats a directory with a `.git` in it as another repository."""
        return self._entries([directory]).keys() <= {directory} and bool(
            self._repo.git.start("rev-parse", "--resolve-git-dir", f"./{directory}/.git").output(allow=128)
        )

    def _entries(self, scope: Collection[str], *options: str) -> dict[str, str]:
        words = self._repo.git.start("ls-files", "--stage", *options, "-z", *pathspecs(scope)).words()
        return {word[50:]: word[7:47] for word in words}


def _at_or_below(entries: dict[str, str], places: set[str]) -> dict[str, str]:
    return {path: entry for path, entry in entries.items() if not places.isdisjoint(self_and_parents(path))}


def _list(directory: str) -> dict[str, bool]:
    """The names in a directory, and whether each is one itself. Git skips one that it cannot list too."""
    try:
        with os.scandir(directory) as entries:
            return {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
    except OSError:
        return {}
