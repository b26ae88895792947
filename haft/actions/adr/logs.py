"""A repository's logs of ADRs, and the one that a new ADR goes into."""

import re
from typing import NamedTuple

from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.git.paths import is_within, parent
from haft.records import adr_folders, layout
from haft.records.model import Decision
from haft.wording import count, listed

_LOGS_NAMED = 8


class Log(NamedTuple):
    place: str
    """A folder, or the one file that has a heading for each ADR."""
    adrs: list[Decision]

    @property
    def is_one_file(self) -> bool:
        return self.place == self.adrs[0].path


def logs(workspace: Workspace) -> dict[str, Log]:
    """By place. What quint-code has written is read as ADRs, but is that tool's own."""
    found: dict[str, Log] = {}
    for path in sorted(workspace.adrs.paths):
        parsed = workspace.catalog.files.get(path)
        for adr in parsed.decisions if parsed and not layout.is_reserved(path) else ():
            place = place_of(adr)
            found.setdefault(place, Log(place, [])).adrs.append(adr)
    return found


def place_of(adr: Decision) -> str:
    if adr.line:
        return adr.path
    folder = own_folder(adr.path)
    return adr_folders.log_of(f"{folder}/README.md" if folder else adr.path)


def own_folder(path: str) -> str:
    """The folder that an ADR has to itself, or "". A short number, as in `01-storage/`, is rather that of a group."""
    folder = parent(path)
    has_long_number = bool(re.search(r"\d{3}", folder.rpartition("/")[2]))
    return folder if layout.is_front_page(path) or (has_long_number and adr_folders.has_own_folder(path)) else ""


def choose(workspace: Workspace, named: str | None) -> Log:
    """`named` is a log's place, or a folder that has just one log in it."""
    every = logs(workspace)
    if not every:
        hint = f"Leave out --adr, or if haft has missed a log, name it under adr_dirs in {layout.CONFIG}"
        raise HaftError("this repository has no log of ADRs to add to", hint)
    if named in every:
        return every[named]
    meant = [log for log in every.values() if not named or is_within(log.place, named)]
    if len(meant) == 1:
        return meant[0]
    largest_first = sorted(meant or every.values(), key=lambda log: -len(log.adrs))
    hint = f"Name one with --adr-log: {listed([log.place or '.' for log in largest_first], _LOGS_NAMED)}"
    if not meant:
        raise HaftError(f"{named} is no log of ADRs", hint)
    raise HaftError(f"{named or 'this repository'} has {count(len(meant), 'log')} of ADRs", hint)
