"""Rules about the constants and keys that a decision names together with a number."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from haft.adopt.drafts import Draft, Reading
from haft.adopt.passages import Passage, decided
from haft.adopt.replay import Replay
from haft.adopt.roles import is_aside
from haft.adopt.stance import Stance, stance
from haft.drift.bindings import is_storable, spell
from haft.engine.workspace import Workspace
from haft.facts.literals.model import Literal
from haft.facts.question import Content
from haft.git.content import stored
from haft.records.model import Rule, RuleKind
from haft.records.rules import number
from haft.records.set_aside import is_set_aside
lazy from haft.facts.literals import values

_NAME = re.compile(
    r"(?<![\w./-])(?:[A-Za-z][A-Za-z\d]*+(?:[_.][A-Za-z][A-Za-z\d-]*+)++|[A-Za-z][a-z\d]++(?:[A-Z][a-z\d]++)++)(?![\w/(])"
    r"|(?<=`)[A-Za-z][\w-]{2,}+(?=`|\s?[=:])",
    re.ASCII,
)
_NUMBER = re.compile(r"(?<![\w.#/-])\d++(?:[,_]\d{3})*+(?:\.\d++)?(?![\d/-]|\.\d)", re.ASCII)
_ASSIGNED = re.compile(r"[\"']?(?:: ?[\w]+)? ?[=:] ?")
_GIVEN_A_NUMBER = re.compile(rb"(?<![\w-])([\w-]++)[\"']?(?::? [\w<>\[\]]++)?+ *+(?::?=|[:>]) *+[\"'(]?\d")
"""It finds the few files that are worth parsing."""
_AT_MOST = re.compile(
    r"(?i)at most|(?:no|not|never)(?: \w+)? (?:more than|exceeds?|above|longer than)|up to|<=|≤|or less"
)
_AT_LEAST = re.compile(r"(?i)at least|(?:no|not|never)(?: \w+)? (?:less than|fewer than|below)|>=|≥|or (?:more|higher)")
_REACH = 50
"""How many characters may lie between a name and its number."""
_MOST_FILES = 12
_MOST_VERSIONS = 40
_MOST_EACH = 4


class _Pair(NamedTuple):
    name: str
    value: Decimal
    wording: str
    """What stands around the number."""
    passage: Passage


class ValueRules:
    def __init__(self, workspace: Workspace, replay: Replay, readings: Sequence[Reading]) -> None:
        self._workspace = workspace
        self._replay = replay
        self._pairs = {each.decision.id: list(_pairs(each)) for each in readings}
        self._values = cache(self._read_values)
        self._files: dict[str, set[str]] = {}
        wanted = {_last_word(pair.name).encode() for pairs in self._pairs.values() for pair in pairs}
        for path in workspace.tree.files if wanted else ():
            if values.sort_of(path) and replay.is_code(path) and not is_aside(path) and not is_set_aside(path):
                version = workspace.tree.version(path)
                content = version and workspace.contents.text(path, version)
                for word in wanted.intersection(_GIVEN_A_NUMBER.findall(content or b"")):
                    self._files.setdefault(word.decode(), set()).add(path)

    def drafts(self, reading: Reading) -> list[Draft]:
        found: dict[str, Draft] = {}
        for pair in sorted(self._pairs[reading.decision.id], key=lambda pair: pair.passage.is_code):
            homes = self._homes(pair.name)
            if len(homes) != 1:
                continue
            [(path, symbol)] = homes
            target = spell(path, symbol)
            rule = _rule(target, pair)
            if target not in found and is_storable(path) and self._has_held(rule, path, symbol, reading.since):
                reason = f"set {pair.name} to {pair.value}"
                found[target] = Draft(reading.decision, rule, reason, pair.passage.text)
        return list(found.values())[:_MOST_EACH]

    def _homes(self, name: str) -> list[tuple[str, str]]:
        """The files and symbols of that name which are given a number."""
        paths = self._files.get(_last_word(name), set())
        homes = []
        for path in sorted(paths) if len(paths) <= _MOST_FILES else ():
            version = self._workspace.tree.version(path)
            for symbol, literals in self._values(path, version.blob).items() if version else ():
                if f".{symbol.replace('"', '')}".endswith(f".{name}") and _as_number(literals) is not None:
                    homes.append((path, symbol))
        return homes

    def _has_held(self, rule: Rule, path: str, symbol: str, since: int) -> bool:
        """Now, or at any time since the decision. Otherwise the number is about something else."""
        version = self._workspace.tree.version(path)
        edits = [at for at in self._replay.edits_of(path) if at < since]
        # The oldest versions are the likeliest to have the decision's value.
        blobs = [self._replay.steps[at].changes[path][0] for at in reversed(edits)][:_MOST_VERSIONS]
        for blob in filter(None, [version.blob if version else "", *blobs]):
            value = _as_number(self._values(path, blob).get(symbol, ()))
            if value is not None and _allows(rule, value):
                return True
        return False

    def _read_values(self, path: str, blob: str) -> values.Values:
        version, sort = stored(blob), values.sort_of(path)
        if (present := self._workspace.tree.version(path)) and present.blob == blob:
            version = present
        content = self._workspace.contents.text(path, version) if version else None
        return values.all_values(sort, Content(content)) if sort and content else {}


def _pairs(reading: Reading) -> Iterator[_Pair]:
    for passage in decided(reading.passages):
        text = passage.text
        names = list(_NAME.finditer(text)) if _NUMBER.search(text) else []
        for name, following in zip(names, [*names[1:], None], strict=False):
            limit = following.start() if following else len(text)
            numbers = [
                each for each in _NUMBER.finditer(text, name.end(), limit) if each.start() - name.end() <= _REACH
            ]
            if not numbers or stance(text, name.start(), name.end()) is Stance.AGAINST:
                continue
            between = text[name.end() : numbers[0].start()]
            if passage.is_code and not _ASSIGNED.fullmatch(between):
                continue
            # In "from 30 to 60" and "30 -> 60" the second counts.
            is_a_change = len(numbers) > 1 and re.search(r"(?:\bto|→|->)\W*$", text[: numbers[1].start()])
            found = (
                numbers[1]
                if is_a_change and (re.search(r"\bfrom\b", between) or "to" not in is_a_change[0])
                else numbers[0]
            )
            wording = text[name.end() : found.end() + 12]
            yield _Pair(name[0], Decimal(found[0].replace(",", "")), wording, passage)


def _rule(target: str, pair: _Pair) -> Rule:
    text = str(pair.value)
    if _AT_MOST.search(pair.wording):
        return Rule(RuleKind.REQUIRE_VALUE, (target,), maximum=text)
    if _AT_LEAST.search(pair.wording):
        return Rule(RuleKind.REQUIRE_VALUE, (target,), minimum=text)
    return Rule(RuleKind.REQUIRE_VALUE, (target,), equals=(text,))


def _allows(rule: Rule, value: Decimal) -> bool:
    if rule.equals:
        return value == Decimal(rule.equals[0])
    return value <= Decimal(rule.maximum) if rule.maximum else value >= Decimal(rule.minimum)


def _as_number(literals: Sequence[Literal]) -> Decimal | None:
    return number(literals[0].text) if len(literals) == 1 and not literals[0].may_be_secret else None


def _last_word(name: str) -> str:
    return name.rpartition(".")[2]
