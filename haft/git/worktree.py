"""The files of a work tree, and their content as git would store it."""

import os
import stat
from collections.abc import Collection, Iterable, Mapping, Set
from contextlib import suppress
from enum import Enum, auto
from functools import partial

from haft.errors import CallerNeeded
from haft.git.content import UNREADABLE, MissingObject, Version, version_of
from haft.git.line_ends import LineEndFacts
from haft.git.paths import SortedPaths
from haft.git.repository import Repository
from haft.git.survey import UNREAD, Survey
lazy from haft.git.attributes import converted
lazy from haft.git.objects import submodule_head

_LARGE = 1 << 20
_CHUNK = 1 << 20
_PATHS_PER_COMMAND = 200


class Mode(Enum):
    """Which kind of process reads the files."""

    FOREGROUND = auto()
    """A command that someone ran. It may run their clean filters, and take its time."""
    BACKGROUND = auto()
    """The daemon or a scheduled scan. It runs nothing that a repository names, and raises CallerNeeded instead."""


class WorkTree:
    def __init__(self, repo: Repository, never_ignored: Collection[str], mode: Mode) -> None:
        self.repo = repo
        self.never_ignored = never_ignored
        self.mode = mode
        self.files: dict[str, str] = {}
        """The blob id of each file, or UNREAD."""
        self.submodules: dict[str, str] = {}
        """The commit that the index has for each submodule."""
        self.hashes: dict[str, str] = {}
        self._large: dict[str, int] = {}
        """The sizes of the large blobs that were hashed. Asking pygit2 for one costs half as much as reading it."""
        """The BLAKE3 hashes of blobs, as far as they were needed."""
        self.line_ends = LineEndFacts(repo)
        self._edited: set[str] = set()
        self._added_or_removed: dict[str, object] = {}
        """Only the keys count. They keep git's order, in which many paths are far quicker to go through and to sort."""
        self._possible_links: set[str] = set()
        self._read: dict[str, Version] = {}
        self._unclassified: set[str] = set()
        self._converted: set[str] = set()
        self._sorted: SortedPaths | None = None
        self._started: Survey | None = None
        self._staged: tuple[object, list[str]] = (None, [])

    def start_loading(self) -> None:
        """Set git to work, so that `load` has less to wait for."""
        self._started = self.repo.early_survey or self.survey()
        self.repo.early_survey = None

    def load(self) -> None:
        survey, self._started = self._started or self.survey(), None
        self.absorb(survey)

    def take_changes(self) -> tuple[Set[str], Set[str]]:
        """The files that were edited since the last call, and those that were added or removed."""
        changes = self._edited, self._added_or_removed.keys()
        self._edited, self._added_or_removed = set(), {}
        return changes

    def take_links(self) -> set[str]:
        """The symbolic links among the files that were added or edited since the last call."""
        possible, self._possible_links = self._possible_links, set()
        return {path for path in possible if path in self.files and self.is_link(path)}

    def head(self) -> str:
        return self.repo.objects.head()

    def differing_from_head(self) -> set[str]:
        """The files that are new or changed since HEAD, staged or not."""
        head = self.head()
        if not head:
            return set(self.files)
        if self._staged[0] != (stamp := (head, self.repo.index_stamp())):
            listing = self.repo.git.start(
                "diff-index", "--cached", "--name-only", "--ignore-submodules", "-z", head, "--"
            )
            self._staged = stamp, [*listing.words(), *self._unlike_index()]
        suspects = {*self._staged[1], *(path for path, blob in self.files.items() if blob == UNREAD)}
        committed = ((path, self.repo.objects.file(head, path)) for path in suspects if path in self.files)
        return {
            path
            for path, blob in committed
            if not (blob and (now := self.version(path)) and self.same(now, Version(blob)))
        }

    def _unlike_index(self) -> list[str]:
        """The daemon keeps the blob ids that an earlier index gave it: `git reset` changes the index and no file."""
        if self.mode is Mode.FOREGROUND:
            return []
        entries = (word.partition("\t") for word in self.repo.git.start("ls-files", "--stage", "-z").words())
        indexed = {path: about.split()[1] for about, _, path in entries}
        return [path for path, blob in self.files.items() if blob != indexed.get(path)]

    def survey(self, scope: Collection[str] = ("",)) -> Survey:
        return Survey(self.repo, scope, self.never_ignored)

    def absorb(self, survey: Survey, scope: Collection[str] = ("",)) -> None:
        """Take in what a survey of these files and directories found."""
        found, submodules = survey.finish()
        if self.files:
            known = {path for place in scope for path in self.within(place)}
            if len(known ^ found.keys()) > 1000:
                self._sorted = None  # Sorting afresh beats that many insertions.
            for path in known - found.keys():
                self.remove(path)
            for path, blob in found.items():
                if blob == UNREAD or blob != self.files.get(path):
                    self.put(path, blob)
            self.submodules = {path: commit for path, commit in self.submodules.items() if path not in known}
        else:
            self.files, self._sorted = found, None
            self._added_or_removed.update(found)
            self._unclassified.update(path for path, blob in found.items() if blob == UNREAD)
            self._possible_links |= survey.links | self._unclassified
        self.submodules.update(submodules)
        self.read_submodules()

    def read_submodules(self) -> None:
        """A submodule is the commit that it has checked out."""
        for path, recorded in self.submodules.items():
            if (commit := self._submodule_head(path) or recorded) != self.files[path]:
                self.put(path, commit)

    def _submodule_head(self, path: str) -> str:
        commit = submodule_head(self._on_disk(path))
        git_dir = self._on_disk(f"{path}/.git")
        if commit or not os.path.exists(git_dir):
            return commit
        # It is checked out in a format that pygit2 cannot read, such as reftable.
        asked = self.repo.git.start(f"--git-dir={git_dir}", "rev-parse", "--revs-only", "HEAD")
        return asked.output(allow=128).strip()

    def put(self, path: str, blob: str = UNREAD) -> None:
        """Note that a file is there and may have changed."""
        if path in self.files:
            self._edited.add(path)
        else:
            self._added_or_removed[path] = None
            if self._sorted:
                self._sorted.add(path)
        self.files[path] = blob
        self._possible_links.add(path)
        self._read.pop(path, None)
        if blob == UNREAD:
            self._unclassified.add(path)

    def remove(self, path: str) -> None:
        del self.files[path]
        self._added_or_removed[path] = None
        self.submodules.pop(path, None)
        self._read.pop(path, None)
        self._unclassified.discard(path)
        if self._sorted:
            self._sorted.remove(path)

    def recheck_line_ends(self) -> None:
        """Call this when the index or the attributes may have changed."""
        self._edited |= self.line_ends.forget() & self.files.keys()

    def use_strings(self, pool: Mapping[str, str]) -> None:
        """Hold these strings in place of equal ones."""
        self.files = {pool.get(path, path): pool.get(blob, blob) for path, blob in self.files.items()}
        self._sorted = None

    def distrust_index(self) -> None:
        """Have every file read from disk again, except those whose stored form only git can tell."""
        paths = [path for path in self.files if path not in self.submodules]
        skipped = converted(self.repo, paths)
        for path in paths:
            if path not in skipped and (not self.repo.is_sparse or os.path.lexists(self._on_disk(path))):
                self.put(path)

    def within(self, place: str) -> list[str]:
        """The file at a path, or the files below it."""
        if place in self.files:
            return [place]
        if self._sorted is None:
            self._sorted = SortedPaths(list(self.files))
        return self._sorted.below(place)

    def version(self, path: str) -> Version | None:
        """The present version of a file, or None if it is not there."""
        blob = self.files.get(path)
        if blob != UNREAD:
            return None if blob is None else Version(blob)
        if path not in self._read:
            try:
                self._read[path] = self._convert(path) if self._is_converted(path) else self._hash_on_disk(path)
            except FileNotFoundError, NotADirectoryError:
                return None
            except OSError:
                return UNREADABLE
        return self._read[path]

    def same(self, one: Version, other: Version) -> bool:
        if one.blob == other.blob:
            return True
        digest = self.hash(one)
        return bool(digest) and digest == self.hash(other)

    def hash(self, version: Version) -> str:
        """A version's BLAKE3 hash, or "" for a submodule or a blob that this clone lacks."""
        if version.hash:
            return version.hash
        if version.blob not in self.hashes:
            try:
                content = self.repo.objects.blob(version.blob)
            except MissingObject:
                return ""
            self.hashes[version.blob] = version_of(len(content), [content]).hash
            if len(content) > _LARGE:
                self._large[version.blob] = len(content)
        return self.hashes[version.blob]

    def storable(self, paths: Iterable[str]) -> dict[str, Version]:
        """Versions with their hashes, and with the very blob id that committing the file would give."""
        versions = {}
        with_cr = []
        for path in paths:
            if (version := self.version(path)) is UNREADABLE:
                raise PermissionError(13, "cannot be read", path)
            if version:
                versions[path] = Version(version.blob, self.hash(version))
                if version.hash and not self.is_link(path) and b"\r\n" in self.on_disk(path, _CHUNK):
                    with_cr.append(path)
        for start in range(0, len(with_cr), _PATHS_PER_COMMAND):
            batch = with_cr[start : start + _PATHS_PER_COMMAND]
            for path, blob in zip(batch, self.repo.git.run("hash-object", "--", *batch).split(), strict=True):
                # `hash-object` converts line ends even where the index already has the file with CRLF.
                if blob != versions[path].blob and not self.line_ends.is_staged(path, versions[path].blob):
                    versions[path] = Version(blob, versions[path].hash)
        return versions

    def content(self, path: str, limit: int) -> bytes:
        """Up to `limit` bytes of a file as git would store it, line ends aside."""
        version = self.version(path)
        if path in self.submodules and version:
            return f"Subproject commit {version.blob}\n".encode()
        if version and not version.hash:
            return self.repo.objects.blob(version.blob)[:limit]
        return self.on_disk(path, limit)

    def size(self, path: str, version: Version) -> int:
        """Without reading the version. It is 0 for one that this clone lacks."""
        present = self.version(path)
        if present and present.blob == version.blob:
            with suppress(OSError):
                return os.lstat(self._on_disk(path)).st_size
        return self._stored_size(version.blob)

    def _stored_size(self, blob: str) -> int:
        return self._large.get(blob) or self.repo.objects.size(blob)

    def on_disk(self, path: str, limit: int) -> bytes:
        """Up to `limit` bytes of a file as they are, and of a symbolic link its text."""
        file = self._on_disk(path)
        status = os.lstat(file)
        if stat.S_ISLNK(status.st_mode):
            return os.fsencode(os.readlink(file))
        if not stat.S_ISREG(status.st_mode):
            raise FileNotFoundError(2, "not a file", path)
        with open(file, "rb", buffering=0) as opened:
            return opened.read(limit) if status.st_size > limit else opened.readall()

    def read(self, path: str, limit: int) -> bytes:
        """As `on_disk`, also for a file that a sparse checkout leaves out."""
        try:
            return self.on_disk(path, limit)
        except FileNotFoundError:
            if not self.repo.is_sparse:
                raise
            return self.content(path, limit)

    def is_link(self, path: str) -> bool:
        if self.repo.is_sparse and not os.path.lexists(self._on_disk(path)):
            return self.repo.objects.is_link(self.head(), path)
        return os.path.islink(self._on_disk(path))

    def _on_disk(self, path: str) -> str:
        return f"{self.repo.root}/{path}"

    def _hash_on_disk(self, path: str) -> Version:
        if len(content := self.on_disk(path, _CHUNK + 1)) <= _CHUNK:
            return version_of(len(content), [content])
        with open(self._on_disk(path), "rb") as file:
            return version_of(os.fstat(file.fileno()).st_size, iter(partial(file.read, _CHUNK), b""))

    def _is_converted(self, path: str) -> bool:
        if path in self._unclassified:
            self._converted -= self._unclassified
            self._converted |= converted(self.repo, self._unclassified)
            self._unclassified = set()
        return path in self._converted and not self.is_link(path)

    def _convert(self, path: str) -> Version:
        if self.mode is Mode.FOREGROUND:
            # The hash is taken from the stored blob, hence `-w`.
            return Version(self.repo.filtering_git.run("hash-object", "-w", "--", path).strip())
        # If git itself wrote or staged the file, the index knows its stored form.
        blob = self.survey([path]).finish()[0].get(path)
        if not blob:
            raise CallerNeeded
        return Version(blob)
