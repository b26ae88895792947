"""What a manifest declares, as far as its own content tells."""

import re
from enum import StrEnum
from typing import Any, ClassVar

from msgspec import Struct

from haft.facts.question import Content, Question
lazy from haft.facts.manifests import registry

_WORD = re.compile(r"[\w@][\w@./-]*+")


class Ecosystem(StrEnum):
    """It decides how names compare, and how a range of versions is written."""

    PYTHON = "python"
    NPM = "npm"
    CARGO = "cargo"
    GO = "go"
    MAVEN = "maven"
    NUGET = "nuget"
    RUBY = "ruby"
    COMPOSER = "composer"


class Dependency(Struct, frozen=True, gc=False, array_like=True):
    line: int
    name: str
    """Its real name. In Maven and Gradle that is `group:artifact`. It is empty if only `refers_to` can tell."""
    constraint: str | None = ""
    """The versions that it allows, as written. It is empty for any, and None if this file does not tell."""
    refers_to: str = ""
    """The key of the `shared` entry that completes it, which may be in another manifest."""
    source: str = ""
    """Once it is completed, another manifest that declares it too and gives it its version."""


class Doubt(Struct, frozen=True, gc=False, array_like=True):
    """A part of a manifest that cannot be understood."""

    line: int
    cause: str
    """The end of a sentence about the file."""
    words: tuple[str, ...] | None = None
    """The names that it may declare. With None it may declare any."""
    pattern: str = ""
    """A `group:artifact` that it declares, with `*` for each part that is not known."""


class Include(Struct, frozen=True, gc=False, array_like=True):
    line: int
    path: str
    """As written, so from the manifest's directory."""
    sort: str


class Manifest(Struct, frozen=True, omit_defaults=True):
    dependencies: tuple[Dependency, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    includes: tuple[Include, ...] = ()
    """Files whose dependencies are its own too."""
    shared: dict[str, tuple[Dependency, ...]] = {}
    """What a dependency may refer to: a workspace's or a catalog's entries, or managed versions."""
    properties: dict[str, tuple[str, ...]] = {}
    """Each variable, with every value that it is given."""
    package: str = ""
    """The name by which others would depend on what it defines."""
    name: str = ""
    version: str = ""
    parent: str = ""
    """Where the manifest that it inherits from is, as written."""
    parent_name: str = ""
    is_root: bool = False
    """Whether it is the top of a workspace."""


class Declared(Question[Manifest], frozen=True):
    """It names no target, so all rules share one answer."""

    ANSWER: ClassVar[Any] = Manifest
    IS_SLOW: ClassVar[bool] = True

    sort: str

    def answer(self, content: Content) -> Manifest:
        return registry.declared(self.sort, content)


class NotUnderstood(Exception):
    """How a reader gives up on a whole file."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line or 1


def words(text: str) -> tuple[str, ...]:
    """Whatever in a text could be the name of a dependency."""
    found = []
    for word in _WORD.findall(text):
        found += [word.rstrip("./-"), word[0] + word[1:].partition("@")[0]]
    return tuple(dict.fromkeys(found))
