"""Whether a range of versions allows one that is older than a minimum. Only its lower end matters for that."""

import re
from typing import NamedTuple

from haft.facts.manifests.model import Ecosystem
lazy from haft.facts.manifests import python_ranges

_LONGEST = 1000
_VERSION = re.compile(r"[vV]?(?P<release>\d+(?:\.\d+)*+)(?P<wild>(?:\.[xX*+])*+\*?)(?P<rest>[\w.*+-]*)", re.ASCII)
_COMPARISON = re.compile(r"\s*(~>|[<>!=]=|<>|[<>=^~]|)\s*([^\s,<>=^~!]+)[\s,]*")
_HYPHEN_RANGE = re.compile(r"(\S+)\s+-\s+(\S+)")
_INTERVAL = re.compile(r"[\[(\]]([^,\[\]()]*)(?:,[^,\[\]()]*)?[\])\[],?")
_STABILITY = re.compile(r"@(?:dev|alpha|beta|rc|stable)\b", re.IGNORECASE)
_WILDCARDS = frozenset({"*", "x", "X", "+", "*-*"})
_SEMANTIC = frozenset({Ecosystem.NPM, Ecosystem.CARGO})
# In Maven and Composer any other word, such as `jre` or `Final`, marks a release.
_STAGES = {"dev": 0, "a": 1, "alpha": 1, "b": 2, "beta": 2, "m": 3, "milestone": 3, "rc": 4, "cr": 4, "snapshot": 5}


class _Version(NamedTuple):
    """These sort as the versions do."""

    release: tuple[int, ...]
    """With no zeros at its end."""
    is_final: bool = True
    stage: tuple[tuple[int, int, str], ...] = ()


_OLDEST = _Version((), is_final=False)


class _Unknown(Exception):
    """The text is no range: it is a tag, a branch or an address, say."""


def allows_older(ecosystem: Ecosystem, constraint: str, minimum: str) -> bool | None:
    """None if that cannot be known."""
    if max(len(constraint), len(minimum)) > _LONGEST:
        return None
    if ecosystem is Ecosystem.PYTHON:
        return python_ranges.allows_older(constraint, minimum)
    try:
        wanted = _version(ecosystem, minimum)
        lowest = _lowest(ecosystem, constraint.strip())
    except _Unknown:
        return None
    if lowest == _OLDEST:
        return bool(wanted.release)
    return lowest < wanted


def _lowest(ecosystem: Ecosystem, constraint: str) -> _Version:
    if ecosystem in {Ecosystem.MAVEN, Ecosystem.NUGET}:
        return _lowest_of_intervals(ecosystem, "".join(constraint.split()))
    if ecosystem is Ecosystem.COMPOSER:
        constraint = _STABILITY.sub("", constraint.rpartition(" as ")[0] or constraint)
    return min(_lowest_of_all(ecosystem, each.strip()) for each in re.split(r"\|\|?", constraint))


def _lowest_of_all(ecosystem: Ecosystem, comparisons: str) -> _Version:
    """The lowest version that passes each of some comparisons."""
    comparisons = _HYPHEN_RANGE.sub(r">=\1 <=\2", comparisons)
    lowest = _OLDEST
    position = 0
    while position < len(comparisons):
        found = _COMPARISON.match(comparisons, position)
        if not found:
            raise _Unknown
        position = found.end()
        operator, written = found.groups()
        version = _version(ecosystem, written)
        if operator == ">" and ecosystem in _SEMANTIC and version.is_final:
            version = _following(written)
        if operator not in {"<", "<=", "!=", "<>"}:
            lowest = max(lowest, version)
    return lowest


def _lowest_of_intervals(ecosystem: Ecosystem, constraint: str) -> _Version:
    """As in `[1.2,2.0)`. Gradle's `1.2!!` is a strict version, and a preferred one may follow it."""
    constraint = constraint.partition("!!")[0]
    if not constraint.startswith(("[", "(", "]")):
        return _version(ecosystem, constraint)
    if _INTERVAL.sub("", constraint):
        raise _Unknown
    return min(_version(ecosystem, lower) for lower in _INTERVAL.findall(constraint))


def _following(written: str) -> _Version:
    """In npm and Cargo, `>1.2` starts at 1.3.0, and `>1.2.3` at 1.2.4."""
    *head, last = _numbers(_parts(written))
    return _Version((*head, last + 1))


def _version(ecosystem: Ecosystem, written: str) -> _Version:
    """For one with a wildcard, the first that it matches."""
    if not written or written in _WILDCARDS or written.lower().startswith(("x.", "*.")):
        return _OLDEST
    parts = _parts(written)
    release = _numbers(parts)
    while release and not release[-1]:
        release.pop()
    pieces = re.findall(r"\d+|[a-z]+|\*", parts["rest"].partition("+")[0].lower())
    if ecosystem in {Ecosystem.MAVEN, Ecosystem.COMPOSER}:
        if not pieces or pieces[0] not in _STAGES:
            return _Version(tuple(release))
        pieces[0] = str(_STAGES[pieces[0]])
    stage = tuple((0, int(piece), "") if piece.isdigit() else (1, 0, piece) for piece in pieces if piece != "*")
    return _Version(tuple(release), not pieces, stage)


def _parts(written: str) -> re.Match[str]:
    if not (parts := _VERSION.fullmatch(written)):
        raise _Unknown
    return parts


def _numbers(parts: re.Match[str]) -> list[int]:
    return [int(number) for number in parts["release"].split(".")]
