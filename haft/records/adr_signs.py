"""Signs of a status that stands under no label that haft knows. Most ADRs never need this module."""

import re

from haft.records import adr_status, adr_words, dates
from haft.records.adr_fields import Page, any_of
from haft.records.adr_status import LETTERS, Reading
from haft.records.model import Status

_PLAIN = any_of(adr_words.PLAIN_STATUSES)
_TAGGED = rf"[\[(]({_PLAIN}(?: by [^])]+)?)[])]"
_TAG = rf"(?i)^#+ (?:\S*\d\S* |adr |\W )*+{_TAGGED}|{_TAGGED}\W*$"
_BANNER = (
    rf"(?i)^\W*+(?:this \w+ (?:is|was|has been) \W*+)?(?!(?:proposed|draft) by)"
    rf"({_PLAIN}(?:[^\w:]*$|\W+\d{{4}}.*| (?:by|on) (?!.*, (?:the |an? )?[a-z]+ [a-zA-Z]).*))"
)
_LIKE_STATUS = (
    rf"(?im)^[^\w\n]*+(?:\w++[-_ ])?status\b[^\n]{{0,30}}\b{_PLAIN}\b|^[^\w\n]*+(?:\w++ )?status[^\w\n]*+$"
    rf"|^## [^\n]{{1,30}}\n\s*+[*_]*+{_PLAIN}[^\w\n:]*+$|^[*_ ]*+(?-i:Status)[*_]*+:[*_ ]*+[a-z]+\.?$"
    rf"|^[^\w\n]*+state[*_]*+:[*_ ]*+{_PLAIN}[^\w\n]*+$"
    rf"|^\|.{{0,200}}\bstatus\b.*\n[-:| ]++\n.{{0,200}}\b{_PLAIN}\b.*+(?!\n\|)"
)
_LIKE_VALUE = rf"(?im)^[^\n]{{0,30}}[:|=>][ \t*_\"']*+{_PLAIN}[^\w\n]*+$|^[^\w\n]*+(?:\w++ ){{0,2}}status[*_]*+:.+"
_IN_HEADER = (
    r"(?im)^[- \t]*+[\w-]{0,30}status[\w-]{0,30}[ \t]*+[:=].*"
    rf"|^{_PLAIN}[ \t]*+[:=][ \t]*+(?:true|yes)\b|^tags[ \t]*+[:=](?:.|\n(?=[ \t-])){{0,200}}?\b(?!accepted){_PLAIN}\b"
)
_VALUE_ALONE = r"(?m)^#+ [^\n]{1,30}(?=\n\s*+([^\n]{1,30})$)|^[^\n:\uff1a]{1,30}[:\uff1a]([^\n]{1,30})$"
_NOT_IN_FORCE = adr_status.RETIRING_VERBS | {"draft", "proposed"}
_NAMING_KEYS = ("title", "name", "tags", "description", "sidebar_label")
_TOP_CHARACTERS = 1000
_TOP_LINES = 12
_BANNER_PARAGRAPHS = 3
_FEWEST_WORDS = 12
"""A shorter text may be English and have none of its common words."""
_STATUS_ENDS = r"<[^<>]{1,80}>|[][()|·\u2013\u2014]| - |(?<=[A-Z]):"
"""What sets a status apart from the other words on its line."""


def unlabelled(page: Page) -> list[Reading]:
    """A tag on the title, a banner or badge right below it, or a status under a key that is not known."""
    for paragraph in re.split(r"\n\s*\n|\n(?=>)", page.top[:_TOP_CHARACTERS].strip())[:_BANNER_PARAGRAPHS]:
        line = adr_status.without_badges(paragraph.partition("\n")[0])
        if _has_plain_status(line) and (found := re.search(_TAG if line.startswith("#") else _BANNER, line)):
            return [adr_status.read(found[found.lastindex or 0])]
    values = (value for key, value in page.header.fields.items() if isinstance(value, str) and key not in _NAMING_KEYS)
    return [adr_status.read(value) for value in values if value.lower() in adr_words.PLAIN_STATUSES][:1]


def unread_line(page: Page, as_written: str) -> str:
    """For an ADR in which no status was found: a line that suggests that it has one all the same, or "".

    `as_written` is its text with the comments and the code, since a status may stand in those too.
    """
    top = as_written[:_TOP_CHARACTERS].strip().partition("\n## ")[0].split("\n")[:_TOP_LINES]
    start = "\n".join(top)
    searches = [(_IN_HEADER, page.header.source), (_LIKE_VALUE, start)]
    searches = [(pattern, text) for pattern, text in searches if "status" in text.lower() or _has_plain_status(text)]
    if page.having(["status"]) or _has_plain_status(page.outline):
        searches.insert(0, (_LIKE_STATUS, page.text))
    for pattern, text in searches:
        if found := re.search(pattern, text):
            return found[0].strip().rpartition("\n")[2]
    return next(filter(_sets_a_status_apart, top), "") or _foreign_value(page.text)


def is_in_file_name(name: str) -> bool:
    """As in `0002-cache-REJECTED`."""
    last = re.split(r"[-_. ]", name)[-1]
    return last.lower() in adr_words.PLAIN_STATUSES and last.lower() not in {"accepted", "approved"}


def _has_plain_status(text: str) -> bool:
    lowered = text.lower()
    return any(word in lowered for word in adr_words.PLAIN_STATUSES)


def _sets_a_status_apart(line: str) -> bool:
    """As in `# Cache - REJECTED`, or `Phase: abandoned`. A title that is struck through counts too."""
    is_title = line.startswith("#")
    if is_title and line.rstrip().endswith("~~"):
        return True
    if not any(map(line.lower().__contains__, _NOT_IN_FORCE)):
        return False
    parts = [part for part in re.split(_STATUS_ENDS, line) if part.strip("# ")]
    if is_title:
        parts = [parts[0], parts[-1]] if len(parts) > 1 else []
    else:
        parts.append(line.partition(": ")[2])
    words = (dates.without_leading(part).strip("#*_!>. \t⚠️❌🚫⛔").lower() for part in parts)
    return any(word.partition(" in 20")[0] in _NOT_IN_FORCE for word in words)


def _foreign_value(text: str) -> str:
    """A status of another language that stands alone below some heading, or after some label."""
    for found in re.finditer(_VALUE_ALONE, text[:_TOP_CHARACTERS]):
        value = (found[1] or found[2]).strip("*_. ")
        status = adr_words.STATUSES.get(value.lower())
        # Many of the English words, such as "open" and "new", have other uses.
        if status and status is not Status.IMPLEMENTED and value.lower() not in adr_words.ENGLISH_STATUSES:
            return value
    return ""


def is_in_unknown_language(text: str) -> bool:
    """Whether a text has sections or fields, but neither a label that haft knows nor the common words of English."""
    if "\n## Context" in text:
        return False
    labels = re.findall(r"(?m)^##+ .*|^.{1,40}(?=\n---)|^[^#\n:\uff1a]{1,24}(?=[:\uff1a])", text.lower())
    joined = " ".join(labels)
    if not labels or any(word in joined for word in adr_words.DECISION_LABELS):
        return False
    if not set(re.findall(LETTERS, joined)).isdisjoint(adr_words.OTHER_ENGLISH_LABELS):
        return False
    if text.isascii() and len(labels) == 1 and len(text.split()) < _FEWEST_WORDS:
        return False
    return not is_english(text)


def is_english(text: str) -> bool:
    words = re.findall(LETTERS, text[:5000].lower())
    return sum(word in adr_words.COMMON_ENGLISH for word in words) * 20 >= len(words)
