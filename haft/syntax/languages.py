"""The registry of languages. Importing this loads no parser and no table."""

from typing import NamedTuple

LARGEST = 1 << 20
"""A file of more bytes than this is not parsed."""

# Raise this when a change to the walk or to a table changes any fingerprint.
_ALGORITHM = 2


class Language(NamedTuple):
    series: str
    """The series that pyproject.toml holds the grammar to."""
    endings: str
    tables: tuple[str, ...]
    """Each as `module.NAME` in haft.syntax.tables, in the order in which they are tried."""


LANGUAGES = {
    "python": Language("0.25", "py pyi pyw", ("python.PYTHON",)),
    "javascript": Language("0.25", "js jsx mjs cjs", ("javascript.JAVASCRIPT",)),
    "typescript": Language("0.23", "ts mts cts", ("javascript.TYPESCRIPT",)),
    "tsx": Language("0.23", "tsx", ("javascript.TSX",)),
    "go": Language("0.25", "go", ("go.GO",)),
    "rust": Language("0.24", "rs", ("rust.RUST",)),
    "java": Language("0.23", "java", ("java.JAVA",)),
    "c": Language("0.24", "c", ("c.C",)),
    "cpp": Language("0.23", "cc cpp cxx c++ hh hpp hxx h++ C H", ("c.CPP",)),
    # C++ goes first: C's grammar accepts `class A {}` and `namespace a {}`, as functions.
    "header": Language("0.24+0.23", "h", ("c.CPP", "c.C")),
    "csharp": Language("0.25", "cs", ("csharp.CSHARP",)),
    "ruby": Language("0.23", "rb rake gemspec", ("ruby.RUBY",)),
}
_BY_ENDING = {ending: name for name, language in LANGUAGES.items() for ending in language.endings.split()}


def language_of(path: str) -> str | None:
    """A `.h` file is a `header`: it is C++ or C, and only parsing tells which."""
    _, dot, ending = path.rpartition(".")
    return _BY_ENDING.get(ending) if dot else None


def version(language: str) -> str:
    """What stands before the colon in this language's fingerprints. For two versions, see `was_the_same`."""
    return f"{_ALGORITHM}-{language}-{LANGUAGES[language].series}"


def was_the_same(stored: str, current: str) -> bool:
    """Whether a fingerprint of version 1 is that of the code which now has the `current` one.

    Version 2 hashes all that version 1 did, in the same way, and adds what that overlooked. So the hashes are equal
    for code with nothing to add. The stored one cannot show whether its code had such a thing, which is gone now.
    Ask only when the stored version of the file is out of reach, and otherwise parse that again.
    """
    return stored.startswith("1-") and current == "2" + stored[1:]
