"""Rules about which files there are."""

from collections.abc import Collection, Iterator

from haft.drift.glob import is_pattern
from haft.records.set_aside import is_set_aside
from haft.rules.judge import Judge
from haft.rules.places import covers
from haft.rules.scope import Scope
from haft.rules.sentences import where
from haft.rules.violation import NO_FILE, Violation, broken


class PathJudge(Judge[None]):
    NEEDS_FILES = False

    @staticmethod
    def sort_of(path: str) -> str:
        return "file"

    def scope(self) -> Scope:
        return Scope(self.rule.scope or tuple(map(self._place_of, self.rule.targets)), self.rule.exceptions)

    def is_about(self, path: str) -> bool:
        return any(self._matches(target, path) for target in self.rule.targets)

    @property
    def minds_silence(self) -> bool:
        return not self.rule.kind.requires

    def judge_silence(self, path: str) -> Iterator[Violation]:
        for target in self.rule.targets:
            if self._matches(target, path):
                yield from broken(target, path, [(1, "exists" if target == path else f"matches {target}")])

    def judge_all(self, paths: Collection[str], answered: Collection[str]) -> Iterator[Violation]:
        for target in self.rule.targets if self.rule.kind.requires else ():
            if not self._exists(target, paths):
                yield from broken(target, NO_FILE, [(1, f"no file{where(self.rule)} matches {target}")])

    def _exists(self, target: str, paths: Collection[str]) -> bool:
        # An ADR is in no scope, and its folder is there all the same.
        if not (self.rule.scope or self.rule.exceptions or is_pattern(target)):
            return self.places.has_file(target)
        return any(self._matches(target, path) for path in paths)

    def _matches(self, target: str, path: str) -> bool:
        if not covers(self._place_of(target), path):
            return False
        # Someone who names `vendor/` or `**/*.min.js` means those very files.
        is_named = not is_pattern(target) or is_set_aside(target.removeprefix("**/"))
        return bool(self.rule.scope) or is_named or not is_set_aside(path)

    def _place_of(self, target: str) -> str:
        """To forbid `*.pem` is to forbid it at any depth, as in .gitignore. Below an `in`, any name is read so."""
        is_a_name = "/" not in target.rstrip("/")
        if is_a_name and (self.rule.scope or (_is_wildcard(target) and not self.rule.kind.requires)):
            return f"**/{target}"
        return target


def _is_wildcard(name: str) -> bool:
    """Braces alone only list some plain names."""
    return "*" in name or "?" in name
