"""Finds the names of libraries in a sentence, and tells them from ordinary words."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from haft.adopt.package_names import key_of
from haft.adopt.package_words import ORDINARY

_WORD = re.compile(r"@?[A-Za-z][A-Za-z0-9]*+(?:[-_./:@][A-Za-z0-9]++)*+")
_MOST_WORDS = 4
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
        return self.key in ORDINARY


def keys_in(sentence: str) -> set[str]:
    """Whatever in a sentence could be a library's name."""
    words = list(_WORD.finditer(sentence))
    return {key for at in range(len(words)) for key, _ in _runs(sentence, words, at)} - ORDINARY


def mentions(sentence: str, is_known: Callable[[str], bool]) -> Iterator[Mention]:
    """The longest known name wins, so React Router is not React."""
    words = list(_WORD.finditer(sentence))
    taken = 0
    for at, word in enumerate(words):
        if word.start() < taken:
            continue
        known = [(key, end) for key, end in _runs(sentence, words, at) if is_known(key)]
        if known:
            key, taken = max(known, key=lambda each: each[1])
            yield _mention(sentence, key, word.start(), taken)
        elif word[0].count("/") == 1:
            # Two names may be written as one word, as in pgx/sqlc.
            for part in re.finditer(r"[^/]+", word[0]):
                if part[0][0].isupper() and is_known(key := key_of(part[0])):
                    yield _mention(sentence, key, word.start() + part.start(), word.start() + part.end())


def ends_a_phrase(sentence: str, mention: Mention) -> bool:
    """ "Use clap for the options" names a library, and "use river data" does not."""
    return bool(_ENDS_A_PHRASE.match(sentence, mention.end))


def _runs(sentence: str, words: list[re.Match[str]], at: int) -> Iterator[tuple[str, int]]:
    """The key and the end of each run of words that starts with one of them."""
    start = words[at].start()
    previous = None
    for word in words[at : at + _MOST_WORDS]:
        if previous and sentence[previous.end() : word.start()] != " ":
            return
        previous = word
        text = sentence[start : word.end()]
        yield key_of(text), word.end()
        if (bare := _ENDING.sub("", text)) != text and len(bare) > 1:
            yield key_of(bare), word.end()


def _mention(sentence: str, key: str, start: int, end: int) -> Mention:
    text = sentence[start:end]
    version = _VERSION.match(sentence, end)
    after = sentence[version.end() if version else end :]
    is_set_off = sentence[start - 1 : start] in {"`", "*", "_", "[", '"'} and after.startswith(
        ("`", "*", "_", "[", "]", '"')
    )
    is_called_so = bool(_CALLED_A_LIBRARY.match(sentence, end))
    is_marked = (is_set_off and is_called_so) if key in ORDINARY else (is_set_off or is_called_so)
    is_among_other_letters = not sentence[max(start - 2, 0) : end + 2].isascii()
    is_spelled_so = not text.replace(" ", "").isalpha() or not text.islower() or is_among_other_letters
    return Mention(
        key, start, end, version[1] if version else "", is_marked, is_marked or is_spelled_so or bool(version)
    )
