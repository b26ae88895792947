"""Snapshots of the code of decisions whose `implemented` status is not committed yet. They are kept by branch."""

import os
from collections.abc import Sequence
from contextlib import suppress
lazy import json

import msgspec
from blake3 import blake3

from haft import sealed, writes
from haft.drift.bindings import parse
from haft.errors import CallerNeeded, HaftError
from haft.git.position import Position, is_being_changed, let_head_follow, position
from haft.git.worktree import Mode, WorkTree
from haft.records.model import Entry
lazy from haft.drift.copies import keep
lazy from haft.system.locks import Locked

_Snapshots = dict[str, list[Entry]]
"""By binding."""
_Stored = dict[bytes, list[tuple[bytes, bytes, str, str]]]
"""The same with each entry's path, symbol, blob and hash. Names are bytes, since they may not be UTF-8."""

# Unlike the rest of the cache, the seal does not name the build: losing a snapshot at an upgrade would clear drift.
_SCOPE = b"local baselines 1"
# haft 0.1.0 used the bare name. Its daemon may outlive an upgrade, and would replace a file that it cannot read.
_SUFFIX = ".snapshots"


class LocalBaselines:
    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree
        self._directory = ""
        self._stamp: tuple[int, ...] = ()
        self._names: set[str] = set()
        self._position: Position = ()
        self._now = 0

    def begin(self, now: int) -> None:
        """Note where HEAD is, before any file is read. `get` keeps no snapshot that git may have half changed."""
        self._position = position(self._tree.repo)
        self._now = now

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
        self._directory = directory
        self._stamp = stamp
        files = os.listdir(directory) if stamp else []
        self._names = {file.removesuffix(_SUFFIX) for file in files}
        return True

    def get(self, decision: str, bindings: Sequence[str]) -> _Snapshots:
        """All of a decision's snapshots, oldest first, with one taken now for each binding that has none.

        Raises OSError if it cannot be kept."""
        file = os.path.join(self._directory, _name(decision))
        snapshots = _load(file)
        missing = [binding for binding in bindings if binding not in snapshots]
        if not missing:
            return snapshots
        taken = {binding: self._take(binding) for binding in missing}
        self._refuse_if_git_moved()
        # The daemon and a command may both get here, and the first one's snapshot has to stand.
        with Locked(os.path.join(self._tree.repo.cache_dir, "local.lock")):
            snapshots = _load(file)
            for binding, entries in taken.items():
                snapshots.setdefault(binding, entries)
            _save(file, snapshots)
        self._names.add(_name(decision))
        return snapshots

    def forget(self, decision: str) -> None:
        """Drop the snapshots of a decision that has a better baseline now."""
        if self._names and (name := _name(decision)) in self._names:
            self._names.remove(name)
            for file in (name, name + _SUFFIX):
                with suppress(OSError):
                    os.unlink(os.path.join(self._directory, file))

    def _refuse_if_git_moved(self) -> None:
        repo = self._tree.repo
        let_head_follow(repo)
        if is_being_changed(repo, self._now) or position(repo) != self._position:
            if self._tree.mode is Mode.BACKGROUND:
                raise CallerNeeded
            raise HaftError("git changed the work tree while haft was reading it", "Run the command again")

    def _take(self, binding: str) -> list[Entry]:
        tree = self._tree
        meaning = parse(binding).among(tree.within)
        versions = tree.storable(meaning.select(tree.within))
        keep(tree, versions)
        return [Entry(path, version.blob, version.hash, symbol=meaning.symbol) for path, version in versions.items()]


def _name(text: str) -> str:
    return blake3(os.fsencode(text)).hexdigest(16)


def _save(file: str, snapshots: _Snapshots) -> None:
    stored: _Stored = {}
    for binding, entries in snapshots.items():
        stored[_bytes(binding)] = [(_bytes(each.path), _bytes(each.symbol), each.blob, each.hash) for each in entries]
    writes.replace(file + _SUFFIX, sealed.encode(stored, _SCOPE))


def _load(file: str) -> _Snapshots:
    """A damaged file counts as missing."""
    stored = sealed.decode(writes.read(file + _SUFFIX) or b"", _SCOPE, _Stored)
    if stored is None:
        return _load_from_0_1_0(file)
    snapshots: _Snapshots = {}
    for binding, rows in stored.items():
        entries = [Entry(_text(path), blob, digest, symbol=_text(symbol)) for path, symbol, blob, digest in rows]
        snapshots[_text(binding)] = entries
    return snapshots


def _load_from_0_1_0(file: str) -> _Snapshots:
    """That version wrote JSON, below a line with its hash."""
    digest, _, text = (writes.read(file) or b"").partition(b"\n")
    if digest == blake3(text).hexdigest().encode():
        with suppress(msgspec.ValidationError):
            return msgspec.convert(json.loads(text), _Snapshots)
    return {}


def _bytes(name: str) -> bytes:
    return name.encode(errors="surrogatepass")


def _text(name: bytes) -> str:
    return name.decode(errors="surrogatepass")
