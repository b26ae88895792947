"""Where a missing file or symbol has gone."""

import operator
import os
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from itertools import takewhile

from haft.drift.contents import Contents
from haft.git import log
from haft.git.content import MissingObject, Version, blob_id, stored
from haft.records.layout import is_reserved
from haft.records.model import Entry
from haft.syntax.languages import language_of

_ALIKE = 0.5
"""The share of its text that a file has to keep, as for git's own renames."""
_MOST_COMPARED = 100
_MOST_HOPS = 8
_COMMITS_SEARCHED = 20
_EMPTY = blob_id(b"")

_Files = dict[str, Version]


class Moves:
    """It looks at what arrived in the commit in which something went, or else at what is not committed yet."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._tree = contents.tree
        self._head = ""
        self.is_in_use = False
        """Whether an answer has been given that an edit to any file may change."""
        self._departures: dict[tuple[str, str], log.Edit | None] = {}
        """For a path and perhaps a symbol that HEAD lacks, the edit among its first parents that took it away."""
        self._answers: dict[tuple[str, ...], str | None] = {}
        self._uncommitted: _Files | None = None
        self._last_step: tuple[str, str, _Files] = ("", "", {})

    def prepare(self, paths: Collection[str]) -> None:
        """Call this before asking about these paths, whenever files or HEAD may have changed."""
        head, repo = self._tree.head(), self._tree.repo
        self.is_in_use, self._uncommitted = True, None
        if head != self._head:
            is_next = head and self._head and repo.objects.parents(head)[:1] == [self._head]
            self._departures = {
                (path, symbol): edit
                for (path, symbol), edit in self._departures.items()
                if is_next and repo.objects.file(head, path) == repo.objects.file(self._head, path)
            }
        self._head = head
        self._find_deletions(paths)

    def locate(self, entry: Entry, symbol: str) -> tuple[str, str] | None:
        """The present path of an entry's file, and with a symbol, the present path and name of that."""
        place: tuple[str, str] | None = entry.path, symbol
        for _ in range(_MOST_HOPS):
            if place is None:
                return None
            path, name = place
            now = self._tree.version(path)
            if now and (not name or self._contents.shape(path, now).find(name)):
                return place
            file = None if now else self._of_file(Entry(path, entry.blob))
            version = self._tree.version(file) if file else None
            # A symbol may have left its file before that was renamed, or after.
            is_there = file and version and (not name or self._contents.shape(file, version).find(name))
            place = (None if is_there or not name else self._of_symbol(path, name)) or ((file, name) if file else None)
        return None

    def _of_file(self, entry: Entry) -> str | None:
        path, last = entry.path, Version(entry.blob)
        with suppress(MissingObject):
            for _ in range(_MOST_HOPS):
                self._find_deletions([path])
                if deletion := self._departures.get((path, "")):
                    last, found = Version(deletion.old), self._renamed_in(deletion, path)
                else:
                    last = stored(self._in_head(path)) or last
                    found = self._likest(path, last, {p: v for p, v in self._changed().items() if not self._in_head(p)})
                if not found or found in self._tree.files:
                    break
                path = found
            if found in self._tree.files:
                return found
        return self._copy_of(entry) if self._tree.repo.objects.shallow else None

    def _copy_of(self, entry: Entry) -> str | None:
        """A shallow clone may lack the move's commit. It can still find the very content, if just one file has it."""
        if (key := (self._head, "", entry.blob)) not in self._answers:
            committed = self._tree.repo.objects.files(self._head, "")
            twins = [name for name, blob in committed.items() if blob == entry.blob != _EMPTY and not is_reserved(name)]
            self._answers[key] = twins[0] if len(twins) == 1 else None
        return self._answers[key] if self._answers[key] in self._tree.files else None

    def _of_symbol(self, path: str, symbol: str) -> tuple[str, str] | None:
        """Where a symbol went when it left its file."""
        with suppress(MissingObject):
            if self._has(path, committed := self._in_head(path), symbol):
                return self._arrived(path, symbol, Version(committed), self._changed(), self._head)
            if edit := self._removal(path, symbol):
                parent, changed = self._step(edit)
                return self._arrived(path, symbol, Version(edit.old), changed, parent)
        return None

    def _removal(self, path: str, symbol: str) -> log.Edit | None:
        def is_enough(_: str, edits: Sequence[log.Edit]) -> bool:
            return len(edits) == _COMMITS_SEARCHED or self._has(path, edits[-1].old, symbol)

        if self._head and (path, symbol) not in self._departures:
            edits = log.recent_edits(self._tree.repo, self._head, [path], is_enough)[path]
            self._departures[path, symbol] = edits[-1] if edits and self._has(path, edits[-1].old, symbol) else None
        return self._departures.get((path, symbol))

    def _arrived(self, path: str, symbol: str, old: Version, changed: _Files, before: str) -> tuple[str, str] | None:
        text, leaf, found = self._contents.text(path, old, symbol), symbol.rpartition(".")[2], []
        for other in _nearest(path, (name for name in changed if name != path and language_of(name))):
            if leaf.encode() in (self._contents.text(other, changed[other]) or b""):
                shape = self._contents.shape(other, changed[other])
                name = shape.name_of(symbol) or shape.name_of(leaf)
                if name and not self._has(other, self._tree.repo.objects.file(before, other), name):
                    found.append((_likeness(text, self._contents.text(other, changed[other], name)), other, name))
        return max(found)[1:] if found and max(found)[0] >= _ALIKE else None

    def _has(self, path: str, blob: str, symbol: str) -> bool:
        return bool(blob) and self._contents.shape(path, Version(blob)).find(symbol) is not None

    def _renamed_in(self, deletion: log.Edit, path: str) -> str | None:
        if (key := (deletion.commit.id, path)) not in self._answers:
            parent, changed = self._step(deletion)
            added = {
                name: version for name, version in changed.items() if not self._tree.repo.objects.file(parent, name)
            }
            self._answers[key] = self._likest(path, Version(deletion.old), added)
        return self._answers[key]

    def _step(self, edit: log.Edit) -> tuple[str, _Files]:
        """The parent of an edit's commit, and the files that the commit added or changed."""
        objects = self._tree.repo.objects
        if self._last_step[0] != edit.commit.id:
            parent = next(iter(objects.parents(edit.commit.id)), "")
            changed = {name: Version(new) for name, _, new in objects.changes(parent, edit.commit.id) if new}
            self._last_step = edit.commit.id, parent, changed
        return self._last_step[1:]

    def _likest(self, path: str, old: Version, candidates: _Files) -> str | None:
        same_name = [name for name in candidates if os.path.basename(name) == os.path.basename(path)]
        exact = [
            name for name in (same_name if old.blob == _EMPTY else candidates) if candidates[name].blob == old.blob
        ]
        if exact:
            return next(iter(_nearest(path, exact)), None)
        text, best = self._contents.text(path, old), (_ALIKE - 1e-9, "")
        for name in _nearest(path, candidates) if text else ():
            if (likeness := _likeness(text, self._contents.text(name, candidates[name]))) > best[0]:
                best = likeness, name
        return best[1] or None

    def _changed(self) -> _Files:
        if self._uncommitted is None:
            versions = ((path, self._tree.version(path)) for path in self._tree.differing_from_head())
            self._uncommitted = {path: version for path, version in versions if version}
        return self._uncommitted

    def _in_head(self, path: str) -> str:
        return self._head and self._tree.repo.objects.file(self._head, path)

    def _find_deletions(self, paths: Iterable[str]) -> None:
        new = [path for path in paths if self._head and (path, "") not in self._departures and not self._in_head(path)]
        for path, edits in log.recent_edits(self._tree.repo, self._head, new, lambda *_: True).items():
            self._departures[path, ""] = edits[0] if edits else None


def _nearest(path: str, others: Iterable[str]) -> list[str]:
    """The paths that are most like this one, by their end and then by their start."""

    def shared(one: str, other: str) -> int:
        return sum(1 for _ in takewhile(bool, map(operator.eq, one, other)))

    def distance(other: str) -> tuple[int, int, str]:
        return -shared(path[::-1], other[::-1]), -shared(path, other), other

    return sorted((other for other in others if not is_reserved(other)), key=distance)[:_MOST_COMPARED]


def _likeness(one: bytes | None, other: bytes | None) -> float:
    """The share of the longer text that is in lines which both have, indentation aside."""
    ours, theirs = (Counter(map(bytes.strip, (text or b"").split(b"\n"))) for text in (one, other))
    sizes = [sum(len(line) * times for line, times in lines.items()) for lines in (ours & theirs, ours, theirs)]
    return sizes[0] / max(*sizes, 1)
