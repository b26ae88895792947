"""What a file is for, to judge by its path."""

import re
from collections.abc import Collection, Iterator

from haft.records.adr_folders import FOREIGN_POINTERS

_TEST = re.compile(
    r"(?:^|/)(?:[Tt]ests?|spec|__tests__|testdata|fixtures|(?:__)?snapshots(?:__)?|[\w.]+Tests?)/"
    r"|(?:^|/)(?:test_|tests?\.)|[._-](?:tests?|spec)\.|[a-z]Tests?\.\w+$"
)
_PAPER = re.compile(
    r"(?i)\.(?:md|rst|txt|adoc|png|jpe?g|svg|gif|pdf|lock|sum)$|-lock\."
    rf"|(?:^|/)(?:license|\.gitignore|{'|'.join(map(re.escape, FOREIGN_POINTERS))})$"
    r"|^docs?/"
)
_INCIDENTAL = re.compile(
    r"(?i)(?:^|/)(?:\w*migrations?|migrate|changelogs?|alembic/versions|build/lib)/"
    r"|(?:^|/)(?:readme|__init__\.py|\.\w+(?:rules|ignore)|\.env[\w.]*)$"
    r"|(?:^|/)bench(?:es|marks?)?[/_]"
    r"|^\.(?:claude|cursor|codex|agents?)/"
)
_MANUAL = re.compile(r"(?i)(?:^|/)(?:readme|changelog|docs?/)")
_MANIFESTS = {"Go": ("go.mod", ".go"), "Rust": ("Cargo.toml", ".rs"), "Python": ("pyproject.toml", ".py")}
_BUILDING = re.compile(r"(?i)\b(?:toolchain|binary|build|compiler|runtime|language)\b")


def is_aside(path: str) -> bool:
    """Tests, docs and lock files go along with a decision, and are seldom what it is about."""
    return bool(_TEST.search(path) or _PAPER.search(path))


def is_lock_file(path: str) -> bool:
    """It is large, and no edit of it is cosmetic."""
    return "-lock." in path or path.endswith(".lock")


def is_incidental(path: str) -> bool:
    """A migration is never edited again, a benchmark only measures, and notes for tools only repeat a decision."""
    return bool(_INCIDENTAL.search(path))


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_inline_test(symbol: str) -> bool:
    return bool(re.match(r"tests?(?:$|[._])", symbol))


def is_manual(path: str) -> bool:
    """Unlike Markdown among the code, which may be the product itself."""
    return bool(_MANUAL.search(path))


def manifests(title: str, bound: Collection[str], files: Collection[str]) -> Iterator[str]:
    """The file that says how a program is built, where a title speaks of that and most of the program is bound."""
    for language in _MANIFESTS.keys() & re.findall(r"\w+", title) if _BUILDING.search(title) else ():
        manifest, ending = _MANIFESTS[language]
        program = [path for path in files if path.endswith(ending)]
        if manifest in files and 2 * sum(path in bound for path in program) > len(program):
            yield manifest
