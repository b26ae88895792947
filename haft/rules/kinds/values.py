"""Rules about the value of a symbol or a key."""

import re
from collections.abc import Collection, Iterator
lazy from decimal import Decimal

from haft import wording
from haft.drift import bindings
from haft.facts.literals import values
from haft.facts.literals.model import NOT_A_LITERAL, Kind, Literal, NotALiteral
from haft.facts.literals.values import Values, ValuesOf
from haft.facts.reader import Unreadable
from haft.records.rules import number, release
from haft.rules.judge import Judge
from haft.rules.places import covers
from haft.rules.scope import Scope
from haft.rules.violation import MOST_PLACES, NO_FILE, Violation, broken, has_no_file, unchecked

_OTHER = "other"
_LONGEST_SHOWN = 60
_MOST_SHOWN = 5
_NAME_OF_A_VERSION = re.compile(
    r"""(?:(?<![A-Za-z])(?i:versions?|python)|Versions?)"?(?:\[\d+\])*$|(?i:versions|dependencies)\.[^.]+$"""
)
"""Under such a name, 3.10 comes after 3.9 unless the format makes it a number."""
_PLACEHOLDER = re.compile(r"\$[{(]|\{\{|<%")
_BOOLEANS = {"true": "true", "yes": "true", "on": "true", "false": "false", "no": "false", "off": "false"}


class ValueJudge(Judge[Values]):
    NEEDS_FILES = False

    @staticmethod
    def sort_of(path: str) -> str:
        return values.sort_of(path) or _OTHER

    def scope(self) -> Scope:
        return Scope(tuple(bindings.parse(target).root for target in self.rule.targets))

    def question(self, sort: str) -> ValuesOf | None:
        names = {bindings.parse(target).symbol for target in self.rule.targets}
        return None if sort == _OTHER else ValuesOf(str(sort), tuple(sorted(names)))

    def judge(self, path: str, answer: Values) -> Iterator[Violation]:
        for target, name in self._targets_in(path):
            wrong, unknown = [], []
            for literal in answer[name]:
                try:
                    if fault := self._fault(name, literal):
                        wrong.append((literal.line, f"{name} is {fault}"))
                except NotALiteral as error:
                    unknown.append((literal.line, f"{name} {error}"))
            yield from broken(target, path, wrong)
            if unknown:
                yield Violation(target, path, tuple(sorted(unknown)[:MOST_PLACES]), len(unknown), is_unchecked=True)

    def judge_silence(self, path: str) -> Iterator[Violation]:
        for target, name in self._targets_in(path):
            yield unchecked(target, path, f"{name} is in a file whose language or format haft does not read")

    def judge_all(self, paths: Collection[str], answered: Collection[str]) -> Iterator[Violation]:
        for target in self.rule.targets:
            binding = bindings.parse(target)
            if not binding.symbol:
                yield unchecked(target, NO_FILE, f"{target} names no symbol or key")
            elif not any(covers(binding.root, path) for path in paths):
                yield has_no_file(target, binding.root)
        for path in sorted(self.files.links & set(paths).difference(answered)):
            yield from self._judge_link(path)

    def _judge_link(self, path: str) -> Iterator[Violation]:
        """A trial passes over a link that leads to no file, or to another in scope. Here it has targets of its own."""
        if not (question := self.question(self.sort_of(path))):
            return
        try:
            answer = self.files.ask(question, path)
        except Unreadable:
            answer = None
        if answer:
            yield from self.judge(path, answer)
        else:
            yield from (
                unchecked(target, path, "leads to no file that can be read") for target, _ in self._targets_in(path)
            )

    def _targets_in(self, path: str) -> Iterator[tuple[str, str]]:
        for target in self.rule.targets:
            binding = bindings.parse(target)
            if binding.symbol and covers(binding.root, path):
                yield target, binding.symbol

    def _fault(self, name: str, literal: Literal) -> str:
        """What is wrong with a value, or "". Raises NotALiteral if that cannot be told."""
        rule = self.rule
        if literal.kind is Kind.UNKNOWN:
            raise NotALiteral(literal.text)
        is_version = literal.kind is not Kind.NUMBER and bool(_NAME_OF_A_VERSION.search(name))
        if any(_equals(literal, wanted, is_version=is_version) for wanted in rule.equals):
            return ""
        if _PLACEHOLDER.search(literal.text):
            raise NotALiteral(f"{NOT_A_LITERAL}: it has a placeholder")
        found = "" if literal.may_be_secret else f"{_shown(literal)}, "
        if rule.equals and literal.may_be_secret:
            return "not what the rule wants"
        if rule.equals:
            return f"{found}not {'one of ' * (len(rule.equals) > 1)}{wording.listed(rule.equals, _MOST_SHOWN)}"
        for bound, side, word in ((rule.minimum, -1, "below"), (rule.maximum, 1, "above")):
            order = _compare(literal, bound, is_version=is_version) if bound else 0
            if order is None:
                raise NotALiteral(f"is {found}not a number")
            if order == side:
                return f"{found}{word} {bound}"
        return ""


def _equals(literal: Literal, wanted: str, *, is_version: bool) -> bool:
    if literal.kind is Kind.BOOLEAN:
        return literal.text == wanted.lower()
    if literal.text == wanted or literal.kind is Kind.TEXT:
        return literal.text == wanted
    if literal.kind is Kind.UNTYPED and wanted.lower() in {"true", "false"}:
        return _BOOLEANS.get(literal.text.lower()) == wanted.lower()
    # Where nothing says that it is a number, 3.10 may be a version, and is not 3.1. But 0.50 is 0.5, and 30.0 is 30.
    is_dotted = all("." in text and not text.startswith("0.") for text in (literal.text, wanted))
    return _compare(literal, wanted, is_version=is_version or (literal.kind is Kind.UNTYPED and is_dotted)) == 0


def _compare(literal: Literal, bound: str, *, is_version: bool) -> int | None:
    """-1, 0 or 1, as a value is below a bound, at it or above it. None if one of them is no number."""
    text = literal.text.strip()
    ours, theirs = release(text), release(bound)
    if ours is not None and theirs is not None and (is_version or number(text) is None or number(bound) is None):
        return (ours > theirs) - (ours < theirs)
    found, limit = _as_number(literal), number(bound)
    return None if found is None or limit is None else (found > limit) - (found < limit)


def _as_number(literal: Literal) -> Decimal | None:
    if literal.kind is Kind.NUMBER and literal.text.lower().lstrip("-") in {"inf", "infinity"}:
        return Decimal(literal.text)
    return number(literal.text.strip())


def _shown(literal: Literal) -> str:
    text = literal.text if len(literal.text) <= _LONGEST_SHOWN else literal.text[:_LONGEST_SHOWN] + "..."
    is_bare = literal.kind in {Kind.NUMBER, Kind.DOTTED, Kind.BOOLEAN} or (
        literal.kind is Kind.UNTYPED and number(text) is not None
    )
    return text if is_bare else f'"{wording.inert(text)}"'
