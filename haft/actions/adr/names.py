"""The order of a log's ADRs, and the number and the file name of the next."""

import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import mode
from typing import NamedTuple

from haft.actions.adr.logs import Log, logs, own_folder
from haft.engine.workspace import Workspace
from haft.git.paths import is_within, parent
from haft.records import adr_folders, dates, layout
from haft.records.model import Decision, Status

_DATED = r"(\D{0,12}?)((?:19|20)\d\d([-_.]?)[01]\d\3[0-3]\d)(?!\d)([-_. ]*)(.*)"
_NUMBERED = r"((?:[A-Za-z]{1,10}[-_ ]?){0,2}?)(\d{1,9})()[a-z]?([-_. ]+|$)(.*)"
_RECENT = 5
_LONGEST_SLUG = 60


class Name(NamedTuple):
    """An ADR's name, taken apart."""

    prefix: str = ""
    number: str = ""
    """Or its date."""
    date_separator: str | None = None
    """None unless it is dated."""
    separator: str = ""
    words: str = ""

    @property
    def is_dated(self) -> bool:
        return self.date_separator is not None

    @property
    def value(self) -> int:
        return int(re.sub(r"\D", "", self.number) or 0)


def name_of(adr: Decision) -> Name:
    folder = "" if adr.line else own_folder(adr.path)
    return _taken_apart(posixpath.basename(folder) or adr.adr_ids[0])


def _taken_apart(name: str) -> Name:
    if found := re.fullmatch(_DATED, name):
        return Name(*found.groups())
    if found := re.fullmatch(_NUMBERED, name):
        return Name(found[1], found[2], None, found[4], found[5])
    return Name(words=name)


def recent(log: Log) -> list[Decision]:
    """The last few, newest first. Where a log has named its ADRs in several ways, they are of the usual one."""
    names = {adr.id: name_of(adr) for adr in log.adrs}
    usual = mode(_scheme(name) for name in reversed(names.values()))
    alike = [adr for adr in log.adrs if _scheme(names[adr.id]) == usual]
    alike.sort(key=lambda adr: (names[adr.id].value, adr.created_at or 0, adr.line or 0), reverse=True)
    return alike[:_RECENT]


def _scheme(name: Name) -> tuple[bool, bool]:
    return bool(name.number), name.is_dated


def next_number(workspace: Workspace, log: Log, newest: Decision) -> int | None:
    """Nothing, for a log that goes by dates or by titles alone."""
    if _scheme(name_of(newest)) != (True, False):
        return None
    taken = _numbers(map(name_of, log.adrs))
    if not log.is_one_file:
        # A file that cannot be read, or that is left out, has its number all the same.
        paths = filter(adr_folders.may_be_record, workspace.tree.within(log.place))
        own = (path for path in paths if adr_folders.log_of(path) == log.place)
        taken |= _numbers(_taken_apart(layout.adr_id(path)) for path in own)
        taken |= _shared_numbers(workspace, log, taken)
    return max(taken) + 1


def _shared_numbers(workspace: Workspace, log: Log, own: set[int]) -> set[int]:
    """Folders by year or by topic may share one count. They do if no number is in two of them."""
    root = root_of(workspace, log)
    others = [other for other in logs(workspace).values() if other.place != log.place and is_within(other.place, root)]
    numbers = {number for other in others for number in _numbers(map(name_of, other.adrs))}
    return numbers if root and numbers.isdisjoint(own) else set()


def root_of(workspace: Workspace, log: Log) -> str:
    """The folder of ADRs that a log is, or is a part of."""
    return min((folder for folder in workspace.adrs.folders if is_within(log.place, folder)), default=log.place)


def _numbers(names: Iterable[Name]) -> set[int]:
    return {name.value for name in names if not name.is_dated}


def next_path(log: Log, models: Sequence[Decision], number: int | None, title: str, status: Status, now: int) -> str:
    newest, name = models[0], name_of(models[0])
    start = ""
    if name.date_separator is not None:
        start = name.prefix + dates.day(now).replace("-", name.date_separator)
    elif number is not None:
        start = name.prefix + str(number).zfill(len(name.number))
    words = _slug(title, [name_of(adr).words for adr in models]) if name.words else ""
    stem = name.separator.join(filter(None, (start, words))) or "decision"
    folder = _folder_for(log, newest, status)
    if own_folder(newest.path):
        page = mode(posixpath.basename(adr.path) for adr in models if own_folder(adr.path))
        return posixpath.join(folder, stem, page)
    ending = posixpath.splitext(newest.path)[1]
    path = posixpath.join(folder, stem + ending)
    # A name such as `0007-template.md` would not be read.
    return path if adr_folders.may_be_record(path) else posixpath.join(folder, f"{stem}-decision{ending}")


def _folder_for(log: Log, newest: Decision, status: Status) -> str:
    """Some logs sort their ADRs into folders such as `accepted/` and `proposed/`."""
    sorted_in = [adr for adr in log.adrs if adr.status is status and adr_folders.status_folder(adr.path)]
    if not sorted_in or (newest.status is status and not adr_folders.status_folder(newest.path)):
        return log.place
    path = sorted_in[-1].path
    return parent(own_folder(path) or path)


def _slug(title: str, examples: Sequence[str]) -> str:
    spelled = unicodedata.normalize("NFC", re.sub(r"['\u2019]", "", title))
    plain = "".join(each for each in unicodedata.normalize("NFKD", spelled) if not unicodedata.combining(each))
    if plain.isascii() and all(map(str.isascii, examples)):
        spelled = plain
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in spelled).split()
    separators = Counter(re.findall("[-_ ]", "".join(examples)))
    separator = max("-_ ", key=separators.__getitem__)
    if _mostly(example[:1].isupper() for example in examples):
        is_title_case = _mostly(word[0].isupper() for each in examples for word in re.findall(r"[^\W\d_]+", each))
        words = [word[0].upper() + word[1:] if is_title_case else word for word in words]
    else:
        words = [word.lower() for word in words]
    slug = separator.join(words)
    if len(slug) > _LONGEST_SLUG:
        slug = slug[: _LONGEST_SLUG + 1].rpartition(separator)[0] or slug[:_LONGEST_SLUG]
    return slug.encode()[: 3 * _LONGEST_SLUG].decode(errors="ignore")


def _mostly(answers: Iterable[bool]) -> bool:
    counts = Counter(answers)
    return counts[True] > counts[False]
