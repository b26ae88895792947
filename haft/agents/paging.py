"""Cuts a command's answer to a size that an agent can read."""

import re
from collections.abc import Mapping
from typing import Any

from haft.wording import and_more

_ITEMS = 20
_CHARACTERS = 6000
_PART = re.compile(r".{1,2000}(?:\n|\Z)|.{2000}", re.DOTALL)
_PARTS_IN_PAGE = 5


def page(data: Mapping[str, Any], key: str, offset: int = 0, items: int = _ITEMS) -> dict[str, Any]:
    """One page of a list or a text. Whatever else is long is cut."""
    whole = data[key]
    end = offset + (_CHARACTERS if isinstance(whole, str) else items)
    result = {**short({**data, key: whole[offset:end]}), "total": len(whole)}
    if end < len(whole):
        result["next_offset"] = end
    return result


def page_of_diffs(data: Mapping[str, Any], offset: int = 0) -> dict[str, Any]:
    """One page of what `diff` gave. A long diff comes in parts, which end with a line where they can."""
    files = []
    for file in data["files"]:
        parts = _PART.findall(file["diff"]) or [""]
        for number, part in enumerate(parts, 1):
            files.append({**file, "diff": part, "part": f"{number} of {len(parts)}" if len(parts) > 1 else None})
    rest = {key: value for key, value in data.items() if key != "findings"}
    return page({**rest, "files": files}, "files", offset, _PARTS_IN_PAGE)


def short(value: Any) -> Any:
    """A copy without nulls, in which long lists and texts are cut."""
    if isinstance(value, dict):
        return {key: short(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, list):
        kept = [short(inner) for inner in value[:_ITEMS]]
        return [*kept, and_more(len(value) - _ITEMS)] if len(value) > _ITEMS else kept
    if isinstance(value, str):
        # MCP cannot carry a file name that is not UTF-8.
        text = value[:_CHARACTERS].encode(errors="replace").decode()
        return f"{text}[cut]" if len(value) > _CHARACTERS else text
    return value
