"""A file's data, and the way in to the readers."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from operator import attrgetter

from haft.findings.data import Cause
from haft.syntax.formats import keys, lookup
from haft.syntax.formats.conditions import conditions_by_start
from haft.syntax.formats.names import Format, version
from haft.syntax.formats.unread import Unread, Unreadable
from haft.syntax.formats.values import Span, Value, descend, digest, meaning
from haft.syntax.languages import LARGEST

_TEMPLATE = re.compile(rb"(?<!\$)\{\{|\{%|<%")
_INDENTATION = re.compile(rb"[ \t-]*+")
# With `|-` or `>-` a final line break is dropped.
_BLOCK_HEADER = re.compile(rb"(?<!\S)[|>][+0-9]{0,2}[ \t]*+[#\n]")
_START = attrgetter("start")
# A value costs some microseconds to read, and a file can have one in every two bytes. Each comes with one of its
# format's marks, which are counted at almost no cost. Those of HCL cost the most.
_MARKS = {
    Format.TOML: (b",[{=.#", 100_000),
    Format.JSON: (b",[{", 100_000),
    Format.YAML: (b",[{:?-#", 100_000),
    Format.XML: (b"<=&", 100_000),
    Format.HCL: (b",[{(=.#?!<>+-*/%&|", 40_000),
}
_DECLARED_ENCODING = re.compile(rb"""<\?xml\s[^>]{0,99}encoding\s*=\s*["']([^"']+)""")
_ONE_BYTE_ENCODING = re.compile(rb"iso-8859-\d\d?|windows-125\d|us-ascii", re.IGNORECASE)


class Document:
    def __init__(self, format: Format, source: bytes, roots: list[Value]) -> None:
        self.format = format
        self.source = source
        """The file as UTF-8, with LF line ends. The offsets of values count its bytes."""
        self.roots = roots
        """One value, or in YAML one for each document."""

    def find(self, key: str) -> list[Value]:
        """The values that a key covers. The empty key stands for the file."""
        if not key:
            return self.roots
        steps = keys.parse(key)
        return lookup.find(self.roots, steps) if steps else []

    def fingerprint(self, values: list[Value]) -> str:
        """`<version>:<hash>`. Values with one fingerprint differ only cosmetically."""
        return f"{version(self.format)}:{digest(map(self._placed_meaning, values))}"

    def _placed_meaning(self, value: Value) -> str:
        """A value sets up something else in another YAML document, or under another condition."""
        placed = " ".join(map(meaning, [*self.conditions(value), value]))
        position = self.position(value.start)
        return f"{position} {placed}" if position else placed

    def position(self, offset: int) -> int:
        """That of the YAML document which holds an offset, from 0."""
        return bisect_right(self.roots, offset, lo=1, key=_START) - 1

    def conditions(self, value: Value) -> list[Value]:
        """What decides where a value applies, such as MSBuild's `Condition` on an element around it."""
        return self._conditions.get(value.start, []) if value.name else []

    @cached_property
    def _conditions(self) -> dict[int, list[Value]]:
        return conditions_by_start(self.format, self.source, self.roots)

    def line(self, value: Value) -> int:
        """The line of a value's key, from 1."""
        return self._line_at(value.start)

    def spans(self, values: list[Value]) -> tuple[tuple[int, int], ...]:
        """The first and last line of each place where some values are written."""
        return tuple((self._line_at(start), self._line_at(end)) for start, end in _places(values))

    def excerpt(self, values: list[Value]) -> bytes:
        """The text of some values, as lines. It leaves out what merely shares a line with them, such as a comma.

        Merged reviews are compared by these lines alone, so they show all that the fingerprint depends on.
        """
        pieces = []
        position = 0
        conditions = {each.start: each for value in values for each in self.conditions(value)}
        for start, end in _places([*values, *conditions.values()]):
            if self.position(start) != position:
                position = self.position(start)
                pieces.append(b"--- # document %d\n" % (position + 1))
            line_start = self._line_starts[self._line_at(start) - 1]
            is_first_on_line = _INDENTATION.fullmatch(self.source, line_start, start)
            pieces.append(self.source[line_start if is_first_on_line else start : end] + b"\n")
            if end == len(self.source) and self._ends_in_block_scalar():
                pieces.append(b"# No line break ends this text.\n")
        return b"".join(pieces)

    def _ends_in_block_scalar(self) -> bool:
        """Whether a final line break would be part of the last value. The file is taken to have none."""
        if self.format is not Format.YAML:
            return False
        *_, last = descend(self.roots[-1:])
        return bool(_BLOCK_HEADER.search(self.source, last.start, last.end))

    def _line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(b"\n", self.source))]


def _places(values: list[Value]) -> list[Span]:
    """In order, with none inside another. A TOML table, or a value with an alias in it, is written in several."""
    spans = {span for value in descend(values) for span in ((value.start, value.end), *value.elsewhere)}
    places: list[Span] = []
    for start, end in sorted(spans):
        if places and start <= places[-1][1]:
            places[-1] = places[-1][0], max(end, places[-1][1])
        else:
            places.append((start, end))
    return places


def read(format: Format, content: bytes) -> Document | Unread:
    if len(content) > LARGEST:
        return Unread(Cause.SIZE)
    source = _as_utf8(format, content)
    # Parsers differ on whether a lone CR ends a line, so data could hide in a comment.
    if source is None or b"\r" in source or b"\0" in source:
        return Unread(Cause.ENCODING)
    marks, most = _MARKS[format]
    if len(source) - len(source.translate(None, marks)) > most:
        return Unread(Cause.VALUES)
    try:
        return Document(format, source, _reader(format)(source))
    except RecursionError:
        return Unread(Cause.NESTING)
    except Unreadable as error:
        # To YAML, `{{ name }}` is a mapping whose key is a mapping.
        if error.unread.cause in {Cause.INVALID, Cause.COMPLEX_KEY} and _TEMPLATE.search(source):
            return Unread(Cause.TEMPLATE)
        return error.unread


def _reader(format: Format) -> Callable[[bytes], list[Value]]:
    reader: Callable[[bytes], list[Value]] = import_module(f"haft.syntax.formats.{format}_reader").read
    return reader


def _as_utf8(format: Format, content: bytes) -> bytes | None:
    encoding = "utf-8-sig"
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif format is Format.XML and (declared := _DECLARED_ENCODING.match(content)):
        if _ONE_BYTE_ENCODING.fullmatch(declared[1]):
            encoding = declared[1].decode()
        elif declared[1].lower() != b"utf-8" and not content.isascii():
            return None
    try:
        return content.decode(encoding).replace("\r\n", "\n").encode()
    except UnicodeError, LookupError:
        return None
