"""Where a missing file or symbol has gone."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice

from haft.drift.contents import Contents, excerpt
from haft.drift.likeness import ALIKE, EMPTY, Lines, Neighbours, Newcomers
from haft.git import log
from haft.git.content import MissingObject, Version, stored
from haft.records.layout import is_reserved
from haft.records.model import Entry
from haft.syntax.formats.names import format_of
from haft.syntax.languages import language_of
lazy from haft.syntax.formats import moved

_MOST_HOPS = 8
_COMMITS_SEARCHED = 20
_LONGEST_BRANCH = 100
_STEPS_KEPT = 8
_MOST_RENAMES = 200


class _Step:
    """The files that a commit added or changed, or that are not committed yet."""

    def __init__(self, contents: Contents, parent: str, changed: dict[str, Version]) -> None:
        self._contents = contents
        self._parent = parent
        self.changed = changed

    def before(self, path: str) -> str:
        return self._parent and self._contents.tree.repo.objects.file(self._parent, path)

    @cached_property
    def added(self) -> Newcomers:
        added = {path: new for path, new in self.changed.items() if not self.before(path)}
        return Newcomers(self._contents, added, partial(self._contents.tree.repo.objects.files, self._parent))

    @cached_property
    def sources(self) -> Neighbours:
        return Neighbours(filter(language_of, self.changed))

    @cached_property
    def data_files(self) -> Neighbours:
        return Neighbours(filter(format_of, self.changed))


class Moves:
    """It looks at what arrived in the commit in which something went, or else at what is not committed yet."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._tree = contents.tree
        self._head = ""
        self._departures: dict[tuple[str, str], log.Edit | None] = {}
        """For a path and perhaps a symbol that HEAD lacks, the edit among its first parents that took it away."""
        self._renames: dict[tuple[str, str], str | None] = {}
        """By the commit and the old path."""
        self._uncommitted: _Step | None = None
        self._steps: dict[str, _Step] = {}
        self._only_copies: tuple[str, dict[str, str]] = ("", {})

    def prepare(self, paths: Collection[str]) -> None:
        """Call this before asking about these paths, whenever files or HEAD may have changed."""
        head, repo = self._tree.head(), self._tree.repo
        self._uncommitted = None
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
            place = None
            if name and not is_there:
                place = self._of_symbol(path, name) or self._renamed_since(entry, file or path, name)
            if file and not place:
                place = file, name
        return None

    def _of_file(self, entry: Entry) -> str | None:
        path, last = entry.path, Version(entry.blob)
        with suppress(MissingObject):
            for _ in range(_MOST_HOPS):
                self._find_deletions([path])
                if deletion := self._departures.get((path, "")):
                    last = Version(deletion.old)
                    found = self._renamed_in(deletion.commit.id, path, last)
                else:
                    last = stored(self._in_head(path)) or last
                    found = self._not_committed().added.likest(path, last)
                if not found or found in self._tree.files:
                    break
                if deletion and (found, "") not in self._departures and not self._in_head(found):
                    # What moved along with it has likely moved on with it, and one walk finds them all.
                    self._find_deletions(self._step(deletion.commit.id).changed)
                path = found
            if found in self._tree.files:
                return found
        return self._copy_of(entry) if self._tree.repo.objects.shallow else None

    def _copy_of(self, entry: Entry) -> str | None:
        """A shallow clone may lack the move's commit. It can still find the very content, if just one file has it."""
        if self._only_copies[0] != self._head:
            holders: dict[str, str] = {EMPTY: ""}
            for path, blob in self._tree.repo.objects.files(self._head, "").items():
                if not is_reserved(path):
                    holders[blob] = "" if blob in holders else path
            self._only_copies = self._head, holders
        copy = self._only_copies[1].get(entry.blob)
        return copy if copy in self._tree.files else None

    def _of_symbol(self, path: str, symbol: str) -> tuple[str, str] | None:
        """Where a symbol went when it left its file."""
        with suppress(MissingObject):
            if self._has(path, committed := self._in_head(path), symbol):
                return self._arrived(path, symbol, Version(committed), self._not_committed())
            if edit := self._removal(path, symbol):
                return self._arrived(path, symbol, Version(edit.old), self._step(edit.commit.id))
        return None

    def _removal(self, path: str, symbol: str) -> log.Edit | None:
        def is_enough(_: str, edits: Sequence[log.Edit]) -> bool:
            return len(edits) == _COMMITS_SEARCHED or self._has(path, edits[-1].old, symbol)

        if self._head and (path, symbol) not in self._departures:
            edits = log.recent_edits(self._tree.repo, self._head, [path], is_enough).edits[path]
            self._departures[path, symbol] = edits[-1] if edits and self._has(path, edits[-1].old, symbol) else None
        return self._departures.get((path, symbol))

    def _arrived(self, path: str, symbol: str, old: Version, step: _Step) -> tuple[str, str] | None:
        if format_of(path):
            others = (other for other in step.data_files.of(path) if format_of(other) is format_of(path))
            return self._key_arrived(
                path, symbol, old, {other: (step.before(other), step.changed[other]) for other in others}
            )
        contents, leaf, found = self._contents, symbol.rpartition(".")[2], []
        lines = Lines.of(contents.text(path, old, symbol))
        for other in step.sources.of(path):
            version = step.changed[other]
            if other != path and leaf.encode() in (contents.text(other, version) or b""):
                shape = contents.shape(other, version)
                name = shape.name_of(symbol) or shape.name_of(leaf)
                if name and not self._has(other, step.before(other), name):
                    found.append((lines.likeness(Lines.of(contents.text(other, version, name))), other, name))
        if path in step.changed and (renamed := self._renamed(path, symbol, old, step.changed[path])):
            found.append((renamed[0], path, renamed[1]))
        return max(found)[1:] if found and max(found)[0] >= ALIKE else None

    def _key_arrived(
        self, path: str, key: str, old: Version, edits: Mapping[str, tuple[str, Version]]
    ) -> tuple[str, str] | None:
        """The one new key that is most like one which has gone. `edits` has each file's old blob and new version."""
        data = self._contents.data
        if not (origin := data.document(path, old)):
            return None
        if not (values := origin.find(key)):
            return None
        lines = Lines.of(origin.excerpt(values))
        name_in_text = (values[0].name or "").removeprefix("@").encode(errors="replace")
        ranked = []
        for other, (blob, version) in edits.items():
            may_have_it = other == path or name_in_text in (self._contents.text(other, version) or b"")
            if not may_have_it or not (after := data.document(other, version)):
                continue
            before = data.document(other, Version(blob)) if blob else None
            for name, is_same in islice(moved.candidates(origin, key, before, after), _MOST_RENAMES):
                likeness = 1 if is_same else lines.likeness(Lines.of(after.excerpt(after.find(name))))
                ranked.append((likeness, name == key, other, name))
        ranked.sort(reverse=True)
        is_tie = len(ranked) > 1 and ranked[0][:2] == ranked[1][:2]
        return ranked[0][2:] if ranked and ranked[0][0] >= ALIKE and not is_tie else None

    def _renamed_since(self, baseline: Entry, path: str, symbol: str) -> tuple[str, str] | None:
        """The history does not show a rename if the baseline was never committed, or if the file moved as well."""
        now = self._tree.version(path)
        if now and baseline.blob and format_of(path):
            return self._key_arrived(path, symbol, Version(baseline.blob), {path: (baseline.blob, now)})
        renamed = self._renamed(path, symbol, Version(baseline.blob), now) if now and baseline.blob else None
        return (path, renamed[1]) if renamed else None

    def _renamed(self, path: str, symbol: str, old: Version, new: Version) -> tuple[float, str] | None:
        """The one new symbol of a file that is most like one which has gone from it, with how alike they are."""
        contents = self._contents
        before, after = contents.shape(path, old), contents.shape(path, new)
        name, text = before.name_of(symbol), contents.text(path, old, symbol)
        if not name or not text:
            return None
        steps, rows = name.split("."), (contents.text(path, new) or b"").split(b"\n")
        arrivals = [other for other in after.symbols if other not in before.symbols]
        arrivals.sort(key=lambda other: -len(set(other.split(".")) & set(steps)))
        ranked = []
        for other in arrivals[:_MOST_RENAMES]:
            other_steps = other.split(".")
            lines = Lines.of(_respelled(text, steps, other_steps))
            likeness = lines.likeness(Lines.of(excerpt(rows, after.symbols[other].spans)))
            ranked.append((likeness, other_steps[-1] == steps[-1], other_steps[:-1] == steps[:-1], other))
        ranked.sort(reverse=True)
        is_tie = len(ranked) > 1 and ranked[0][:3] == ranked[1][:3]
        if not ranked or ranked[0][0] < ALIKE or is_tie:
            return None
        return ranked[0][0], ranked[0][3]

    def _has(self, path: str, blob: str, symbol: str) -> bool:
        return bool(blob) and self._contents.shape(path, Version(blob)).find(symbol) is not None

    def _renamed_in(self, commit: str, path: str, old: Version) -> str | None:
        if (commit, path) not in self._renames:
            found = self._step(commit).added.likest(path, old)
            for branch in self._tree.repo.objects.parents(commit)[1:]:
                found = found or self._renamed_on(branch, path)
            self._renames[commit, path] = found
        return self._renames[commit, path]

    def _renamed_on(self, tip: str, path: str) -> str | None:
        """A branch may have moved a file and then rewritten it, so that its merge alone shows no likeness."""
        objects, line = self._tree.repo.objects, [tip]
        while not (blob := objects.file(line[-1], path)):
            if len(line) > _LONGEST_BRANCH or not (parents := objects.parents(line[-1])):
                return None
            line.append(parents[0])
        place: str | None = path
        for commit in reversed(line[:-1]):
            if place and not objects.file(commit, place):
                place = self._step(commit).added.likest(place, Version(blob))
            blob = objects.file(commit, place) if place else ""
        return None if place == path else place

    def _step(self, commit: str) -> _Step:
        objects = self._tree.repo.objects
        if commit not in self._steps:
            if len(self._steps) == _STEPS_KEPT:
                del self._steps[next(iter(self._steps))]
            parent = next(iter(objects.parents(commit)), "")
            changed = {path: Version(new) for path, _, new in objects.changes(parent, commit) if new}
            self._steps[commit] = _Step(self._contents, parent, changed)
        return self._steps[commit]

    def _not_committed(self) -> _Step:
        if self._uncommitted is None:
            versions = ((path, self._tree.version(path)) for path in self._tree.differing_from_head())
            self._uncommitted = _Step(self._contents, self._head, {path: each for path, each in versions if each})
        return self._uncommitted

    def _in_head(self, path: str) -> str:
        return self._head and self._tree.repo.objects.file(self._head, path)

    def _find_deletions(self, paths: Iterable[str]) -> None:
        new = [path for path in paths if self._head and (path, "") not in self._departures and not self._in_head(path)]
        if new:
            found = log.recent_edits(self._tree.repo, self._head, new, lambda *_: True).edits
            self._departures |= {(path, ""): edits[0] if edits else None for path, edits in found.items()}


def _respelled(text: bytes, old_steps: Sequence[str], new_steps: Sequence[str]) -> bytes:
    """A symbol's text as it would be under another name."""
    pairs = zip(reversed(old_steps), reversed(new_steps), strict=False)
    renames = {old.encode(): new.encode() for old, new in pairs}
    return re.sub(rb"[\w$\x80-\xff]+", lambda word: renames.get(word[0], word[0]), text)
