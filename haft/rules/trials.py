"""Keeps the trials of a set of rules current, at a cost that follows what has changed."""

from collections.abc import Callable, Collection, Iterator, Set
from typing import Any, NamedTuple

from haft.facts.files import Files
from haft.facts.question import Question
from haft.facts.reader import NOT_FETCHED
from haft.git.survey import UNREAD
from haft.records.model import Rule
from haft.rules.judge import judge_for
from haft.rules.places import Places
from haft.rules.scope import Scope, Selection, Sorter
from haft.rules.trial import Trial


class _Batch(NamedTuple):
    """Files of one sort, and the trials that have a question for them."""

    questions: dict[Trial, Question[Any] | None]
    paths_by_blob: dict[str, list[str]]
    sources: dict[str, str]
    """For each blob, a path to read it from."""
    without_content: list[str]
    """Submodules, and links that lead to no file or to one that is judged anyway."""

    @property
    def asked(self) -> set[Question[Any]]:
        return {question for question in self.questions.values() if question is not None}


class Trials:
    """In the daemon a read can raise CallerNeeded. What is left to do is kept, so `run` can be called again."""

    def __init__(self, files: Files, is_adr: Callable[[str], bool]) -> None:
        self.files = files
        self._is_adr = is_adr
        self._places = Places(files.tree)
        self._selections: dict[tuple[Scope, Sorter], Selection] = {}
        self.by_terms: dict[Rule, Trial] = {}
        self._new: set[Trial] = set()
        self._to_judge: dict[Selection, set[str]] = {}
        self._has_other_files = False
        self._has_changes = False
        self.not_fetched: set[str] = set()
        """The files in some scope whose content a partial clone lacks."""

    def set_rules(self, rules: Set[Rule]) -> None:
        """`rules` are the terms alone, so that equal rules of several decisions are judged once."""
        self.by_terms = {terms: trial for terms, trial in self.by_terms.items() if terms in rules}
        for terms in rules - self.by_terms.keys():
            self.by_terms[terms] = trial = self._open(terms)
            self._new.add(trial)
        used = {trial.selection for trial in self.by_terms.values()}
        self._selections = {key: each for key, each in self._selections.items() if each in used}

    def take(self, changed: Set[str], added_or_removed: Set[str]) -> None:
        """`changed` has every file that may be different, and each that has become an ADR or has stopped being one."""
        self._places.update(added_or_removed)
        self._has_other_files |= bool(added_or_removed)
        self._has_changes |= bool(changed)
        outdated = self.files.update(changed, added_or_removed)
        for selection in self._selections.values():
            if touched := selection.update(changed) | (selection.sorts.keys() & outdated):
                self._to_judge.setdefault(selection, set()).update(touched)

    def take_fetched(self) -> set[str]:
        """The files to try again, once a partial clone has fetched some. No event tells of that."""
        tree = self.files.tree
        sample = next(iter(self.not_fetched), None)
        if sample is None or ((blob := tree.files.get(sample)) and not tree.repo.objects.has(blob)):
            return set()
        lacking, self.not_fetched = self.not_fetched, set()
        return lacking

    def run(self) -> None:
        """Judge whatever is new or outdated."""
        self._replace_outdated()
        work = self._work()
        batches = [batch for trials, paths in work for batch in self._batches(trials, paths)]
        unreadable = self.files.reader.answer((batch.sources, batch.asked) for batch in batches)
        for trials, paths in work:
            for trial in trials:
                trial.forget(paths)
        for batch in batches:
            self._hear(batch, unreadable)
        judged = (trial for trials, _ in work for trial in trials)
        for trial in self.by_terms.values() if self._has_other_files else judged:
            trial.conclude()
        self._new, self._to_judge, self._has_other_files = set(), {}, False

    def _replace_outdated(self) -> None:
        for terms, trial in list(self.by_terms.items()) if self._has_changes else ():
            if trial.judge.is_outdated():
                self.by_terms[terms] = self._open(terms)
                self._new.add(self.by_terms[terms])
                self.set_rules(set(self.by_terms))
        self._has_changes = False

    def _open(self, terms: Rule) -> Trial:
        judge = judge_for(terms, self.files, self._places)
        key = judge.scope(), type(judge).sort_of
        if key not in self._selections:
            self._selections[key] = Selection(*key, self.files.tree, self._is_adr)
        return Trial(judge, self._selections[key])

    def _work(self) -> list[tuple[list[Trial], set[str]]]:
        """The trials that share their files to judge: a new one has all in its scope, and any other the changed."""
        groups: dict[tuple[Selection, bool], list[Trial]] = {}
        for trial in self.by_terms.values() if self._new or self._to_judge else ():
            is_new = trial in self._new
            if is_new or trial.selection in self._to_judge:
                groups.setdefault((trial.selection, is_new), []).append(trial)
        work = []
        for (selection, is_new), trials in groups.items():
            changed = self._to_judge.get(selection, set())
            work.append((trials, changed.union(selection.sorts) if is_new else changed))
        return work

    def _batches(self, trials: list[Trial], paths: set[str]) -> Iterator[_Batch]:
        sorts = trials[0].selection.sorts
        by_sort: dict[str, list[str]] = {}
        for path in sorts.keys() & paths:
            by_sort.setdefault(sorts[path], []).append(path)
        for sort, paths_of_sort in by_sort.items():
            batch = _Batch({trial: trial.judge.question(sort) for trial in trials}, {}, {}, [])
            if batch.asked:
                self._find_blobs(batch, paths_of_sort, sorts)
            else:
                batch.paths_by_blob[""] = paths_of_sort
            yield batch

    def _find_blobs(self, batch: _Batch, paths: list[str], in_scope: Collection[str]) -> None:
        tree, links = self.files.tree, self.files.links
        for path in paths:
            source = self._behind_link(path, in_scope) if path in links else path
            blob = tree.files.get(source)
            if blob == UNREAD and (version := tree.version(source)):
                blob = version.blob
            if blob and source not in tree.submodules:
                batch.paths_by_blob.setdefault(blob, []).append(path)
                batch.sources[blob] = source
            else:
                batch.without_content.append(path)

    def _behind_link(self, link: str, in_scope: Collection[str]) -> str:
        """A link stands for the file that it leads to, unless that is judged under its own path. Otherwise ""."""
        with self.files.judging(link):
            real = self.files.real(link)
        return "" if real in in_scope else real

    def _hear(self, batch: _Batch, unreadable: dict[str, str]) -> None:
        lost = {blob: batch.paths_by_blob.pop(blob) for blob in unreadable.keys() & batch.paths_by_blob.keys()}
        for trial, question in batch.questions.items():
            trial.hear(batch.paths_by_blob, {} if question is None else self.files.answers.to(question))
            trial.pass_over(batch.without_content)
            for blob, paths in lost.items():
                for path in paths:
                    trial.cannot_read(path, unreadable[blob])
        self.not_fetched.update(batch.sources[blob] for blob in lost if unreadable[blob] == NOT_FETCHED)
