"""One rule, with what it has found so far."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from haft.rules.judge import Judge
from haft.rules.scope import Selection
from haft.rules.violation import Violation, has_no_file, sees_nothing, unchecked


class Trial:
    def __init__(self, judge: Judge[Any], selection: Selection) -> None:
        self.judge = judge
        self.selection = selection
        self._by_file: dict[str, tuple[Violation, ...]] = {}
        self._answered: set[str] = set()
        self._passed_over: set[str] = set()
        self._overall: tuple[Violation, ...] = ()
        self.is_changed = True
        """Whether its violations have changed. Whoever takes note of that sets it back."""

    def violations(self) -> Iterator[Violation]:
        yield from self._overall
        for path in sorted(self._by_file):
            yield from self._by_file[path]

    @property
    def looked_at(self) -> int:
        """The number of files that it has judged."""
        return len(self.selection.sorts) - len(self._passed_over)

    def forget(self, paths: set[str]) -> None:
        """Call this before files are judged again, and for those that have left the scope."""
        self._answered -= paths
        self._passed_over -= paths
        for path in self._by_file.keys() & paths:
            del self._by_file[path]
            self.is_changed = True

    def hear(self, paths_by_blob: Mapping[str, list[str]], answers: Mapping[str, Any]) -> None:
        """Judge some files of one sort."""
        judge = self.judge
        for blob in paths_by_blob.keys() & answers.keys():
            if judge.passes_over(answers[blob]):
                self.pass_over(paths_by_blob[blob])
                continue
            for path in paths_by_blob[blob]:
                self._answered.add(path)
                with judge.files.judging(path):
                    self._note(path, tuple(judge.judge(path, answers[blob])))
        if judge.minds_silence:
            for blob in paths_by_blob.keys() - answers.keys():
                for path in paths_by_blob[blob]:
                    with judge.files.judging(path):
                        self._note(path, tuple(judge.judge_silence(path)))

    def pass_over(self, paths: Iterable[str]) -> None:
        self._passed_over.update(paths)

    def cannot_read(self, path: str, cause: str) -> None:
        self._note(path, (unchecked(self.judge.rule.targets[0], path, cause),))

    def conclude(self) -> None:
        """Call this once the files are judged."""
        overall = tuple(self._doubts_of_scope()) or tuple(self.judge.judge_all(self.selection.sorts, self._answered))
        self.is_changed |= overall != self._overall
        self._overall = overall

    def _doubts_of_scope(self) -> Iterator[Violation]:
        """No rule holds because it has looked at nothing."""
        judge = self.judge
        target = judge.rule.targets[0]
        if empty := [place for place in judge.rule.scope if not judge.places.has_file(place)]:
            yield from (has_no_file(target, place) for place in empty)
        elif judge.NEEDS_FILES and not self.looked_at:
            yield sees_nothing(target, f"there is no {judge.READS} in its scope")
        else:
            yield from judge.judge_selection(self.selection)

    def _note(self, path: str, found: tuple[Violation, ...]) -> None:
        if found:
            self._by_file[path] = found
            self.is_changed = True
