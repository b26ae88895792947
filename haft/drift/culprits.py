"""The commits that caused a drift."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from haft.drift.compare import Comparison, Source
from haft.drift.contents import Contents
from haft.drift.judge import is_narrow
from haft.drift.subjects import path_of, split
from haft.git import log
from haft.git.ancestry import Ancestry
from haft.git.content import Version, stored
from haft.git.log import Commit, Edit
from haft.records.model import Entry
lazy from haft.drift import lines, uses
lazy from haft.syntax.uses.model import differing, digests

MOST = 20
_MOST_SEARCHED = 50
"""Of a file's edits since its baseline, only so many of the newest are looked at."""


class Question(NamedTuple):
    """All that the answer depends on, HEAD aside. Decisions that share a baseline ask the same one."""

    key: str
    entries: tuple[Entry, ...]
    is_cosmetic: bool
    since: int
    """When the baseline was recorded, if it was."""

    @property
    def baselines(self) -> set[str]:
        return {entry.blob for entry in self.entries} or {""}


type _Answers = dict[Question, tuple[Commit, ...]]


class Culprits:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._tree = contents.tree
        self._last: tuple[str, _Answers] = ("", {})

    def find(self, questions: Mapping[Question, Comparison]) -> _Answers:
        head = self._tree.head()
        # Git simplifies the history by all the paths together, so only the very same questions have the same answers.
        if self._last[0] != head or self._last[1].keys() != questions.keys():
            recent = self._edits(head, questions) if head else log.Recent({}, "")
            commits = (edit.commit.id for own in recent.edits.values() for edit in own[:_MOST_SEARCHED])
            ancestry, later = Ancestry(self._tree.repo, head, recent.before, commits), {}
            for question, comparison in questions.items():
                edits = recent.edits.get(path_of(question.key), [])[:_MOST_SEARCHED]
                found = self._since_baseline(question, comparison, edits, ancestry) if edits else []
                later[question] = self._unaccepted(question, comparison, edits) if found is None else found
            self._contents.read_ahead({file for each in later.items() for file in _compared(*each)})
            self._last = head, {question: self._answer(question, edits) for question, edits in later.items()}
        return self._last[1]

    def _edits(self, head: str, questions: Iterable[Question]) -> log.Recent:
        """Each file's edits, the newest first, at least as far back as its baselines."""
        repo, sought = self._tree.repo, dict[str, set[str]]()
        for question in questions:
            path = path_of(question.key)
            if question.baselines != {repo.objects.file(head, path)}:
                sought.setdefault(path, set()).update(question.baselines)

        def is_enough(path: str, edits: Sequence[Edit]) -> bool:
            sought[path] -= _reached(edits[-1])
            return not sought[path] or len(edits) >= _MOST_SEARCHED

        found = log.recent_edits(repo, head, list(sought), is_enough, with_branches=True)
        # The boundary of a shallow clone seems to add every file.
        for own in found.edits.values():
            own[:] = [each for each in own if not repo.objects.is_cut(each.commit.id)]
        return found

    def _answer(self, question: Question, later: Sequence[Edit]) -> tuple[Commit, ...]:
        path, symbol = split(question.key)

        def is_material(edit: Edit) -> bool:
            old, new = stored(edit.old), stored(edit.new)
            return not self._contents.mean_the_same(path, symbol, old, new, is_narrow=is_narrow(question.entries))

        # A merge is named only if the change was made in it.
        for among in ([edit for edit in later if not edit.is_merge], later):
            if named := list(islice((edit for edit in among if question.is_cosmetic or is_material(edit)), MOST)):
                return tuple(edit.commit for edit in named)
        return ()

    def _since_baseline(
        self, question: Question, comparison: Comparison, edits: Sequence[Edit], ancestry: Ancestry
    ) -> list[Edit] | None:
        """The edits that the newest commit with the baseline's content lacks, or None if there is no such commit."""
        baselines, objects = question.baselines, self._tree.repo.objects

        def is_clean(blob: str) -> bool:
            drift = comparison.judge(question.key, stored(blob))
            return not drift or not drift.is_error

        last = next((edit for edit in edits if baselines & _reached(edit)), None)
        is_included = last is not None and last.new not in baselines
        # A formatter may have run over what was accepted, or branches that each have a review were merged.
        may_differ = comparison.source is not Source.HISTORY and (last is None or len(baselines) > 1)
        if may_differ and (clean := next((e for e in edits if is_clean(e.new)), None)):
            last, is_included = clean, False
        if last is None:
            return None
        newer = list(edits[: edits.index(last) + is_included])
        if not any(edit.is_merge for edit in newer):
            return newer
        known = objects.parents(last.commit.id) if is_included else [last.commit.id]
        known += [edit.commit.id for edit in edits if edit.new in baselines]
        return [edit for edit in edits if not ancestry.has(known, edit.commit.id)]

    def _unaccepted(self, question: Question, comparison: Comparison, edits: Sequence[Edit]) -> list[Edit]:
        """For a baseline that was never committed as it was, or has been rebased since."""
        accepted, earlier = comparison.accepted_lines(question.key), comparison.recorded_blobs(question.key)
        later = [edit for edit in takewhile(lambda edit: edit.new not in earlier, edits) if edit.time >= question.since]
        if not accepted or not later:
            return later
        goal, present = Counter(accepted), self._lines(question.key, edits[0].new)

        reviewed = comparison.recorded_at(question.key)

        def is_accepted(edit: Edit) -> bool:
            """Each line that it added is among the accepted ones, and none that it removed.

            Before the review, a line may also have been added and then overwritten.
            """
            old, new = self._lines(question.key, edit.old), self._lines(question.key, edit.new)
            lasting = new & present if edit.time <= reviewed else new
            is_added = all(goal[line] >= lasting[line] for line in new - old)
            is_removed = all(goal[line] <= new[line] for line in old - new)
            helpers = self._helpers_accepted(question, edit, edits[0], is_before_review=edit.time <= reviewed)
            return (old != new or bool(helpers)) and is_added and is_removed and all(helpers)

        return [edit for edit in later if not is_accepted(edit)]

    def _helpers_accepted(self, question: Question, edit: Edit, newest: Edit, *, is_before_review: bool) -> list[bool]:
        """For each name that a symbol uses and that an edit changed, whether a review has taken that change."""
        symbol = split(question.key)[1]
        if not symbol or is_narrow(question.entries):
            return []
        old, new, present = (self._uses(question.key, blob) for blob in (edit.old, edit.new, newest.new))
        goals = [uses.of_entry(self._contents, entry, symbol) or {} for entry in question.entries if entry.blob]
        return [
            any(goal.get(name) == new.get(name) for goal in goals)
            or (is_before_review and new.get(name) != present.get(name))
            for name in differing(old, new)
        ]

    def _uses(self, key: str, blob: str) -> dict[str, str]:
        path, symbol = split(key)
        return digests((blob and self._contents.uses(path, Version(blob), symbol)) or {})

    def _lines(self, key: str, blob: str) -> Counter[str]:
        path, symbol = split(key)
        return Counter(lines.hash_lines(self._contents.text(path, Version(blob), symbol) if blob else b""))


def _compared(question: Question, later: Sequence[Edit]) -> Iterator[tuple[str, str]]:
    """The versions that the answer is sure to need parsed."""
    for edit in () if question.is_cosmetic else islice((edit for edit in later if not edit.is_merge), MOST):
        if edit.old and edit.new:
            yield from ((path_of(question.key), blob) for blob in (edit.old, edit.new))


def _reached(edit: Edit) -> set[str]:
    """A merge comes before the commits that it brought, so that it started from a baseline ends nothing."""
    return {edit.new} if edit.is_merge else {edit.new, edit.old}
