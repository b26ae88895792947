"""Spells the JSX and TypeScript that the grammars lack as what they have, byte for byte in the same places."""

import re
from collections.abc import Iterator

from haft.syntax.table import Parse

_EXPORT_TYPE = re.compile(rb"(export\s+)type(?=\s*\*)")
_TEXTS = ("jsx_text", "string_fragment")


def stand_ins(source: bytes, parse: Parse) -> Iterator[bytes]:
    yield source
    # A blank hides nothing: the walk counts the source's text between two nodes.
    plain = _EXPORT_TYPE.sub(rb"\1    ", source)
    if plain != source:
        yield plain
    # In the text or an attribute of an element, the grammars take `&` only as the start of an entity.
    # A bar can stand wherever an ampersand can, and that tree tells which of them are text.
    if b"&" in plain and b"<" in plain and (root := parse(plain.replace(b"&", b"|"))):
        text = bytearray(plain)
        for match in re.finditer(b"&", plain):
            node = root.descendant_for_byte_range(*match.span())
            if node and node.type in _TEXTS:
                text[match.start()] = ord("|")
        yield bytes(text)
