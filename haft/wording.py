"""Makes users' text safe to show, and puts numbers into words."""

import re
from collections.abc import Sequence
lazy from unicodedata import category, east_asian_width

# Controls, line and paragraph separators, changes of direction, and the bytes of a name that is not UTF-8.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"[\\`*\[\]<>|~&]|(?<![^\W_])_|_(?![^\W_])|^[#+-]")


def inert(text: str) -> str:
    """One line, with escapes spelled out."""
    return text if text.isprintable() else _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def columns(text: str) -> int:
    """How many columns a text takes. A Chinese character takes two, and a combining accent none."""
    if text.isascii():
        return len(text)
    visible = (each for each in text if category(each) not in {"Mn", "Me", "Cf"})
    return sum(1 + (east_asian_width(each) in {"W", "F"}) for each in visible)


def padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def as_markdown(text: str) -> str:
    """One line that stays text in Markdown, also in a table's cell."""
    return _MARKUP.sub(r"\\\g<0>", inert(one_line(text)))


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def and_more(number: int, noun: str = "") -> str:
    """What stands for the items that a list leaves out."""
    return f"and {count(number, f'more {noun}')}" if noun else f"and {number} more"


def with_more(text: str, left_out: int) -> str:
    return f"{text} {and_more(left_out)}" if left_out > 0 else text


def listed(words: Sequence[str], most: int) -> str:
    """The first few words, and the number of the others."""
    return with_more(", ".join(words[:most]), len(words) - most)


def cut_line(number: int, hint: str = "", noun: str = "") -> str:
    """The last line of a list that was cut. `hint` says how to see all of it."""
    line = f"... {and_more(number, noun)}"
    return f"{line}: {hint}" if hint else line
