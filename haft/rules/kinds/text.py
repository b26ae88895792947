"""Rules about a text or a pattern."""

from collections.abc import Iterator

from haft.facts.occurrences import Occurrences, Search
from haft.records.model import Subject
from haft.rules.judge import Judge
from haft.rules.sentences import shown
from haft.rules.violation import Violation, broken, unchecked
from haft.syntax.languages import language_of

_SOURCE, _OTHER = "source", "other"


class TextJudge(Judge[Occurrences]):
    READS = "text file"

    @staticmethod
    def sort_of(path: str) -> str:
        return _SOURCE if language_of(path) else _OTHER

    def question(self, sort: str) -> Search:
        return Search(self.rule.targets, self._is_pattern, sort == _SOURCE, first_only=self.rule.kind.requires)

    def passes_over(self, answer: Occurrences) -> bool:
        return not answer.hits

    def judge(self, path: str, answer: Occurrences) -> Iterator[Violation]:
        verb = "matches" if self._is_pattern else "contains"
        for target, hits in zip(self.rule.targets, answer.hits, strict=True):
            if hits.count and not self.rule.kind.requires:
                what = f"{verb} {shown(self.rule, target)}"
                yield from broken(target, path, ((line, what) for line in hits.lines), hits.count)
            elif not hits.count and answer.is_unsure and not target.isascii():
                yield unchecked(
                    target, path, f"is not UTF-8, and may hold {shown(self.rule, target)}; save it as UTF-8"
                )
            elif not hits.count and self.rule.kind.requires:
                yield from self._lacking(path, target)

    def judge_silence(self, path: str) -> Iterator[Violation]:
        for target in self.rule.targets:
            yield from self._lacking(path, target)

    @property
    def _is_pattern(self) -> bool:
        return self.rule.kind.subject is Subject.PATTERN

    def _lacking(self, path: str, target: str) -> list[Violation]:
        verb = "match" if self._is_pattern else "contain"
        return broken(target, path, [(1, f"does not {verb} {shown(self.rule, target)}")])
