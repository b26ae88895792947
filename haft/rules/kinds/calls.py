"""Rules about what files call."""

from collections.abc import Iterable, Iterator

from haft.facts.code import names
from haft.facts.code.calls import CallsOf
from haft.facts.code.components import code_language_of
from haft.facts.code.model import Called, Calls, Doubt
from haft.facts.code.names import RESULT, UNKNOWN, Spelling
from haft.rules.judge import Judge
from haft.rules.violation import NO_FILE, Violation, broken, unchecked
lazy from haft.facts.code.origins import absolute


class CallJudge(Judge[Calls]):
    READS = "source file"

    @staticmethod
    def sort_of(path: str) -> str | None:
        return code_language_of(path)

    def question(self, sort: str) -> CallsOf:
        return CallsOf(sort, self.rule.targets)

    def judge(self, path: str, answer: Calls) -> Iterator[Violation]:
        for target in self.rule.targets:
            calls = [(called, name) for called in answer.found if (name := self._matched(path, called, target))]
            doubts = [_unchecked(path, doubt) for doubt in answer.doubts if self._is_about(path, doubt, target)][:1]
            if not self.rule.kind.requires:
                places = [(line, f"calls {name}") for called, name in calls for line in called.lines]
                yield from broken(target, path, places, sum(called.count for called, _ in calls))
                yield from doubts
            elif not calls:
                yield from doubts or broken(target, path, [(1, f"does not call {target}")])

    def judge_silence(self, path: str) -> Iterable[Violation]:
        return self.judge(path, Calls(()))

    def judge_all(self, paths: object, answered: object) -> Iterator[Violation]:
        for target in self.rule.targets:
            if not names.is_target(target):
                cause = f"no call can be named {target}; write it as in os.system, os.* or *.execute"
                yield unchecked(target, NO_FILE, cause)

    def _is_about(self, path: str, doubt: Doubt, text: str) -> bool:
        if doubt.target != text or doubt.wildcard is None or not doubt.wildcard.origin:
            return doubt.target == text
        return any(map(names.target(text).matches, absolute(self.files, path, doubt.wildcard)))

    def _matched(self, path: str, called: Called, text: str) -> str:
        """What to call it, if it is the target and is not allowed."""
        target = names.target(text)
        allowed = [names.target(each) for each in self.rule.allowed]
        for written in called.meanings:
            spellings = [each for each in written if not each.origin]
            # Most imports match by their name, and only the others are worth resolving.
            if allowed or not any(map(target.matches, spellings)):
                spellings += [each for one in written if one.origin for each in absolute(self.files, path, one)]
            matching = next(filter(target.matches, spellings), None)
            if matching and not any(each.matches(spelling) for each in allowed for spelling in spellings):
                return _shown(text, matching)
        return ""


def _shown(text: str, spelling: Spelling) -> str:
    """The target in the user's spelling, with the member that its `*` stands for."""
    target = names.target(text)
    parts = [part for part in spelling.parts if part not in (RESULT, UNKNOWN)]
    if not target.any_member:
        return text.removeprefix("*")
    first = len(parts) - parts[::-1].index(target.parts[-1], 1)
    return text.strip("*") + ("::" if "::" in text else ".").join(parts[first:])


def _unchecked(path: str, doubt: Doubt) -> Violation:
    if doubt.wildcard:
        cause = f"imports a whole module's names, and so may call {doubt.target}; name the functions in the rule"
    else:
        cause = f"cannot be understood here, and may call {doubt.target}"
    return unchecked(doubt.target, path, cause, doubt.line)
