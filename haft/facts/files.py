"""A checkout's files, for work that looks at several of them. Each look is noted, to know what a change outdates."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from contextlib import contextmanager
from enum import Enum, auto
from typing import NamedTuple, cast

from haft.facts.answers import Answers
from haft.facts.question import Question
from haft.facts.reader import Reader, Unreadable
from haft.git.paths import is_within, parent, self_and_parents
from haft.git.worktree import WorkTree

type Test = Callable[[str, str], object]


class _Look(Enum):
    PRESENCE = auto()
    CONTENT = auto()
    LISTING = auto()
    DIRECTORY = auto()
    NAME = auto()
    DIRECTORY_NAME = auto()
    ENTRIES = auto()
    LINKS = auto()


class _About(NamedTuple):
    path: str


class _Filter(NamedTuple):
    directory: str
    test: Test
    pattern: str


class Files:
    def __init__(
        self, tree: WorkTree, links: Set[str], followed: Callable[[str], str], borrowed: Answers | None = None
    ) -> None:
        """`links` are the symbolic links, and `followed` gives the place that a path leads to through them.

        `borrowed` are the answers of another checkout, which alone decides which of them to keep.
        """
        self.tree = tree
        self.links = links
        self.answers = borrowed or Answers(tree.repo.cache_dir)
        self._owns_answers = not borrowed
        self._known_links = frozenset(links)
        self.reader = Reader(tree, self.answers)
        self._followed = followed
        self._memo: dict[Hashable, object] = {}
        self._dependents: dict[Hashable, set[Hashable]] = {}
        """For a look or a remembered value, the work that has used it."""
        self._working_on: list[Hashable] = []
        self._directories: dict[str, bool] = {}
        self._matching: dict[_Filter, set[str]] = {}
        self._by_name: dict[str, set[str]] | None = None
        self._directories_by_name: dict[str, set[str]] | None = None

    def has(self, path: str) -> bool:
        """Whether there is a file at a path."""
        self._note((_Look.PRESENCE, path))
        return path in self.tree.files

    def has_directory(self, path: str) -> bool:
        self._note((_Look.DIRECTORY, path))
        if path not in self._directories:
            self._directories[path] = self._is_directory(path)
        return self._directories[path]

    def within(self, directory: str) -> list[str]:
        """The files at any depth below a directory, in order. Any file that comes or goes there outdates this."""
        self._note((_Look.LISTING, directory))
        return self.tree.within(directory)

    def matching(self, directory: str, test: Test, pattern: str) -> Set[str]:
        """The files below a directory that pass `test(pattern, path)`. Only such a file can outdate this."""
        key = _Filter(directory, test, pattern)
        self._note(key)
        if key not in self._matching:
            self._matching[key] = {path for path in self.tree.within(directory) if test(pattern, path)}
        return self._matching[key]

    def directly_in(self, directory: str) -> list[str]:
        """The files of a directory itself, in order."""
        self._note((_Look.ENTRIES, directory))
        return [path for path in self.tree.within(directory) if parent(path) == directory]

    def directories_named(self, name: str) -> list[str]:
        """The directories of some name, at any depth and in order."""
        self._note((_Look.DIRECTORY_NAME, name))
        if self._directories_by_name is None:
            self._directories_by_name = _by_name(_directories_of(self.tree.files))
        return sorted(self._directories_by_name.get(name, ()))

    def named(self, name: str) -> list[str]:
        """The files of some name, such as `go.mod`, in any directory and in order."""
        self._note((_Look.NAME, name))
        if self._by_name is None:
            self._by_name = _by_name(self.tree.files)
        return sorted(self._by_name.get(name, ()))

    def ask[Answer](self, question: Question[Answer], path: str) -> Answer | None:
        """None also if there is no such file. Raises Unreadable."""
        path = self.real(path)
        self._note((_Look.CONTENT, path))
        if not (version := self.tree.version(path)) or path in self.tree.submodules:
            return None
        for cause in self.reader.answer([({version.blob: path}, [question])]).values():
            raise Unreadable(cause)
        return self.answers.to(question).get(version.blob)

    def all_links(self) -> Set[str]:
        """The symbolic links. A change to any of them outdates this."""
        self._note(_Look.LINKS)
        return self.links

    def real(self, path: str) -> str:
        """Where a path leads through symbolic links. That is the path itself, as a rule."""
        self._note((_Look.CONTENT, path))
        if (real := self._followed(path)) != path:
            self._note((_Look.CONTENT, real))
        return real

    def memo[T, *Arguments](self, function: Callable[[Files, *Arguments], T], *arguments: *Arguments) -> T:
        """A function's result, which is remembered until something changes that the function has looked at."""
        key = function, arguments
        self._note(key)
        if key not in self._memo:
            self._working_on.append(key)
            try:
                self._memo[key] = function(self, *arguments)
            finally:
                self._working_on.pop()
        return cast("T", self._memo[key])

    @contextmanager
    def judging(self, path: str) -> Iterator[None]:
        """`update` will name this path when something changes that is looked at meanwhile."""
        self._working_on.append(_About(path))
        try:
            yield
        finally:
            self._working_on.pop()

    def update(self, changed: Set[str], added_or_removed: Set[str]) -> set[str]:
        """Forget what these changes outdate. Returns the paths that have to be judged again."""
        self.reader.forget_unsure()
        if self._owns_answers:
            self.answers.prune(self.tree.files.values())
        has_other_links = not (self.links.isdisjoint(changed) and self._known_links.isdisjoint(changed))
        if has_other_links:
            self._known_links = frozenset(self.links)
        has_index = self._matching or self._by_name is not None or self._directories_by_name is not None
        if not self._dependents and not self._directories and not has_index:
            return set()
        outdated: list[Hashable] = [(_Look.CONTENT, path) for path in changed]
        outdated += self._outdated_by(added_or_removed)
        outdated += self._refiltered(added_or_removed)
        outdated += [_Look.LINKS] if has_other_links else []
        paths = set()
        while outdated:
            key = outdated.pop()
            self._memo.pop(key, None)
            outdated += self._dependents.pop(key, ())
            if isinstance(key, _About):
                paths.add(key.path)
        return paths

    def save(self) -> None:
        self.reader.forget_unsure()
        self.answers.save()

    def _outdated_by(self, added_or_removed: Set[str]) -> Iterator[Hashable]:
        for path in added_or_removed:
            name = path.rpartition("/")[2]
            yield _Look.PRESENCE, path
            yield _Look.NAME, name
            yield _Look.ENTRIES, parent(path)
            if self._by_name is None:
                continue
            if path in self.tree.files:
                self._by_name.setdefault(name, set()).add(path)
            else:
                self._by_name.get(name, set()).discard(path)
        for place in {place for path in added_or_removed for place in self_and_parents(path)}:
            yield _Look.LISTING, place
            if place in self._directories and self._directories[place] != self._is_directory(place):
                del self._directories[place]
                yield _Look.DIRECTORY, place
            if self._directories_by_name is not None:
                name = place.rpartition("/")[2]
                known = self._directories_by_name.setdefault(name, set())
                if (place in known) != self._is_directory(place):
                    known ^= {place}
                    yield _Look.DIRECTORY_NAME, name

    def _refiltered(self, added_or_removed: Set[str]) -> Iterator[_Filter]:
        for key, paths in self._matching.items() if added_or_removed else ():
            below = (path for path in added_or_removed if is_within(path, key.directory))
            if passing := {path for path in below if key.test(key.pattern, path)}:
                paths.difference_update(passing)
                paths.update(path for path in passing if path in self.tree.files)
                yield key

    def _is_directory(self, path: str) -> bool:
        return path not in self.tree.files and bool(self.tree.within(path))

    def _note(self, key: Hashable) -> None:
        if self._working_on:
            self._dependents.setdefault(key, set()).add(self._working_on[-1])


def _directories_of(files: Iterable[str]) -> set[str]:
    """Every directory that has one of the files, at any depth."""
    found: set[str] = set()
    below = files
    while below := {path.rpartition("/")[0] for path in below} - found:
        found |= below
    return found


def _by_name(paths: Iterable[str]) -> dict[str, set[str]]:
    index = defaultdict(set)
    for path in paths:
        index[path.rpartition("/")[2]].add(path)
    return index
