"""How a package is called in prose: `spring-boot-starter-web` is Spring Boot, and `Npgsql` stands for PostgreSQL.

A name is compared as a key: its letters and digits in lower case, with nothing between them.
"""

import re
from enum import IntEnum
from functools import cache

from haft.adopt.package_words import ADD_ONS, ALIASES, FILLERS, SERVERS


class Fit(IntEnum):
    """How well a key names a package, the best first."""

    WHOLE = 0
    SHORT = 1
    """It lacks only words such as `core` or `client`."""
    DRIVER = 2
    """It names the server that the package talks to."""
    FAMILY = 3
    """It names the project that the package is a part of."""


_SEPARATORS = re.compile(r"[\W_]+")
_GO_VERSION = re.compile(r"[/.]v\d+$")
_HOSTS = re.compile(r"^(?:[\w-]+\.)+[a-z]+/(?:x/)?")
_DOMAINS = frozenset({"com", "org", "io", "net", "dev", "de", "ch", "github", "apache", "eclipse"})
_WRAPPERS = frozenset({"testcontainers", "aspire"})
_NUMBERED = re.compile(r"(?<=[a-z]{3})\d{1,2}$")


def letters(name: str) -> str:
    return _SEPARATORS.sub("", name.lower())


def key_of(name: str) -> str:
    key = letters(name)
    return ALIASES.get(key, key)


@cache
def keys_of(package: str) -> dict[str, Fit]:
    """Every key that may stand for a package."""
    owner, own = _owner_and_name(package)
    short = _trimmed(own)
    found: dict[str, Fit] = {}

    def add(words: list[str], fit: Fit) -> None:
        key = key_of("".join(words))
        for spelling in (key, _NUMBERED.sub("", key), key.removesuffix("js")):
            if len(spelling) > 1 and fit < found.get(spelling, len(Fit)):
                found[spelling] = fit

    add([package], Fit.WHOLE)
    add(owner + own, Fit.WHOLE)
    add([word.removesuffix("js") for word in owner] + own, Fit.WHOLE)
    if package.startswith("@types/"):
        return found
    is_scoped = package.startswith("@")
    add(own, Fit.FAMILY if is_scoped else Fit.WHOLE)
    add(short, Fit.FAMILY if is_scoped else Fit.SHORT)
    add(_trimmed(owner + own), Fit.SHORT)
    if owner:
        add(owner + own[-1:], Fit.FAMILY)
    families = (own, short, _trimmed(owner)) if ADD_ONS.isdisjoint(own[1:]) else (_trimmed(owner),)
    for words in families:
        # `@tanstack/react-query` is no part of React.
        for length in range(1, len(words) + 1) if not is_scoped or words == _trimmed(owner) else ():
            add(words[:length], Fit.FAMILY)
    if own[:3] == ["spring", "boot", "starter"] and own[3:]:
        add(["spring", *own[3:]], Fit.SHORT)
        add(own[-1:], Fit.SHORT if own[-1] != "test" else Fit.FAMILY)
    if (owner or own)[:1] and (owner or own)[0] in _WRAPPERS:
        # Its package for PostgreSQL does not show that the product has that.
        wrapper = (owner or own)[0]
        return {key: fit for key, fit in found.items() if wrapper in key}
    for server, drivers in SERVERS.items():
        if not drivers.isdisjoint(_NUMBERED.sub("", word) for word in own):
            add([server], Fit.DRIVER)
    return found


def _owner_and_name(package: str) -> tuple[list[str], list[str]]:
    """The words of a Maven group, an npm scope or a Go module's owner, and those of the package's own name."""
    name = _GO_VERSION.sub("", _HOSTS.sub("", package.lower()))
    owner, _, own = name.rpartition(":") if ":" in name else name.rpartition("/")
    owners = [word for word in _SEPARATORS.split(owner) if word and word not in _DOMAINS]
    return owners[-1:] if ":" in name else owners, [word for word in _SEPARATORS.split(own) if word]


def _trimmed(words: list[str]) -> list[str]:
    return [word for word in words if word not in FILLERS]
