"""What a path alone says of whether its file is an ADR, outside the folders that are read in any case."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from haft.records import adr_folders, layout, set_aside

_ORDER = r"(?:\d+[-_. ]*)?[._]?"
_ADR_FOLDER = (
    rf"{_ORDER}(?:(?:[a-z]+[-_ ])?m?adrs?|adrs?[-_ ](?:logs?|records?|docs?)|.*decisions?[-_ ]?(?:records?|logs?)"
    r"|(?:arch|design|tech|engineering)[a-z]*[-_ ]?decisions?|architekturentscheidungen)"
)
_DECISIONS_FOLDER = rf"{_ORDER}(?:[a-z]+[-_ ])?(?:d[eé]cisions?|decisiones|decis[oõ]es|decisioni|entscheidungen)"
_PROPOSALS_FOLDER = (
    rf"{_ORDER}(?:architecture|architectural|designs?|design[-_ ]?(?:docs?|records?|proposals?)|rfcs?|proposals?"
    r"|enhancements?|(?!steps|deps)[a-z]{1,2}eps)"
)
_ADR_FILE = r"(?:[a-z]+[-_])?adr[-_ ]?\d|\d+[-_]adr[-_]"
_MAY_LIST_ADRS = r"decision|(?<![a-z])adrs?(?![a-z])|^(?:architecture|design)$"
_NOT_OURS = (
    rf"{set_aside.ANYWHERE}|_*(?:test|(?:.*[-_.])?tests|testing|e2e|test[-_]?(?:resources|repos?|projects?|cases?)"
    r"|(?:.*[-_])?fixtures?|snapshots?|golden|mocks?|corpus|vendor|venv|\.generated|gen|_site|_build|\.docusaurus|\.next"
    r"|versioned_docs|i18n|templates?|skeleton|skills?|\.fpf|.*\{\{.*)_*"
)
"""More than a rule sets aside: a test is the team's own code, but a log among tests is not the team's log."""
_PERHAPS_NOT_OURS = r"_?(?:examples?|samples?|demos?|build|dist|out|target|public|external|extern|deps)"
_WORK_NOTES = r"_?(?:tasks?|specs?|plans?|changes|issues|tickets|stories|epics|sprints?|reviews?|archived?)"
_DEEPEST = 40
_OTHER_FORMATS = (".txt", ".org", ".pdf", ".docx", ".odt", ".html", ".qmd", ".tex")


class Sign(Enum):
    """What about a path suggests an ADR, from the surest on."""

    ADR_FOLDER = auto()
    """A folder's name leaves little doubt, as `adrs` or `decision-records`."""
    DECISIONS_FOLDER = auto()
    """It is in `decisions`, which may also be a program's own subject."""
    NUMBER = auto()
    """It is called `adr-007-...`, or it is in a folder of proposals, or numbered in one of designs."""
    ONE_FILE = auto()
    """The file may have a heading for each ADR."""


class Site(NamedTuple):
    sign: Sign
    log: str
    """The folder that has the log, or the file that is one."""
    doubt: str = ""
    """A folder above it, such as `examples`, that suggests that these are not the project's own decisions."""


class _Folder(NamedTuple):
    is_ours: bool = True
    site: Site | None = None
    """For an ADR in it."""
    proposals: int = 0
    """How deep the nearest folder of designs or proposals is, if there is one."""


def site_of(path: str) -> Site | None:
    directory, _, name = path.rpartition("/")
    folder = _folder(directory)
    if not folder.is_ours or name[0] == ".":
        return None
    if not layout.is_document(name):
        return folder.site if folder.site and is_in_other_format(name) else None
    if folder.site:
        return folder.site
    own = layout.adr_id(path).lower()
    if is_called_adr(path):
        return _site(Sign.NUMBER, directory, path.count("/") - layout.is_front_page(path))
    if folder.proposals and _may_be_proposal(path, own, folder.proposals):
        return _site(Sign.NUMBER, directory, folder.proposals)
    if re.search(_MAY_LIST_ADRS, layout.stem(name).lower()):
        return _site(Sign.ONE_FILE, directory, path.count("/"))._replace(log=path)
    return None


def is_called_adr(path: str) -> bool:
    name = layout.adr_id(path).lower()
    return "adr" in name and bool(re.match(_ADR_FILE, name))


def _may_be_proposal(path: str, own: str, depth: int) -> bool:
    """A folder of designs has other pages too, so there it takes a number."""
    if re.match(r"\D{0,8}\d{3}", own) and adr_folders.number_of(own):
        return True
    is_for_designs = any(word in path.split("/")[depth - 1].lower() for word in ("architect", "design"))
    return not is_for_designs and path.count("/") == depth and adr_folders.may_be_record(path)


@lru_cache(maxsize=4096)
def _folder(directory: str) -> _Folder:
    names = directory.lower().split("/")
    if not directory or len(names) > _DEEPEST:
        return _Folder(is_ours=not directory)
    above = _folder(directory.rpartition("/")[0])
    name = names[-1]
    # A log may well have an ADR or a group about tests, but a program that is called `adr` has fixtures too.
    is_group = above.site is not None and (name in {"testing", "i18n"} or name[:1].isdigit())
    if not above.is_ours or (re.fullmatch(_NOT_OURS, name) and not is_group):
        return _Folder(is_ours=False)
    if re.fullmatch(_ADR_FOLDER, name) and not (above.site and above.site.sign is Sign.ADR_FOLDER):
        return _Folder(site=_site(Sign.ADR_FOLDER, directory, len(names)))
    if not above.site and re.fullmatch(_DECISIONS_FOLDER, name):
        return _Folder(site=_site(Sign.DECISIONS_FOLDER, directory, len(names)))
    return above._replace(proposals=len(names)) if re.fullmatch(_PROPOSALS_FOLDER, name) else above


def is_in_other_format(path: str) -> bool:
    """Whether it is named as an ADR is, in a format that haft does not read."""
    name = path.rpartition("/")[2].lower()
    return name.endswith(_OTHER_FORMATS) and bool(adr_folders.number_of(name))


@lru_cache(maxsize=4096)
def _site(sign: Sign, directory: str, depth: int) -> Site:
    """The log is the first `depth` parts of the directory."""
    parts = directory.split("/")
    log = "/".join(parts[:depth])
    for at, name in enumerate(map(str.lower, parts[:depth]), 1):
        # Each task's folder may have its own `adr.md`, as a draft of what goes into the log.
        is_for_notes = sign is Sign.NUMBER or (sign is Sign.ONE_FILE and at < depth)
        if re.fullmatch(_PERHAPS_NOT_OURS, name) or (is_for_notes and re.fullmatch(_WORK_NOTES, name)):
            return Site(sign, log, "/".join(parts[:at]))
    return Site(sign, log)
