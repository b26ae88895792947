"""Finds the manifests that another one inherits from."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from haft.facts.files import Files
from haft.facts.manifests.model import Declared, Manifest

_MOST_STEPS = 100
_LONGEST = 1000


def manifest_at(files: Files, path: str, sort: str) -> Manifest | None:
    """Raises Unreadable."""
    return files.ask(Declared(sort), path) if files.has(path) else None


def beside(path: str, relative: str) -> str:
    """The path that a manifest means by one that it has written."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative.replace("\\", "/")))


def above(files: Files, path: str, name: str, sort: str) -> Iterator[tuple[str, Manifest]]:
    """The manifests of one name in a file's directory and in those above it, the nearest first."""
    directory = path
    while directory:
        directory = directory.rpartition("/")[0]
        candidate = posixpath.join(directory, name)
        if manifest := manifest_at(files, candidate, sort):
            yield candidate, manifest


def expanded(text: str, variable: re.Pattern[str], values: Mapping[str, tuple[str, ...]]) -> str | None:
    """A text with its variables filled in. None if one has no value, has several, or leads back to itself.

    The last group of the pattern that takes part in a match is the variable's name.
    """
    for _ in range(_MOST_STEPS):
        if not (found := variable.search(text)):
            return text
        choices = set(values.get(found[found.lastindex or 0], ()))
        if len(choices) != 1 or len(text) > _LONGEST:
            return None
        text = text[: found.start()] + choices.pop() + text[found.end() :]
    return None
