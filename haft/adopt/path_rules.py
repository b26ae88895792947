"""Rules about the files that a decision puts somewhere, or does away with."""

import re
from collections.abc import Iterator
from functools import cached_property

from haft.adopt.drafts import Draft, Reading
from haft.adopt.named_places import Named, Places
from haft.adopt.passages import Part, Passage, decided
from haft.adopt.replay import Replay
from haft.adopt.stance import Stance, stance
from haft.drift.bindings import is_storable
from haft.drift.glob import is_pattern
from haft.records.model import Rule, RuleKind

_OPENING = r"[\s`*_\"\[]*"
_PUTS = re.compile(
    r"(?i)\b(?:(?:liv(?:e|es)|resides?|kept|keep|stored?|placed?|put|defined?|described?|declared?|maintain(?:ed)?"
    r"|documented|recorded|located|goes|go|ship)\b(?: [\w-]+){0,5}? (?:in|under|at|into)"
    r"|creat(?:e|ed)|add|introduce|ship|commit|provide|maintain|keep|must have|has an?)"
    rf"(?: (?:an?|the|one|new|single|root|top-level|file|directory|folder|module))*{_OPENING}$"
)
_STAYS = re.compile(r"(?i)[`*_\"\]]* (?:is the (?:single |only )?source of truth|(?:must|shall) (?:exist|be present))")
_REMOVES = re.compile(
    r"(?i)\b(?:remov(?:e|ed|ing)|delet(?:e|ed|ing)|drop|get rid of|(?:not|never) (?:commit|keep|have|add))"
    rf"(?: (?:an?|the|old|legacy|file|directory|folder|module))*{_OPENING}$"
)
_IS_REMOVED = re.compile(r"(?i)[`*_\"\]]* (?:is|are|will be) (?:removed|deleted|dropped)\b(?! from)")
_IN_EVERY_PROJECT = frozenset({"src/", "lib/", "test/", "tests/", "docs/"})
_MOST_EACH = 2


class PathRules:
    def __init__(self, replay: Replay, present: Places) -> None:
        self._replay = replay
        self._present = present

    @cached_property
    def _ever(self) -> Places:
        return Places({*self._replay.paths, *self._present.files})

    def drafts(self, reading: Reading) -> list[Draft]:
        found: dict[Rule, Draft] = {}
        for passage in decided(reading.passages):
            if not passage.is_code and ("/" in passage.text or "`" in passage.text or passage.part is not Part.DECIDED):
                for draft in self._drafts_in(reading, passage):
                    found.setdefault(draft.rule, draft)
        return list(found.values())[:_MOST_EACH]

    def _drafts_in(self, reading: Reading, passage: Passage) -> Iterator[Draft]:
        text, decision = passage.text, reading.decision
        for named in self._ever.named_in(text, decision.path):
            target = self._ever.spelled(named.path)
            if not is_storable(target) or is_pattern(target) or not self._replay.is_code(f"{named.path}/1-a.md"):
                continue
            if not self._replay.is_code(named.path) or text[named.end : named.end + 1] in {"*", "{", "<"}:
                continue
            if target in _IN_EVERY_PROJECT:
                continue
            is_there = named.path in self._present
            if _REMOVES.search(text, 0, named.start) or _IS_REMOVED.match(text, named.end):
                if not is_there and stance(text, named.start, named.end) is not Stance.FOR:
                    yield Draft(decision, Rule(RuleKind.FORBID_PATH, (target,)), f"did away with {target}", text)
            elif _is_put_there(passage, named) and (is_there or not self._has_moved(named.path)):
                yield Draft(decision, Rule(RuleKind.REQUIRE_PATH, (target,)), f"calls for {target}", text)

    def _has_moved(self, path: str) -> bool:
        """Then the text is out of date, but the decision may well hold."""
        stem = path.rpartition("/")[2].partition(".")[0]
        last = self._replay.edits_of(path)
        changes = self._replay.steps[last[0]].changes if last else {}
        added = (other.rpartition("/")[2].partition(".")[0] for other, (old, _) in changes.items() if not old)
        return stem in added or bool(self._present.called(path.rpartition("/")[2]))


def _is_put_there(passage: Passage, named: Named) -> bool:
    text = passage.text
    is_foremost = passage.part in {Part.TITLE, Part.LEAD}
    if not (_STAYS.match(text, named.end) or (is_foremost and _PUTS.search(text, 0, named.start))):
        return False
    return stance(text, named.start, named.end) not in {Stance.AGAINST, Stance.DOUBTFUL}
