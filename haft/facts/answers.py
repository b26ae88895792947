"""The answers to questions about contents, by blob id. They last from one run to the next."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Raw, Struct

from haft import cache
from haft.facts.question import Question

_FILE = "facts"
_SPARE_QUESTIONS = 200
"""How many questions that nobody asks now are kept, for the rules of other branches."""
_SPARE_BLOBS = 1000


class _Stored(Struct, array_like=True):
    answers: dict[str, Raw]
    """By the question's `repr`, in the order of the bits."""
    asked: list[tuple[str, list[str]]]
    """The blobs that were asked each set of questions. A set is a number in hex, with a bit for each question."""


class Answers:
    """Most answers are None. So this keeps which questions each blob was asked, and only the other answers."""

    def __init__(self, cache_dir: str) -> None:
        self._cache_dir = cache_dir
        stored = cache.load(cache_dir, _FILE, _Stored) or _Stored({}, [])
        self._encoded = stored.answers
        self._bits = {name: 1 << number for number, name in enumerate(stored.answers)}
        self._decoded: dict[Question[Any], tuple[int, dict[str, Any]]] = {}
        self._asked: dict[str, int] = {}
        for bits, blobs in stored.asked:
            self._asked |= dict.fromkeys(blobs, int(bits, 16))
        self._is_changed = False

    def to[Answer](self, question: Question[Answer]) -> Mapping[str, Answer]:
        """The answers that are not None, by blob."""
        return self._entry(question)[1]

    def not_asked(self, blobs: Iterable[str], questions: Collection[Question[Any]]) -> list[str]:
        """Those of the blobs for which one of the questions is open."""
        wanted = self._bits_of(questions)
        asked = self._asked
        return [blob for blob in blobs if asked.get(blob, 0) & wanted != wanted]

    def open_questions(self, blob: str, questions: Collection[Question[Any]]) -> Collection[Question[Any]]:
        if not (asked := self._asked.get(blob)):
            return questions
        return [question for question in questions if not asked & self._entry(question)[0]]

    def put(self, blob: str, question: Question[Any], answer: object) -> None:
        self._entry(question)[1][blob] = answer

    def mark_asked(self, blobs: Collection[str], questions: Collection[Question[Any]]) -> None:
        """Call this once their answers are put. Any other answer is None from then on."""
        bits = self._bits_of(questions)
        for blob in blobs:
            self._asked[blob] = self._asked.get(blob, 0) | bits
        self._is_changed |= bool(blobs)

    def forget(self, blobs: Iterable[str]) -> None:
        gone = {blob for blob in blobs if self._asked.pop(blob, None) is not None}
        for _, answers in self._decoded.values():
            for blob in answers.keys() & gone:
                del answers[blob]

    def prune(self, present: Collection[str]) -> None:
        """Once the past versions of files outnumber the present ones, drop them."""
        if len(self._asked) > 2 * len(present) + _SPARE_BLOBS:
            self.forget(self._asked.keys() - set(present))
            self._keep_only({repr(question) for question in self._decoded})

    def save(self) -> None:
        if not self._is_changed:
            return
        self._is_changed = False
        if len(self._bits) > len(self._decoded) + _SPARE_QUESTIONS:
            self._keep_only({repr(question) for question in self._decoded})
        blobs_by_bits: dict[int, list[str]] = {}
        for blob, bits in self._asked.items():
            blobs_by_bits.setdefault(bits, []).append(blob)
        asked = [(f"{bits:x}", blobs) for bits, blobs in blobs_by_bits.items()]
        encoded = dict(self._encoded)
        with suppress(UnicodeEncodeError):  # An answer that quotes bytes which are not UTF-8 is worked out each time.
            for question, (_, answers) in self._decoded.items():
                encoded[repr(question)] = Raw(msgspec.msgpack.encode(answers))
            cache.save(self._cache_dir, _FILE, _Stored({name: encoded[name] for name in self._bits}, asked))

    def _bits_of(self, questions: Collection[Question[Any]]) -> int:
        return sum({self._entry(question)[0] for question in questions})

    def _entry(self, question: Question[Any]) -> tuple[int, dict[str, Any]]:
        """A question's bit, and its answers. They are decoded at their first use."""
        if question not in self._decoded:
            name = repr(question)
            answers = {}
            if name in self._encoded:
                kind = dict.__class_getitem__((str, question.ANSWER))
                answers = msgspec.msgpack.decode(self._encoded.pop(name), type=kind)
            self._decoded[question] = self._bits.setdefault(name, 1 << len(self._bits)), answers
        return self._decoded[question]

    def _keep_only(self, names: Collection[str]) -> None:
        """Drop the other questions, and number the bits anew."""
        kept = [name for name in self._bits if name in names]
        old_bits, self._bits = self._bits, {name: 1 << number for number, name in enumerate(kept)}
        renumbered = {
            bits: sum(self._bits[name] for name in kept if bits & old_bits[name]) for bits in set(self._asked.values())
        }
        self._asked = {blob: renumbered[bits] for blob, bits in self._asked.items()}
        self._encoded = {}
        self._decoded = {
            question: (self._bits[repr(question)], answers) for question, (_, answers) in self._decoded.items()
        }
