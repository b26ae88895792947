"""Which files git converts, beyond line ends, before it stores them."""

import os
from collections.abc import Collection

from haft.git.paths import lineage, parent
from haft.git.repository import Repository

_ATTRIBUTES = ("filter", "ident", "working-tree-encoding")


def converted(repo: Repository, paths: Collection[str]) -> set[str]:
    """Those of the paths whose bytes on disk are not what git would store."""
    directories = {above for directory in set(map(parent, paths)) for above in lineage(directory)}
    files = [os.path.join(repo.root, directory, ".gitattributes") for directory in directories]
    # Asking git costs a process, and most repositories use none of these attributes.
    if not any(map(_may_convert, [*files, *repo.attribute_files()])):
        return set()
    words = repo.git.start("check-attr", "--stdin", "-z", *_ATTRIBUTES).words(paths)
    return {
        path
        for path, attribute, value in zip(words[::3], words[1::3], words[2::3], strict=True)
        if value not in {"unspecified", "unset"} and (attribute != "filter" or _has_driver(repo, value))
    }


def _may_convert(file: str) -> bool:
    if not os.path.isfile(file) or not os.access(file, os.R_OK):
        return False
    with open(file, "rb") as attributes:
        content = attributes.read()
    return any(attribute.encode() in content for attribute in _ATTRIBUTES)


def _has_driver(repo: Repository, name: str) -> bool:
    return any(repo.config.get(f"filter.{name}.{key}") for key in ("clean", "process"))
