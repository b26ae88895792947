"""Bindings for a decision that has none. No proposal is better than a guess, so one weak clue is never enough."""

import re
from collections.abc import Iterator

from haft.adopt.clues import Candidate, Clue, Clues, Sign, foremost, reason_of
from haft.adopt.drafts import Reading
from haft.adopt.passages import Part, decided
from haft.adopt.replay import Replay
from haft.adopt.roles import is_aside, is_incidental
from haft.adopt.words import is_compound, words
from haft.drift.bindings import parse, spell
from haft.engine.workspace import Workspace
from haft.facts.manifests import registry
from haft.git.paths import is_within
from haft.records.set_aside import is_set_aside

_MOST_PLACES = 2
_MOST_SYMBOLS = 2
_MARGIN = 1.5
_FEW = 2
_SHOUTED = re.compile(r"\b[A-Z]+(?:_[A-Z\d]+)+\b(?!\.)")
"""Such a name is as often that of a table or a variable as that of a constant."""
_STANDS_FOR_ITS_FOLDER = re.compile(r"/(?:index|mod|main|lib)\.\w+$|/$")


def first_bindings(
    workspace: Workspace, clues: Clues, replay: Replay, reading: Reading, *, has_rule: bool
) -> Iterator[Candidate]:
    """A decision that has a rule is watched, so it takes more to propose a binding as well."""
    decision = reading.decision
    passages = decided(reading.passages)
    text = "\n".join(each.text for each in passages)
    lead = "\n".join(each.text for each in passages if each.part in {Part.TITLE, Part.LEAD})
    title = clues.telling_words(f"{decision.title} {decision.id}")
    weighed = {path: own for path, own in clues.paths(decision, text).items() if _may_be_bound(path)}
    named = {path for path, own in weighed.items() if any(clue.sign is Sign.NAMED for clue in own)}
    foremost_named = named & clues.named_in(decision, _SHOUTED.sub("", lead))
    # A text that names many things is not about each of them.
    plainly_named = foremost_named if len(foremost_named) <= _FEW else set()
    sure = {path: own for path, own in weighed.items() if path in plainly_named or _agree(path, own, title)}
    chosen: list[str] = []
    for path in foremost(sure, _MARGIN):
        name = parse(path).name
        if len(chosen) == _MOST_PLACES or any(is_within(name, each) or is_within(each, name) for each in chosen):
            continue
        if (has_rule or (chosen and path not in plainly_named)) and not _is_titled(path, title):
            continue
        chosen.append(name)
        is_whole = path.rpartition("/")[2] in text or _is_titled(path, title)
        may_narrow = path in workspace.tree.files and (not is_whole or replay.trial(decision, [path]).is_noisy)
        symbols = _telling(clues.symbols(path, text), lead, title) if may_narrow else []
        if symbols:
            yield from (Candidate(spell(path, symbol), "the text names it", []) for symbol in symbols)
        else:
            yield Candidate(path, reason_of(weighed[path]), [])


def _may_be_bound(path: str) -> bool:
    """A manifest changes with every upgrade, so it gets a rule or nothing."""
    return not (is_aside(path) or is_incidental(path) or is_set_aside(path) or registry.sort_of(path))


def _agree(path: str, clues: list[Clue], title: set[str]) -> bool:
    """Whether clues of different kinds point to a path."""
    signs = {clue.sign for clue in clues if clue.sign}
    return Sign.PLAIN in signs or len(signs) + _is_titled(path, title) >= 2


def _is_titled(path: str, title: set[str]) -> bool:
    name = _STANDS_FOR_ITS_FOLDER.sub("", path).rpartition("/")[2]
    return bool(words(name.rpartition(".")[0] or name) & title)


def _telling(symbols: list[str], lead: str, title: set[str]) -> list[str]:
    """The few that the decision is most likely about. Where it names many, it is about their file."""

    def rank(symbol: str) -> int:
        name = symbol.rpartition(".")[2]
        return 2 * (name in lead) + bool(words(name) & title) + is_compound(name)

    best = max(map(rank, symbols), default=0)
    found = [symbol for symbol in symbols if rank(symbol) == best]
    return found if best and len(found) <= _MOST_SYMBOLS else []
