"""What a binding covers: a file, a directory, a glob or a symbol."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import takewhile

from msgspec import Struct

from haft.drift.glob import Glob, is_pattern
from haft.git.paths import is_within
from haft.records.layout import is_reserved

type Lister = Callable[[str], Iterable[str]]
"""Gives the files at or below a path."""


class Scope(Struct, frozen=True):
    """The files at or below `root` that match `glob`, or all of them. With `symbol`, just that part of one file."""

    root: str
    glob: Glob | None = None
    symbol: str = ""

    def covers(self, path: str) -> bool:
        return is_within(path, self.root) and not is_reserved(path) and (not self.glob or self.glob.matches(path))

    def select(self, lister: Lister) -> list[str]:
        glob = self.glob
        return [path for path in lister(self.root) if not is_reserved(path) and (not glob or glob.matches(path))]


def literal(binding: str) -> str:
    """A binding taken as a path."""
    return "" if binding in {".", "./"} else binding.rstrip("/")


def is_storable(binding: str) -> bool:
    """Whether a record's header can hold it."""
    return binding == binding.strip() and binding.isprintable()


def scope(binding: str, *listers: Lister) -> Scope:
    """What a binding means among some files. If one of them has that very name, the name wins."""
    path = literal(binding)
    if _is_plain(binding) or any(any(True for _ in lister(path)) for lister in listers):
        return Scope(path)
    return _interpreted(binding)


def roots(binding: str) -> tuple[str, ...]:
    """The paths at or below which a binding may cover something, whichever way it is read."""
    path = literal(binding)
    return (path,) if _is_plain(binding) else (path, _interpreted(binding).root)


def _is_plain(binding: str) -> bool:
    return "#" not in binding and not is_pattern(binding)


@lru_cache(maxsize=4096)
def _interpreted(binding: str) -> Scope:
    file, mark, symbol = binding.rpartition("#")
    if mark and file and symbol and "/" not in symbol and not is_pattern(symbol):
        return Scope(file, symbol=symbol)
    if not is_pattern(binding):
        return Scope(literal(binding))
    pattern = binding + "**" if binding.endswith("/") else binding
    return Scope("/".join(takewhile(lambda part: not is_pattern(part), pattern.split("/"))), Glob(pattern))
