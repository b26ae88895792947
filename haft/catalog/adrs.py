"""Which of a checkout's files are ADRs."""

import os
import posixpath
from collections.abc import Collection
from contextlib import suppress

from haft.git.content import MissingObject
from haft.git.paths import follow_links, is_within, link_target
from haft.git.worktree import WorkTree
from haft.records import adr_folders, layout
from haft.records.model import Parsed, ParseFault, RecordError
from haft.records.text import decode

_LONGEST_POINTER = 1 << 16


class Adrs:
    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree
        self._prefixes: tuple[str, ...] = ()
        self._reads_root = False
        self._locating_paths: set[str] = set()
        """A change at one of these paths can change the ADR folders: a file that names one, or a link to one."""
        self.paths: set[str] = set()
        self._notices: dict[str, Parsed] = {}
        """For a link or a file whose folder is not read, the reason."""
        self._links: dict[str, str] = {}
        """The links in the folders, each with the place that it leads to."""

    def holds(self, path: str) -> bool:
        """Whether a file at this path would be an ADR."""
        # The root has other Markdown too, so only a number tells an ADR there.
        is_in_root = self._reads_root and "/" not in path and bool(adr_folders.number_of(path))
        return (is_in_root or path.startswith(self._prefixes)) and adr_folders.may_be_record(path)

    def reaches(self, place: str) -> bool:
        """Whether there may be ADRs at or below a path."""
        return self.holds(place) or any(
            is_within(folder, place) or is_within(place, folder) for folder in self._folders()
        )

    def _folders(self) -> tuple[str, ...]:
        return tuple(prefix[:-1] for prefix in self._prefixes)

    @property
    def places(self) -> tuple[str, ...]:
        """The folders in which another commit may have ADRs."""
        return ("",) if self._reads_root else self._folders()

    @property
    def folders(self) -> tuple[str, ...]:
        """The folders that have ADRs. An ADR in the root is listed itself, so that nobody searches the whole tree."""
        used = (prefix[:-1] for prefix in self._prefixes if any(path.startswith(prefix) for path in self.paths))
        return (*used, *sorted(path for path in self.paths if "/" not in path))

    def take(self, changed: Collection[str], configured: Collection[str]) -> set[str]:
        """Catch up with the changed files. Returns the paths whose ADR or notice may be different now."""
        outdated: set[str] = set()
        if not self._prefixes or any(path in changed for path in self._locating_paths):
            is_first = not self._prefixes
            folders_before = self._prefixes, self._reads_root
            outdated.update(self._notices)
            self._find_folders(configured)
            outdated.update(self._notices)
            if not is_first and folders_before != (self._prefixes, self._reads_root):
                outdated.update(self.paths, self._links)
                self.paths = set()
                self._links = {}
                changed = self._tree.files
        touched = self._update_paths(changed)
        targets = tuple(self._links.values())
        # A link's notice depends on which ADRs there are, and on what lies behind it.
        if targets and (touched or any(path.startswith(targets) for path in changed)):
            outdated.update(self._links)
        return touched | outdated

    def _update_paths(self, changed: Collection[str]) -> set[str]:
        """Returns those of the changed files that are, or were, ADRs or links in their folders."""
        tree = self._tree
        near = [path for path in changed if path.startswith(self._prefixes) or (self._reads_root and self.holds(path))]
        links = {path: self._target(path) for path in near if path in tree.files and tree.is_link(path)}
        touched = {path for path in near if path in links or path in self._links or self.holds(path)}
        self.paths -= touched
        self.paths.update(path for path in touched if path in tree.files and path not in links)
        self._links = {path: target for path, target in self._links.items() if path not in touched} | links
        return touched

    def notice(self, path: str) -> Parsed | None:
        """Why the ADRs that a path leads to are not read, if that is so."""
        if path in self._links and self._hides_any(path, self._links[path]):
            return Parsed(None, (ParseFault(1, "haft does not follow this link; put what it leads to in its place"),))
        return self._notices.get(path)

    def _hides_any(self, link: str, target: str) -> bool:
        """Whether a link leads to ADRs that are not read under their own paths."""
        if self.holds(link):
            return target not in self.paths
        if adr_folders.is_outside(target):
            # Nothing outside the repository is opened, so a name with no extension is taken for a folder.
            return not posixpath.splitext(link)[1]
        behind = self._tree.within(target)
        return any(each not in self.paths and self.holds(link + each.removeprefix(target)) for each in behind)

    def _target(self, link: str) -> str:
        return link_target(self._tree.repo.root, link, os.fsdecode(self._read(link)))

    def _find_folders(self, configured: Collection[str]) -> None:
        self._locating_paths = set(adr_folders.POINTERS)
        self._notices = {}
        for pointer in adr_folders.FOREIGN_POINTERS:
            try:
                decode(self._read(pointer))
            except RecordError as error:
                self._notices[pointer] = Parsed(None, (ParseFault(error.line, error.cause),))
        found = []
        for named, pointer in adr_folders.named(self._read, configured).items():
            folder, link = self._follow_links(named)
            if not adr_folders.is_outside(folder):
                found.append(folder)
            elif not layout.is_reserved(link or pointer):  # The reader of such a file gives the notice itself.
                self._notices[link or pointer] = Parsed(None, (ParseFault(1, adr_folders.why_unread(named)),))
        self._reads_root = "." in found
        self._prefixes = tuple(f"{each}/" for each in dict.fromkeys(found) if adr_folders.is_searched(each))

    def _follow_links(self, folder: str) -> tuple[str, str]:
        """Where a folder really is, and the first link on the way. Links are read as git has them, never opened."""

        def target_of(place: str) -> str | None:
            self._locating_paths.add(place)
            return self._target(place) if place in self._tree.files and self._tree.is_link(place) else None

        folder, links = follow_links(folder, target_of)
        return folder, links[0] if links else ""

    def _read(self, path: str) -> bytes:
        if path in self._tree.files:
            with suppress(OSError, MissingObject):
                return self._tree.read(path, _LONGEST_POINTER)
        return b""
