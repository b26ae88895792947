"""Reads the files for which a question is open, each once for all its questions, and on every core."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple
lazy from concurrent.futures import BrokenExecutor

from haft.facts.answers import Answers
from haft.facts.question import Content, Question, is_binary, is_data
from haft.git.content import UNREADABLE, MissingObject, as_text, blob_id
from haft.git.worktree import WorkTree
from haft.syntax.languages import language_of
from haft.system.pool import can_share, workers

LARGEST = 1 << 26
NOT_FETCHED = "is not in this clone"
_FIRST_READ = 1 << 20
_HELD_AT_ONCE = 1 << 25
_BYTES_FOR_A_JOB = 1 << 12
"""Starting the other cores pays from a hundred jobs of about this size."""

type Questions = Collection[Question[Any]]


class Unreadable(Exception):
    """Its text says why, as the end of a sentence about the file."""


class _Job(NamedTuple):
    blob: str
    raw: bytes
    questions: Questions


class Reader:
    def __init__(self, tree: WorkTree, answers: Answers) -> None:
        self._tree = tree
        self._answers = answers
        self._unsure: set[str] = set()
        """The blobs whose answers come from a file that had changed again by the time it was read."""

    def answer(self, batches: Iterable[tuple[Mapping[str, str], Questions]]) -> dict[str, str]:
        """Put each batch's questions to its blobs, which come with a path that has them.

        Returns the blobs that cannot be read, each with the cause.
        """
        missing = [(paths, self._answers.not_asked(paths, questions), questions) for paths, questions in batches]
        wanted: dict[str, tuple[str, list[Question[Any]]]] = {}
        for paths, blobs, questions in missing:
            for blob in blobs:
                wanted.setdefault(blob, (paths[blob], []))[1].extend(self._answers.open_questions(blob, questions))
        unreadable = self._ask(wanted)
        for _, blobs, questions in missing:
            self._answers.mark_asked([blob for blob in blobs if blob not in unreadable], questions)
        return unreadable

    def forget_unsure(self) -> None:
        if self._unsure:
            self._answers.forget(self._unsure)
            self._unsure = set()

    def _ask(self, wanted: Mapping[str, tuple[str, list[Question[Any]]]]) -> dict[str, str]:
        unreadable = {}
        slow_jobs: list[_Job] = []
        held = 0
        for blob, (path, questions) in wanted.items():
            try:
                content = Content(self._read(path, blob))
            except Unreadable as error:
                unreadable[blob] = str(error)
                continue
            applying = [question for question in questions if question.may_apply(content)]
            if not any(question.IS_SLOW for question in applying):
                self._put(blob, applying, [question.answer(content) for question in applying])
                continue
            slow_jobs.append(_Job(blob, content.raw, applying))
            held += len(content.raw)
            if held > _HELD_AT_ONCE:
                self._do(slow_jobs, held)
                slow_jobs, held = [], 0
        self._do(slow_jobs, held)
        return unreadable

    def _do(self, jobs: list[_Job], size: int) -> None:
        results = None
        weight = size // _BYTES_FOR_A_JOB
        if len(jobs) > 1 and can_share(weight):
            with suppress(OSError, BrokenExecutor), workers(max(len(jobs), 100)) as work:
                results = list(work(_answers_of, jobs))
        for job, answers in zip(jobs, results or map(_answers_of, jobs), strict=True):
            self._put(job.blob, job.questions, answers)

    def _put(self, blob: str, questions: Questions, answers: list[object]) -> None:
        for question, answer in zip(questions, answers, strict=True):
            if answer is not None:
                self._answers.put(blob, question, answer)

    def _read(self, path: str, blob: str) -> bytes:
        """The file on disk is quicker to get than the blob, and serves if it has that very content."""
        if blob == UNREADABLE.blob:
            raise Unreadable("cannot be read")
        on_disk = None
        with suppress(OSError):
            on_disk = self._on_disk(path)
        if on_disk is not None and _is_blob(path, on_disk, blob):
            return _within_limit(path, on_disk)
        with suppress(MissingObject):
            return _within_limit(path, self._tree.repo.objects.blob(blob))
        if on_disk is None:
            raise Unreadable(NOT_FETCHED)
        self._unsure.add(blob)
        return _within_limit(path, on_disk)

    def _on_disk(self, path: str) -> bytes:
        """A large file that is not text is cut short."""
        start = self._tree.on_disk(path, _FIRST_READ)
        if len(start) < _FIRST_READ or _is_opaque(path, start):
            return start
        return self._tree.on_disk(path, LARGEST + 1)


def _is_opaque(path: str, content: bytes) -> bool:
    return is_data(content) if language_of(path) else is_binary(content)


def _is_blob(path: str, content: bytes, blob: str) -> bool:
    is_cut_short = len(content) > LARGEST or (len(content) == _FIRST_READ and _is_opaque(path, content))
    return is_cut_short or blob_id(content) == blob or blob_id(as_text(content)) == blob


def _within_limit(path: str, content: bytes) -> bytes:
    if _is_opaque(path, content):
        return content[:_FIRST_READ]
    if len(content) > LARGEST:
        raise Unreadable(f"is larger than {LARGEST >> 20} MiB")
    return content


def _answers_of(job: _Job) -> list[object]:
    content = Content(job.raw)
    return [question.answer(content) for question in job.questions]
