"""Which files are manifests, and the way in to their readers. Importing this loads no parser."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from haft.facts.manifests.model import Doubt, Ecosystem, Manifest, NotUnderstood, words
from haft.facts.question import Content


class Sort(NamedTuple):
    ecosystem: Ecosystem
    module: str
    """It has a function `read_<sort>`. If its manifests can refer to others, it also has `complete`."""


SORTS = {
    "pyproject": Sort(Ecosystem.PYTHON, "python"),
    "hatch": Sort(Ecosystem.PYTHON, "python"),
    "pipfile": Sort(Ecosystem.PYTHON, "python"),
    "requirements": Sort(Ecosystem.PYTHON, "requirements"),
    "setup_cfg": Sort(Ecosystem.PYTHON, "setuptools"),
    "setup_py": Sort(Ecosystem.PYTHON, "setuptools"),
    "package": Sort(Ecosystem.NPM, "npm"),
    "cargo": Sort(Ecosystem.CARGO, "cargo"),
    "go_mod": Sort(Ecosystem.GO, "go"),
    "pom": Sort(Ecosystem.MAVEN, "maven"),
    "gradle": Sort(Ecosystem.MAVEN, "gradle"),
    "version_catalog": Sort(Ecosystem.MAVEN, "gradle_catalog"),
    "msbuild": Sort(Ecosystem.NUGET, "dotnet"),
    "gemfile": Sort(Ecosystem.RUBY, "ruby"),
    "composer": Sort(Ecosystem.COMPOSER, "composer"),
    # These only complete other manifests, so `sort_of` never gives them.
    "npm_catalogs": Sort(Ecosystem.NPM, "npm"),
    "gradle_properties": Sort(Ecosystem.MAVEN, "gradle"),
}
_BY_NAME = {
    "pyproject.toml": "pyproject",
    "hatch.toml": "hatch",
    "Pipfile": "pipfile",
    "setup.cfg": "setup_cfg",
    "setup.py": "setup_py",
    "package.json": "package",
    "Cargo.toml": "cargo",
    "go.mod": "go_mod",
    "pom.xml": "pom",
    "packages.config": "msbuild",
    "Gemfile": "gemfile",
    "gems.rb": "gemfile",
    "composer.json": "composer",
}
_BY_ENDING = {
    "gradle": "gradle",
    **dict.fromkeys(("csproj", "fsproj", "vbproj", "vcxproj", "sqlproj", "proj", "props", "targets"), "msbuild"),
    **dict.fromkeys(("gemspec", "gemfile"), "gemfile"),
}
_REQUIREMENTS = re.compile(
    r"requirements?[^/]*$|(?:^|[/_.-])reqs(?:[_.-][^/]*)?$|(?:^|[/_.-])(?:requirements|reqs)(?:[_.-][^/]*)?/",
    re.IGNORECASE,
)
_NOT_REQUIREMENTS = re.compile(
    r"constraint|(?:^|[_.-])lock[_.-]|^(?:readme|license|cmakelists|manifest)\.", re.IGNORECASE
)
_DIRECTORIES_OF_CONSTRAINTS = ("constraints", "constraint")


def names_for(ecosystem: Ecosystem) -> list[str]:
    """The fixed names that its manifests have."""
    return [name for name, sort in _BY_NAME.items() if SORTS[sort].ecosystem is ecosystem]


def sort_of(path: str) -> str | None:
    """The sort of manifest that a file is, by its path. None for any other file."""
    directory, _, name = path.rpartition("/")
    ending = name.rpartition(".")[2]
    if sort := _BY_NAME.get(name) or ("." in name and _BY_ENDING.get(ending)):
        return sort
    if ending in {"txt", "in", "pip"}:
        is_other = _NOT_REQUIREMENTS.search(name) or directory.endswith(_DIRECTORIES_OF_CONSTRAINTS)
        return "requirements" if _REQUIREMENTS.search(path) and not is_other else None
    if name.endswith(".gradle.kts"):
        return "gradle"
    if ending == "toml" and (name.endswith(".versions.toml") or directory.rpartition("/")[2] == "gradle"):
        return "version_catalog"
    if name.startswith("Gemfile.") and ending not in {"lock", "md", "erb", "tt", "orig", "bak"}:
        return "gemfile"
    return None


def declared(sort: str, content: Content) -> Manifest:
    """What one content declares. One that cannot be understood gives only a doubt."""
    read: Callable[[Content], Manifest] = getattr(module_of(sort), f"read_{sort}")
    try:
        return read(content)
    except NotUnderstood as error:
        # UTF-16 with no byte order mark has a NUL beside each letter.
        text = content.text.replace(b"\0", b"").decode(errors="replace")
        return Manifest(doubts=(Doubt(error.line, error.cause, words(text)),))


def module_of(sort: str) -> object:
    return import_module(f"haft.facts.manifests.{SORTS[sort].module}")
