"""The live decisions that a new one may repeat or contradict."""

import re
from collections.abc import Collection, Iterable, Sequence
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from haft.catalog.changes import Changes
from haft.drift.bindings import parse
from haft.engine.workspace import Workspace
from haft.git.worktree import Mode
from haft.recall.words import words_of
from haft.records.model import Decision

_MOST = 10
_MOST_COMPARED = 100
_MOST_FOR_RARE = 300
_MOST_WORDS = 30
_LIKE = 0.6
"""The share of two titles' words that they must have in common."""
_SHORTEST_START = 4


class Alike(NamedTuple):
    decision: Decision
    has_like_title: bool
    bindings: list[str]
    """Those that both have."""


def alike(workspace: Workspace, new: Decision) -> list[Alike]:
    """The closest first. What the new decision depends on is left out, since its author knows of that."""
    decisions = workspace.catalog.decisions

    def counts(decision: Decision) -> bool:
        return decision.id not in new.depends_on and not workspace.cases[decision.id].retired

    stems = _stems(new.title)
    sharing_words = (decisions[name] for name in workspace.view(_Titles).sharing_words(stems))
    candidates = islice(filter(counts, sharing_words), _MOST_COMPARED)
    scores = {each.id: score for each in candidates if (score := _likeness(stems, _stems(each.title))) >= _LIKE}
    spellings = _spellings(new.bindings)
    sharing = [each.id for each in _near(workspace, new.bindings) if not spellings.isdisjoint(each.bindings)]
    found = [decisions[name] for name in {*scores, *sharing} if counts(decisions[name])]

    def rank(decision: Decision) -> tuple[float, int, int, str]:
        shared = len(spellings.intersection(decision.bindings))
        return -scores.get(decision.id, 0), -shared, len(decision.bindings), decision.id

    closest = nsmallest(_MOST, found, key=rank)
    return [Alike(each, each.id in scores, [one for one in each.bindings if one in spellings]) for each in closest]


def _spellings(bindings: Collection[str]) -> set[str]:
    """A directory may be bound with or without its slash."""
    names = [parse(binding).name for binding in bindings]
    return {*bindings, *names, *(f"{name}/" for name in names)}


def _near(workspace: Workspace, bindings: Collection[str]) -> Iterable[Decision]:
    """Those that may have one of the bindings. The index takes longer to build than one search, and a daemon has it."""
    catalog = workspace.catalog
    if bindings and workspace.tree.mode is not Mode.BACKGROUND:
        return catalog.decisions.values()
    roots = {root for binding in bindings for root in parse(binding).roots}
    return [catalog.decisions[name] for root in roots for name in catalog.index.above(root)]


class _Titles:
    """The decisions' titles in lower case. A quick search in them leaves few that need to be cut into words."""

    def __init__(self, workspace: Workspace) -> None:
        self._decisions = workspace.catalog.decisions
        self._titles = {name: decision.title.lower() for name, decision in self._decisions.items()}

    def update(self, changes: Changes) -> None:
        for name in changes.decisions:
            if decision := self._decisions.get(name):
                self._titles[name] = decision.title.lower()
            else:
                self._titles.pop(name, None)

    def sharing_words(self, stems: Sequence[str]) -> list[str]:
        """The ids of those that have the start of a rare word, or of all the frequent ones. Best first."""
        titles = self._titles
        joined = "\0".join(titles.values())
        counts = {start: joined.count(start) for start in {stem[:_SHORTEST_START] for stem in stems}}
        found: set[str] = set()
        for start in (start for start, number in counts.items() if 0 < number <= _MOST_FOR_RARE):
            found.update(name for name, title in titles.items() if start in title)
        if frequent := [start for start, number in counts.items() if number > _MOST_FOR_RARE]:
            with_all = titles
            for start in frequent:
                with_all = {name: title for name, title in with_all.items() if start in title}
            # Of many such titles, the shortest are the most alike.
            longest = max(sorted(map(len, with_all.values()))[:_MOST_COMPARED], default=0)
            found.update(name for name, title in with_all.items() if len(title) <= longest)

        def rank(name: str) -> tuple[int, int, str]:
            return -sum(start in titles[name] for start in counts), len(titles[name]), name

        return sorted(found, key=rank)


def _stems(title: str) -> list[str]:
    words = words_of(title)
    chosen = (words.telling or words.weak or words.grammar)[:_MOST_WORDS]
    return list(dict.fromkeys(re.sub(r"(?<=[a-z]{3})(?:ing|ed|i?es|[esy])$", "", word) for word in chosen))


def _likeness(ours: Sequence[str], theirs: Sequence[str]) -> float:
    if not ours or not theirs:
        return 0
    shared = sum(any(_is_same(one, other) for other in theirs) for one in ours)
    return 2 * min(shared, len(theirs)) / (len(ours) + len(theirs))


def _is_same(one: str, other: str) -> bool:
    """As `postgr` and `postgresql` are."""
    shorter, longer = sorted((one, other), key=len)
    return one == other or (len(shorter) >= _SHORTEST_START and shorter.isalpha() and longer.startswith(shorter))
