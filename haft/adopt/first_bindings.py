"""Bindings for a decision that has none. No proposal is better than a guess, so one weak clue is never enough."""

import re
from collections.abc import Iterator

from haft.adopt.clues import CITES, Candidate, Clue, Clues, Sign, foremost, reason_of
from haft.adopt.drafts import Reading
from haft.adopt.passages import DECIDING, Part, decided, without_asides
from haft.adopt.replay import Replay
from haft.adopt.roles import is_aside, is_incidental
from haft.adopt.words import is_compound, words
from haft.drift.bindings import parse, spell
from haft.engine.workspace import Workspace
from haft.facts.manifests import registry
from haft.git.paths import is_within
from haft.records.set_aside import is_set_aside

_MOST_PLACES = 3
_MOST_SYMBOLS = 2
_MARGIN = 2.5
_FEW = 2
_CROWDED = 12
"""A file that defines more things than this is seldom all about one decision."""
_AROUND = DECIDING | {Part.AFTERMATH, Part.OTHER}
_SHOUTED = re.compile(r"\b[A-Z]+(?:_[A-Z\d]+)+\b(?!\.)")
"""Such a name is as often that of a table or a variable as that of a constant."""
_STANDS_FOR_ITS_FOLDER = re.compile(r"/(?:index|mod|main|lib)\.\w+$|/$")


def first_bindings(
    workspace: Workspace, clues: Clues, replay: Replay, reading: Reading, *, has_rule: bool
) -> Iterator[Candidate]:
    """A decision that has a rule is watched, so it takes more to propose a binding as well."""
    decision = reading.decision
    passages = decided(reading.passages)
    text = without_asides("\n".join(each.text for each in passages))
    lead = without_asides("\n".join(each.text for each in passages if each.part in {Part.TITLE, Part.LEAD}))
    title = clues.telling_words(f"{decision.title} {decision.id}")
    weighed = _weighed(clues, reading, text)
    named = {path for path, own in weighed.items() if Sign.NAMED in _signs(own)}
    foremost_named = named & clues.named_in(decision, _SHOUTED.sub("", lead))
    # A text that names many things is not about each of them.
    plainly_named = foremost_named if len(foremost_named) <= _FEW else set()
    sure = {path: own for path, own in weighed.items() if path in plainly_named or _agree(path, own, title)}
    chosen: list[str] = []
    for path in foremost(sure, _MARGIN):
        name = parse(path).name
        if len(chosen) == _MOST_PLACES or any(is_within(name, each) or is_within(each, name) for each in chosen):
            continue
        is_well_founded = path in plainly_named or len(_signs(weighed[path])) >= 2
        if (has_rule or (chosen and not is_well_founded)) and not _is_titled(path, title):
            continue
        chosen.append(name)
        symbols = _telling(clues.symbols(path, text), lead, title) if path in workspace.tree.files else []
        is_crowded = clues.definitions_in(path) > _CROWDED
        citing = sorted(clues.citing_symbols(decision, path)) if is_crowded else []
        # A constant is often one of a list that many decisions add to.
        rivals = [each for each in symbols if is_crowded or _SHOUTED.search(each)]
        is_outdone = any(len(words(each) & title) > len(_in_title(path, title)) for each in rivals)
        is_whole = path.rpartition("/")[2] in text or (_is_titled(path, title) and not is_outdone)
        if is_whole and not ((symbols or citing) and replay.trial(decision, [path]).is_noisy):
            yield Candidate(path, reason_of(weighed[path]), [])
        elif symbols:
            yield from (Candidate(spell(path, symbol), "the text names it", []) for symbol in symbols)
        elif 0 < len(citing) <= _MOST_SYMBOLS:
            yield from (Candidate(spell(path, symbol), CITES, []) for symbol in citing)
        else:
            yield Candidate(path, reason_of(weighed[path]), [])


def _weighed(clues: Clues, reading: Reading, text: str) -> dict[str, list[Clue]]:
    """`text` is what was decided. A path in an aside or among the consequences is a lesser clue."""
    found = clues.paths(reading.decision, text)
    around = "\n".join(each.text for each in reading.passages if each.part in _AROUND and not each.is_code)
    for path, clue in clues.mentioned(reading.decision, around):
        own = found.setdefault(path, [])
        if clue.sign is Sign.PLAIN or Sign.NAMED not in _signs(own):
            own.append(clue)
    return {path: own for path, own in found.items() if _may_be_bound(path)}


def _signs(clues: list[Clue]) -> set[Sign]:
    return {clue.sign for clue in clues if clue.sign}


def _may_be_bound(path: str) -> bool:
    """A manifest changes with every upgrade, so it gets a rule or nothing."""
    return not (is_aside(path) or is_incidental(path) or is_set_aside(path) or registry.sort_of(path))


def _agree(path: str, clues: list[Clue], title: set[str]) -> bool:
    """Whether clues of different kinds point to a path."""
    signs = _signs(clues)
    return Sign.PLAIN in signs or len(signs) + _is_titled(path, title) >= 2


def _is_titled(path: str, title: set[str]) -> bool:
    return bool(_in_title(path, title))


def _in_title(path: str, title: set[str]) -> set[str]:
    """The words of a file's or a folder's own name that the title has."""
    name = _STANDS_FOR_ITS_FOLDER.sub("", path).rpartition("/")[2]
    return words(name.rpartition(".")[0] or name) & title


def _telling(symbols: list[str], lead: str, title: set[str]) -> list[str]:
    """The few that the decision is most likely about. Where it names many, it is about their file."""

    def rank(symbol: str) -> int:
        name = symbol.rpartition(".")[2]
        return 2 * (name in lead) + bool(words(name) & title) + is_compound(name)

    best = max(map(rank, symbols), default=0)
    found = [symbol for symbol in symbols if rank(symbol) == best]
    return found if best and len(found) <= _MOST_SYMBOLS else []
