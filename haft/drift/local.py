"""Snapshots for decisions that are implemented but not yet committed so. They live in the cache, by branch."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress

import msgspec
from blake3 import blake3

from haft import writes
from haft.drift.bindings import parse
from haft.drift.copies import keep
from haft.errors import CallerNeeded, HaftError
from haft.git.position import Position, is_being_changed, let_head_follow, position
from haft.git.worktree import Mode, WorkTree
from haft.records.model import Entry
from haft.system.locks import Locked

_Snapshots = dict[str, list[Entry]]


class LocalBaselines:
    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree
        self._directory = ""
        self._stamp: tuple[int, ...] = ()
        self._names: set[str] = set()
        self._position: Position = ()
        self._now = 0

    def begin(self, now: int) -> None:
        """Call this before the files are looked at. A snapshot outlasts the run, so none may be of two commits."""
        self._position, self._now = position(self._tree.repo), now

    def refresh(self) -> bool:
        """Look at the branch and the cache again. Returns whether either has changed."""
        repo = self._tree.repo
        directory = os.path.join(repo.cache_dir, "local", _name(repo.branch()))
        try:
            status = os.stat(directory)
            stamp: tuple[int, ...] = (status.st_ino, status.st_mtime_ns)
        except OSError:
            stamp = ()
        if (directory, stamp) == (self._directory, self._stamp):
            return False
        self._directory, self._stamp = directory, stamp
        self._names = set(os.listdir(directory)) if stamp else set()
        return True

    def get(self, decision: str, bindings: Sequence[str]) -> _Snapshots:
        """All of a decision's snapshots, oldest first, with one taken now for each binding that has none.

        Raises OSError if it cannot be kept."""
        file = os.path.join(self._directory, _name(decision))
        snapshots = _load(file)
        if any(binding not in snapshots for binding in bindings):
            taken = {binding: self._take(binding) for binding in bindings if binding not in snapshots}
            let_head_follow(self._tree.repo)
            if is_being_changed(self._tree.repo, self._now) or position(self._tree.repo) != self._position:
                if self._tree.mode is Mode.BACKGROUND:
                    raise CallerNeeded
                raise HaftError("git changed the work tree while haft was reading it", "Run the command again")
            # The daemon and a command may both get here, and the first one's snapshot has to stand.
            with Locked(os.path.join(self._tree.repo.cache_dir, "local.lock")):
                snapshots = _load(file)
                snapshots |= {binding: entries for binding, entries in taken.items() if binding not in snapshots}
                _save(file, snapshots)
            self._names.add(_name(decision))
        return snapshots

    def forget(self, decision: str) -> None:
        """Drop the snapshots of a decision that has a better baseline now."""
        if self._names and (name := _name(decision)) in self._names:
            self._names.remove(name)
            with suppress(OSError):
                os.unlink(os.path.join(self._directory, name))

    def _take(self, binding: str) -> list[Entry]:
        tree = self._tree
        meaning = parse(binding).among(tree.within)
        versions = tree.storable(meaning.select(tree.within))
        keep(tree, versions)
        return [Entry(path, version.blob, version.hash, symbol=meaning.symbol) for path, version in versions.items()]


def _name(text: str) -> str:
    return blake3(os.fsencode(text)).hexdigest(16)


def _save(file: str, snapshots: _Snapshots) -> None:
    # Unlike msgspec's, this encoder takes names that are not UTF-8.
    text = json.dumps(msgspec.to_builtins(snapshots)).encode()
    writes.replace(file, blake3(text).hexdigest().encode() + b"\n" + text)


def _load(file: str) -> _Snapshots:
    """A damaged file is none. The hash on its first line shows damage that leaves it JSON."""
    seal, _, text = (writes.read(file) or b"").partition(b"\n")
    with suppress(msgspec.ValidationError):
        if seal == blake3(text).hexdigest().encode():
            return msgspec.convert(json.loads(text), _Snapshots)
    return {}
