"""A record's text as the index holds it, and the sentence of it that a search has matched.

Control characters part the words that the index would take for one. They are removed again for showing.
"""

import re
from typing import NamedTuple

from haft.recall.words import HAN, HANGUL, HIRAGANA, KATAKANA

MATCH_START, MATCH_END = "\x02", "\x03"
_GAP, _PARTS_START, _PARTS_END = "\x04", "\x05", "\x06"
_OWN_CHARACTERS = "[\x00\x02-\x06]"
_UNSPACED = f"{HAN}{HIRAGANA}{KATAKANA}"
_WORD_BREAK = rf"(?<=[{_UNSPACED}])|(?=[{_UNSPACED}])|(?<=[^\W{HANGUL}])(?=[{HANGUL}])|(?<=[{HANGUL}])(?=[^\W{HANGUL}])"
_LATER_HUMPS = r"[A-Z](?<=[a-z][A-Z])[A-Za-z]{2,60}+"
_SENTENCE_END = (
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\d)[.!?][*_)\"']*+(?=\s)|[\u3002\uff01\uff1f]"
    r"|\n(?![ \t]*+[\x02\x04]*+(?:[^\W\d]|[(\"']|`(?!``)|\*\*?+\w(?![^\n]{0,30}:)|\[))|(?<=:)\n"
)
_MARKUP = r"^(?:[-*+>|] |#+ |\d+\. )+|\*\*|\[([^][]{1,200})\]\([^()\s]{0,300}\)"
_HEADING_OR_LABELS = r"(?i)#|\W*(?:tags|related|authors?|deciders|status|date)\W*:|\S{1,30}$(?<=[!-~])"
_MOST_SENTENCES = 12
_REACH = 300
"""How far a sentence is followed on each side of a match."""


class Excerpt(NamedTuple):
    sentence: str
    matched: tuple[str, ...]
    """The words in it that were asked for, as it spells them."""


def stored(text: str) -> str:
    """Each Chinese character becomes a word, and `AutoMapper` is followed by `Mapper`."""
    text = re.sub(_OWN_CHARACTERS, " ", text)
    text = re.sub(_LATER_HUMPS, _with_parts, text)
    return text if text.isascii() else re.sub(_WORD_BREAK, _GAP, text)


def _with_parts(humps: re.Match[str]) -> str:
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z][a-z]*", humps[0])
    return f"{humps[0]}{_PARTS_START}{' '.join(parts)}{_PARTS_END}"


def excerpt(title: str, body: str) -> Excerpt:
    """The sentence that has most of the words which the index has marked, or else the title."""
    best, best_rank = "", (False, 0)
    position = 0
    for _ in range(_MOST_SENTENCES):
        position = body.find(MATCH_START, position)
        if position < 0:
            break
        start, position = _sentence_around(body, position)
        written = body[start:position].strip()
        sentence = re.sub(_MARKUP, r"\1", written).strip(" |")
        is_prose = MATCH_START in sentence and not re.match(_HEADING_OR_LABELS, written)
        if (rank := (is_prose, _distinct(sentence))) > best_rank:
            best, best_rank = sentence, rank
    if MATCH_START in title and not best_rank[0]:
        best = title
    return Excerpt(_as_written(best or title), _marked(best))


def _distinct(sentence: str) -> int:
    """How many different words are marked, where the forms of one word mostly count once."""
    return len({word.lower()[:4] for word in _marked(sentence)})


def _sentence_around(text: str, position: int) -> tuple[int, int]:
    line_start = text.rfind("\n", 0, position) + 1
    if text.startswith("#", line_start) and 0 <= (line_end := text.find("\n", position)) < line_start + _REACH:
        return line_start, line_end
    start, limit = max(position - _REACH, 0), position + _REACH
    for end in re.compile(_SENTENCE_END).finditer(text, start, limit):
        if end.start() >= position:
            return start, end.end()
        start = end.end()
    return start, limit


def _marked(text: str) -> tuple[str, ...]:
    marked = re.findall(f"{MATCH_START}([^{MATCH_END}{_PARTS_START}]+)", text)
    return tuple(dict.fromkeys(word.replace(_GAP, "") for word in marked))


def _as_written(text: str) -> str:
    added = f"{_PARTS_START}[^{_PARTS_END}]*+|^[^{_PARTS_START}{_PARTS_END}]*+{_PARTS_END}|{_OWN_CHARACTERS}"
    return " ".join(re.sub(added, "", text).split())
