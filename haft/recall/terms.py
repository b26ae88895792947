"""Chooses what to ask the index for a question. Only its words count, so nothing in it is an operator."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from haft.recall.words import is_korean, is_unspaced, words_of

_MOST_WORDS = 400
_MOST_POSTINGS = 30_000
"""Scoring costs about a microsecond for each record that has a word. The rarest words go first."""
_COMMON_SHARE = 3
"""A word is common if one record in so many has it."""
_FEWEST_FOR_COMMON = 8
"""A word that fewer records have is not common, however small the index is."""
_FEW_WORDS, _MOST_WORDS_COMPLETED = 3, 12
_MOST_COMPLETIONS = 8
_COUNT = "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)"
_STEMS_BETWEEN = "SELECT term FROM stems WHERE term > ? AND term < ? ORDER BY doc DESC, term LIMIT ?"


class Terms(NamedTuple):
    """Phrases in the query language of FTS5."""

    whole: list[str]
    completed: list[str]
    """For the longer words that the question's words begin."""


def choose(db: sqlite3.Connection, question: str) -> Terms:
    words = words_of(question)
    asked = (words.telling or words.weak)[:_MOST_WORDS]
    if not asked:
        all_of_them = " AND ".join(map(_phrase, words.grammar[:_MOST_WORDS]))
        return Terms([_in_title(f"({all_of_them})")] if all_of_them else [], [])
    counter = _Counter(db)
    whole = [_term(counter, word) for word in asked]
    completed = list(_completions(db, asked))
    if all(map(counter.is_common, whole)):
        # Nothing else was asked for, so these are what the user wants.
        return Terms(counter.affordable(whole), counter.affordable(counter.telling(completed)))
    return Terms(counter.affordable(counter.telling(whole)), counter.affordable(counter.telling(completed)))


class _Counter:
    """How many records have a term. It stops counting where a term is common."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._records: int = db.execute("SELECT count(*) FROM files").fetchone()[0]
        self._common = max(self._records // _COMMON_SHARE, _FEWEST_FOR_COMMON)
        self._counts: dict[str, int] = {}

    def count(self, term: str) -> int:
        if term not in self._counts:
            self._counts[term] = self._db.execute(_COUNT, [term, self._common]).fetchone()[0]
        return self._counts[term]

    def is_common(self, term: str) -> bool:
        return self.count(term) == self._common

    def telling(self, terms: list[str]) -> list[str]:
        """A word that is common in the texts still tells where it is in a title."""
        narrowed = (_in_title(term) if self.is_common(term) else term for term in terms)
        return [term for term in narrowed if self.count(term) and not self.is_common(term)]

    def affordable(self, terms: list[str]) -> list[str]:
        kept, postings = list[str](), 0
        for term in sorted(terms, key=self.count):
            postings += self._records if self.is_common(term) else self.count(term)
            if kept and postings > _MOST_POSTINGS:
                break
            kept.append(term)
        return kept


def _term(counter: _Counter, word: str) -> str:
    if not is_korean(word):
        return _phrase(word)
    if len(word) == 1:
        # Too many words begin with any one syllable, so it is taken only with a particle.
        forms = (_phrase(word + particle) for particle in ("", *"은는이가을를의에로과와도", "으로"))
        return f"({' OR '.join(forms)})"
    # Korean may write a compound with or without a space.
    spaced = (f"{word[:cut]} {word[cut:]}" for cut in range(2, min(len(word) - 1, 6)))
    spellings = (_phrase(each) + "*" for each in (word, *spaced))
    return next((each for each in spellings if counter.count(each)), _phrase(word))


def _completions(db: sqlite3.Connection, words: list[str]) -> Iterator[str]:
    """The longer a question is, the less likely a word in it is cut short, and the more chance matches there are."""
    if len(words) > _MOST_WORDS_COMPLETED:
        return
    shortest = 3 if len(words) <= _FEW_WORDS else 4
    for word in words:
        if len(word) < shortest or word[-1].isdigit() or is_korean(word) or is_unspaced(word):
            continue
        if not word.isascii():
            yield _phrase(word) + "*"
            continue
        # FTS5 would stem a prefix first, and so find "redirect" for "redis". The stems are looked up instead.
        is_plural = len(word) > 4 and word[-1] == "s" and word[-2] not in "aeious"
        start = word[:-1] if is_plural else word
        stems = [stem for (stem,) in db.execute(_STEMS_BETWEEN, [start, start + "\U0010ffff", _MOST_COMPLETIONS])]
        for stem in stems:
            if not any(stem != other and stem.startswith(other) for other in stems):
                yield _phrase(stem) + "*"


def _phrase(word: str) -> str:
    return '"' + (" ".join(word) if is_unspaced(word) else word) + '"'


def _in_title(term: str) -> str:
    return f"title: {term}"
