"""Expands alternatives in braces, as in `src/*.{ts,tsx}`. Braces with no comma between them are plain text."""

import re

from haft.findings.details import MOST_ALTERNATIVES

_LONGEST = 4096


def has_braces(text: str) -> bool:
    return "{" in text and bool(_marks(text))


def expand(text: str) -> list[str]:
    """Each text that this one stands for. There are none if it is past a limit."""
    marks = _marks(text)
    if marks and len(text) > _LONGEST:
        return []
    # For each open brace: what precedes it, and the alternatives that are complete.
    open_groups: list[tuple[list[str], list[str]]] = []
    current = [""]
    start = 0
    for position in marks:
        current = [each + text[start:position] for each in current]
        start = position + 1
        if text[position] == "{":
            open_groups.append((current, []))
            current = [""]
        elif text[position] == ",":
            open_groups[-1][1].extend(current)
            current = [""]
        else:
            heads, tails = open_groups.pop()
            tails += current
            if len(heads) * len(tails) > MOST_ALTERNATIVES:
                return []
            current = [head + tail.strip() for head in heads for tail in tails]
    return list(dict.fromkeys(each + text[start:] for each in current))


def _marks(text: str) -> list[int]:
    """The positions of the braces that enclose alternatives, and of the commas between those."""
    marks: list[int] = []
    open_groups: list[list[int]] = []
    for found in re.finditer(r"[{,}]", text):
        if found[0] == "{":
            open_groups.append([found.start()])
        elif open_groups and found[0] == ",":
            open_groups[-1].append(found.start())
        elif open_groups and len(group := open_groups.pop()) > 1:
            marks += [*group, found.start()]
    return sorted(marks)
