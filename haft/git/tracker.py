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

    Reading the index after every commit would cost more than the whole answer. Only two kinds of path
    depend on it: ignored files, which count only while they are tracked, and submodules. So when the index
    changes, those paths become *unsettled*, and `settle` looks up the ones that its caller needs.
    """

    def __init__(self, tree: WorkTree, watch: Callable[[str], None]) -> None:
        self._tree = tree
        self._repo = tree.repo
        self._watch = watch
        self._index_dependent: set[str] = set()
        """The ignored paths and the submodules."""
        self._unsettled: set[str] = set()
        """The index-dependent paths that have not been looked up in the present index."""
        self._staged: dict[str, str] = {}
        """The index's entries at or below the index-dependent paths."""
        self._unwatched: set[str] = set()
        """Ignored directories and other repositories. Nothing inside them is watched."""
        self._nested_repos: set[str] = set()
        """Directories with a `.git` that count as part of this work tree only because the index has files in them."""
        self._index_stamp = self._repo.index_stamp()

    def update(self, touched: Collection[str] | None) -> bool:
        """Catch up with the paths that had events, or with everything. Returns whether `settle` may have new work."""
        unsettled = len(self._unsettled)
        stamp = self._repo.index_stamp()
        index_changed = stamp != self._index_stamp
        self._index_stamp = stamp
        if index_changed:
            self._unsettled = self._index_dependent.copy()
        if index_changed or touched is None or any(path.endswith(".gitattributes") for path in touched):
            self._tree.recheck_line_ends()
        if touched is None or len(touched) > _MOST_FILES_TO_READ or (index_changed and self._repo.is_sparse):
            self._rescan([""])
        elif touched or index_changed:
            places = self._update_files(touched)
            if index_changed:
                places |= self._nested_repos
            self._rescan(places)
        self._tree.read_submodules()
        return index_changed or len(self._unsettled) != unsettled

    def settle(self, matters: Callable[[str], bool]) -> None:
        """Look up in the index the unsettled paths that matter."""
        asked = set(filter(matters, self._unsettled))
        if not asked:
            return
        scope = asked if len(asked) <= 10 * _MOST_PATHSPECS else {""}
        now = _at_or_below(self._entries(scope), asked)
        before = _at_or_below(self._staged, asked)
        self._unsettled -= asked
        self._rescan({path for path, _ in now.items() ^ before.items()})

    def _update_files(self, touched: Collection[str]) -> set[str]:
        """Update the plain files, which can be done without the index. Returns the places that need a rescan."""
        tree = self._tree
        places = set()
        new = []
        for path in touched:
            directory, _, name = path.rpartition("/")
            on_disk = os.path.join(self._repo.root, path)
            if name in _RULE_FILES:
                places.add(directory)
            elif not self._unwatched.isdisjoint(self_and_parents(directory)):
                continue
            elif path in tree.submodules or path in self._unwatched:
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
        for paths in (self._index_dependent, self._unsettled, self._unwatched, self._nested_repos):
            paths.difference_update([path for path in paths if not scope.isdisjoint(self_and_parents(path))])
        for path in _at_or_below(self._staged, scope):
            del self._staged[path]

        tracked_but_ignored = self._entries(scope, "--cached", "--ignored", "--exclude-standard")
        needed = {above for path in tracked_but_ignored for above in self_and_parents(parent(path))}
        seen, skipped = self._walk(scope, needed)
        tree = self._tree
        tree.absorb(tree.survey(scope), scope)

        submodules = _at_or_below(tree.submodules, scope)
        self._staged |= tracked_but_ignored | submodules
        self._unwatched |= skipped
        ignored_files = (path for path in seen if path not in tree.files)
        self._index_dependent.update(skipped, submodules, tracked_but_ignored, ignored_files)

    def _widen(self, places: Collection[str]) -> set[str]:
        """The topmost places that cover these, none of them inside a directory that is not watched."""
        widened = set()
        for place in places:
            unwatched = (above for above in self_and_parents(place) if above in self._unwatched)
            widened.add(next(unwatched, place))
        scope = {place for place in widened if not place or widened.isdisjoint(self_and_parents(parent(place)))}
        return scope if len(scope) <= _MOST_PATHSPECS else {""}

    def _walk(self, scope: set[str], needed: set[str]) -> tuple[list[str], set[str]]:
        """Watch the directories in scope. Returns the files seen, and the directories not entered.

        The `needed` directories are entered even if they are ignored.
        """
        root = self._repo.root
        files = []
        skipped = set()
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
            skipped |= ignored
            below: list[str] = []
            for directory in set(level) - ignored:
                self._watch(directory)
                entries = _list(os.path.join(root, directory))
                if directory and ".git" in entries:
                    if self._is_foreign(directory):
                        skipped.add(directory)
                        continue
                    self._nested_repos.add(directory)
                entries.pop(".git", None)
                for name, is_directory in entries.items():
                    if is_directory:
                        below.append(join(directory, name))
                    else:
                        files.append(join(directory, name))
            level = below
        return files, skipped

    def _is_foreign(self, directory: str) -> bool:
        """Whether git treats a directory with a `.git` in it as another repository."""
        has_tracked_files = any(path != directory for path in self._entries([directory]))
        if has_tracked_files:
            return False
        git_dir = self._repo.git.start("rev-parse", "--resolve-git-dir", f"./{directory}/.git").output(allow=128)
        return bool(git_dir)

    def _entries(self, scope: Collection[str], *options: str) -> dict[str, str]:
        """The blob id that the index has for each path in scope."""
        words = self._repo.git.start("ls-files", "--stage", *options, "-z", *pathspecs(scope)).words()
        return {word[50:]: word[7:47] for word in words}


def _at_or_below(entries: dict[str, str], places: set[str]) -> dict[str, str]:
    return {path: entry for path, entry in entries.items() if not places.isdisjoint(self_and_parents(path))}


def _list(directory: str) -> dict[str, bool]:
    """The names in a directory, and whether each is a directory. Like git, this skips what it cannot list."""
    try:
        with os.scandir(directory) as entries:
            return {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
    except OSError:
        return {}
