"""Where a repository keeps its architecture decision records, and which files there are ones."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
lazy from difflib import get_close_matches

from haft.records import layout
from haft.records.late_pattern import late_pattern
from haft.records.model import ParseFault, RecordError
from haft.records.text import decode

USUAL = ("doc/adr", "docs/adr", "docs/decisions", "docs/architecture/decisions", "adr", ".archgate/adrs")
ADR_TOOLS, _LOG4BRAINS, _PHODAL = ".adr-dir", ".log4brains.yml", ".adr.json"
FOREIGN_POINTERS = (ADR_TOOLS, _LOG4BRAINS, _PHODAL)
KEP_FACTS = "/kep.yaml"
"""How the path ends of the file beside a Kubernetes proposal that has what would be its header."""
POINTERS = (*FOREIGN_POINTERS, layout.CONFIG)
"""The files that can name further folders."""

_ADR_FOLDER = late_pattern(r"""^[- \t]*+adrFolder:[ \t]*+["']?([^"'#\n]+)""", re.MULTILINE)
_INDEX = r"[0_x-]*+(?:adr[-_.]?)?[0x_-]*+(?:readme|index|toc|summary|contents)"
_NO_RECORD = (
    rf"{_INDEX}(?:[._][a-z]{{2}}(?:[-_][a-z]{{2}})?)?"
    r"|(?:[\d_xn.-]|y+m+d+|adr|madr|short|long|decision|record)*template(?:[-_.](?:bare|minimal|adr|v?\d+))*"
    r"|(?!0*[1-9])(?:.*\.(?:template|tmpl|tpl)|(?:[0x_-]|m?adr)*+template[-_.][a-z]{2})|_sidebar"
)
_WORDS_OF_NO_RECORD = ("readme", "index", "toc", "summary", "contents", "template", "tmpl", "tpl", "_sidebar")
HOUSEKEEPING = frozenset({"contributing", "changelog", "license", "agents", "claude"})
"""In capitals such a file is no ADR. In small letters it may be one on that subject."""
_NUMBERED = r"(?i)(?:(?:[a-z]+-)?(?:adr|arch)[-_ ]?|[a-z]{1,5}[-_](?=\d{3}))?0*(\d+)(?:[-_. ]|$)"
_DATED = r"\D{0,6}(?:19|20)\d\d[-_]?[01]\d[-_]?[0-3]\d"
_NAMED_AS_LOG = (
    r"(?:\d+[-_. ]*)?(?:[a-z]+[-_ ]){0,2}(?:arch[a-z]*|design)?"
    r"(?:decisions|decisions?[-_ ]?(?:log|records?)|adrs?(?:[-_]log)?)"
)
_STATUS_FOLDERS = {
    **dict.fromkeys(("archive", "archived"), "archived"),
    **dict.fromkeys(("draft", "drafts"), "draft"),
    **{name: name for name in ("accepted", "approved", "proposed", "rejected", "deprecated", "superseded", "obsolete")},
}
_IN_ANY_LOG = "*"


def named(read: Callable[[str], bytes], configured: Iterable[str]) -> dict[str, str]:
    """Each folder, with the file that names it, if one does. `read` gives a file's content, or nothing."""
    adr_tools, log4brains = (_text(read(name)) for name in (ADR_TOOLS, _LOG4BRAINS))
    given = {
        ADR_TOOLS: adr_tools.strip().splitlines()[:1],
        _LOG4BRAINS: _ADR_FOLDER.findall(log4brains),
        layout.CONFIG: [name for name in configured if not name.startswith("!")],
    }
    found = dict.fromkeys(USUAL, "")
    for pointer, names in given.items():
        for name in filter(None, map(str.strip, names)):
            found[tidy(name)] = found.get(tidy(name)) or pointer
    return found


def named_further(read: Callable[[str], bytes], inner_pointers: Iterable[str]) -> dict[str, str]:
    """The same for the files that haft 0.1.0 did not know: `.adr.json`, and a component's own `.adr-dir`."""
    settings = _text(read(_PHODAL))
    paths = re.findall(r'"path"\s*:\s*"([^"]+)"', settings) if settings else []
    found = {tidy(name): _PHODAL for name in paths[:1]}
    for pointer in inner_pointers:
        for name in _text(read(pointer)).strip().splitlines()[:1]:
            folder = tidy(f"{posixpath.dirname(pointer)}/{name.strip()}")
            # A component's own folder has other pages too.
            if not pointer.startswith(f"{folder}/"):
                found[folder] = pointer
    return found


def left_out(configured: Iterable[str]) -> list[str]:
    """The places that the configuration names after a `!`."""
    return [tidy(name[1:].strip()) for name in configured if name.startswith("!")]


def misspellings(pointer: str, text: str) -> Iterator[ParseFault]:
    for number, line in enumerate(text.split("\n") if pointer == _LOG4BRAINS else (), 1):
        key = line.partition(":")[0].lstrip("- \t")
        if key != "adrFolder" and key[:1] != "#" and ":" in line and _is_like_adr_folder(key):
            yield ParseFault(number, f'the key "{key[:40]}" is not read; did you mean "adrFolder"?')


def _is_like_adr_folder(key: str) -> bool:
    return bool(get_close_matches(key[:40].lower(), ["adrfolder", "adrdirectory", "adrdir", "adrpath"], cutoff=0.8))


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
    if not _is_page(path):
        return False
    name = layout.adr_id(path) if layout.is_front_page(path) and has_own_folder(path) else layout.stem(path)
    lowered = name.lower()
    if lowered in HOUSEKEEPING:
        return name == lowered
    return not any(map(lowered.__contains__, _WORDS_OF_NO_RECORD)) or not re.fullmatch(_NO_RECORD, lowered)


def is_about_the_log(path: str) -> bool:
    """Whether a page is a template or the like by its name. A plain index is not, since it may be the log itself."""
    return _is_page(path) and not layout.is_front_page(path) and not may_be_record(path)


def _is_page(path: str) -> bool:
    name = path.rpartition("/")[2]
    return layout.is_document(name) and name[0] != "." and "/templates/" not in path


def has_own_folder(path: str) -> bool:
    """Whether a file's folder is named as an ADR is, as in `0030-cache/README.md`, and the file is not."""
    folder, _, name = path.rpartition("/")
    own = folder.rpartition("/")[2]
    if own.isdigit() and not (own.startswith("00") and layout.is_front_page(path)):
        return False  # A year, or a group.
    return bool(number_of(own)) and not number_of(name)


@lru_cache(maxsize=8)  # Reading one ADR asks this many times.
def number_of(name: str) -> str:
    """The number that a file's or folder's name starts with, perhaps after a prefix such as `adr-`, or ""."""
    return found[1] if (found := re.match(_NUMBERED, name)) else ""


def without_number(name: str) -> str:
    """The words that follow the number or the date in a name. They stay when an ADR is renumbered."""
    return re.sub(r"^\D*\d+(?:[-_]\d+)*[a-z]?(?:[-_. ]+|$)", "", name)


def lasting_name(name: str) -> str:
    """What the id of an ADR's rule follows from, so that it outlasts a renumbering."""
    return without_number(name) or name


def is_named_as_log(path: str) -> bool:
    """As `DECISIONS.md` and `09_architecture_decisions.adoc` are. `0001-record-architecture-decisions.md` is not."""
    stem = layout.stem(path).lower()
    if "decision" not in stem and "adr" not in stem:
        return False
    return bool(re.fullmatch(_NAMED_AS_LOG, stem)) and not re.match(r"\d{3}|\d+\W(?:record|use)|open\W", stem)


def status_folder(path: str) -> str:
    """The status that a folder such as `archived/` gives to the ADRs in it, or ""."""
    return _STATUS_FOLDERS.get(_folder_of(path).rpartition("/")[2].lower().lstrip("_"), "")


def log_of(path: str) -> str:
    """The folder within which an ADR's number is meant to be unique."""
    folder = _folder_of(path)
    return folder.rpartition("/")[0] if status_folder(path) else folder


def _folder_of(path: str) -> str:
    place = path.rpartition("/")[0] if layout.is_front_page(path) else path
    return place.rpartition("/")[0]


def alias(log: str, name: str) -> str:
    """What stands for the ADR that has this name or number in a log, until the catalog knows its id."""
    return f"{log}/#{name}"


def aliases(log: str, name: str) -> tuple[str, ...]:
    """Those of the ADR that has this name, from the most exact on."""
    by_name = alias(log, name), alias(_IN_ANY_LOG, name)
    number = "" if re.match(_DATED, name) else number_of(name)
    return tuple(dict.fromkeys((*by_name, alias(log, number)))) if number else by_name


def meanings(name: str) -> tuple[str, ...]:
    """The aliases to try for one, and last an id. A link goes stale when its ADR is moved or retitled."""
    log, is_alias, own = name.rpartition("/#")
    return (*aliases(log, own), own) if is_alias and not own.isdigit() else (name,)
