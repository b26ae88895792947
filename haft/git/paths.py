"""Paths as git has them: relative to the root, with `/` between the parts. The root itself is ""."""

import posixpath
from collections.abc import Callable, Iterator
lazy from bisect import bisect_left, insort

_MOST_LINKS = 8


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def self_and_parents(path: str) -> Iterator[str]:
    """A path, then each directory above it, ending with the root."""
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield ""


def is_within(path: str, directory: str) -> bool:
    return not directory or path == directory or path.startswith(directory + "/")


def join(directory: str, name: str) -> str:
    return f"{directory}/{name}" if directory else name


def link_target(root: str, link: str, text: str) -> str:
    """Where a symbolic link with this text leads. That may be outside the repository, which is at `root`."""
    target = posixpath.normpath(posixpath.join(parent(link), text))
    if not posixpath.isabs(target):
        return target
    # The text may reach the root through another link, as by way of a home directory that has moved.
    for place in self_and_parents(target):
        if posixpath.basename(place) == posixpath.basename(root) and posixpath.realpath(place) == root:
            return posixpath.relpath(target, place or "/")
    return target


def follow_links(path: str, target_of: Callable[[str], str | None]) -> tuple[str, list[str]]:
    """Where a path really is, and the links on the way. `target_of` gives None for what is no link."""
    links: list[str] = []
    while len(links) < _MOST_LINKS:
        targets = ((place, target_of(place)) for place in self_and_parents(path))
        link, target = next(((place, target) for place, target in targets if target is not None), ("", None))
        if target is None:
            break
        path = posixpath.normpath(target + path.removeprefix(link))
        links.append(link)
    return path, links


class SortedPaths:
    """Paths kept in order, so that a directory's are found without looking at the rest."""

    def __init__(self, paths: list[str]) -> None:
        self._paths = sorted(paths)

    def __contains__(self, path: str) -> bool:
        position = bisect_left(self._paths, path)
        return self._paths[position : position + 1] == [path]

    def add(self, path: str) -> None:
        insort(self._paths, path)

    def remove(self, path: str) -> None:
        del self._paths[bisect_left(self._paths, path)]

    def below(self, directory: str) -> list[str]:
        if not directory:
            return self._paths.copy()
        # "0" is the character after "/".
        return self._paths[bisect_left(self._paths, directory + "/") : bisect_left(self._paths, directory + "0")]


def renamed_part(one: str, other: str) -> tuple[str, str]:
    """Two paths without the whole parts that both end in."""
    first, second = one.split("/"), other.split("/")
    while first and second and first[-1] == second[-1]:
        first.pop()
        second.pop()
    return "/".join(first), "/".join(second)
