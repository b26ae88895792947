"""A decision's text as sentences, each with the part that it stands in: what was decided, what lost, or the rest."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from haft.records import adr_words
from haft.records.markdown import prose


class Part(Enum):
    TITLE = auto()
    LEAD = auto()
    """The first sentences of what was decided, and the name of the option that won."""
    DECIDED = auto()
    LOST = auto()
    """The name of an option that was not chosen."""
    WON = auto()
    """What is said about the option that won."""
    OPTIONS = auto()
    """What is said about the other options."""
    CONTEXT = auto()
    AFTERMATH = auto()
    """Consequences, links and the like."""
    OTHER = auto()


class Passage(NamedTuple):
    part: Part
    text: str
    is_code: bool = False


DECIDING = frozenset({Part.TITLE, Part.LEAD, Part.DECIDED})

_LEAD_SENTENCES = 2
_SHORT_TEXT = 6
"""Of a text with so few sentences and no section for the decision, every sentence leads."""
_LONGEST_SENTENCE = 700
_LONGEST_TEXT = 200_000
_DECISION = "|".join(adr_words.DECISION_LABELS)
_LABELS = {
    Part.DECIDED: (
        rf"(?:the |our |final |proposed |architectur\w+ |최종 )?(?:{_DECISION})"
        r"(?: outcome| made| taken| summary| statement| details| 사항| 내용|事項|内容|结果"
        r"| (?:and|&) \w+)?(?: ?[(/:].*)?$"
        r"|(?:chosen|selected) (?:option|solution|approach|variant)|(?:proposed |the )?solution$|proposal$|outcome$"
        r"|resolution$|conclusion$|선택$|결론$|結論$|结论$"
    ),
    Part.OPTIONS: (
        r"(?:\w+ ){0,2}(?:options|alternati\w+|variants|solutions|candidates|optionen|opciones|opções)\b|pros and cons"
        r"|rejected|not chosen|why not|(?:strongest )?counter-?argument|non-goals|out of scope"
        r"|.{0,12}(?:대안|선택지|옵션|후보|選択肢|代替案|备选|替代方案|вариант|альтернатив)"
    ),
    Part.CONTEXT: (
        r"conte[xs]t|kontext|background|problem|motivation|decision drivers|drivers|current (?:state|situation)"
        r"|배경|맥락|컨텍스트|문제|背景|上下文|コンテキスト|контекст"
    ),
    Part.AFTERMATH: (
        r"(?:\w+ )?(?:consequences|conséquences|consecuencias|consequências|konsequenzen|trade-?offs?)"
        r"|links|references|related|see also|more information|future|open questions|risks"
        r"|follow-?ups?|revisit|reversal|rollback"
        r"|결과|영향|트레이드|참고|관련|结果|后果|結果|影響|参考|последствия"
    ),
}
_SURELY_OPTIONS = re.compile(r"consider|alternati|reject|pros|other|not|counter|goals|scope|evaluated")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINED = re.compile(r"(?m)^(\w.*)\n(?:==+|--+)[ \t]*$")
_LABELLED = re.compile(r"(?:[-*] )?(?:\*\*([^*]{2,40})\*\*:?|([^\W\d][\w ]{1,24}):(?= |$))(.*)")
_DECORATION = re.compile(r"^[\W\d_]+|[*_:\s]+$")
_ITEM = re.compile(r"(\s*)(?:[-*+]|\d+[.)])\s+")
_ENTRY = re.compile(r"\*\*[^*]{2,30}(?::\*\*|\*\*:) .{1,120}$")
_LINK = re.compile(r"!?\[([^][]*+)\](?:\([^()\s]*+\)|\[[^][]*+\])")
_PAGE_TITLE = re.compile(r"\[(?:[^][`/\s]++ ){5,}+[^][`/\s]++\](?=\(https?:)")
"""The text of such a link is what somebody else has called a page."""
_WEB_LINK = re.compile(r"https?://[^\s/]++/(?:[^\s/]++/){2,3}?(?:blob|tree)/[^/\s]++/")
_ADDRESS = re.compile(r"^\[[^]]+\]:\s.*|<?https?://[^\s)>]+>?")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?:\*\*)?\s+|(?<=。)|</?br/?>")
_OPTION_WORD = r"(?i:option|solution|alternative|approach|variant|옵션|대안|방안|案)"
_OPTION = re.compile(rf"[\W_]*(?:{_OPTION_WORD} ?#?([A-Z]|\d)\b|([A-Z]|\d)(?=[.:)]))[\W_]*?(?=[\w`*\[]|$)")
_PICK = re.compile(rf"{_OPTION_WORD}(?: number| no\.)?[ #*_]*([A-Z]|\d)\b")
_MARKED = re.compile(r"(?i)[(\[*\u2014-] ?(?:chosen|selected|accepted|adopted|채택|선택|採用)\b|✅")
_PARENTHESES = re.compile(r"\([^()\n]*+(?:\([^()\n]*+\)[^()\n]*+)*+\)")
_APPOSITION = re.compile(r" \((`[^`\s]++`)\)")
"""In "one client (`HttpPool`)" the parentheses say which thing is meant."""
_LIKENESS = re.compile(
    r"(?i)\b(?:(?:un)?like|mirror(?:s|ing)|matching|similar to|same as|as with|such as|analogous to|e\.g\.,?)"
    r" (?:the |existing )*`[^`\n]++`(?:(?:,| and| or)+ `[^`\n]++`)*"
)
_NAME_END = re.compile(r"(?<=\S):(?: |\*)| [-\u2013\u2014→]+>? |\. | \(|, (?:which|but|because)")


def passages(title: str, body: str) -> list[Passage]:
    found = [Passage(Part.TITLE, title if " " in title else as_words(title))]
    options: list[str] = []
    about_option: dict[int, str] = {}
    lead = 0
    is_in_leading_list = is_in_an_option = False
    for part, text, is_code in _blocks(body[:_LONGEST_TEXT]):
        if is_code:
            found.append(Passage(part, text, is_code=True))
        elif part is Part.LOST:
            is_in_an_option = True
            options.append(text)
        else:
            is_in_an_option = is_in_an_option and part is Part.OPTIONS and bool(text)
            # Where the decision is a list of entries such as "**Database:** SQLite", all of them lead.
            is_in_leading_list = bool(_ENTRY.match(text)) and (is_in_leading_list or not lead)
            for at, sentence in enumerate(_sentences(text)):
                is_lead = part is Part.DECIDED and (lead < _LEAD_SENTENCES or (is_in_leading_list and not at))
                lead += is_lead and not sentence.endswith(":")
                if is_in_an_option:
                    about_option[len(found)] = options[-1]
                found.append(Passage(Part.LEAD if is_lead else part, sentence))
    if not lead and sum(each.part is Part.OTHER for each in found) <= _SHORT_TEXT:
        found = [each._replace(part=Part.LEAD) if each.part is Part.OTHER else each for each in found]
    picked = _PICK.search(" ".join(each.text for each in found if each.part is Part.LEAD))
    winners = {option for option in options if _has_won(option, picked)}
    for at, option in about_option.items():
        if option in winners:
            found[at] = found[at]._replace(part=Part.WON)
    return found + [Passage(Part.LEAD if each in winners else Part.LOST, _name_of(each)) for each in options]


def as_words(name: str) -> str:
    """The name of a file as a title."""
    return re.sub(r"[-_]+", " ", name).lstrip("0123456789 ")


def decided(found: list[Passage]) -> list[Passage]:
    """The passages that say what was decided. A text with no such section says it wherever it says nothing else."""
    has_section = any(each.part is Part.LEAD for each in found)
    return [each for each in found if each.part in DECIDING or (each.part is Part.OTHER and not has_section)]


def without_asides(text: str) -> str:
    """What stands in parentheses is an example, a precedent or an argument. So is what follows "like"."""
    return _LIKENESS.sub("", _PARENTHESES.sub("()", _APPOSITION.sub(r" \1", text)))


def _sentences(text: str) -> Iterator[str]:
    text = _ADDRESS.sub(" ", _LINK.sub(r"[\1]", _PAGE_TITLE.sub("[]", text)))
    for sentence in _SENTENCE_END.split(text):
        if re.search(r"\w", sentence):
            yield " ".join(sentence.split())[:_LONGEST_SENTENCE]


def _has_won(option: str, picked: re.Match[str] | None) -> bool:
    """An option has won if it is marked so, or if the decision gives its letter or number."""
    label = _OPTION.match(option)
    return bool(_MARKED.search(option) or (picked and label and picked[1] in label.groups()))


def _name_of(option: str) -> str:
    label = _OPTION.match(option)
    text = next(_sentences(option[label.end() :] if label else option), "")
    return _NAME_END.split(text, maxsplit=1)[0]


def _blocks(body: str) -> Iterator[Passage]:
    """Paragraphs, list items, table rows, headings and lines of code. The name of each option comes as LOST."""
    body = _UNDERLINED.sub(r"## \1\n", _WEB_LINK.sub("/", body))
    outline = _Outline()
    block: list[str] = []
    part = Part.OTHER
    for line, plain in zip(body.split("\n"), prose(body).split("\n"), strict=True):
        if plain.strip() and block and not plain.lstrip().startswith(("#", "|", "**")) and not _ITEM.match(plain):
            block.append(plain)
            continue
        if block:
            yield Passage(part, " ".join(block))
        block = []
        if plain.strip():
            part, text = outline.take(plain)
            if _HEADING.match(plain):
                yield Passage(part, text)
            elif text.strip():
                block = [text]
        elif line.strip() and "<!--" not in line:
            yield Passage(outline.part, line.strip()[:_LONGEST_SENTENCE], is_code=True)
    if block:
        yield Passage(part, " ".join(block))


class _Outline:
    """The headings and labels that a line stands under."""

    def __init__(self) -> None:
        self._headings: list[tuple[int, Part]] = []
        self._label: Part | None = None
        self._is_in_an_option = False
        self._has_title = False

    @property
    def part(self) -> Part:
        return self._label or self._section

    @property
    def _section(self) -> Part:
        return self._headings[-1][1] if self._headings else Part.OTHER

    def take(self, line: str) -> tuple[Part, str]:
        """The part of a line that starts a block, and its text without the label or the bullet."""
        if heading := _HEADING.match(line):
            return self._take_heading(len(heading[1]), heading[2])
        labelled = _LABELLED.match(line)
        if labelled and not self._is_in_an_option and (part := _part_named(labelled[1] or labelled[2], self._section)):
            # A labelled item in a list says nothing about the items after it.
            if not _ITEM.match(line) or self._section is Part.OTHER:
                self._label = part
            return part, labelled[3]
        item = _ITEM.match(line)
        text = line[item.end() :] if item else line
        if self.part is Part.OPTIONS and not self._is_in_an_option:
            if item and not item[1]:
                return Part.LOST, line if line[0].isdigit() else text
            if line.startswith(("|", "**")):
                return Part.LOST, line.strip("| ").partition("|")[0]
        return self.part, text

    def _take_heading(self, level: int, text: str) -> tuple[Part, str]:
        while self._headings and self._headings[-1][0] >= level:
            self._headings.pop()
        outer = self._section
        self._label = None
        is_title = level == 1 and not self._has_title
        self._has_title = True
        named = _part_named(text, outer)
        if is_title and named is not Part.DECIDED:
            named = None
        is_an_option = not named and (outer is Part.OPTIONS or bool(re.match(rf"\W*{_OPTION_WORD} \w\b", text)))
        self._is_in_an_option = is_an_option
        self._headings.append((level, Part.OPTIONS if is_an_option else named or outer))
        if is_an_option:
            return Part.LOST, text
        return self.part, "" if named or is_title else f"{text}:"


def _part_named(label: str, outer: Part) -> Part | None:
    label = _DECORATION.sub("", label[:80]).lower()
    part = next((part for part, pattern in _LABELS.items() if re.match(pattern, label)), None)
    # Within the decision, "Background jobs" and "Command options" are its subjects.
    if outer is Part.DECIDED and " " in label and label.isascii():
        is_a_subject = part is Part.CONTEXT or (part is Part.OPTIONS and not _SURELY_OPTIONS.search(label))
        return None if is_a_subject else part
    return part
