"""The interface of a language's resolver, and what it answers."""

import posixpath
import re
from collections.abc import Iterable
from typing import ClassVar

from msgspec import Struct

from haft.drift.glob import is_pattern
from haft.facts.code.model import Import, Imports
from haft.facts.files import Files
from haft.git.paths import is_within, self_and_parents

type Words = tuple[str, ...]
"""A file has to hold one of them to be worth parsing. With none, every file is."""


class Reference(Struct, frozen=True, gc=False):
    """One thing that an import brings in."""

    names: tuple[str, ...]
    """The absolute names that it goes by. The first is the one to show."""
    paths: tuple[str, ...] = ()
    """Where it leads in the repository. That may be a file that is not in git, or a directory, which ends in `/`."""
    doubt: str = ""
    """Why it is not known where it leads."""
    is_wildcard: bool = False
    """It brings in whatever the module holds, as `java.util.*` does."""
    through: Reference | None = None
    """For a qualified name in the code, the import that brought in its first part."""

    @property
    def label(self) -> str:
        """What to call it. Dots alone, as in `from ".."`, would tell a reader nothing."""
        name = self.names[0]
        return self.paths[0] if self.paths and not name.strip("./") else name


class Unresolved(Exception):
    """Its text says which file stands in the way, and why."""


class Resolver:
    """It keeps no state. By itself it serves a language whose imports match by name alone."""

    LANGUAGE: ClassVar[str]
    SEPARATOR: ClassVar[str] = "/"
    EXAMPLE: ClassVar[str] = ""
    """A name as the language writes it."""
    ENDINGS: ClassVar[tuple[str, ...]] = ()
    """Those of the files that it finds. With none, it finds no files."""
    IS_RELATIVE: ClassVar[bool] = False
    """Whether an import may leave out the start of a name."""

    def references(self, files: Files, path: str, imported: Import, imports: Imports) -> Iterable[Reference]:
        """`imported` is one of `imports`, which are those of the file at `path`."""
        return [Reference((imported.module,))]

    def own_names(self, files: Files, path: str, imports: Imports, reference: Reference) -> Iterable[str]:
        """What a file is called, from the point of view of one of its references."""
        return filter(None, [imports.package])

    def spelled(self, name: str) -> str:
        """A name that a user has typed, as references have it."""
        return name

    def shown(self, usual: str, matched: str) -> str:
        """What to call a reference that has matched a target by one of its names."""
        if matched.startswith(usual):
            return matched
        is_renamed = usual.rpartition(self.SEPARATOR)[2].removeprefix("node:") not in matched
        return f"{matched} as {usual}" if is_renamed else usual

    def can_name(self, files: Files, name: str) -> bool:
        """Whether any import could have such a name."""
        return True

    def is_outside(self, files: Files, name: str) -> bool:
        """Whether a name is known as part of the standard library or of a dependency."""
        return False

    def places_named(self, files: Files, name: str) -> Iterable[str]:
        """The files and directories that a module's name may stand for. They need not exist."""
        return ()

    def aliased(self, files: Files, name: str) -> Iterable[str]:
        """Those of `places_named` that can also be imported by a name which `references` does not give."""
        return ()

    def is_alias(self, files: Files, name: str) -> bool:
        """Whether a name can only stand for a place in the repository."""
        return False

    def words_of_name(self, files: Files, name: str) -> Words:
        """What any import of a name has to spell out, unless the importer is a part of it."""
        parts = name.split(self.SEPARATOR)
        if self.IS_RELATIVE:
            return () if is_pattern(parts[-1]) or "}" in name else (parts[-1],)
        plain = re.split(r"[*?\[{\\]", name)[0]
        # The word before a wildcard may be only the start of a word.
        words = re.findall(r"\w+" if plain == name else r"\w+(?=\W)", plain)
        return (max(reversed(words), key=len),) if words else ()

    def words_of_directory(self, files: Files, directory: str) -> Words:
        """What any import that leads into a directory from outside has to spell out."""
        return ()

    def words_of_file(self, files: Files, path: str) -> Words:
        return ()


def joined(directory: str, relative: str) -> str | None:
    """None for a path that leaves the repository."""
    path = posixpath.normpath(posixpath.join(directory, relative.replace("\\", "/")))
    if path.startswith(("/", "../")) or path == "..":
        return None
    return "" if path == "." else path


def last_part(path: str) -> str:
    return path.rpartition("/")[2]


def closeness(path: str, directory: str) -> int:
    """It is higher for a path that has more in common with the directory."""
    return len(next(place for place in self_and_parents(directory) if is_within(path, place)))


def with_real_paths(files: Files, paths: Iterable[str]) -> tuple[str, ...]:
    """An import of a symbolic link also leads to the file behind it."""
    found = list(paths)
    found += [files.real(path) for path in found if path in files.all_links()]
    return tuple(found)
