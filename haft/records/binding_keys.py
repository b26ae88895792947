"""The keys of a header under which people list a decision's bindings, and how they spell them."""

import re
from collections.abc import Collection

from haft.records.model import ParseFault
lazy from haft.records.header import Header

OWN = "affected_files"
IN_ADR = frozenset(
    {OWN, "affectedfiles", "affected_file", "affected_paths", "affectedpaths", "affected_code", "files_affected"}
    | {"files", "file", "paths", "globs", "bindings", "binding", "governs"}
    | {"file_paths", "code_paths", "source_files", "bound_files", "watched_files"}
)
"""An ADR's header may be meant for a site generator too, so only the keys that plainly name code count there."""
IN_RECORD = IN_ADR | {
    "path",
    "glob",
    "code",
    "affects",
    "affected",
    "applies_to",
    "binds",
    "covers",
    "watch",
    "watches",
}


def used(header: Header, keys: Collection[str] = IN_RECORD) -> list[str]:
    """Those that a header has, with haft's own first. Another spelling counts only if its values are plain."""
    others = [key for key in header.fields if key in keys and key != OWN and _is_plain(header, key)]
    return [OWN, *others] if OWN in header.fields else others


def listed(header: Header, keys: Collection[str] = IN_RECORD) -> list[str]:
    return [text for key in used(header, keys) for text in header.texts(key)]


def unread(header: Header, keys: Collection[str] = IN_RECORD) -> list[ParseFault]:
    return [
        ParseFault(header.line(key), f'the key "{key}" is not read; to bind code, make it a list of plain paths')
        for key in header.fields
        if key in keys and key != OWN and not _is_plain(header, key)
    ]


def tidy_binding(text: str) -> str:
    """A binding in git's spelling, however it was typed: `./src`, `/src`, `src\\cache.py` or in backticks."""
    if text[0] not in "./`\u201c\u2018" and "\\" not in text and "/." not in text and "//" not in text:
        return text
    text = text.strip("`\u201c\u201d\u2018\u2019")
    # What a key has in quotes is no path, as in `package.json#exports."./"`.
    before, quote, rest = text.partition('"')
    if quote and "#" in before:
        return tidy_binding(before) + quote + rest
    # A backslash before a wildcard or another backslash is an escape.
    text = re.sub(r"(\\[][*?\\])|\\", lambda found: found[1] or "/", text)
    path = "/".join(part for part in text.split("/") if part not in {"", "."})
    return (path or ".") + ("/" if text.endswith("/") or not path else "")


def _is_plain(header: Header, key: str) -> bool:
    value = header.fields[key]
    return isinstance(value, str) or (isinstance(value, list) and all(isinstance(item, str) for item in value))
