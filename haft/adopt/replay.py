"""The main line of a repository's history, and what a binding would have had to say about it."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice, takewhile
from typing import NamedTuple

from haft.adopt.roles import is_lock_file
from haft.drift.bindings import parse
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.git.content import stored
from haft.git.log import Step
from haft.git.paths import SortedPaths
from haft.records import dates, layout
from haft.records.model import Decision
from haft.syntax.formats.names import format_of
from haft.syntax.languages import language_of
lazy from haft.adopt import shortcuts

_MOST_PARSED = 60
"""Of each file's edits, so many of the newest are told apart as cosmetic. The older ones all count."""
_LARGEST_FOLLOWED = 8_000
"""In a file of more bytes only a symbol's own text counts. To follow what it uses can take a second for each edit."""


class Trial(NamedTuple):
    alerts: list[Step]
    """The commits since the decision that changed the meaning of what it covers, the newest first."""
    commits: int
    """All the commits to code since then."""

    @property
    def is_noisy(self) -> bool:
        return is_noisy(len(self.alerts), self.commits)


class _Edit(NamedTuple):
    path: str
    symbol: str
    at: int


def is_noisy(alerts: int, commits: int) -> bool:
    return alerts >= noisy_from(commits)


def noisy_from(commits: int) -> int:
    """The fewest alerts that are too many: those on most commits, and at least four."""
    return max(4, commits // 2 + 1)


class Replay:
    def __init__(self, workspace: Workspace, main_line: Callable[[], list[Step]]) -> None:
        self._workspace = workspace
        if workspace.repo.is_shallow:
            raise HaftError("this clone is shallow, so its history cannot be replayed", "Run `git fetch --unshallow`")
        if workspace.repo.is_partial and (head := workspace.tree.head()) and workspace.repo.lacks_history(head):
            cause = "this partial clone lacks old files, so its history cannot be replayed"
            raise HaftError(cause, "Run `git fetch --refetch --no-filter`, or use a full clone")
        self.steps = main_line()
        """The newest first. A merge has all that its branch did."""
        self.is_code = cache(self._is_code)
        self._origins: dict[str, int | None] = {}
        self._edits: dict[str, list[int]] = {}
        self._code_commits = [0]
        for at, step in enumerate(self.steps):
            for path in step.changes:
                self._edits.setdefault(path, []).append(at)
            self._code_commits.append(self._code_commits[-1] + any(map(self.is_code, step.changes)))
        self._paths = SortedPaths(list(self._edits))
        self._material: dict[_Edit, bool] = {}
        self._symbol_texts: dict[tuple[str, str], list[bytes]] = {}

    def _is_code(self, path: str) -> bool:
        return not layout.is_reserved(path) and not self._workspace.adrs.holds(path)

    def edits_of(self, path: str) -> list[int]:
        return self._edits.get(path, [])

    def origin(self, decision: Decision) -> int | None:
        """The position of the commit that added a decision's file, following it if its content or name was kept."""
        if decision.path not in self._origins:
            self._origins[decision.path] = self._origin(decision.path)
        return self._origins[decision.path]

    def _origin(self, path: str) -> int | None:
        found = None
        while edits := [at for at in self.edits_of(path) if found is None or at > found]:
            changes = self.steps[found := edits[-1]].changes
            gone = {old: before for old, (before, after) in changes.items() if not after}
            same = [old for old in gone if gone[old] == changes[path][1] or _number(old) == _number(path)]
            path = same[0] if same else ""
        return found

    @property
    def paths(self) -> Iterable[str]:
        """Of every file that there has been."""
        return self._edits

    def since(self, decision: Decision) -> int:
        """How many commits are newer than a decision."""
        since = self.origin(decision) or 0
        # An ADR is often written down, or brought in, long after the day that it gives.
        if decision.created_at and layout.is_adr(decision.path):
            while since + 1 < len(self.steps) and self.steps[since].time > decision.created_at + dates.DAY:
                since += 1
        return since

    def trial(self, decision: Decision, bindings: Iterable[str]) -> Trial:
        touched = self._touched(decision, bindings)
        alerts = [self.steps[at] for at in sorted(touched) if self._is_an_alert(touched[at])]
        return Trial(alerts, self.commits_since(decision))

    def commits_since(self, decision: Decision) -> int:
        """How many have changed any code."""
        return self._code_commits[self.since(decision)]

    def alerts_at_least(self, decision: Decision, binding: str, times: int) -> bool:
        """It parses no more versions than it takes to tell."""
        touched = self._touched(decision, [binding])
        if len(touched) < times:
            return False
        cheapest_first = sorted(touched.values(), key=lambda edits: min(map(self._effort, edits)))
        return len(list(islice(filter(self._is_an_alert, cheapest_first), times))) == times

    def _touched(self, decision: Decision, bindings: Iterable[str]) -> dict[int, list[_Edit]]:
        """The edits since a decision to the files under some bindings, by the position of their commit."""
        origin, since = self.origin(decision), self.since(decision)
        touched: dict[int, list[_Edit]] = {}
        for meaning in (parse(binding).among(self._within) for binding in bindings):
            for path in meaning.select(self._within):
                for rank, at in enumerate(takewhile(since.__gt__, self._edits[path])):
                    if rank >= _MOST_PARSED:
                        self._material[_Edit(path, meaning.symbol, at)] = True
                    if at != origin:
                        touched.setdefault(at, []).append(_Edit(path, meaning.symbol, at))
        return touched

    def _is_an_alert(self, edits: list[_Edit]) -> bool:
        """One edit that matters is enough, so a commit that adds a file needs no parsing at all."""
        for edit in sorted(edits, key=self._effort):
            if edit not in self._material:
                self._material[edit] = self._find_material(*edit)
            if self._material[edit]:
                return True
        return False

    def _effort(self, edit: _Edit) -> int:
        """A rank for how long it takes to judge an edit. A symbol takes longest, since what it uses counts too."""
        if edit in self._material:
            return 0
        if edit.symbol:
            return 2
        return int(all(self.steps[edit.at].changes[edit.path]) and _is_parsed(edit.path))

    def _within(self, place: str) -> list[str]:
        return [place] if place in self._edits else self._paths.below(place)

    def _find_material(self, path: str, symbol: str, at: int) -> bool:
        old, new = self.steps[at].changes[path]
        contents = self._workspace.contents
        if not symbol and not _is_parsed(path):
            return old != new
        before, after = stored(old), stored(new)
        if not (before and after and language_of(path)):
            return not contents.mean_the_same(path, symbol, before, after)
        old_text, new_text = contents.text(path, before) or b"", contents.text(path, after) or b""
        if not symbol and shortcuts.has_new_code(path, old_text, new_text):
            return True
        if not symbol or len(new_text) <= _LARGEST_FOLLOWED:
            return not contents.mean_the_same(path, symbol, before, after)
        known = self._symbol_texts.get((path, symbol))
        if known and all(each in old_text and each in new_text for each in known):
            return False
        # The edits come newest first, so the next one starts from this one's old version.
        part = contents.shape(path, before).find(symbol)
        self._symbol_texts[path, symbol] = shortcuts.with_neighbours(old_text, part.spans) if part else []
        return not contents.mean_the_same(path, symbol, before, after, is_narrow=True)


def _is_parsed(path: str) -> bool:
    return bool(language_of(path) or format_of(path)) and not is_lock_file(path)


def _number(path: str) -> str:
    """What is left of a file's name when an ADR is given another title."""
    return re.sub(r"^(\d{3,4})-\D.*", r"\1", path.rpartition("/")[2])
