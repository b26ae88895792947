"""The values of strings and numbers, so that two spellings of one value give one token."""

import re
from collections.abc import Callable, Iterable, Mapping

from tree_sitter import Node

from haft.syntax.rules import shaped, text
from haft.syntax.table import Item, Rule

_CONTROLS = dict(zip(b"abefnrtv", b"\a\b\x1b\f\n\r\t\v", strict=True))
_DECIMAL = re.compile(rb"(\d*)(\.?)(\d*)(?:e([+-]?\d{1,9}))?([a-z]\w*)?")
_RADIX = re.compile(rb"(0x[0-9a-f]{1,99}|0o[0-7]{1,99}|0b[01]{1,99})([g-oq-z]\w*)?")


def escapes(
    letters: bytes, numeric: bytes, *, byte: bytes = b"", also: Mapping[bytes, bytes] | None = None
) -> Callable[[bytes], bytes]:
    """A function from a string's body to its value.

    `letters` are the escapes of one character, and `numeric` matches those that give a number. The numbers that
    `byte` matches are bytes, which above ASCII are not the character of that number. Any other escape is kept behind
    a NUL, so that it equals only itself.
    """
    known = {bytes([letter]): bytes([_CONTROLS.get(letter, letter)]) for letter in letters} | dict(also or {})
    pattern = re.compile(rb"\\(?:(" + numeric + rb")|(.))", re.DOTALL)
    is_byte = re.compile(byte or rb"(?!)").match

    def value(match: re.Match[bytes]) -> bytes:
        if not (digits := match[1]):
            return known.get(match[2], b"\0\\" + match[2])
        number = int(digits, 8) if digits.isdigit() else int(digits[1:].strip(b"{}"), 16)
        if number > 0x7F and is_byte(digits):
            return b"\0x%d;" % number
        if not 0 < number < 0x110000:
            return b"\0u%d;" % number
        return chr(number).encode(errors="surrogatepass")

    return lambda body: pattern.sub(value, body) if b"\\" in body else body


def string(kind: bytes, parts: Iterable[Item]) -> list[Item]:
    """One string from its pieces of text and the code between them, however the text was cut up."""
    items: list[Item] = [b"\0=" + kind]
    run: list[bytes] = []
    for part in parts:
        if isinstance(part, bytes):
            run.append(part)
        else:
            items += (_counted(run), part)
            run = []
    return shaped("string", [*items, _counted(run)])


def _counted(run: list[bytes]) -> bytes:
    value = b"".join(run)
    return b"\0%d=%b" % (len(value), value)


def quoted(value: Callable[[bytes], bytes]) -> Rule:
    """For a literal between two like quotes, whose prefix and kind of quote are part of its type."""

    def rule(node: Node, parent: Node) -> list[Item]:
        source = text(node)
        if source[-1:] not in b"'\"" or source.startswith(b'"""') or b"\n" in source:
            return shaped(node.type, [source])
        prefix, quote, body = source[:-1].partition(source[-1:])
        return string(prefix + quote, [value(body)])

    return rule


def number(*, any_radix: bool, one_type: bool = False) -> Rule:
    """`any_radix` is for languages where 0xFF is 255 in type too, and `one_type` for those where 1.0 is 1."""

    def rule(node: Node, parent: Node) -> list[Item]:
        source = text(node)
        if source.isdigit():
            return [source]
        source = source.lower().translate(None, b"_'")
        if any_radix and (match := _RADIX.fullmatch(source)):
            return [b"%d%b" % (int(match[1], 0), match[2] or b"")]
        # A C# decimal keeps its trailing zeros: 1.00m prints as 1.00.
        if (match := _DECIMAL.fullmatch(source)) and (match[2] or match[4]) and match[5] != b"m":
            whole, fraction, exponent = match[1].lstrip(b"0") or b"0", match[3].rstrip(b"0"), int(match[4] or 0)
            point = b"." + fraction if fraction or not one_type else b""
            return [whole + point + (b"e%d" % exponent if exponent else b"") + (match[5] or b"")]
        return [source]

    return rule
