"""Finds the names of libraries in a sentence, and tells them from ordinary words."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from haft.adopt.package_names import key_of, letters
from haft.adopt.package_words import ALIASES, OFTEN_CHOSEN, ORDINARY

_WORD = re.compile(r"@?[A-Za-z][A-Za-z0-9]*+(?:[-_./:@][A-Za-z0-9]++)*+")
_MOST_WORDS = 4
_CLOSERS = ("`", "*", "_", "[", "]", '"')
_JOINS_NO_NAME = frozenset({"a", "an", "the", "and", "of", "to", "is", "we", "will", "use", "in", "be", "that"})
_ENDING = re.compile(r"(?i)(?:\.?js|[-.](?:py|rs|rb|go|net)|-(?:based|managed|backed|powered|driven))$")
_VERSION = re.compile(r"[`*]* v?(\d{1,2}(?:\.\d+){0,2})(?:\.x|\+)?(?![A-Za-z0-9%-]|\.\d)")
_CALLED_A_LIBRARY = re.compile(
    r"(?i)[`*_\]\"']* (?:library|crate|gem|package|framework|dependency|라이브러리|ライブラリ|库)"
)
_ENDS_A_PHRASE = re.compile(
    r"(?i)[^A-Za-z]*$|\s*[^\sA-Za-z]| "
    r"(?:for|as|to|instead|rather|over|and|with|in|on|will|is|because|library|crate|gem|package|framework|tool|v\d"
    r"|für|als|pour|comme|para|como|per|voor)\b"
)


class Mention(NamedTuple):
    key: str
    start: int
    end: int
    version: str
    is_marked: bool
    """It is set off as code, in bold or as a link, or is called a library."""
    looks_like_a_name: bool

    @property
    def is_ordinary(self) -> bool:
        return self.key in ORDINARY or self.key.removesuffix("s") in ORDINARY


def keys_in(sentence: str) -> set[str]:
    """Whatever in a sentence could be a library's name."""
    keys = {key for _, runs in _runs(sentence) for key, _ in runs}
    is_of_libraries = bool(_CALLED_A_LIBRARY.search(sentence))
    return {
        key
        for key in keys
        if key not in ORDINARY or key in OFTEN_CHOSEN or (is_of_libraries and f"`{key}`" in sentence)
    }


def mentions(sentence: str, is_known: Callable[[str], bool]) -> Iterator[Mention]:
    """The longest known name wins, so React Router is not React."""
    taken = 0
    for word, runs in _runs(sentence):
        if word.start() < taken:
            continue
        if known := [(key, end) for key, end in runs if is_known(key)]:
            key, taken = max(known, key=lambda each: each[1])
            yield _mention(sentence, key, word.start(), taken)
        elif word[0].count("/") == 1:
            # Two names may be written as one word, as in Serilog/Seq.
            for part in re.finditer(r"[^/]+", word[0]):
                if part[0][0].isupper() and is_known(key := key_of(part[0])):
                    yield _mention(sentence, key, word.start() + part.start(), word.start() + part.end())


def ends_a_phrase(sentence: str, mention: Mention) -> bool:
    """ "Use clap for the options" names a library, and "use river data" does not."""
    return bool(_ENDS_A_PHRASE.match(sentence, mention.end))


@cache
def _runs(sentence: str) -> list[tuple[re.Match[str], list[tuple[str, int]]]]:
    """Each word, with the key and the end of each run of words that starts with it."""
    found = []
    following: list[tuple[str, int]] = []
    next_start = -1
    for word in reversed(list(_WORD.finditer(sentence))):
        whole, *bare = _spellings(word[0])
        is_joined = next_start == word.end() + 1 and sentence[word.end()] == " " and whole not in _JOINS_NO_NAME
        longer = [(whole + key, end) for key, end in following[: _MOST_WORDS - 1]] if is_joined else []
        following = [(key, word.end()) for key in (whole, *bare)] + longer
        next_start = word.start()
        found.append((word, [(ALIASES.get(key, key), end) for key, end in following]))
    return found[::-1]


@cache
def _spellings(word: str) -> tuple[str, ...]:
    bare = _ENDING.sub("", word)
    return (letters(word), letters(bare)) if bare != word and len(bare) > 1 else (letters(word),)


def _mention(sentence: str, key: str, start: int, end: int) -> Mention:
    text = sentence[start:end]
    version = _VERSION.match(sentence, end)
    after = sentence[version.end() if version else end :]
    is_closed = after.startswith(_CLOSERS) or sentence.startswith(_CLOSERS, end)
    is_set_off = sentence[start - 1 : start] in {"`", "*", "_", "[", '"'} and is_closed
    is_called_so = bool(_CALLED_A_LIBRARY.match(sentence, end))
    is_marked = (is_set_off and is_called_so) if key in ORDINARY else (is_set_off or is_called_so)
    is_among_other_letters = not sentence[max(start - 2, 0) : end + 2].isascii()
    is_spelled_so = not text.replace(" ", "").isalpha() or not text.islower() or is_among_other_letters
    return Mention(
        key, start, end, version[1] if version else "", is_marked, is_marked or is_spelled_so or bool(version)
    )
