"""The name of what is called, and the targets that it can match. Importing this loads no parser."""

import re
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

type Parts = tuple[str, ...]

RESULT = "()"
"""The part for what a call gives back, or for an instance of a class: `a.B().c` has the parts a, B, RESULT and c."""
UNKNOWN = "?"
"""The first part of a name whose receiver is a parameter, a literal or anything else that has no name."""
MOST_PARTS = 24


class Name(Struct, frozen=True, gc=False, array_like=True):
    """What an expression stands for, once the file's imports and aliases are followed."""

    parts: Parts
    origin: str = ""
    """An import that other files may give another name, such as a relative one."""
    own: int = 0
    """The index of the first part after the module that it was imported from."""
    is_short: bool = False
    """Whether a target may leave out that module."""
    wildcard: int = 0
    """How many of the first parts come from an import of everything, and so are a guess."""

    def plus(self, parts: Parts) -> Name:
        return Name(self.parts + parts, self.origin, self.own, self.is_short, self.wildcard) if parts else self


class Spelling(Struct, frozen=True, gc=False, array_like=True):
    """One way to write the name of what is called."""

    parts: Parts
    origin: str = ""
    """If there is one, `parts` follow the name of the module that this import leads to."""
    is_open: bool = False
    """It may be in any namespace."""
    wildcard: int = 0


class Target(NamedTuple):
    """`a.b` is that function, `a.*` anything in `a`, and `*.b` the method `b` of anything."""

    parts: Parts
    any_receiver: bool
    any_member: bool

    def matches(self, spelling: Spelling) -> bool:
        if spelling.wildcard and (self.any_receiver or (self.any_member and spelling.wildcard >= len(self.parts))):
            return False
        parts = spelling.parts
        if not self.any_member:
            return self._is(parts, spelling.is_open)
        # Only the call that gives a result is in `a`. What is called on that result is not.
        last_result = max((index for index, part in enumerate(parts) if part == RESULT), default=0)
        ends = range(max(last_result, 1), len(parts))
        return parts[-1] != RESULT and any(self._is(parts[:end], spelling.is_open) for end in ends)

    def may_match(self, spelling: Spelling) -> bool:
        """Whether it matches for some name of the module that the spelling has as its origin."""
        if not spelling.origin:
            return self.matches(spelling)
        if self.any_receiver or spelling.parts[-1:] == (RESULT,):
            return False
        parts = _plain(spelling.parts)
        return self.any_member or not parts or self.parts[-len(parts) :] == parts

    def _is(self, parts: Parts, is_open: bool) -> bool:
        if parts[-1] != self.parts[-1]:
            return False
        parts = _plain(parts)
        if self.any_receiver:
            return (len(parts) > 1 or self.any_member) and parts[-len(self.parts) :] == self.parts
        return parts == self.parts or (is_open and self.parts[-len(parts) :] == parts)


@lru_cache(4096)
def target(text: str) -> Target:
    """`.`, `::`, `/`, `#` and `->` all stand between two parts."""
    parts = split(text)
    any_receiver = parts[:1] == ("*",) or (text.startswith(".") and "/" not in text)
    any_member = len(parts) > 1 and parts[-1] == "*"
    named = parts[parts[:1] == ("*",) : len(parts) - any_member]
    return Target(named or (text,), any_receiver, any_member)


def is_target(text: str) -> bool:
    """Whether any call could have such a name."""
    return all(re.fullmatch(r"[\w$@~+-]+[?!=]?", part) for part in target(text).parts)


def split(name: str) -> Parts:
    spaced = name.removeprefix("node:").replace("::", ".").replace("->", ".").replace("/", ".").replace("#", ".")
    return tuple(filter(None, spaced.split(".")))


def words(part: str) -> list[str]:
    """A part of a package's name can have several, as `node-fetch` has."""
    return [part] if part.isidentifier() else re.findall(r"[\w$]+", part) or [part]


def _plain(parts: Parts) -> Parts:
    return tuple(part for part in parts if part != RESULT) if RESULT in parts else parts
