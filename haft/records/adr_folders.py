"""Where a repository keeps its architecture decision records, and which files there are ones."""

import posixpath
import re
from collections.abc import Callable, Iterable

from haft.records import layout

USUAL = ("doc/adr", "docs/adr", "docs/decisions", "docs/architecture/decisions", "adr", ".archgate/adrs")
POINTERS = (".adr-dir", ".log4brains.yml", layout.CONFIG)
"""The files that can name further folders."""

_LOG4BRAINS = re.compile(r"""^[- \t]*adrFolder:[ \t]*["']?([^"'#\r\n]+)""", re.MULTILINE)
_NO_RECORD = re.compile(
    r"[0_x-]*(?:adr[-_]?)?[0x_-]*(?:readme|index|toc|summary|contents)"
    r"|(?:[\d_xn-]|y+m+d+|adr|madr|short|long)*template(?:[-_](?:bare|minimal|adr|v?\d+))*"
)


def folders(read: Callable[[str], bytes], configured: Iterable[str]) -> tuple[str, ...]:
    """`read` gives a file's content, or nothing if it is not there."""
    pointer, log4brains = (read(name).decode("utf-8-sig", errors="replace") for name in POINTERS[:2])
    named = [*pointer.strip().splitlines()[:1], *_LOG4BRAINS.findall(log4brains), *configured]
    tidy = (posixpath.normpath(each.strip().replace("\\", "/")).strip("/") for each in named)
    inside = (each for each in tidy if each.split("/")[0] not in {"", ".", "..", ".git", *layout.ROOTS})
    return tuple(dict.fromkeys((*USUAL, *inside)))


def may_be_record(path: str) -> bool:
    """For a path in one of the folders."""
    name = path.rpartition("/")[2].lower()
    is_text = name.endswith((".md", ".markdown")) and name[0] != "."
    return is_text and "/templates/" not in path and not _NO_RECORD.fullmatch(layout.stem(name))
