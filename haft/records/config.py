"""`.haft/config.toml`."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from haft.records import adr_folders, dates
from haft.records.header import resembled
from haft.records.markdown import line_at
from haft.records.model import NEWEST_FORMAT, Config, Parsed, ParseFault, RecordError
from haft.records.text import load_toml

_LARGEST_NUMBER = 36_500
_LONGEST = 1 << 16


def read_config(text: str) -> Parsed:
    if len(text.encode()) > _LONGEST:
        raise RecordError(1, "the file is larger than 64 KiB")
    table = load_toml(text)
    # In a newer format the other keys may mean something else, and a fault in one must not hide the version.
    if isinstance(version := table.get("format"), int) and NEWEST_FORMAT < version <= _LARGEST_NUMBER:
        return Parsed(Config(format=version))
    defaults, values, faults = asdict(Config()), {}, []
    del defaults["stated"]
    for key, value in _flat(table):
        line = _line_of(text, key.rpartition(".")[2])
        name = key.lower().replace("-", "_").replace(".", "_")
        if name in defaults:
            values[name] = _checked(key, value, defaults[name], line)
        elif (inner := key.partition(".")[2].lower().replace("-", "_")) in defaults:
            faults.append(
                ParseFault(line, f'the key "{inner}" is not read; move it above the first [table]', key=inner)
            )
        elif meant := resembled(name, defaults):
            meant = meant.replace("sync_", "sync.")
            faults.append(ParseFault(line, f'the key "{key}" is not read; did you mean "{meant}"?', key=meant))
    for folder in values.get("adr_dirs", ()):
        if adr_folders.is_outside(adr_folders.tidy(folder)):
            faults.append(ParseFault(_line_of(text, folder), adr_folders.why_unread(folder)))
    return Parsed(Config(**values, stated=tuple(values)), tuple(faults))


def _line_of(text: str, word: str) -> int:
    """The first line that has this outside a comment. The parser keeps no positions."""
    position = text.find(word)
    while position >= 0 and "#" in text[text.rfind("\n", 0, position) + 1 : position]:
        position = text.find(word, text.find("\n", position) + 1 or len(text))
    return line_at(text, max(position, 0))


def _flat(table: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict) and (key.lower() == "sync" or key.lower() not in Config.__struct_fields__):
            yield from ((f"{key}.{inner}", each) for inner, each in value.items())
        else:
            yield key, value


def _checked(key: str, value: object, default: object, line: int) -> Any:
    text = str(value).strip()
    if default is None:
        try:
            return {"true": 0, "false": None}[text.lower()] if text.isalpha() else dates.parse(text)
        except KeyError, ValueError:
            raise RecordError(line, f"{key} should be true, false, or a date such as 2027-01-02") from None
    if isinstance(default, bool):
        if text.lower() not in {"true", "false"}:
            raise RecordError(line, f"{key} should be true or false")
        return text.lower() == "true"
    if isinstance(default, int):
        if not text.isdecimal() or not 0 < int(text[:9]) <= _LARGEST_NUMBER:
            raise RecordError(line, f"{key} should be a whole number from 1 to {_LARGEST_NUMBER}")
        return int(text)
    if isinstance(default, tuple):
        return tuple(_checked(key, each, "", line) for each in (value if isinstance(value, list) else [value]))
    if not isinstance(value, str):
        raise RecordError(line, f"{key} should be a name in quotes")
    return text
