"""Which tests of a report are in a file of the repository. Few reports say so outright."""

import posixpath
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property

from haft.records.junit_report import Group, Words, words
from haft.records.model import SIZE_LIMIT, RecordError
from haft.records.text import decode, load_toml

_RUST_FILE = re.compile(r"(?:^|/)(src/bin|src|tests|examples|benches)/(.+)\.rs$")
_TEST_SCRIPT = re.compile(r"(?:[./-](?:test|spec)|(?:^|/)(?:__tests__|tests?)/.*)\.[cm]?[jt]sx?$")
_TODO = re.compile(r"""\b(?:it|test)\.todo\(\s*(["'`])(.{1,500}?)\1\s*,?\s*\)""")
_CARGO_KINDS = {"src/bin": "bin/", "tests": "", "examples": "example/", "benches": "bench/"}


class Ambiguous(Exception):
    """The report's path fits this file and another."""


class SourceFiles:
    def __init__(self, paths: Collection[str], read: Callable[[str, int], bytes] | None = None) -> None:
        self._paths = paths
        self._read = read
        self._crates: dict[str, str] = {}

    def depth(self, path: str, group: Group) -> int | None:
        """How many of a group's levels stand for the file, or None if the group is elsewhere. Raises Ambiguous."""
        if group.file:
            return 0 if self._is_meant(path, group.file) else None
        stem, extension = posixpath.splitext(path)
        if extension == ".rs":
            return self._rust_depth(path, group)
        place = words(group.classname)
        if extension == ".go":
            package = words(posixpath.dirname(path))
            return len(place) if place and place[len(place) - len(package) :] == package else None
        # Python and Java spell the path with dots, and go on with the classes in the file.
        own = words(stem)
        if place[: len(own)] == own:
            return len(own)
        for depth, word in enumerate(place, 1):
            is_module = all(inner[0].isupper() for inner in place[depth:])
            if own[-1:] == (word,) and is_module and self._is_meant(path, "/".join(place[:depth]) + extension):
                return depth
        return None

    @cached_property
    def todo_titles(self) -> set[Words]:
        """The title of each `it.todo` in the repository's tests."""
        scripts = filter(_TEST_SCRIPT.search, self._paths)
        return {words(title) for path in scripts for _, title in _TODO.findall(self._text(path))}

    def _text(self, path: str) -> str:
        with suppress(OSError, RecordError):
            return decode(self._read(path, SIZE_LIMIT)) if self._read else ""
        return ""

    def _is_meant(self, path: str, reported: str) -> bool:
        """A runner names files from its own root, which may be above or below the repository's."""
        if reported == path:
            return True
        if not _ends_in(path, reported) and not _ends_in(reported, path):
            return False
        namesakes = self._by_name.get(posixpath.basename(reported), [])
        if within := [each for each in namesakes if _ends_in(reported, each)]:
            meant = max(within, key=len)
            return meant == path or (path not in self._paths and _ends_in(meant, path))
        if sum(_ends_in(each, reported) for each in namesakes) > 1:
            raise Ambiguous
        return True

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._paths:
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    def _rust_depth(self, path: str, group: Group) -> int | None:
        """nextest gives `crate` or `crate::target` as the class, and a test's modules in its name."""
        root = self._crate_root(path)
        if not (found := _RUST_FILE.search(path.removeprefix(root))):
            return None
        crate, _, target = group.classname.partition("::")
        if self._crate_name(root) not in {"", crate}:
            return None
        kind, modules = found[1], found[2].split("/")
        if kind != "src":
            is_target = target == _CARGO_KINDS[kind] + modules.pop(0)
        elif modules == ["lib"]:
            is_target, modules = not target, []
        else:
            is_target = target.startswith("bin/") or (not target and modules != ["main"])
        if modules == ["main"] or modules[-1:] == ["mod"]:
            modules.pop()
        start = len(words(group.classname))
        names = [level[0] for level in group.levels[start:]]
        if not is_target or names[: len(modules)] != modules:
            return None
        if any(self._is_own_file(path, name) for name in names[len(modules) :][:1]):
            return None
        return start + len(modules)

    def _is_own_file(self, path: str, module: str) -> bool:
        """Whether a module below a file is written in another. One called `tests` still belongs to that file."""
        folder = re.sub(r"(?:(?:^|/)(?:mod|lib|main))?\.rs$", "", path)
        return module != "tests" and any(f"{folder}/{module}{end}" in self._paths for end in (".rs", "/mod.rs"))

    def _crate_root(self, path: str) -> str:
        """The nearest folder with a manifest, ending in a slash, or ""."""
        folders = [path[: slash.end()] for slash in re.finditer("/", path)]
        return next((each for each in reversed(folders) if f"{each}Cargo.toml" in self._paths), "")

    def _crate_name(self, root: str) -> str:
        if root not in self._crates:
            self._crates[root] = ""
            with suppress(RecordError, KeyError, TypeError):
                self._crates[root] = str(load_toml(self._text(f"{root}Cargo.toml"))["package"]["name"])
        return self._crates[root]


def _ends_in(path: str, end: str) -> bool:
    return f"/{path}".endswith(f"/{end}")
