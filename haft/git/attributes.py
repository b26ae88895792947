"""What `.gitattributes` says of some files."""

import os
from collections.abc import Collection, Iterator
from enum import Enum, auto
lazy from tempfile import TemporaryDirectory

from haft.git.paths import parent, self_and_parents
from haft.git.program import Git
from haft.git.repository import Repository

_LINE_END_NAMES = ("text", "crlf", "eol", "binary")


class LineEnds(Enum):
    """What a file's attributes say of its line ends in every checkout."""

    AS_STORED = auto()
    LF = auto()
    CRLF = auto()


def line_ends(repo: Repository, paths: Collection[str], commit: str = "") -> dict[str, LineEnds]:
    """For those of the paths whose attributes say so: in the work tree, or else in a commit."""
    if commit:
        # Git reads a commit's attributes directly only from version 2.40.
        with TemporaryDirectory() as folder:
            git = repo.git.with_index({"GIT_INDEX_FILE": os.path.join(folder, "index")})
            git.run("-c", "core.splitIndex=false", "-c", f"core.hooksPath={os.devnull}", "read-tree", commit)
            found = list(_check(git, paths, "--cached", *_LINE_END_NAMES))
    elif _may_be_set(repo, paths, _LINE_END_NAMES):
        found = list(_check(repo.git, paths, *_LINE_END_NAMES))
    else:
        return {}
    named = {path: LineEnds[value.upper()] for path, name, value in found if name == "eol" and value in {"lf", "crlf"}}
    # `binary` stands for `-text`, among others, and `crlf` is the old name of `text`.
    unconverted = (path for path, name, value in found if name in {"text", "crlf"} and value == "unset")
    return named | dict.fromkeys(unconverted, LineEnds.AS_STORED)


def converted(repo: Repository, paths: Collection[str]) -> set[str]:
    """Those of the paths whose bytes on disk, line ends aside, are not what git would store."""
    found = _attributes(repo, paths, ("filter", "ident", "working-tree-encoding"))
    return {path for path, attribute, value in found if attribute != "filter" or _has_driver(repo, value)}


def vendored_or_generated(repo: Repository, paths: Collection[str]) -> set[str]:
    found = _attributes(repo, paths, ("linguist-vendored", "linguist-generated"))
    return {path for path, _, value in found if value != "false"}


def _attributes(repo: Repository, paths: Collection[str], names: tuple[str, ...]) -> Iterator[tuple[str, str, str]]:
    """The path, name and value of each of these attributes that is set."""
    if _may_be_set(repo, paths, names):
        yield from (each for each in _check(repo.git, paths, *names) if each[2] != "unset")


def _check(git: Git, paths: Collection[str], *arguments: str) -> Iterator[tuple[str, str, str]]:
    words = git.start("check-attr", "--stdin", "-z", *arguments).words(paths)
    for path, name, value in zip(words[::3], words[1::3], words[2::3], strict=True):
        if value != "unspecified":
            yield path, name, value


def _may_be_set(repo: Repository, paths: Collection[str], names: tuple[str, ...]) -> bool:
    """Asking git costs a process, and most repositories use none of these attributes."""
    directories = {above for directory in set(map(parent, paths)) for above in self_and_parents(directory)}
    files = [f"{repo.root}/{directory}/.gitattributes" for directory in directories]
    return bool(paths) and any(_mentions(file, names) for file in (*files, *repo.attribute_files()))


def _mentions(file: str, names: tuple[str, ...]) -> bool:
    if not os.access(file, os.R_OK) or not os.path.isfile(file):
        return False
    with open(file, "rb") as attributes:
        content = attributes.read()
    return any(name.encode() in content for name in names)


def _has_driver(repo: Repository, name: str) -> bool:
    return any(repo.config.get(f"filter.{name}.{key}") for key in ("clean", "process"))
