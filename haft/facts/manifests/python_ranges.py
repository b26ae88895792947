"""Ranges of versions in Python: those of PEP 440, and Poetry's."""

import re
from collections.abc import Iterator

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version

_COMPARISON = re.compile(r"(===|[<>=!~]=|[<>=^~]|)\s*([^\s,<>=^~]+)")
# Poetry's operators. Their upper ends make no difference here.
_STANDARD = {"^": ">=", "~": ">=", "=": "==", "": "=="}


def allows_older(constraint: str, minimum: str) -> bool | None:
    try:
        wanted = Version(minimum)
        for alternative in re.split(r"\|\|?", constraint):
            allowed = _specifiers(alternative)
            if any(each < wanted and allowed.contains(each, prereleases=True) for each in _lower_ends(allowed)):
                return True
    except InvalidSpecifier, InvalidVersion:
        return None
    return False


def _specifiers(alternative: str) -> SpecifierSet:
    comparisons = [(operator, version) for operator, version in _COMPARISON.findall(alternative) if version != "*"]
    return SpecifierSet(",".join(_STANDARD.get(operator, operator) + version for operator, version in comparisons))


def _lower_ends(allowed: SpecifierSet) -> Iterator[Version]:
    """Each version at which a stretch of allowed ones may start."""
    yield Version("0")
    for specifier in allowed:
        version = Version(specifier.version.removesuffix(".*"))
        yield version
        yield Version(f"{version.base_version}.0.0.0.1")
        if version.is_prerelease:
            yield Version(version.base_version)
        if version.pre:
            yield Version(f"{version.base_version}{version.pre[0]}{version.pre[1] + 1}")
        if specifier.version.endswith(".*"):
            *head, last = version.release
            yield Version(f"{version.epoch}!" + ".".join(map(str, [*head, last + 1])))
