"""The text of new Markdown records."""

import re
from collections.abc import Mapping, Sequence

from haft.records.header import quote

Field = str | int | Sequence[str]

_PLAIN = re.compile(r"[A-Za-z0-9_.][\w./@*+-]*(?:[:#][\w./@*+-]+)*", re.ASCII)
# What another tool's YAML loader would take for something other than text.
_TYPED = re.compile(r"(?i:null|true|false|yes|no|on|off|y|n|\.inf|\.nan)|[\d.][\d._a-fA-FxXoO+:]*")


def scalar(text: str) -> str:
    return text if _PLAIN.fullmatch(text) and not _TYPED.fullmatch(text) else quote(text)


def compose(fields: Mapping[str, Field], title: str, body: str) -> bytes:
    """A record with these header fields, less the empty ones."""
    lines = ["---"]
    for key, value in fields.items():
        if isinstance(value, int):
            lines.append(f"{key}: {value}")
        elif isinstance(value, str) and value:
            lines.append(f"{key}: {quote(value) if key == 'title' else scalar(value)}")
        elif value:
            lines += [f"{key}:", *(f"  - {scalar(item)}" for item in value)]
    lines += ["---", "", f"# {' '.join(title.split())}"]
    if body:
        lines += ["", body]
    return "\n".join([*lines, ""]).encode()
