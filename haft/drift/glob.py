"""Git's `:(glob)` patterns with braces, matched one path segment at a time so that no pattern can take long."""

import re
from collections.abc import Callable
lazy from fnmatch import translate

from haft.git.paths import is_within
lazy from haft.drift import braces

_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": " \t",
    "digit": "0-9",
    "lower": "a-z",
    "space": " \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


def is_pattern(text: str) -> bool:
    return _has_wildcard(text) or ("{" in text and braces.has_braces(text))


def _has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text or "\\" in text


class Glob:
    def __init__(self, pattern: str) -> None:
        # The pattern itself is among them, since a directory may really have braces in its name.
        alternatives = dict.fromkeys([pattern, *braces.expand(pattern)])
        self._places = [each.rstrip("/") for each in alternatives if each and not _has_wildcard(each)]
        self._patterns = [_Pattern(each) for each in alternatives if _has_wildcard(each)]

    def matches(self, path: str) -> bool:
        for pattern in self._patterns:
            if pattern.matches(path):
                return True
        return bool(self._places) and any(is_within(path, place) for place in self._places)


class _Pattern:
    def __init__(self, pattern: str) -> None:
        if pattern.endswith("/"):
            pattern += "**"
        self._segments = [
            None if set(part) == {"*"} and len(part) > 1 else _segment(part) for part in pattern.split("/")
        ]

    def matches(self, path: str) -> bool:
        parts = path.split("/")
        reached = [0]  # How many of the parts the segments so far can have used up.
        for number, segment in enumerate(self._segments, 1):
            if segment is not None:
                reached = [used + 1 for used in reached if used < len(parts) and segment(parts[used])]
            else:
                # `**` stands for any number of directories, and at the end for all that is inside one.
                reached = list(range(reached[0] + (number == len(self._segments)), len(parts) + 1))
            if not reached:
                return False
        return reached[-1] == len(parts)


def _segment(part: str) -> Callable[[str], bool]:
    if not _has_wildcard(part):
        return part.__eq__
    match = re.compile(translate(re.sub(r"\\(.)|\[:(\w+):\]|\[\^", _for_fnmatch, part))).match
    # Git would not take `[id]` in `app/[id]/*.tsx` for that very name, but anyone who writes it does.
    return lambda name: name == part or match(name) is not None


def _for_fnmatch(found: re.Match[str]) -> str:
    if found[1]:
        return f"[{found[1]}]" if found[1] in "*?[" else found[1]
    return _CLASSES.get(found[2], found[0]) if found[2] else "[!"
