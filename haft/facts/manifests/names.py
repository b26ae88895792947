"""Compares the names of dependencies as their ecosystem does."""

import re
from fnmatch import fnmatchcase

from haft.facts.manifests.model import Doubt, Ecosystem

_PYTHON_SEPARATORS = re.compile(r"[-_.]+")
_GO_MAJOR = re.compile(r"(?:/v(?:[2-9]|[1-9]\d+)|(?<=[^/])\.v\d+)$")


def matches(ecosystem: Ecosystem, target: str, name: str) -> bool:
    """Whether a rule's target, in which `*` stands for any text, names a dependency."""
    wanted = normal(ecosystem, target)
    spellings = [normal(ecosystem, name)]
    if ecosystem is Ecosystem.GO:
        spellings.append(_GO_MAJOR.sub("", name))
    elif ecosystem is Ecosystem.MAVEN and ":" not in target:
        group, _, artifact = name.rpartition(":")
        # As in an import, `org.flywaydb.*` takes in the group `org.flywaydb` itself.
        spellings = [artifact, group, f"{group}."] if "." in target else [artifact]
    if "*" not in wanted:
        return wanted in spellings
    return any(fnmatchcase(spelling, wanted.replace("?", "[?]")) for spelling in spellings)


def may_hold(ecosystem: Ecosystem, target: str, doubt: Doubt) -> bool:
    if doubt.words is None:
        return True
    if doubt.pattern and _may_fit(target, doubt.pattern):
        return True
    if ecosystem is Ecosystem.MAVEN and ":" in target:
        # The group and the artifact are words of their own, and either may be in a variable.
        group, _, artifact = target.partition(":")
        target = artifact if artifact.strip("*") else group
    return any(matches(ecosystem, target, word) for word in doubt.words)


def _may_fit(target: str, pattern: str) -> bool:
    """An artifact alone does not fit `group:*`, or each rule would doubt such a line."""
    if ":" in target:
        return fnmatchcase(target, pattern)
    group, _, artifact = pattern.rpartition(":")
    return bool(artifact.strip("*") or not group.strip("*")) and fnmatchcase(target, artifact)


def normal(ecosystem: Ecosystem, name: str) -> str:
    """One spelling for the names that an ecosystem takes for the same."""
    match ecosystem:
        case Ecosystem.PYTHON:
            return _PYTHON_SEPARATORS.sub("-", name).lower()
        case Ecosystem.CARGO:
            return name.replace("_", "-").lower()
        case Ecosystem.NUGET | Ecosystem.COMPOSER:
            return name.lower()
        case _:
            return name
