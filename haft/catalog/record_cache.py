"""Parses each stored file once for each content that it has."""

from collections.abc import Collection
from contextlib import suppress
from importlib import import_module
lazy from concurrent.futures import BrokenExecutor

import msgspec
from msgspec.structs import force_setattr

from haft import cache
from haft.git.content import as_text, blob_id
from haft.git.survey import UNREAD
from haft.git.worktree import WorkTree
from haft.records import layout
from haft.records.model import SIZE_LIMIT, AdrLog, Baseline, Decision, Parsed, ParseFault, Record
lazy from haft.records.read import read  # With a warm cache, no parser is imported.
lazy from haft.system.pool import can_share, workers

_CACHE = "records"
_WORTH_WORKERS = 1500

type _File = tuple[str, Parsed]
_UNKNOWN = (None, None)


class RecordCache:
    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree
        self._files = cache.load(tree.repo.cache_dir, _CACHE, dict[str, _File]) or {}
        """For each path, the blob id of its content with LF line ends, and what that holds."""
        self._unsaved = False
        self._past: dict[tuple[str, str], tuple[Record, ...]] = {}

    def read_ahead(self, paths: Collection[str]) -> None:
        """Parse on every core, if many of these files are new. `present` parses any that this skips."""
        files = self._tree.files
        # A cached file for which git has no blob id is likely unchanged. `present` checks that by hashing it.
        new = [
            path
            for path in paths
            if path in files and (path not in self._files or files[path] not in {UNREAD, self._files[path][0]})
        ]
        if len(new) < _WORTH_WORKERS or not can_share(len(new)):
            return

        import_module("haft.records.read")  # Imported before the fork, so that no worker has to.
        decoder = msgspec.msgpack.Decoder(_File)
        # Where no process can be started, this one does it all.
        with suppress(OSError, BrokenExecutor), workers(len(new)) as work:
            contents = (b"" if self._tree.is_link(path) else self.content(path) for path in new)
            for path, encoded in zip(new, work(_encoded, new, contents), strict=True):
                if encoded:
                    self._files[path] = decoder.decode(encoded)
                    self._unsaved = True

    def present(self, path: str) -> Parsed | None:
        """What a file in the work tree holds, or None if it is gone."""
        blob = self._tree.files.get(path)
        if blob is None:
            return None
        cached_blob, parsed = self._files.get(path, _UNKNOWN)
        if blob == cached_blob:
            return parsed
        is_elsewhere = self._tree.is_link(path) or (path in layout.ROOTS and path in self._tree.submodules)
        if path in layout.ROOTS and path != layout.HOME and not is_elsewhere:
            return None  # A plain file with the name of another tool's folder.
        if path in layout.ROOTS or is_elsewhere:
            return _refused("haft does not follow a link or a submodule; put the records themselves here")
        try:
            content = self.content(path)
        except FileNotFoundError:
            return None
        except OSError as error:
            return _refused(f"the file cannot be read ({error.strerror})")
        blob = blob_id(as_text(content))
        if blob != cached_blob:
            parsed = parse(path, content)
            self._files[path] = blob, parsed
            self._unsaved = True
        return parsed

    def version(self, path: str) -> str:
        """The blob id of a file that `present` has parsed."""
        return self._files[path][0]

    def content(self, path: str) -> bytes:
        return self._tree.read(path, SIZE_LIMIT + 1)

    def past(self, path: str, blob: str) -> tuple[Record, ...]:
        """The records that a blob from the history holds. Only a log of ADRs has several."""
        cached_blob, parsed = self._files.get(path, _UNKNOWN)
        if parsed and cached_blob == blob:
            return _records(parsed)
        if (path, blob) not in self._past:
            content = self._tree.repo.objects.blob(blob)
            self._past[path, blob] = _records(parse(path, content))
        return self._past[path, blob]

    def share_strings(self) -> None:
        """Keep one copy of each path and blob id, where the tree, a decision and a baseline had one each.

        It takes time and saves a seventh of the memory, so only the daemon calls it.
        """
        pool: dict[str, str] = {}
        for path, (blob, parsed) in self._files.items():
            pool[path], pool[blob] = path, blob
            if isinstance(parsed.content, Decision):
                pool.update(zip(parsed.content.bindings, parsed.content.bindings, strict=True))
        baselines = (parsed.content for _, parsed in self._files.values() if isinstance(parsed.content, Baseline))
        for entry in (entry for baseline in baselines for _, entries in baseline.groups for entry in entries):
            force_setattr(entry, "path", pool.setdefault(entry.path, entry.path))
            pool[entry.blob] = entry.blob
        self._tree.use_strings(pool)

    def forget_past(self) -> None:
        self._past.clear()

    def distrust(self) -> None:
        self._files.clear()

    def save(self) -> None:
        if self._unsaved:
            self._files = {path: file for path, file in self._files.items() if path in self._tree.files}
            directory = self._tree.repo.cache_dir
            if not cache.save(directory, _CACHE, self._files):
                # The records that hold a name which is not UTF-8 are left out, and parsed on each run.
                storable = dict(filter(_is_storable, self._files.items()))
                cache.save(directory, _CACHE, storable)
            self._unsaved = False


def parse(path: str, content: bytes) -> Parsed:
    """Like `read`, but importing this function imports no parser."""
    return read(path, content)


def _encoded(path: str, content: bytes) -> bytes | None:
    """A worker's result. This form crosses between processes much faster than a pickle."""
    if not content:
        return None
    file = blob_id(as_text(content)), parse(path, content)
    try:
        return msgspec.msgpack.encode(file)
    except UnicodeEncodeError:
        return None


def _is_storable(value: object) -> bool:
    try:
        msgspec.msgpack.encode(value)
    except UnicodeEncodeError:
        return False
    return True


def _records(parsed: Parsed) -> tuple[Record, ...]:
    if isinstance(parsed.content, AdrLog):
        return parsed.content.decisions
    return (parsed.content,) if isinstance(parsed.content, Record) else ()


def _refused(cause: str) -> Parsed:
    return Parsed(None, (ParseFault(1, cause, fatal=True),))
