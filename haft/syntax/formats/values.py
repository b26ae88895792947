"""The tree of data that every format is read into."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from enum import StrEnum

from blake3 import blake3
from msgspec import Struct

type Span = tuple[int, int]
"""From one offset in a file's UTF-8 to another, which is not included."""

_PLAIN_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,18})\.[0-9]{1,19}")


class Kind(StrEnum):
    TEXT = "text"
    INTEGER = "integer"
    FLOAT = "float"
    BOOLEAN = "boolean"
    NULL = "null"
    DATE = "date"
    EXPRESSION = "expression"
    """HCL that is not a literal. Its text is its tokens."""
    MAPPING = "mapping"
    LIST = "list"
    ELEMENT = "element"
    """Of XML. Its children are its attributes, named as `@id`, and its elements. It has text if it has no elements."""
    BLOCK = "block"
    """Of HCL."""
    HEADING = "heading"
    """The type or a label of an HCL block, when a further label follows. That is its one child."""


class Value(Struct, gc=False):
    """Only the readers change one."""

    kind: Kind
    start: int
    """Where its key starts, or the value itself if it has no key."""
    end: int
    text: str = ""
    """A scalar in one spelling, without quotes or escapes."""
    children: list[Value] | None = None
    """In the order of the file. Several may have one name."""
    name: str | None = None
    mark: str = ""
    """What else counts towards its meaning: a tag, a key that is not text, or a comment that a tool acts on."""
    elsewhere: tuple[Span, ...] = ()
    """Where else it is written: the anchor of an alias, or such a comment."""
    digest: str = ""
    """Filled in by `meaning`."""


def meaning(value: Value) -> str:
    """The same for two values if they differ only cosmetically. A value's own name is no part of it."""
    own = f"{value.kind} {len(value.mark)} {value.mark}{len(value.text)} {value.text}"
    if not value.children:
        return own
    if not value.digest:
        value.digest = digest([own, *(f"{child.name!a}{meaning(child)}" for child in value.children)])
    return value.digest


def digest(meanings: Iterable[str]) -> str:
    # A JSON escape can spell half of a surrogate pair.
    return blake3("\n".join(meanings).encode(errors="surrogatepass")).hexdigest(16)


def descend(values: Iterable[Value]) -> Iterator[Value]:
    """Some values and all that is in them, each before its children."""
    waiting = list(values)[::-1]
    while waiting:
        value = waiting.pop()
        yield value
        if value.children:
            waiting += value.children[::-1]


def decimal(written: str) -> str:
    """One spelling for a decimal number, which loses no digit: `1.50` and `15e-1` are `1.5`."""
    if _PLAIN_DECIMAL.fullmatch(written):
        return written.rstrip("0").removesuffix(".")
    try:
        sign, digits, exponent = Decimal(written).as_tuple()
    except ArithmeticError:
        return written
    if not isinstance(exponent, int):
        return written
    significant = "".join(map(str, digits)).rstrip("0")
    if not significant:
        return "-0" if sign else "0"
    exponent += len(digits) - len(significant)
    number = Decimal((sign, digits[: len(significant)], exponent))
    return f"{number:f}" if abs(exponent) < 20 else str(number)


def line_at(source: bytes, offset: int) -> int:
    return source.count(b"\n", 0, offset) + 1
