"""What an ADR says of its status."""

import re
from typing import NamedTuple

from haft.records import adr_words, dates
from haft.records.adr_fields import OTHER_STATUS, STATUS, Label, Page, any_of
from haft.records.model import Status

# As the first word of a sentence, such a word may be about something else.
_RETIRING = re.compile(r"[\s*_`]*+(?:$|[^a-z\[]|(?:by|in|on|as|since|because|due|see|with|after)\b)")
_AND_THEN = re.compile(r"^\W*accepted[^a-z]+(?:(?:and|but|now|then|later) )*(?=super[sc]eded by )")
_REPLACED = r"(?:super[sc]eded|replaced|deprecated|obsolete|reverted|withdrawn)"
_IN_PART = r"(?:partly|partially|in (?:large |some )?parts?|mostly|largely|mainly|to some extent)"
# The successor's number or link, and a date. A title is none of it, since that may have any words.
_BY_WHAT = r"(?:[^a-z.;:]|(?<![a-z])(?:by|on|and|it|adrs?|decision)(?![a-z]))*+"
# "For" names the part that is superseded, unless it gives a reason or a pointer.
_SCOPE = (
    r"(?:for|regarding|concerning|where|insofar|as (?:to|regards|far as)|(?:with|in) (?:respect|regard))\b"
    r"(?! (?:\w+ ){0,3}?(?:histor|reference|reason|detail|rationale|posterity)| (?:good|now|being|all|everything)\b)"
)
_PARTLY = re.compile(
    rf"^\W*(?:{_IN_PART}|partial|parts?|some|portions?|sections?|points?|items?)\b.{{0,60}}?\b{_REPLACED}"
    rf"|^\W*{_REPLACED}{_BY_WHAT}{_SCOPE}"
    rf"|^\W*{_REPLACED}\b.{{0,200}}?(?:"
    rf"\b{_IN_PART}\b(?! (?:because|due|as|since)\b)|\(partial\)|\b(?:except|apart from)\b"
    r"|\((?:only )?(?:sections?|points?|items?|§)"
    r"|\bonly (?:the|for|in|where|as to|as regards)\b(?! (?:\w+ )?(?:histor|reference|record))"
    r"|(?<!kept )(?<!retained )\b(?:for|in) (?!(?:\w+ )?(?:histor|reference|record))[^.;]{1,60} only\b"
    r"|\b(?:rest|remainder|otherwise|others?)\b[^.;]{0,40}\b(?:stands?|appl(?:y|ies)|holds?|valid|in force|accepted)\b"
    r"|\bstill (?:stands?|appl(?:y|ies)|holds?|valid|in force)\b)"
)
_WHOLE_LINK = re.compile(r"(?<=.)\[[^][]*\]\([^()]*\)")
_WORDING = re.compile(r"(?:(?:in|under|on|partly|partially|not) )?[^\W\d_]+")
_LETTERS = re.compile(r"[^\W\d_]+")
_LABEL_AGAIN = re.compile(r"^\W*+(?:current )?status\W++(?=\w)")
_EMOJI_CODE = re.compile(r"(?<!\w):[a-z_]{1,40}:")
_BADGE = re.compile(r"!\[[^]]{0,80}\]\([^()\s]{0,80}/badge/(?:[^-()\s]{0,40}-)?([^-()\s]{1,40})-[^()]{0,200}\)")
_STEP = re.compile(r"\s*(?:→|->|=>|⇒)\s*")
_SLASHED_CHOICES = re.compile(r"\s*[|/]\s*")
# These are needed only for an ADR with no status under a label, so they are compiled at their first use.
_PLAIN = any_of(adr_words.PLAIN_STATUSES)
_TAG = rf"(?i)[\[(]({_PLAIN}(?: by [^])]+)?)[])]"
_BANNER = (
    rf"(?i)^\W*+(?:this \w+ (?:is|was|has been) \W*+)?(?!(?:proposed|draft) by)"
    rf"({_PLAIN}(?:[^\w:]*$|\W+\d{{4}}.*| (?:by|on) .*))"
)
_LIKE_STATUS = (
    rf"(?im)^[^\w\n]*+(?:\w++[-_ ])?status\b[^\n]{{0,30}}\b{_PLAIN}\b|^[^\w\n]*+status[^\w\n]*+$"
    rf"|^## [^\n]{{1,30}}\n\s*+[*_]*+{_PLAIN}[^\w\n:]*+$"
)
_LIKE_VALUE = rf"(?im)^[^\n]{{0,30}}[:|=>][ \t*_\"']*+{_PLAIN}[^\w\n]*+$"
_ENGLISH_VERBS = frozenset(
    {"superseded", "superceded", "replaced", "rejected", "reverted", "deprecated", "withdrawn", "abandoned", "obsolete"}
    | {"obsoleted", "retired", "declined", "cancelled", "canceled", "archived", "revoked", "reversed", "dropped"}
    | {"discarded", "outdated", "inactive"}
)
_LONGEST_STATUS = 1000
_LONGEST_PHRASE = 3
_FIRST_UNSPACED = "\u2e80"
"""From this character on come the scripts that put no space after a word, or that attach endings to it."""
_TOP_LINES = 12
_BANNER_PARAGRAPHS = 3
_FEWEST_WORDS = 12
"""A shorter text may be English and have none of its common words."""
RETIRED = (Status.SUPERSEDED, Status.DEPRECATED)


class Reading(NamedTuple):
    status: Status | None
    """None if the statement is not understood."""
    wording: str
    """The status alone, without the date, the link or the remark beside it."""
    statement: str
    is_partly_retired: bool = False


def readings(page: Page) -> list[Reading]:
    """Of all that stands under the label, or else of a status that stands by itself near the top."""
    if found := _under(page, STATUS):
        return found
    found = _under(page, OTHER_STATUS)
    if any(each.status for each in found) or (found and not _is_english(page.text)):
        return found
    return _unlabelled(page)


def _under(page: Page, label: Label) -> list[Reading]:
    return [read(step) for statement in page.stated(label) for step in _steps(statement)]


def deciding(found: list[Reading]) -> Reading:
    """The one that holds now. In a dated list that is the latest, and adr-tools adds "Superseded by" below the rest."""
    known = [each for each in found if each.status]
    dated = [(day, each) for each in known if (day := dates.within(each.statement[:60])) is not None]
    undated = [each for each in known if all(each is not other for _, other in dated)]
    if len(dated) > 1 or (dated and dated[0][1].statement.lstrip("-*|_ ")[:1].isdigit()):
        # A later entry in words that haft does not know must not leave an earlier one in force.
        unknown = [each for each in found if not each.status and each.statement.lstrip("-*|_ ")[:4].isdigit()]
        dated += [(day, each) for each in unknown if (day := dates.within(each.statement[:60])) is not None]
        latest = max(reversed(dated), key=lambda entry: entry[0])[1]
        return next((each for each in undated if each.status in RETIRED), latest)
    retiring = next((each for each in known if each.status in RETIRED), None)
    in_part = next((each for each in known if each.is_partly_retired), None)
    bare = [each for each in known if len(_LETTERS.findall(each.statement)) == 1]
    if len(bare) == len(known) > 1:
        return retiring or next((each for each in bare if each.status is Status.IMPLEMENTED), bare[0])
    return retiring or in_part or (known or found)[0]


def is_template(statement: str) -> bool:
    """Whether it is a list of choices, from which nobody has chosen."""
    return bool(re.match(r"""\W*[\[{<][A-Za-z]+\s*\|\s*[A-Za-z]""", statement))


def read(statement: str) -> Reading:
    line = _as_it_stands(statement)
    if _is_partly_retired(line):
        return Reading(Status.IMPLEMENTED, f"{re.findall(_REPLACED, line)[0]} in part", statement, True)
    word, rest = _first_word(line)
    status = adr_words.STATUSES.get(word)
    if status is Status.IMPLEMENTED and _is_a_choice(line):
        status = None
    if any(each in line[:40] for each in adr_words.IN_PART_ELSEWHERE) and _names_retirement(line[:40]):
        return Reading(Status.IMPLEMENTED, "superseded in part", statement, True)
    if status in RETIRED and word in _ENGLISH_VERBS and not _RETIRING.match(rest):
        status = None
    if status and (" " in word or not word.isascii()):
        return Reading(status, word, statement)
    wording = _WORDING.search(line)
    return Reading(status, wording[0][:40] if wording else "", statement)


def _steps(statement: str) -> list[str]:
    """A history on one line, as in "proposed → accepted", is cut into its steps."""
    statement = statement[:_LONGEST_STATUS]
    steps = _STEP.split(statement)
    if len(steps) > 1 and all(read(step).status for step in steps):
        return steps[-1:]
    steps = re.split(r"[,;] (?:then )?|<br ?/?>", statement)
    if len(steps) > 1 and all(dates.within(step) is not None and read(step).status for step in steps):
        return steps
    return [statement]


def _as_it_stands(statement: str) -> str:
    line = _BADGE.sub(lambda badge: badge[1].replace("_", " "), statement[:_LONGEST_STATUS]).lower()
    line = _EMOJI_CODE.sub("", re.sub(r"~~.*?~~", "", line))
    return _AND_THEN.sub("", _LABEL_AGAIN.sub("", dates.without_leading(line)))


def _first_word(line: str) -> tuple[str, str]:
    """The longest known word or phrase that a line starts with, or else its first word; and what follows that."""
    words = list(_LETTERS.finditer(line[:120]))[:_LONGEST_PHRASE]
    if not words:
        return "", ""
    for last in reversed(words):
        phrase = re.sub(r"[-_]", " ", line[words[0].start() : last.end()])
        if phrase in adr_words.STATUSES:
            return phrase, line[last.end() :]
    first = words[0][0]
    if first[0] >= _FIRST_UNSPACED:
        starts = (first[:length] for length in range(len(first), 1, -1))
        first = next((start for start in starts if start in adr_words.STATUSES), first)
    return first, line[words[0].start() + len(first) :]


def _is_a_choice(line: str) -> bool:
    """As in "accepted | rejected | superseded", which was left as the template had it."""
    choices = _SLASHED_CHOICES.split(line.strip("*_[]{}<> "))
    return len({adr_words.STATUSES.get(each) for each in choices} - {None}) > 1


def _names_retirement(line: str) -> bool:
    return any(word in line for word, status in adr_words.STATUSES.items() if status in RETIRED) and not any(
        line.lstrip("*_ ").startswith(word) for word, status in adr_words.STATUSES.items() if status not in RETIRED
    )


def _is_partly_retired(line: str) -> bool:
    """What is left of such a decision still governs its code."""
    # A link has the successor's title, which may have any words.
    words = _WHOLE_LINK.sub("it", line)
    return bool(_PARTLY.match(words.replace("_", " ").replace("-", " ")))


def _unlabelled(page: Page) -> list[Reading]:
    """A tag on the title, a banner or badge right below it, or a status under a key that is not known."""
    for paragraph in re.split(r"\n\s*\n|\n(?=>)", page.top[:_LONGEST_STATUS].strip())[:_BANNER_PARAGRAPHS]:
        line = _BADGE.sub(r"\1", paragraph.partition("\n")[0])
        if found := re.search(_TAG if line.startswith("#") else _BANNER, line):
            return [read(found[1])]
    values = (value for value in page.header.fields.values() if isinstance(value, str))
    return [read(value) for value in values if value.lower() in adr_words.PLAIN_STATUSES][:1]


def unread_line(page: Page) -> str:
    """For an ADR in which no status was found: a line that suggests that it has one all the same, or ""."""
    start = "\n".join(page.top[:_LONGEST_STATUS].split("\n")[:_TOP_LINES])
    found = re.search(_LIKE_STATUS, page.text) or re.search(_LIKE_VALUE, start)
    return found[0].strip().rpartition("\n")[2] if found else ""


def is_in_unknown_language(text: str) -> bool:
    """Whether a text has sections or fields, but neither a label that haft knows nor the common words of English."""
    labels = re.findall(r"(?m)^##+ .*|^.{1,40}(?=\n---)|^[^#\n:\uff1a]{1,24}(?=[:\uff1a])", text.lower())
    joined = " ".join(labels)
    if not labels or any(word in joined for word in adr_words.DECISION_LABELS):
        return False
    if not set(_LETTERS.findall(joined)).isdisjoint(adr_words.OTHER_ENGLISH_LABELS):
        return False
    if text.isascii() and len(labels) == 1 and len(text.split()) < _FEWEST_WORDS:
        return False
    return not _is_english(text)


def _is_english(text: str) -> bool:
    words = _LETTERS.findall(text[:5000].lower())
    return sum(word in adr_words.COMMON_ENGLISH for word in words) * 20 >= len(words)
