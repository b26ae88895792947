"""Lists on one line. A comma between braces, as in `*.{ts,tsx}`, is part of its item."""

import re


def split(text: str) -> list[str]:
    if "{" not in text:
        return [item.strip() for item in text.split(",")]
    ends = [*(found.start() for found in re.finditer(",", masked(text))), len(text)]
    starts = [0, *(end + 1 for end in ends[:-1])]
    return [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]


def masked(text: str) -> str:
    """The text with a letter in place of each comma that stands between braces."""
    if "{" not in text:
        return text
    letters = list(text)
    open_groups: list[list[int]] = []
    for found in re.finditer(r"[{,}\n]", text):
        if found[0] == "{":
            open_groups.append([])
        elif found[0] == "\n":
            open_groups.clear()
        elif open_groups and found[0] == ",":
            open_groups[-1].append(found.start())
        elif open_groups:
            for position in open_groups.pop():
                letters[position] = "x"
    return "".join(letters)
