"""Makes users' text safe to show, and puts numbers into words."""

import re

# Controls, line and paragraph separators, changes of direction, and the bytes of a name that is not UTF-8.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"[\\`*\[\]<>|~&]|(?<![^\W_])_|_(?![^\W_])|^[#+-]")


def inert(text: str) -> str:
    """One line, with escapes spelled out."""
    return text if text.isprintable() else _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def as_markdown(text: str) -> str:
    """One line that stays text in Markdown, also in a table's cell."""
    return _MARKUP.sub(r"\\\g<0>", inert(one_line(text)))


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"
