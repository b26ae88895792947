"""Rules about dependencies, for the libraries that decisions chose, gave up or turned down."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from haft.adopt.drafts import Draft, Reading
from haft.adopt.inventory import Inventory, Match, Package
from haft.adopt.mentions import Mention, ends_a_phrase, keys_in, mentions
from haft.adopt.package_names import Fit
from haft.adopt.package_words import FRAMEWORKS, OFTEN_CHOSEN, ORDINARY, SERVERS
from haft.adopt.passages import Part, Passage, as_words, decided
from haft.adopt.replay import Replay
from haft.adopt.stance import Stance, stance
from haft.engine.workspace import Workspace
from haft.records import dates
from haft.records.model import Rule, RuleKind

_ABOVE_THE_LOG = re.compile(r"(?i)(.*?)(?:^|/)\.?(?:docs?|documentation|adrs?|architecture[\w-]*|decisions?[\w-]*)/")
_FOR_TESTS = re.compile(r"(?i)test|mock|fake|embedded|healthcheck|instrumentation|flyway|@types/")
_AFTER_A_LABEL = re.compile(r"(?:^|^[^:]{2,30}:|\|)(?:[^|:,+/]{2,24}[,+/]){0,4}[\s`*_\"\[]*$")
_KOREAN_NOUN = re.compile(r" [가-힣]{2}")
_CAPITALIZED = re.compile(r" [A-Z][a-z]")
_SHORTLY_BEFORE = 7 * dates.DAY
_SOON_AFTER = 45 * dates.DAY
_FOREMOST = frozenset({Part.TITLE, Part.LEAD})
_OF_OPTIONS = frozenset({Part.WON, Part.LOST})
_OF_THE_PLATFORM = ("Microsoft.Extensions.", "System.", "jakarta.", "javax.", "org.slf4j:")
"""Other libraries build on these, so a project has them whatever it chose."""
_EVERYDAY = 6
"""A name that so many decisions have is a part of the team's language."""
_MOST_TARGETS = 4
_PIECE = re.compile(r"\w+|\W")
_SHORTEST_FAMILY = 4


class _Claim(IntEnum):
    """How surely a decision chose a library."""

    NONE = 0
    IN_PASSING = 1
    """It counts only if the library came with the decision or soon after it."""
    LIKELY = 2
    TITLED = 3
    SURE = 4
    """Most lesser claims yield to a better one by another decision, and to an equal one by an older decision."""


class _Said(NamedTuple):
    passage: Passage
    mention: Mention
    stance: Stance

    @property
    def name(self) -> str:
        return self.passage.text[self.mention.start : self.mention.end]


class _Library(NamedTuple):
    """A library that one decision names."""

    reading: Reading
    place: str
    matches: list[Match]
    said: list[_Said]

    @property
    def present(self) -> list[Match]:
        return [each for each in self.matches if each.package.left_at is None]

    @property
    def packages(self) -> list[Package]:
        """Those that its name fits best. Any that is declared today comes before all that are gone."""
        matches = self.present or self.matches
        matches = [each for each in matches if not _FOR_TESTS.search(each.package.name)] or matches
        best = min(each.fit for each in matches)
        return [each.package for each in matches if each.fit is best]

    @property
    def identity(self) -> tuple[str, str]:
        return self.place, min(each.name for each in self.packages)

    def rule(self, kind: RuleKind, *targets: str) -> Rule:
        return Rule(kind, targets, scope=(f"{self.place}/",) if self.place else ())


class LibraryRules:
    def __init__(self, workspace: Workspace, replay: Replay, readings: Sequence[Reading]) -> None:
        self._replay = replay
        self._readings = readings
        wanted = {key for reading in readings for passage in _telling(reading) for key in _keys_in(passage)}
        self._inventory = Inventory(workspace, replay, wanted)

    def drafts(self) -> Iterator[Draft]:
        named = [list(self._libraries(reading)) for reading in self._readings]
        claims = [(library, *_claim(library)) for own in named for library in own]
        times = Counter(library.identity for library, _, _ in claims)
        everyday = {identity for identity, number in times.items() if number >= max(_EVERYDAY, len(named) // 8)}
        chosen = self._settled([each for each in claims if each[1]], everyday)
        for library, said in chosen:
            yield from self._required(library, said)
        chosen_by_any = {library.identity for library, _ in chosen}
        choosers = {library.reading.decision.id for library, _ in chosen}
        for library, claim, _ in claims:
            has_a_rival = library.reading.decision.id in choosers
            if not claim and not (library.present and library.identity in chosen_by_any):
                yield from self._forbidden(library, has_a_rival=has_a_rival)
        for reading in self._readings:
            yield from self._never_declared(reading)

    def _libraries(self, reading: Reading) -> Iterator[_Library]:
        place = self._place_of(reading)
        by_key: dict[str, list[_Said]] = {}
        for passage in _telling(reading):
            for mention in mentions(passage.text, lambda key: self._inventory.knows(key, place)):
                said = _Said(passage, mention, stance(passage.text, mention.start, mention.end))
                by_key.setdefault(mention.key, []).append(said)
        merged: dict[tuple[str, str], _Library] = {}
        for key, all_said in by_key.items():
            library = _Library(reading, place, self._inventory.named(key, place), all_said)
            if library.matches and _is_meant(library):
                merged.setdefault(library.identity, library._replace(said=[])).said.extend(all_said)
        yield from merged.values()

    def _place_of(self, reading: Reading) -> str:
        """A log that lies in one component of a repository speaks of that component's manifests."""
        above = _ABOVE_THE_LOG.match(reading.decision.path)
        place = above[1] if above else ""
        return place if any(path.startswith(f"{place}/") for path in self._inventory.manifests) else ""

    def _settled(
        self, claims: list[tuple[_Library, _Claim, _Said]], everyday: set[tuple[str, str]]
    ) -> list[tuple[_Library, _Said]]:
        """Many decisions name a library in passing, and few chose it."""
        chosen = []
        choosers: dict[tuple[str, str], set[str]] = {}
        for library, claim, said in sorted(claims, key=lambda each: (-each[1], -each[0].reading.since)):
            name = library.reading.decision.id
            rivals = choosers.setdefault(library.identity, set())
            is_backed = claim is not _Claim.IN_PASSING or self._came_with(library)
            is_the_projects_word = claim < _Claim.TITLED and library.identity in everyday
            is_its_subject = claim is _Claim.TITLED and _is_in_title_and_text(list(filter(_stands_alone, library.said)))
            yields_to_none = claim is _Claim.SURE or is_its_subject
            if name not in rivals and (yields_to_none or (is_backed and not rivals and not is_the_projects_word)):
                chosen.append((library, said))
                for package in library.packages:
                    choosers.setdefault((library.place, package.name), set()).add(name)
        return chosen

    def _came_with(self, library: _Library) -> bool:
        arrival = self._arrival(library)
        if arrival is None:
            return False
        steps = self._replay.steps
        decided_at = steps[min(library.reading.since, len(steps) - 1)].time
        return -_SHORTLY_BEFORE <= steps[arrival].time - decided_at <= _SOON_AFTER

    def _arrival(self, library: _Library) -> int | None:
        arrivals = (self._inventory.arrival(each.package.name) for each in library.matches)
        return max((at for at in arrivals if at is not None), default=None)

    def _required(self, library: _Library, said: _Said) -> Iterator[Draft]:
        packages = library.packages
        last = min(packages, key=lambda each: each.left_at or 0)
        if last.left_at is not None and last.left_at >= library.reading.since:
            return  # It had gone before the decision was made, so the text means something else.
        rule = library.rule(RuleKind.REQUIRE_DEPENDENCY, _one_target(packages))
        draft = Draft(library.reading.decision, rule, f"chose {said.name}", said.passage.text)
        draft = draft._replace(broken_in=self._inventory.removed_by(last))
        # The version of a server is not that of its driver.
        foremost = [each for each in library.said if each is said or each.passage.part in _FOREMOST]
        versions = [each.mention.version for each in foremost if each.mention.key not in SERVERS]
        version = ".".join(next(filter(None, versions), "").split(".")[:2])
        if library.present and version and not rule.targets[0].endswith(version):
            draft = draft._replace(rule=replace(rule, minimum=version), fallback=rule)
        yield draft

    def _forbidden(self, library: _Library, *, has_a_rival: bool) -> Iterator[Draft]:
        if not library.present and min(each.fit for each in library.matches) is Fit.FAMILY:
            library = library._replace(said=[each for each in library.said if not each.name.islower()])
        refusals = [
            each for each in library.said if each.stance is Stance.AGAINST and each.passage.part not in _OF_OPTIONS
        ]
        losses = [each for each in library.said if each.passage.part is Part.LOST and _is_the_option(each)]
        if not refusals and not losses:
            return
        said = (refusals or losses)[0]
        packages = library.packages
        if library.present:
            # What was in use all along is there for something else. So may be what came later, unless the decision
            # is all about not having it.
            arrival = self._arrival(library)
            came_later = arrival is not None and arrival < library.reading.since
            came_back = any(each.package.left_at is not None for each in library.matches)
            is_the_point = any(each.passage.part in _FOREMOST for each in refusals)
            is_a_rival = has_a_rival and all(
                each.fit is Fit.WHOLE for each in library.present if each.package in packages
            )
            if any(each.name.startswith(_OF_THE_PLATFORM) for each in packages):
                return
            if not ((is_the_point and came_back) or (came_later and (is_the_point or is_a_rival))):
                return
        names = sorted({each.name for each in packages}, key=lambda name: (len(name), name))[:_MOST_TARGETS]
        rule = library.rule(RuleKind.FORBID_DEPENDENCY, *names)
        deed = "ruled out" if refusals else "turned down"
        yield Draft(library.reading.decision, rule, f"{deed} {said.name}", said.passage.text)

    def _never_declared(self, reading: Reading) -> Iterator[Draft]:
        """A move to a well-known framework that has not happened."""
        place = self._place_of(reading)
        for manifest, frameworks in FRAMEWORKS.items():
            if f"{place}/{manifest}".lstrip("/") not in self._inventory.manifests:
                continue
            in_title = keys_in(reading.decision.title)
            for passage in (each for each in reading.passages if each.part is Part.LEAD):
                for mention in mentions(passage.text, frameworks.__contains__):
                    said = _Said(passage, mention, stance(passage.text, mention.start, mention.end))
                    is_chosen = said.stance is Stance.FOR and mention.key in in_title
                    if is_chosen and not self._inventory.named(mention.key, ""):
                        rule = _Library(reading, place, [], []).rule(
                            RuleKind.REQUIRE_DEPENDENCY, frameworks[mention.key]
                        )
                        yield Draft(
                            reading.decision, rule, f"chose {said.name}", passage.text, may_never_have_held=True
                        )


def _keys_in(passage: Passage) -> set[str]:
    keys = keys_in(passage.text)
    if passage.part in _FOREMOST or passage.part is Part.LOST:
        return keys
    return {key for key in keys if key not in OFTEN_CHOSEN or f"`{key}`" in passage.text}


def _telling(reading: Reading) -> list[Passage]:
    options = [each for each in reading.passages if each.part in _OF_OPTIONS]
    return [each for each in decided(reading.passages) + options if not each.is_code]


def _is_meant(library: _Library) -> bool:
    """Whether the text means the library, and not a word that it shares with one."""
    is_whole = min(each.fit for each in library.matches) <= Fit.SHORT
    for said in library.said:
        mention, passage = said.mention, said.passage
        is_plain = said.name.islower() and not said.name.startswith("@")
        if not is_whole and is_plain and ("/" in said.name or not (mention.is_marked or passage.part is Part.TITLE)):
            continue
        is_an_object = said.stance not in {Stance.NONE, Stance.DOUBTFUL} and ends_a_phrase(passage.text, mention)
        if " " in said.name and ORDINARY.issuperset(said.name.lower().split()):
            if is_whole and not is_plain and passage.part is Part.TITLE:
                return True
        elif mention.is_ordinary:
            is_named_so = mention.key in OFTEN_CHOSEN and _is_named_as_a_library(said, is_an_object=is_an_object)
            if is_whole and (mention.is_marked or is_named_so):
                return True
        elif mention.looks_like_a_name or (is_whole and (is_an_object or passage.part in {Part.TITLE, Part.LOST})):
            return True
    return False


def _is_named_as_a_library(said: _Said, *, is_an_object: bool) -> bool:
    if said.passage.part is Part.LOST:
        return _is_the_option(said)
    return f"`{said.name}`" in said.passage.text or (is_an_object and said.passage.part in _FOREMOST)


def _claim(library: _Library) -> tuple[_Claim, _Said]:
    own = [each for each in library.said if each.passage.part is not Part.LOST]
    if not own:
        return _Claim.NONE, library.said[0]
    best = max(own, key=_claim_of)
    foremost = [each for each in own if each.passage.part in _FOREMOST]
    is_refused = any(each.stance is Stance.AGAINST for each in foremost or own)
    has_lost = any(each.passage.part is Part.LOST and _is_the_option(each) for each in library.said)
    is_taken = any(each.stance is Stance.FOR or _is_listed_in_lead(each) for each in foremost)
    if is_refused or (has_lost and not is_taken and not _is_in_title_and_text(own)):
        return _Claim.NONE, best
    if len(own) == 1 and _only_sets_the_scene(best, library.reading):
        return _Claim.NONE, best
    # The name of an ADR's file is a second title, and is often in English where the text is not.
    is_in_name = not keys_in(as_words(library.reading.decision.id)).isdisjoint(each.mention.key for each in own)
    is_affirmed = any(each.stance is not Stance.DOUBTFUL for each in foremost)
    if is_in_name and is_affirmed:
        return max(_claim_of(best), _Claim.TITLED if _claim_of(best) > _Claim.IN_PASSING else _Claim.LIKELY), best
    return _claim_of(best), best


def _stands_alone(said: _Said) -> bool:
    text = said.passage.text
    return ends_a_phrase(text, said.mention) and not _KOREAN_NOUN.match(text, said.mention.end)


def _is_listed_in_lead(said: _Said) -> bool:
    """As in "**Templates:** `hygen`"."""
    passage, start = said.passage, said.mention.start
    is_entry = ":" in passage.text[:start] and bool(_AFTER_A_LABEL.search(passage.text, 0, start))
    return passage.part is Part.LEAD and said.stance is Stance.NONE and is_entry


def _only_sets_the_scene(said: _Said, reading: Reading) -> bool:
    """A title such as "React file structure" takes the library for granted, unless the decision names it too."""
    if said.passage.part is not Part.TITLE or said.stance is not Stance.NONE or _stands_alone(said):
        return False
    texts = [each.text.lower() for each in decided(reading.passages) if each.part is not Part.TITLE]
    return bool(texts) and not any(said.name.lower() in text for text in texts)


def _is_in_title_and_text(own: list[_Said]) -> bool:
    return {each.passage.part for each in own if each.stance is not Stance.DOUBTFUL} >= _FOREMOST


def _claim_of(said: _Said) -> _Claim:
    if said.stance in {Stance.AGAINST, Stance.DOUBTFUL}:
        return _Claim.NONE
    part, text = said.passage.part, said.passage.text
    # In "a Redis stream" the library only qualifies what the sentence is about.
    stands_alone = ends_a_phrase(text, said.mention)
    is_listed = stands_alone and bool(_AFTER_A_LABEL.search(text, 0, said.mention.start))
    is_first = len(text[: said.mention.start].split()) <= 1
    if said.stance is Stance.FOR and stands_alone and part in _FOREMOST:
        return _Claim.SURE
    if part is Part.TITLE:
        return _Claim.TITLED if stands_alone or said.stance is Stance.FOR or is_first else _Claim.IN_PASSING
    if part is Part.LEAD:
        name_goes_on = bool(_CAPITALIZED.match(text, said.mention.end))
        is_the_subject = text[: said.mention.start] in {"", "**"} and not said.name.islower() and not name_goes_on
        if is_listed or is_the_subject or said.stance is Stance.FOR or (said.stance is Stance.MEANS and stands_alone):
            return _Claim.LIKELY
        return _Claim.IN_PASSING if said.stance is Stance.MEANS or said.mention.version else _Claim.NONE
    if said.stance is Stance.FOR and stands_alone and _is_a_choice(said):
        return _Claim.LIKELY
    if said.mention.version and text.startswith("|"):
        return _Claim.LIKELY  # It is a row in a table of the stack.
    is_stressed = text[: said.mention.start].endswith("**") or bool(said.mention.version)
    is_pinned = said.mention.is_marked and bool(said.mention.version)
    if is_pinned or (stands_alone and (said.stance in {Stance.FOR, Stance.MEANS} or (is_stressed and is_listed))):
        return _Claim.IN_PASSING
    return _Claim.NONE


def _is_a_choice(said: _Said) -> bool:
    """Far down in a text, "with" and "uses" only describe."""
    before = said.passage.text[: said.mention.start]
    chooses = re.search(
        r"(?i)\b(?:we(?: \w+){0,3} use|adopt|cho[os]+e|chosen|select|introduce)|^\W*(?:use|add)\b", before
    )
    is_chosen_after = not re.search(r"[A-Za-z] [`\[]*$", before)
    return bool(chooses) or is_chosen_after


def _is_the_option(said: _Said) -> bool:
    """Whether an option is the library itself, and not one way to use it."""
    rest = said.passage.text[: said.mention.start] + said.passage.text[said.mention.end :]
    words = set(re.findall(r"[^\W\d_]+", rest.lower())) - {
        "use",
        "using",
        "keep",
        "the",
        "stay",
        "with",
        "on",
        "v",
        "x",
    }
    return len(words) <= 1 and said.stance is not Stance.AGAINST


def _one_target(packages: list[Package]) -> str:
    """Any part of a family will do, since the parts come and go."""
    names = sorted({each.name for each in packages}, key=lambda name: (len(name), name))
    shared = takewhile(lambda same: len(set(same)) == 1, zip(*map(_PIECE.findall, names), strict=False))
    start = "".join(same[0] for same in shared)
    return names[0] if start == names[0] or len(start) < _SHORTEST_FAMILY else start.rstrip("-.") + "*"
