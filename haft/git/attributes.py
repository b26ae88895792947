"""What `.gitattributes` says of some files."""

import os
from collections.abc import Collection, Iterator

from haft.git.paths import parent, self_and_parents
from haft.git.repository import Repository


def converted(repo: Repository, paths: Collection[str]) -> set[str]:
    """Those of the paths whose bytes on disk, line ends aside, are not what git would store."""
    found = _attributes(repo, paths, ("filter", "ident", "working-tree-encoding"))
    return {path for path, attribute, value in found if attribute != "filter" or _has_driver(repo, value)}


def vendored_or_generated(repo: Repository, paths: Collection[str]) -> set[str]:
    found = _attributes(repo, paths, ("linguist-vendored", "linguist-generated"))
    return {path for path, _, value in found if value != "false"}


def _attributes(repo: Repository, paths: Collection[str], names: tuple[str, ...]) -> Iterator[tuple[str, str, str]]:
    """The path, name and value of each of these attributes that is set."""
    directories = {above for directory in set(map(parent, paths)) for above in self_and_parents(directory)}
    files = [f"{repo.root}/{directory}/.gitattributes" for directory in directories]
    # Asking git costs a process, and most repositories use none of them.
    if paths and any(_mentions(file, names) for file in (*files, *repo.attribute_files())):
        words = repo.git.start("check-attr", "--stdin", "-z", *names).words(paths)
        for path, name, value in zip(words[::3], words[1::3], words[2::3], strict=True):
            if value not in {"unspecified", "unset"}:
                yield path, name, value


def _mentions(file: str, names: tuple[str, ...]) -> bool:
    if not os.access(file, os.R_OK) or not os.path.isfile(file):
        return False
    with open(file, "rb") as attributes:
        content = attributes.read()
    return any(name.encode() in content for name in names)


def _has_driver(repo: Repository, name: str) -> bool:
    return any(repo.config.get(f"filter.{name}.{key}") for key in ("clean", "process"))
