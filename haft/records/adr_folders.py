"""Where a repository keeps its architecture decision records, and which files there are ones."""

import posixpath
import re
from collections.abc import Callable, Iterable

from haft.records import layout
from haft.records.model import RecordError
from haft.records.text import decode

USUAL = ("doc/adr", "docs/adr", "docs/decisions", "docs/architecture/decisions", "adr", ".archgate/adrs")
_ADR_TOOLS, _LOG4BRAINS = ".adr-dir", ".log4brains.yml"
FOREIGN_POINTERS = (_ADR_TOOLS, _LOG4BRAINS)
POINTERS = (*FOREIGN_POINTERS, layout.CONFIG)
"""The files that can name further folders."""

_ADR_FOLDER = re.compile(r"""^[- \t]*+adrFolder:[ \t]*+["']?([^"'#\n]+)""", re.MULTILINE)
_NO_RECORD = re.compile(
    r"[0_x-]*+(?:adr[-_]?)?[0x_-]*+(?:readme|index|toc|summary|contents)"
    r"|(?:[\d_xn-]|y+m+d+|adr|madr|short|long)*template(?:[-_](?:bare|minimal|adr|v?\d+))*"
)
_NUMBERED = re.compile(r"(?:(?:adr|arch)[-_ ]?)?0*(\d+)[-_. ]", re.IGNORECASE)


def named(read: Callable[[str], bytes], configured: Iterable[str]) -> dict[str, str]:
    """Each folder, with the file that names it, if one does. `read` gives a file's content, or nothing."""
    adr_tools, log4brains = (_text(read(name)) for name in FOREIGN_POINTERS)
    given = {
        _ADR_TOOLS: adr_tools.strip().splitlines()[:1],
        _LOG4BRAINS: _ADR_FOLDER.findall(log4brains),
        layout.CONFIG: configured,
    }
    found = dict.fromkeys(USUAL, "")
    for pointer, names in given.items():
        for name in filter(None, map(str.strip, names)):
            found.setdefault(tidy(name), pointer)
    return found


def _text(content: bytes) -> str:
    try:
        return decode(content)
    except RecordError:
        return ""


def tidy(folder: str) -> str:
    return posixpath.normpath(folder.replace("\\", "/").strip("/"))


def folders(read: Callable[[str], bytes], configured: Iterable[str]) -> tuple[str, ...]:
    """Those that are searched at every depth."""
    return tuple(filter(is_searched, named(read, configured)))


def is_outside(folder: str) -> bool:
    return folder.partition("/")[0] in {"", ".."}


def why_unread(folder: str) -> str:
    return f"the ADRs in {folder} are not read, as that leads out of the repository; move them into it"


def is_searched(folder: str) -> bool:
    return not is_outside(folder) and folder.partition("/")[0] not in {".", ".git", *layout.ROOTS}


def may_be_record(path: str) -> bool:
    """For a path in one of the folders."""
    name = path.rpartition("/")[2].lower()
    if not name.endswith((".md", ".markdown")) or name[0] == "." or "/templates/" in path:
        return False
    if layout.is_front_page(path) and has_own_folder(path):
        return not _NO_RECORD.fullmatch(layout.adr_id(path).lower())
    return not _NO_RECORD.fullmatch(layout.stem(name))


def has_own_folder(path: str) -> bool:
    """Whether a file's folder is named as an ADR is, as in `0030-cache/README.md`, and the file is not."""
    folder, _, name = path.rpartition("/")
    return bool(number_of(folder.rpartition("/")[2])) and not number_of(name)


def number_of(name: str) -> str:
    """The number that a file's or folder's name starts with, or ""."""
    return found[1] if (found := _NUMBERED.match(name)) else ""


def alias(path: str, number: str = "") -> str:
    """What stands for an ADR where only its number is known: that at `path`, or another in the same folder."""
    place = path.rpartition("/")[0] if layout.is_front_page(path) else path
    folder, _, name = place.rpartition("/")
    number = number or number_of(name)
    return number and f"{folder}/#{number}"
