"""The live decisions that a new one may repeat or contradict."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from haft.drift.bindings import parse
from haft.engine.workspace import Workspace
from haft.recall.words import words_of
from haft.records.model import Decision

_MOST = 10
_MOST_COMPARED = 100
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
    decisions = list(workspace.catalog.decisions.values())

    def counts(decision: Decision) -> bool:
        return decision.id not in new.depends_on and not workspace.cases[decision.id].retired

    stems = _stems(new.title)
    candidates = islice(filter(counts, _sharing_words(decisions, stems)), _MOST_COMPARED)
    scores = {each.id: score for each in candidates if (score := _likeness(stems, _stems(each.title))) >= _LIKE}
    spellings = _spellings(new.bindings)
    sharing = [each.id for each in decisions if not spellings.isdisjoint(each.bindings)] if spellings else []
    found = filter(counts, map(workspace.catalog.decisions.__getitem__, {*scores, *sharing}))

    def rank(decision: Decision) -> tuple[float, int, int, str]:
        shared = len(spellings.intersection(decision.bindings))
        return -scores.get(decision.id, 0), -shared, len(decision.bindings), decision.id

    closest = nsmallest(_MOST, found, key=rank)
    return [Alike(each, each.id in scores, [one for one in each.bindings if one in spellings]) for each in closest]


def _spellings(bindings: Collection[str]) -> set[str]:
    """A directory may be bound with or without its slash."""
    names = [parse(binding).name for binding in bindings]
    return {*bindings, *names, *(f"{name}/" for name in names)}


def _sharing_words(decisions: Sequence[Decision], stems: Sequence[str]) -> list[Decision]:
    """A quick search for the starts of the words, so that few titles need to be cut into words. Best first."""
    titles = [each.title for each in decisions]
    joined = "\0".join(titles).lower()
    starts = [start for start in {stem[:_SHORTEST_START] for stem in stems} if start in joined]
    if not starts:
        return []
    lowered = [title.lower() for title in titles]
    shared = Counter(at for start in starts for at, title in enumerate(lowered) if start in title)
    order = sorted(shared, key=lambda at: (-shared[at], len(titles[at]), decisions[at].id))
    return [decisions[at] for at in order]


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
