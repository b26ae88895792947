"""A stored file's bytes as text, and its TOML as values."""

import re
from typing import Any
lazy import unicodedata

lazy import rtoml  # With a warm cache, no parser is imported.

from haft.records.late_pattern import late_pattern
from haft.records.model import FORMAT, RecordError

# Pasted from a page or a word processor, these pass for characters that TOML has a use for.
_LOOKALIKES = late_pattern(r"[\xa0\u2000-\u200f\u2018-\u201f\u202f\u2060\u3000\ufeff]")


def decode(content: bytes) -> str:
    """UTF-8, with every line ending in LF."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise RecordError(content.count(b"\n", 0, error.start) + 1, "the file is not UTF-8; save it as UTF-8") from None
    if "\0" in text:
        raise RecordError(1, "the file has NUL bytes; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def refuse_empty(text: str) -> None:
    """A record that was cut to nothing would otherwise pass for one with no bindings, or no objection."""
    if not text.strip():
        raise RecordError(1, "the file is empty; restore it or remove it")


def refuse_newer(version: str, line: int) -> None:
    """Other tools have a key `format` too, with words such as `markdown`."""
    if (number := re.fullmatch(r"\d{1,9}(?:\.\d{1,9})?", version)) and float(number[0]) > FORMAT:
        raise RecordError(line, f"this file has format {version}; upgrade haft to read it")


def load_toml(text: str) -> dict[str, Any]:

    try:
        return rtoml.loads(text)
    except rtoml.TomlParsingError as error:
        cause = str(error).strip().rpartition("\n")[2]
        line = int(place[1]) if (place := re.search(r"line (\d+)", str(error))) else 1
        if found := _LOOKALIKES.search("".join(text.split("\n")[line - 1 : line])):
            name = unicodedata.name(found[0]).lower()
            cause = f"this line has a {name}, U+{ord(found[0]):04X}; type it again with plain spaces and quotes"
        raise RecordError(line, f"the file is not TOML ({cause})") from None
