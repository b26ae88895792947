"""The text of new Markdown records."""

import re
from collections.abc import Mapping, Sequence

from haft.records import binding_keys
from haft.records.header import Header, quote

type Item = str | Mapping[str, str | int | list[str]]
type Field = str | int | Sequence[Item]

BINDINGS = binding_keys.OWN
_LISTS = (BINDINGS, "depends_on", "related", "tags", "claims")
_DECISION_KEYS = ("title", "id", "status", "kind", "owner", "created_at", "valid_until", "problem", *_LISTS)
_PLAIN = re.compile(r"[A-Za-z0-9_.][\w./@*+-]*(?:[:#][\w./@*+-]+)*", re.ASCII)
# What another tool's YAML loader would take for something other than text.
_TYPED = re.compile(r"(?i:null|true|false|yes|no|on|off|y|n|\.inf|\.nan)|[\d.][\d._a-fA-FxXoO+:]*")


def scalar(text: str) -> str:
    return text if _PLAIN.fullmatch(text) and not _TYPED.fullmatch(text) else quote(text)


def compose(fields: Mapping[str, Field], title: str, body: str) -> bytes:
    """A record with these header fields, less the empty ones.

    Git sees a conflict in changes to adjacent lines, so a decision keeps apart the lines that change: a fixed line
    stands between any two fields, a blank one between bindings, and an empty list has its key.
    """
    is_decision = BINDINGS in fields
    lines = ["---"]
    for key, value in ({**dict.fromkeys(_DECISION_KEYS, ""), **fields} if is_decision else fields).items():
        if isinstance(value, int):
            lines.append(f"{key}: {value}")
        elif isinstance(value, str) and value:
            lines.append(f"{key}: {quote(value) if key == 'title' else scalar(value)}")
        elif value:
            lines += [f"{key}:", block(value, "  ", "\n" if key == BINDINGS else "")[:-1]]
        elif is_decision and key in _LISTS:
            lines.append(f"{key}:")
    lines += ["---", "", f"# {' '.join(title.split())}"]
    if body:
        lines += ["", body]
    return "\n".join([*lines, ""]).encode()


def is_laid_out(header: Header) -> bool:
    """Whether a decision has the layout that `compose` gives, which an edit should then keep."""
    return header.fields.keys() >= set(_LISTS) and next(iter(header.fields)) == _DECISION_KEYS[0]


def block(items: Sequence[Item], indent: str, gap: str = "") -> str:
    return gap.join(f"{indent}- " + f"\n{indent}  ".join(entries(item)) + "\n" for item in items)


def entries(item: Item) -> list[str]:
    if isinstance(item, str):
        return [scalar(item)]
    return [f"{key}: {_inline(value)}" for key, value in item.items() if value != ""]


def _inline(value: str | int | list[str]) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(scalar, value))}]"
    return scalar(value) if isinstance(value, str) else str(value)
