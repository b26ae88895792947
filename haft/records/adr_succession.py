"""The ADRs that an ADR says it supersedes, or is superseded by."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from haft.records import adr_folders, adr_status, adr_words, layout
from haft.records.adr_fields import Page, any_of, spellings
from haft.records.header import tidy_key

_LINK = r"(?<![^\s()\[\]<`\"])[^\s()\[\]<`\"]+?\.(?:md|markdown|mdx|rst|adoc|asciidoc|html)\b"
_WHOLE_LINK = r"\[([^][]*)\]\([^()]*\)"
_REFERENCE = r"(?:([a-z]{1,8})[-_ #.:]{0,3}(?:no\.? ?|adr[-_ ]?)?)?0*(\d{1,9})\b(?![-/.]\d)"
_FIRST = rf"(?i)\W*+(?:the )?{_REFERENCE}"
_NEXT = rf"(?i)[]*_`]*(?: ?\([^()]{{0,200}}\))?(?:,|,? and| &| \+) \W{{0,3}}{_REFERENCE}"
_BY = r"(?i)\b(?:by|par|durch|por|da|door)\b"
_NAME = r"\W*+(\d{3,}[-_][\w-]*[^\W\d][\w-]*)"
_ON_LINKS = (
    r"(?i)\n#+ [^\w\n]*+[\d. ]*+(?:status|links?|relat\w+"
    r"|references|more information|see also|super[sc]e\w+)\b.*(?:\n(?!#).*)*"
)
_CLAUSE = (
    r"(?im)(?:^[^\w\n]*+|[.;,(|\u2013\u2014] ?[*_]*+| - )"
    r"(?:this (?:adr|decision|record|document) (?:is |was |has been )?)?"
)
# The value is on the label's line, or else in a list or on a line below it.
_ITEM = r"[ \t]*[-*] (?![*_]{0,2}[\w ]{1,30}[*_]{0,2}:).*\n?"
_VALUE = rf"\b[*_:| \t]*+(?:(?=([^\n]{{1,500}}))|(?=\n\n?((?:{_ITEM}){{1,8}}|[^\s*-].*)))"
_ABOUT_ITSELF = r"(?i)(?:\n\n[>*_ ]*+|\. )this (?:adr|decision|record|document) (?:is |was |has been )?(?:now |fully )?"
_BEFORE_THE_VERB = ("adr", "decision", "record", "document", "is", "was", "been", "now", "fully")
_SENTENCE = r"\s((?:\[[^][]{0,200}\]|(?!\.\s|\n\n)[\s\S]){1,500}+)"
_ONLY_NAMES = r"(?i)(?:\([^()]*+\)|[\W\d_]|the|and|adrs?|entirely|completely|in full)*+"
_ANOTHER = r"^(?!#).*(?:\]\(|\b[A-Z]{2,5}[- ]?\d)"
_A_PART = (
    r"(?i)§|\b(?:sections?|parts?|portions?|partial(?:ly)?|partly|clauses?|only)\b"
    r"|['\u2019]s\b|(?:\d|\bit) on [a-z]+(?! \d)\b"
    r"|(?:\d|\bit)\W{1,3}(?:(?:items?|points?|decisions?|rules?) ?#?\d|D\d\b)"
    r"|\((?:proposed|draft|pending)\)|\b(?:when|once|until)\b(?! (?:\w+ ){0,3}(?:accepted|approved))"
)
_PLACEHOLDER = r"(?i)(?:^|/)(?:adr-)?(?:xxx+|nnn+|yyyy\w*|template)\b"
_ABOUT_THE_ADR = r"(?i)\b(?:status|date|note|update|warning|accepted|approved|deprecated|obsolete|rejected)\b|[|·]"
_KEYS_OF_SUCCESSORS = (*map(tidy_key, adr_words.SUPERSEDED_BY), "supersededby", "replacedby")
_MOST_STATEMENTS = 50
_ANY_SERIES = ("adr", "arch", "decision", "no")


class Writer(NamedTuple):
    """The ADR that names others. Its methods give an alias for each."""

    path: str
    log: str
    heading: str

    def named_in_status(self, statement: str) -> list[str]:
        """The successors in a status such as "Superseded by 4"."""
        if linked := self._linked(statement):
            return linked
        by = re.search(_BY, statement)
        return self._numbered(statement[by.end() :] if by else re.sub(r"^\W*+\w+", "", statement))

    def successors(self, page: Page) -> list[str]:
        """Those that are named apart from the status: under a key, on a line at the top, or among the links."""
        values = [*page.in_header(_KEYS_OF_SUCCESSORS), *_values(adr_words.SUPERSEDED_BY, page)]
        return [name for value in values for name in self._whole(value)]

    def predecessors(self, page: Page) -> list[str]:
        values = [*page.in_header(map(tidy_key, adr_words.SUPERSEDES)), *_values(adr_words.SUPERSEDES, page)]
        return [name for value in values for name in self._whole(value)]

    def _whole(self, value: str) -> list[str]:
        """The ADRs that a value starts by naming, unless it speaks of only a part of them."""
        value = value[:500].lstrip("-*_`\"'< \t")
        if value == "0" or _is_about_a_part(value):
            return []
        if re.match(r"\d+ (?!and )[a-z]", value):
            return []  # As in "Replaces 3 services with one".
        # A link further on, as in "ADR 1; see also ...", is about something else.
        links = re.match(r"(?:(?:ADR|,|and|[ *_-])*+\[[^][]*\]\([^()]*\))+", value)
        return self._linked(links[0] if links else value.partition(" ")[0]) or self._numbered(value)

    def _linked(self, text: str) -> list[str]:
        found = []
        for link in map(unquote, re.findall(_LINK, text)):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(self.path), link))
            if target != self.path and not re.search(_PLACEHOLDER, link):
                found.append(adr_folders.alias(adr_folders.log_of(target), layout.adr_id(target)))
        return found

    def _numbered(self, text: str) -> list[str]:
        if (name := re.match(_NAME, text)) and self.log != self.path:
            return [adr_folders.alias(self.log, name[1])]
        text = re.sub(_WHOLE_LINK, r"\1", text)
        numbers = []
        found = re.match(_FIRST, text)
        while found and self._is_of_own_series(found[1]):
            numbers.append(found[2])
            found = re.compile(_NEXT).match(text, found.end())
        return [adr_folders.alias(self.log, number) for number in numbers]

    def _is_of_own_series(self, prefix: str | None) -> bool:
        """Among ADRs, "RFC-7" and "S3" name none. Among TEPs, "TEP-0107" does."""
        if not prefix or prefix.lower().removesuffix("s") in _ANY_SERIES:
            return True
        return bool(re.search(rf"(?i)(?:^\W*|/){prefix}(?:s/|[-_ #]?(?:adr-)?\d)", f"{self.heading[:20]} /{self.path}"))


def _values(labels: Sequence[str], page: Page) -> Iterator[str]:
    phrases = page.having(spellings(labels))
    if not phrases:
        return
    for text in (page.top, *re.findall(_ON_LINKS, page.text)):
        lowered = text.lower()
        if not any(phrase in lowered for phrase in phrases):
            continue
        for found in islice(re.finditer(_CLAUSE + any_of(labels) + _VALUE, text), _MOST_STATEMENTS):
            if _is_said_of_the_adr(text, found.start(), is_retiring=labels is adr_words.SUPERSEDED_BY):
                yield from (_with_targets(value, page) for value in (found[1] or found[2]).split("\n"))
    if page.having(f"{word} {phrase}" for phrase in phrases for word in _BEFORE_THE_VERB):
        yield from _in_sentences(labels, page)


def _in_sentences(labels: Sequence[str], page: Page) -> Iterator[str]:
    """A sentence about the ADR itself counts wherever it stands, and may name others after some words."""
    for found in islice(re.finditer(_ABOUT_ITSELF + any_of(labels) + _SENTENCE, page.text), _MOST_STATEMENTS):
        sentence = _with_targets(" ".join(found[1].split()), page)
        naming = re.split(r"\b(?:see|which|because)\b", sentence, maxsplit=1)[0]
        # "This ADR replaces the timeout of ADR 3" leaves the rest of that one in force.
        names_only = re.fullmatch(_ONLY_NAMES, re.sub(_WHOLE_LINK, "1", naming))
        if not _is_about_a_part(sentence) and (names_only or labels is adr_words.SUPERSEDED_BY):
            yield sentence
            yield from (link[0] for link in re.finditer(_WHOLE_LINK, naming) if _is_numbered(link[0]))


def _is_said_of_the_adr(text: str, start: int, *, is_retiring: bool) -> bool:
    """After the name of another ADR, the words are about that one. So they are in an item below such a name."""
    end = start if text[start].isalpha() else start + 1
    *above, before = text[max(start - 500, 0) : end].split("\n")
    if re.search(_ANOTHER, before):
        return False
    if before.startswith((" ", "\t")):
        item = next((line for line in reversed(above) if line[:1].strip()), "")
        if re.match(r"[-*+] [*_]*+(?:\[|[A-Z]{2,5}[- ]?\d)", item):
            return False
    # In "The old client, replaced by ...", the sentence has a subject of its own.
    sentence = re.split(r"\.[*_]*(?: |$)", before)[-1]
    has_subject = any(map(str.isalpha, sentence)) and not before.startswith("#")
    return not (is_retiring and has_subject) or bool(re.search(_ABOUT_THE_ADR, sentence))


def _with_targets(text: str, page: Page) -> str:
    """With each link such as `[text][label]` written out."""

    def written_out(link: re.Match[str]) -> str:
        target = re.search(rf"(?im)^ *\[{re.escape(link[2] or link[1])}\]: *(\S+)", page.text)
        return f"[{link[1]}]({target[1]})" if target else link[0]

    return re.sub(r"\[([^][]*)\]\[([^][]*)\]", written_out, text, count=4) if "][" in text else text


def _is_numbered(link: str) -> bool:
    return any(adr_folders.number_of(layout.adr_id(target)) for target in re.findall(_LINK, link))


def _is_about_a_part(value: str) -> bool:
    if re.match(r"\[[^][]*+\]\([^()#]*+#(?!adr|\d|[a-z]{1,4}-?\d|status)", value, re.IGNORECASE):
        return True  # A link to a section.
    sentence = re.split(r"(?<=[a-z)\]*])[.;](?: |$)", re.sub(_WHOLE_LINK, "it", value), maxsplit=1)[0]
    return bool(re.search(_A_PART, sentence)) or adr_status.read(f"superseded by {value}").is_partly_retired
