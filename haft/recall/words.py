"""Cuts a question or a title into the words that say what it is about."""

import re
from itertools import pairwise
from typing import NamedTuple

HAN, HIRAGANA, KATAKANA, HANGUL = "\u3400-\u9fff", "\u3040-\u309f", "\u30a0-\u30ff", "\uac00-\ud7a3"

_GRAMMAR = frozenset(
    """a about after again all also am an and any anything are aren as at be because been before being both but by can
    could couldn d did didn do does doesn doing don each ever for from had has have he here how i if in instead into is
    isn it its just ll m may me might more most much must my no nor not now of on only or other our ours over rather re
    s shall she should shouldn so some something still such t than that the their them then there these they this those
    to too us ve very via vs was wasn we were what when where whether which while who whom whose why will with without
    would wouldn you your
    왜 어떤 어떻게 어디 언제 무엇 무슨 누가 우리 저희 이것 그것 그리고 또는 대한 대해 위한 위해 대신 때 것
    수 및 등 이 그 안 한다 했다 된다 있다 없다 않는다 않았나 않나요 하나요 했나요 있나요 인가요""".split()  # noqa: SIM905
)
_OF_ANY_DECISION = frozenset(
    """accepted adopt adopted adr adrs approach choice choose chose chosen consequences consider considered context
    decide decided decides deciding decision decisions get go going got keep made make makes need needed needs new one
    option options pick picked reason reasons status take taken thing things took use used uses using want wanted way
    결정 사용 선택 이유 도입 채택 적용 쓰나요 쓴다 쓰는""".split()  # noqa: SIM905
)
_CHINESE_GRAMMAR = (
    "为什么|為什麼|什么|什麼|怎么样|怎么|怎麼|如何|我们|我們|是否|哪些|哪个|这个|那个|关于|(?<!目)的|[了吗嗎呢吧是]"
)
_CHINESE_OF_ANY_DECISION = "使用|采用|採用|决定|決定|决策|決策|选择|選擇|考虑|需要|应该|可以|理由"
_KOREAN_ENDING = (
    "(?:[하되](?:는|고|지|며|면|여|기|기로|나요|는가|였다)|[했됐](?:다|나|나요|는가|는지)|[한된]다|합니다|됩니다|[할한된해]"
    "|인가요?|입니다|이다|(?:에서|에게|으로|로|에|와|과)[는도의]?|부터|까지|보다|[은는이가을를의도만])$"
)
_SHORTEST_KOREAN_STEM = 2


class Words(NamedTuple):
    """Each is in lower case, and stands once. A pair of Chinese characters counts as a word."""

    telling: list[str]
    weak: list[str]
    """Those that any decision may have, and lone Chinese characters."""
    grammar: list[str]


def words_of(text: str) -> Words:
    words = Words([], [], [])
    if text.isascii():
        runs = re.findall(r"[a-z0-9]+", text.lower())
    else:
        scripts = f"[{HAN}]+|[{HIRAGANA}]+|[{KATAKANA}]+|[{HANGUL}]+"
        runs = re.findall(rf"{scripts}|[^\W_{HAN}{HIRAGANA}{KATAKANA}{HANGUL}]+", text.lower().replace("\u30fb", " "))
    for run in dict.fromkeys(runs):
        if "\u3400" <= run[0] <= "\u9fff":
            _add_chinese(words, run)
        elif is_korean(run):
            _add_korean(words, run)
        else:
            _add(words, run)
    return Words(*(list(dict.fromkeys(each)) for each in words))


def is_korean(word: str) -> bool:
    return "\uac00" <= word[0] <= "\ud7a3"


def is_unspaced(word: str) -> bool:
    """Whether it is Chinese or Japanese, which have no spaces between words."""
    return "\u3040" <= word[0] <= "\u9fff"


def _add(words: Words, word: str) -> None:
    # Japanese writes its grammar in hiragana.
    if word in _GRAMMAR or "\u3040" <= word[0] <= "\u309f":
        words.grammar.append(word)
    elif word in _OF_ANY_DECISION:
        words.weak.append(word)
    else:
        words.telling.append(word)


def _add_chinese(words: Words, run: str) -> None:
    """Most Chinese words have two characters, and nothing shows where one ends, so every pair is tried."""
    words.grammar.extend(re.findall(_CHINESE_GRAMMAR, run))
    words.weak.extend(re.findall(_CHINESE_OF_ANY_DECISION, run))
    for part in filter(None, re.split(f"{_CHINESE_GRAMMAR}|{_CHINESE_OF_ANY_DECISION}", run)):
        if len(part) == 1:
            words.weak.append(part)
        words.telling.extend(map("".join, pairwise(part)))


def _add_korean(words: Words, word: str) -> None:
    """A Korean word carries its particle or its verb ending, which is taken off."""
    stem = re.sub(_KOREAN_ENDING, "", word)
    if not stem or word in _GRAMMAR:
        words.grammar.append(word)
    elif len(stem) >= _SHORTEST_KOREAN_STEM or word[1:] in {"은", "는", "을", "를"}:
        _add(words, stem)
    else:
        # The last syllable of a short word may be its own, as in 추가.
        _add(words, word)
