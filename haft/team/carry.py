"""Carries the changes that one line of commits made to records over to another commit."""

from collections.abc import Iterable, Sequence

from haft.git import log
from haft.git.content import MissingObject
from haft.git.objects import Objects
from haft.git.repository import Repository
from haft.merge.record import Merged, merge_record
from haft.records import layout
from haft.records.model import AdrLog, Baseline, Config
from haft.records.read import read

_MOST_VERSIONS = 40

type _Version = tuple[str, str]
"""A commit, and the blob that it has at some path."""


def changed_records(objects: Objects, old: str, new: str) -> list[str]:
    return [path for root in layout.ROOTS for path, _, _ in objects.changes(old, new, root) if layout.is_shared(path)]


def touches_code(objects: Objects, old: str, new: str) -> bool:
    inside = (path for root in layout.ROOTS for path, _, _ in objects.changes(old, new, root))
    return objects.differs_outside(old, new, layout.ROOTS) or not all(map(layout.is_shared, inside))


def has_code(objects: Objects, tip: str, *known: str) -> bool:
    """Whether more than records was changed by a commit that `tip` has and the known ones lack."""
    merges = False
    for commit in objects.walk(tip, *known):
        parents = objects.parents(commit) or [""]
        merges |= len(parents) > 1
        if all(touches_code(objects, parent, commit) for parent in parents):
            return True
    # A merge may also have thrown away one parent's code.
    return merges and all(touches_code(objects, objects.merge_base(tip, each), tip) for each in known)


def content_at(objects: Objects, commit: str, path: str) -> bytes | None:
    return _content(objects, objects.file(commit, path))


class Carry:
    """What `ours` did to records since it parted from `theirs`, less what `theirs` has had by way of a squash."""

    def __init__(self, repo: Repository, ours: str, theirs: str, paths: Iterable[str] | None = None) -> None:
        self._objects = objects = repo.objects
        self._ours, self._theirs = ours, theirs
        self._base = objects.merge_base(ours, theirs) if ours and theirs else ""
        if paths is None:
            steps = ((objects.parents(commit) or [""], commit) for commit in objects.walk(ours, theirs))
            paths = {path for old, new in steps if len(old) == 1 for path in changed_records(objects, old[0], new)}
            paths.update(changed_records(objects, self._base, ours))
        self.paths = sorted(path for path in paths if objects.file(ours, path) != objects.file(theirs, path))
        their_versions = _versions(repo, self._base, theirs, self.paths)
        our_versions = _versions(repo, self._base, ours, list(their_versions))
        self.landed = {
            path: blob
            for path, versions in our_versions.items()
            if (blob := self._newest_landed(path, versions, their_versions[path])) is not None
        }
        """For each path, the newest of our versions whose change they have had."""

    def base(self, path: str) -> bytes | None:
        return _content(self._objects, self.landed.get(path, self._objects.file(self._base, path)))

    def merged(self) -> dict[str, Merged]:
        """The files that have to change in `theirs`."""
        sides = {path: (self.base(path), self.at(self._ours, path), self.at(self._theirs, path)) for path in self.paths}
        results = {path: merge_record(path, *each) for path, each in sides.items()}
        for path, (base, ours, theirs) in sides.items():
            if results[path].conflicts and base and (ours is None or theirs is None):
                renamer = self._ours if ours is None else self._theirs
                if new := self._new_name(path, base, renamer):
                    moved = self.at(renamer, new)
                    results |= {path: Merged(None), new: merge_record(new, base, ours or moved, theirs or moved)}
        return {path: result for path, result in results.items() if result.content != self.at(self._theirs, path)}

    def at(self, commit: str, path: str) -> bytes | None:
        return content_at(self._objects, commit, path)

    def _new_name(self, path: str, content: bytes, commit: str) -> str:
        added = (new for new in changed_records(self._objects, self._base, commit) if not self.at(self._base, new))
        name = _id_in(path, content)
        return next((new for new in added if name and _id_in(new, self.at(commit, new) or b"") == name), "")

    def _newest_landed(self, path: str, ours: Sequence[_Version], theirs: Sequence[_Version]) -> str | None:
        """A change has landed in a later commit that has all of it. Mere likeness is not enough."""
        objects = self._objects
        start = base = objects.file(self._base, path)
        for own, blob in ours:
            # A draft holds what is not committed, and so was never sent, or what is about to land.
            if blob == base or objects.is_draft(own):
                continue
            later = (
                each
                for each in theirs
                if objects.is_draft(each[0]) or objects.commit_time(each[0]) >= objects.author_time(own)
            )
            if hosts := [commit for commit, host in later if self._holds(path, base, blob, host)]:
                base = blob
                # A later change cannot have landed before this one did.
                theirs = [each for each in theirs if any(objects.descends(each[0], host) for host in hosts)]
        return None if base == start else base

    def _holds(self, path: str, base: str, ours: str, theirs: str) -> bool:
        """Whether making our change in their version does nothing, and undoing it does something."""
        try:
            old, new, host = (_content(self._objects, blob) for blob in (base, ours, theirs))
        except MissingObject:
            return ours == theirs
        return merge_record(path, old, new, host) == Merged(host) != merge_record(path, new, old, host)


def _versions(repo: Repository, base: str, tip: str, paths: Sequence[str]) -> dict[str, list[_Version]]:
    """For the paths that changed on the way from `base` to `tip`, their last versions, the oldest first."""
    if tip in {"", base}:
        return {}
    options = ("--topo-order", "--full-history", "--diff-merges=first-parent")
    found = log.edits(repo, f"{base}..{tip}" if base else tip, paths, *options)
    return {
        path: [(edit.commit.id, edit.new) for edit in reversed(edits[:_MOST_VERSIONS])]
        for path, edits in found.items()
        if edits
    }


def _content(objects: Objects, blob: str) -> bytes | None:
    return objects.blob(blob) if blob else None


def _id_in(path: str, content: bytes) -> str:
    record = read(path, content).content if layout.is_markdown(path) else None
    return "" if record is None or isinstance(record, Baseline | Config | AdrLog) else record.id
