"""The packages that a repository's manifests declare, and those that they declared once."""

import re
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from functools import cache, cached_property
from itertools import batched
from typing import NamedTuple

from haft.adopt.package_names import Fit, keys_of
from haft.adopt.replay import Replay
from haft.checks.rules import RulesCheck
from haft.engine.workspace import Workspace
from haft.facts.manifests import direct, registry
from haft.facts.manifests.model import Declared, Dependency
from haft.facts.question import Content
from haft.facts.reader import Unreadable
from haft.git import log
from haft.git.log import Commit
from haft.git.paths import is_within
from haft.records.set_aside import is_set_aside

_WORD = re.compile(rb"[A-Za-z@][\w@./-]*+")
_OWN_MODULE = re.compile(rb"(?:project|include)\([^()]*\)")
_OWN_NAME = re.compile(r"([^/]+)\.\w+proj$")
"""A .NET project is named by its file."""
_SOURCE_PACKAGE = re.compile(r"src/main/(?:java|kotlin|scala)/((?:[^/]+/){1,4})")
_TOP_PACKAGE = re.compile(r"(?:src/)?(\w+)/__init__\.py")
_EDITS_AT_ONCE = 400
_LARGEST_MANIFEST = 1 << 20


class Package(NamedTuple):
    name: str
    manifest: str
    left_at: int | None = None
    """The position in the replay of the commit that took it from this manifest. None while it is there."""


class Match(NamedTuple):
    fit: Fit
    package: Package


class Inventory:
    def __init__(self, workspace: Workspace, replay: Replay, wanted: Set[str]) -> None:
        """Old manifests are parsed only for the packages that have one of the `wanted` keys."""
        self._workspace = workspace
        self._replay = replay
        self._wanted = wanted
        self._by_key: dict[str, list[Match]] = {}
        self._own: set[str] = set()
        self._project_names: set[str] = set()
        self._arrivals: dict[str, int] = {}
        self.manifests = sorted(path for path in workspace.tree.files if _sort_of(path))
        present = set(self._present()) if any(map(self._has_a_wanted_word, self.manifests)) else set()
        is_own = cache(self._is_own)
        for package in sorted(present) + list(self._departed(present)):
            if not is_own(package.name):
                for key, fit in keys_of(package.name).items():
                    self._by_key.setdefault(key, []).append(Match(fit, package))
        self._own_keys = {key for name in self._project_names for key, fit in keys_of(name).items() if fit is Fit.WHOLE}

    def named(self, key: str, place: str) -> list[Match]:
        """The packages that a key may stand for, in the manifests within a place. The project's own name has none."""
        if key in self._own_keys:
            return []
        return [each for each in self._by_key.get(key, ()) if is_within(each.package.manifest, place)]

    def knows(self, key: str, place: str) -> bool:
        """Whether a key names a package or the project itself. "Open edX" in openedx-events is not `edx-lint`."""
        return bool(self.named(key, place)) or key in self._project_keys

    def arrival(self, name: str) -> int | None:
        """The position of the commit that first wrote a package's name into a manifest."""
        return self._arrivals.get(name.rpartition(":")[2])

    def removed_by(self, package: Package) -> Commit | None:
        """The commit that took a package from its manifest. Where a merge did, it is the one in the branch."""
        if package.left_at is None:
            return None
        repo, commit = self._workspace.repo, self._replay.steps[package.left_at].commit
        parents = repo.objects.parents(commit.id)
        word, path = package.name.rpartition(":")[2], package.manifest
        for edit in log.edits(repo, f"{parents[0]}..{commit.id}", [path])[path] if len(parents) > 1 else ():
            blobs = self._blobs([edit.old, edit.new])
            if word in _words_that_differ(blobs.get(edit.old, b""), blobs.get(edit.new, b""))[1]:
                return edit.commit
        return commit

    def _is_own(self, name: str) -> bool:
        if ":" in name:
            return self._is_own_group(name.partition(":")[0])
        return name in self._own or any(name.startswith(f"{own}/") for own in self._own)

    def _is_own_group(self, group: str) -> bool:
        """A Maven group is the project's own if its sources are in that package."""
        folder = group.replace(".", "/") + "/"
        return "/" in folder[:-1] and any(package.startswith(folder) for package in self._source_packages)

    @cached_property
    def _project_keys(self) -> set[str]:
        found = (_TOP_PACKAGE.fullmatch(path) for path in self._workspace.tree.files)
        names = self._project_names | {each[1] for each in found if each}
        return {key for name in names for key in keys_of(name)}

    @cached_property
    def _source_packages(self) -> set[str]:
        found = (_SOURCE_PACKAGE.search(path) for path in self._workspace.tree.files)
        return {each[1] for each in found if each}

    def _has_a_wanted_word(self, path: str) -> bool:
        """Where no manifest has one, no parser has to be loaded."""
        return any(self._is_wanted(word.decode()) for word in _WORD.findall(self._text(path)))

    def _text(self, path: str) -> bytes:
        version = self._workspace.tree.version(path)
        return (self._workspace.contents.text(path, version) if version else None) or b""

    def _present(self) -> Iterator[Package]:
        files = self._workspace.check(RulesCheck).trials().files
        for path in self.manifests:
            sort = _sort_of(path)
            with suppress(Unreadable):
                manifest = files.ask(Declared(sort), path)
                if manifest and manifest.package:
                    self._own.add(manifest.package)
                if manifest and manifest.name:
                    self._own.add(manifest.name)
                    self._project_names.update([] if "/" in path else [manifest.name])
            self._own.update(_OWN_NAME.findall(path))
            for _, found in files.memo(direct.entries, path, sort):
                if isinstance(found, Dependency) and found.name:
                    yield Package(found.name, path)

    def _departed(self, present: Set[Package]) -> Iterator[Package]:
        """The newest first. It also notes the arrivals."""
        known = {(each.name.rpartition(":")[2], each.manifest.partition("/")[0]) for each in present}
        for at, path, before, after in self._edits():
            came, went = _words_that_differ(before, after)
            self._arrivals.update(dict.fromkeys(came, at))
            top = path.partition("/")[0]
            went = {word for word in went if (word, top) not in known and self._is_wanted(word)}
            known.update((word, top) for word in went)
            for name in _declared(_sort_of(path), before) if went else ():
                if name.rpartition(":")[2] in went:
                    yield Package(name, path, at)

    def _edits(self) -> Iterator[tuple[int, str, bytes, bytes]]:
        """Each edit of a manifest, the newest first: its position, the path, and the old and the new content."""
        paths = filter(_sort_of, self._replay.paths)
        edits = sorted((at, path) for path in paths for at in self._replay.edits_of(path))
        for batch in batched(edits, _EDITS_AT_ONCE, strict=False):
            changes = [self._replay.steps[at].changes[path] for at, path in batch]
            blobs = self._blobs(blob for change in changes for blob in change)
            for (at, path), (old, new) in zip(batch, changes, strict=True):
                yield at, path, blobs.get(old, b""), blobs.get(new, b"")

    def _is_wanted(self, word: str) -> bool:
        return not self._wanted.isdisjoint(keys_of(word))

    def _blobs(self, ids: Iterable[str]) -> dict[str, bytes]:
        found = self._workspace.repo.git.blobs(set(ids) - {""})
        return {blob: content for blob, content in found.items() if len(content) <= _LARGEST_MANIFEST}


def _sort_of(path: str) -> str:
    sort = registry.sort_of(path)
    return sort if sort and not is_set_aside(path) else ""


def _words_that_differ(before: bytes, after: bytes) -> tuple[set[str], set[str]]:
    """Those that came and those that went. This is far quicker than parsing each version."""
    old_lines, new_lines = set(before.splitlines()), set(after.splitlines())
    old = set(_WORD.findall(_OWN_MODULE.sub(b"", b" ".join(old_lines - new_lines))))
    new = set(_WORD.findall(_OWN_MODULE.sub(b"", b" ".join(new_lines - old_lines))))
    return {word.decode() for word in new - old}, {word.decode() for word in old - new}


def _declared(sort: str, content: bytes) -> list[str]:
    manifest = registry.declared(sort, Content(content))
    shared = (each for entries in manifest.shared.values() for each in entries)
    return sorted({each.name for each in (*manifest.dependencies, *shared) if each.name and "$" not in each.name})
