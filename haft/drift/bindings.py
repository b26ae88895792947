"""Reads the text of a binding. No other module takes that text apart."""

from collections.abc import Callable, Collection, Iterable
from enum import Enum, auto
from functools import lru_cache
from itertools import takewhile

from msgspec import Struct

from haft.drift.glob import Glob, is_pattern
from haft.git.paths import is_within
from haft.records.layout import is_reserved
lazy from haft.drift import braces
lazy from haft.syntax.formats.keys import respell
lazy from haft.syntax.formats.names import format_of

type Lister = Callable[[str], Iterable[str]]
"""Gives the files at or below a path."""

_MOST_REMEMBERED = 1 << 16


class Form(Enum):
    PATH = auto()
    """A file, or all the files of a directory."""
    GLOB = auto()
    SYMBOL = auto()
    """A symbol of a source file, or a key of a data file."""


class Binding(Struct, frozen=True, gc=False):
    """What a binding covers: the files at or below `root`, narrowed by a glob or to a symbol."""

    form: Form
    name: str
    """Its text, taken as a path. A file can be called `a#b` or `[id].tsx`."""
    root: str
    glob: Glob | None = None
    symbol: str = ""

    @property
    def roots(self) -> tuple[str, ...]:
        """The paths at or below which it may cover something, whatever files there are."""
        return (self.root,) if self.form is Form.PATH else (self.name, self.root)

    @property
    def is_key(self) -> bool:
        return self.form is Form.SYMBOL and format_of(self.root) is not None

    @property
    def is_selective(self) -> bool:
        """Whether it picks files by their names, as `src/*.sql` does and `src/**` does not."""
        return not self.is_key and is_pattern(self.name.rstrip("*/"))

    def among(self, *listers: Lister) -> Binding:
        """What it means where there are certain files. If one of them has its very name, it means that file."""
        if self.form is Form.PATH:
            return self
        is_a_name = any(True for lister in listers for _ in lister(self.name))
        return Binding(Form.PATH, self.name, self.name) if is_a_name else self

    def covers(self, path: str) -> bool:
        return is_within(path, self.root) and not is_reserved(path) and (not self.glob or self.glob.matches(path))

    def overlaps(self, symbol: str) -> bool:
        """Whether its symbol is this one, holds it or is held by it. The empty name stands for the whole file."""
        if not self.symbol or not symbol:
            return True
        # A list holds its items, as `steps` does `steps[0]`.
        outer, inner = sorted(f"{name}.".replace("[", ".[") for name in (self.symbol, symbol))
        return inner.startswith(outer)

    def select(self, lister: Lister) -> list[str]:
        glob = self.glob
        return [path for path in lister(self.root) if not is_reserved(path) and (not glob or glob.matches(path))]


def parse(text: str) -> Binding:
    """A binding as its text alone tells it. Use `among` where the files are known."""
    if "#" in text or is_pattern(text):
        return _parse_special(text)
    path = _as_path(text)
    return Binding(Form.PATH, path, path)


def covered_files(text: str, lister: Lister) -> list[str]:
    return parse(text).among(lister).select(lister)


def alternatives(text: str, lister: Lister) -> list[str]:
    """The bindings that one with braces stands for. A file that has its very name wins."""
    meaning = parse(text).among(lister)
    is_a_name = meaning.form is Form.PATH or (not braces.has_braces(meaning.root) and not meaning.glob)
    if is_a_name or (meaning.symbol and any(True for _ in lister(meaning.root))):
        return [text]
    return braces.expand(text) or [text]


def is_too_branched(text: str) -> bool:
    """Whether its braces are past the limit of what is expanded."""
    return not braces.expand(text)


def moved(text: str, root: str) -> str:
    """A binding with another root in place of its own."""
    rest = text.removeprefix(parse(text).root)
    return root + rest if root else rest.lstrip("/") or "./"


def keys_among(texts: Collection[str]) -> list[Binding]:
    if "#" not in "".join(texts):  # This is asked of every decision.
        return []
    return [binding for text in texts if "#" in text and (binding := _parse_special(text)).is_key]


def has_symbol(texts: Collection[str]) -> bool:
    """Whether any of them names a symbol of a source file."""
    meanings = (_parse_special(text) for text in texts if "#" in text)
    return any(meaning.symbol and not meaning.is_key for meaning in meanings)


def begun(text: str) -> tuple[str, str] | None:
    """The file and the start of the symbol or key, in a binding that is being typed. None before its `#`."""
    file, mark, symbol = _at_key(text) or text.rpartition("#")
    return (file, symbol) if file and mark else None


def spell(path: str, symbol: str = "") -> str:
    """The text of the binding for a file, or for a symbol in it."""
    return f"{path}#{symbol}" if symbol else path


def is_storable(text: str) -> bool:
    """Whether a record's header can hold it."""
    return text == text.strip() and text.isprintable()


def _as_path(text: str) -> str:
    return "" if text in {".", "./"} else text.rstrip("/")


def _at_key(text: str) -> tuple[str, str, str] | None:
    """The text parted at the first `#` that follows a data file's name. A key may hold `#`, `/`, `*` and `[` itself."""
    position = text.find("#")
    while position >= 0 and not format_of(text[:position]):
        position = text.find("#", position + 1)
    return None if position < 0 else (text[:position], "#", text[position + 1 :])


@lru_cache(maxsize=_MOST_REMEMBERED)
def _parse_special(text: str) -> Binding:
    file, _, key = _at_key(text) or ("", "", "")
    if key:
        return Binding(Form.SYMBOL, text, file, symbol=respell(key))
    name = _as_path(text)
    file, _, symbol = text.rpartition("#")
    if file and symbol and "/" not in symbol and not is_pattern(symbol):
        return Binding(Form.SYMBOL, name, file, symbol=symbol)
    if not is_pattern(text):
        return Binding(Form.PATH, name, name)
    # A slash may stand between braces, so a part is not known to be plain once one has opened.
    is_braced = braces.has_braces(text)
    plain_parts = takewhile(lambda part: not is_pattern(part) and not (is_braced and "{" in part), text.split("/"))
    return Binding(Form.GLOB, name, "/".join(plain_parts), Glob(text))
