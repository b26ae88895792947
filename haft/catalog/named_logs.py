"""Where ADRs are read whatever they look like: in the usual folders, and in those that a file names."""

import os
import posixpath
from collections.abc import Collection, Iterator
from contextlib import suppress

from haft.drift.glob import Glob, is_pattern
from haft.git.content import MissingObject
from haft.git.paths import follow_links, is_within, link_target
from haft.git.worktree import WorkTree
from haft.records import adr_folders, layout
from haft.records.model import ParseFault, RecordError
from haft.records.text import decode

type Notice = tuple[str, ParseFault]
"""A path, and what haft has to say about it."""

_LONGEST_POINTER = 1 << 16


class Place:
    """A folder, a file or a glob."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.globs = (Glob(name), Glob(f"{name}/")) if is_pattern(name) else ()

    def covers(self, path: str) -> bool:
        return is_within(path, self.name) or any(glob.matches(path) for glob in self.globs)


class NamedLogs:
    """Make a new one when a file among `locating_paths` has changed."""

    def __init__(self, tree: WorkTree, configured: Collection[str], inner_pointers: Collection[str]) -> None:
        self._tree = tree
        self.locating_paths = set(adr_folders.POINTERS)
        """The files that name a folder, and the links to one."""
        self._faults: list[Notice] = list(self._unreadable_pointers())
        self._promised: list[tuple[Place, str, str]] = []
        """Each place that a file names, with that file and the name as it is written there."""
        named = adr_folders.named(self._read, configured)
        folders = [folder for name, pointer in named.items() if (folder := self._locate(name, pointer))]
        self._reads_root = "." in folders
        self.folders = tuple(filter(adr_folders.is_searched, dict.fromkeys(folders)))
        self._prefixes = tuple(f"{folder}/" for folder in self.folders)
        further = [self._locate(*each) for each in adr_folders.named_further(self._read, inner_pointers).items()]
        self._further = (layout.QUINT_4_DECISIONS, *(f"{each}/" for each in further if adr_folders.is_searched(each)))
        self._globs = [place for place in map(Place, self.folders) if place.globs]
        self._left_out = [Place(name) for name in adr_folders.left_out(configured)]
        self._starts = (*self.folders, *self._further)

    @property
    def places(self) -> tuple[str, ...]:
        """The folders in which another commit may have ADRs."""
        return ("",) if self._reads_root else self.folders

    def among(self, paths: Collection[str]) -> list[str]:
        if not self._globs and not self._reads_root:
            paths = [path for path in paths if path.startswith(self._starts)]
        return list(filter(self.covers, paths))

    def covers(self, path: str) -> bool:
        is_named = self._is_in_folder(path) or path.startswith(self._further) or path in self.folders
        if not is_named and (layout.is_reserved(path) or not any(glob.covers(path) for glob in self._globs)):
            return False
        return not self.leaves_out(path)

    def leaves_out(self, path: str) -> bool:
        return any(place.covers(path) for place in self._left_out)

    def is_established(self, path: str) -> bool:
        """Whether haft 0.1.0 read this ADR too. No other ADR may change its id."""
        return self._is_in_folder(path) and path.lower().endswith((".md", ".markdown"))

    def folder_of(self, path: str) -> str:
        """The named folder that has a file, or else the file's own."""
        above = (folder for folder in self.folders if is_within(path, folder))
        return next(above, adr_folders.log_of(path) or path)

    def notices(self, adrs: Collection[str]) -> Iterator[Notice]:
        yield from self._faults
        for place, pointer, written in self._promised:
            if not any(map(place.covers, adrs)) and not self._has_only_other_pages(place):
                cause = f"{written} is named as a place for ADRs, but has none; check its spelling"
                yield pointer, ParseFault(self._line_of(pointer, written), cause)

    def target(self, link: str) -> str:
        return link_target(self._tree.repo.root, link, os.fsdecode(self._read(link)))

    def _is_in_folder(self, path: str) -> bool:
        # The root has other Markdown too, so only a number tells an ADR there.
        is_in_root = self._reads_root and "/" not in path and bool(adr_folders.number_of(path))
        return is_in_root or path.startswith(self._prefixes)

    def _has_only_other_pages(self, place: Place) -> bool:
        """A new log has only a template or an index."""
        return not place.globs and any(map(layout.is_document, self._tree.within(place.name)))

    def _unreadable_pointers(self) -> Iterator[Notice]:
        for pointer in adr_folders.FOREIGN_POINTERS:
            try:
                text = decode(self._read(pointer))
            except RecordError as error:
                yield pointer, ParseFault(error.line, error.cause)
            else:
                yield from ((pointer, fault) for fault in adr_folders.misspellings(pointer, text))

    def _locate(self, name: str, pointer: str) -> str:
        """Where a named folder really is, or "" if that is outside the repository."""
        folder, link = self._follow_links(name)
        if not adr_folders.is_outside(folder):
            if pointer and adr_folders.is_searched(folder):
                self._promised.append((Place(folder), pointer, name))
            return folder
        if not layout.is_reserved(link or pointer):  # The reader of such a file gives the notice itself.
            self._faults.append((link or pointer, ParseFault(1, adr_folders.why_unread(name))))
        return ""

    def _follow_links(self, folder: str) -> tuple[str, str]:
        """Where a folder really is, and the first link on the way. Links are read as git has them, never opened."""

        def target_of(place: str) -> str | None:
            self.locating_paths.add(place)
            return self.target(place) if place in self._tree.files and self._tree.is_link(place) else None

        folder, links = follow_links(folder, target_of)
        return folder, links[0] if links else ""

    def _line_of(self, pointer: str, name: str) -> int:
        lines = self._read(pointer).decode(errors="replace").split("\n")
        end = posixpath.basename(name)
        return next((number for number, line in enumerate(lines, 1) if end in line.partition("#")[0]), 1)

    def _read(self, path: str) -> bytes:
        if path in self._tree.files:
            with suppress(OSError, MissingObject):
                return self._tree.read(path, _LONGEST_POINTER)
        return b""
