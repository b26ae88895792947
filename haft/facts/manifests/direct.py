"""A manifest's direct dependencies, completed from the files that it includes or inherits from."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from haft.facts.files import Files
from haft.facts.manifests.model import Declared, Dependency, Doubt, Manifest
from haft.facts.manifests.others import beside, manifest_at
from haft.facts.manifests.registry import module_of
from haft.facts.reader import Unreadable

type _Completer = Callable[[Files, str, Manifest], Iterable[Dependency | Doubt]]


class Entry(NamedTuple):
    path: str
    """The manifest itself, or a file that it includes."""
    found: Dependency | Doubt


def entries(files: Files, path: str, sort: str) -> list[Entry]:
    """Call it through `Files.memo`."""
    found: list[Entry] = []
    waiting = [(path, sort)]
    seen = {path}
    while waiting:
        path, sort = waiting.pop()
        try:
            manifest = files.ask(Declared(sort), path) or Manifest()
        except Unreadable as error:
            found.append(Entry(path, Doubt(1, str(error))))
            continue
        found += [Entry(path, each) for each in _completed(files, path, sort, manifest)]
        for include in manifest.includes:
            included = beside(path, include.path)
            if not _is_readable(files, included, include.sort):
                shown = "an address" if "://" in include.path else include.path
                found.append(Entry(path, Doubt(include.line, f"includes {shown}, which is not a file here")))
            elif included not in seen:
                seen.add(included)
                waiting.append((included, include.sort))
    return found


def _is_readable(files: Files, path: str, sort: str) -> bool:
    try:
        return manifest_at(files, path, sort) is not None
    except Unreadable:
        return False


def _completed(files: Files, path: str, sort: str, manifest: Manifest) -> Iterator[Dependency | Doubt]:
    yield from manifest.doubts
    complete: _Completer | None = getattr(module_of(sort), "complete", None)
    try:
        yield from list(complete(files, path, manifest)) if complete else manifest.dependencies
    except Unreadable as error:
        yield Doubt(1, f"inherits from a file that {error}")
