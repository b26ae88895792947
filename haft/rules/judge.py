"""The interface of a kind of rule."""

from collections.abc import Collection, Iterable
from importlib import import_module
from typing import Any, ClassVar

from haft.facts.files import Files
from haft.facts.question import Question
from haft.records.model import Rule, Subject
from haft.rules.places import Places
from haft.rules.scope import Scope, Selection
from haft.rules.violation import Violation

_JUDGES = {
    Subject.IMPORT: "imports.ImportJudge",
    Subject.LAYERS: "layers.LayersJudge",
    Subject.CALL: "calls.CallJudge",
    Subject.TEXT: "text.TextJudge",
    Subject.PATTERN: "text.TextJudge",
    Subject.DEPENDENCY: "dependencies.DependencyJudge",
    Subject.PATH: "paths.PathJudge",
    Subject.VALUE: "values.ValueJudge",
}


class Judge[Answer]:
    """Judges one rule. It puts one question to each file in scope, and is told the answers.

    It keeps no state of its own. To look at any other file it uses `files`, so it is asked again when that changes.
    """

    READS: ClassVar[str] = "file"
    """What the files that it can read are called."""
    NEEDS_FILES: ClassVar[bool] = True
    """Whether the rule is unchecked while its scope has no such file."""

    def __init__(self, rule: Rule, files: Files, places: Places) -> None:
        self.rule = rule
        self.files = files
        self.places = places

    @staticmethod
    def sort_of(path: str) -> str | None:
        """The sort of a file, such as its language, or None for one that it cannot read."""
        raise NotImplementedError

    def scope(self) -> Scope:
        return Scope.of(self.rule)

    def is_about(self, path: str) -> bool:
        """Whether the rule says anything about a file that is in its scope."""
        return True

    def is_outdated(self) -> bool:
        """Whether its scope or its questions came from files that have changed. Then a new judge starts afresh."""
        return False

    def question(self, sort: str) -> Question[Answer] | None:
        """What to ask each file of one sort. With None, no such file is read."""
        return None

    def passes_over(self, answer: Answer) -> bool:
        """Whether the answer shows that the file is not one that it can read after all."""
        return False

    def judge(self, path: str, answer: Answer) -> Iterable[Violation]:
        return ()

    @property
    def minds_silence(self) -> bool:
        """Whether `judge_silence` is to be called for each file with no answer."""
        return self.rule.kind.requires

    def judge_silence(self, path: str) -> Iterable[Violation]:
        return ()

    def judge_selection(self, selection: Selection) -> Iterable[Violation]:
        """What is wrong with a rule for the sorts of files in its scope. It is called as often as `judge_all`."""
        return ()

    def judge_all(self, paths: Collection[str], answered: Collection[str]) -> Iterable[Violation]:
        """What no one file is at fault for. `paths` are those in scope, and `answered` those that had an answer.

        It is called again whenever a file comes or goes, or one in scope is judged, so it has to be quick.
        """
        return ()


def judge_for(rule: Rule, files: Files, places: Places) -> Judge[Any]:
    module, _, name = _JUDGES[rule.kind.subject].partition(".")
    kind: type[Judge[Any]] = getattr(import_module(f"haft.rules.kinds.{module}"), name)
    return kind(rule, files, places)
