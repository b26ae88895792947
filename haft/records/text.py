"""A stored file's bytes as text, and its TOML as values."""

import re
from typing import Any

import rtoml

from haft.records.model import FORMAT, RecordError


def decode(content: bytes) -> str:
    """UTF-8, with every line ending in LF."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise RecordError(content.count(b"\n", 0, error.start) + 1, "the file is not UTF-8; save it as UTF-8") from None
    if "\0" in text:
        raise RecordError(1, "the file has NUL bytes; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def refuse_newer(version: str, line: int) -> None:
    """Other tools have a key `format` too, with words such as `markdown`."""
    if (number := re.fullmatch(r"\d{1,9}(?:\.\d{1,9})?", version)) and float(number[0]) > FORMAT:
        raise RecordError(line, f"this file has format {version}; upgrade haft to read it")


def load_toml(text: str) -> dict[str, Any]:
    try:
        return rtoml.loads(text)
    except rtoml.TomlParsingError as error:
        line = re.search(r"line (\d+)", str(error))
        cause = str(error).strip().rpartition("\n")[2]
        raise RecordError(int(line[1]) if line else 1, f"the file is not TOML ({cause})") from None
