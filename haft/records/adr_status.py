"""What a statement of status means, and which of several holds."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from haft.records import adr_words, dates
from haft.records.model import Status

# Most statuses are one known word, and need none of these patterns. So each is compiled at its first use.
# As the first word of a sentence, such a word may be about something else.
_RETIRING = r"[\s*_`]*+(?:$|[^a-z\[]|(?:by|in|on|as|since|because|due|see|with|after)\b)"
_AND_THEN = r"^\W*accepted[^a-z]+(?:(?:and|but|now|then|later) )*(?=super[sc]eded by )"
_REPLACED = r"(?:super[sc]eded|replaced|deprecated|obsolete|reverted|withdrawn)"
_IN_PART = r"(?:partly|partially|in (?:large |some )?parts?|mostly|largely|mainly|to some extent)"
# The successor's number or link, and a date. A title is none of it, since that may have any words.
_BY_WHAT = r"(?:[^a-z.;:]|(?<![a-z])(?:by|on|and|it|adrs?|decision)(?![a-z]))*+"
# "For" names the part that is superseded, unless it gives a reason or a pointer.
_SCOPE = (
    r"(?:for|regarding|concerning|where|insofar|as (?:to|regards|far as)|(?:with|in) (?:respect|regard))\b"
    r"(?! (?:\w+ ){0,3}?(?:histor|reference|reason|detail|rationale|posterity)| (?:good|now|being|all|everything)\b)"
)
_PARTLY = (
    rf"^\W*(?:{_IN_PART}|partial|parts?|some|portions?|sections?|points?|items?)\b.{{0,60}}?\b{_REPLACED}"
    rf"|^\W*{_REPLACED}{_BY_WHAT}{_SCOPE}"
    rf"|^\W*{_REPLACED}\b.{{0,200}}?(?:"
    rf"\b{_IN_PART}\b(?! (?:because|due|as|since)\b)|\(partial\)|\b(?:except|apart from)\b"
    r"|\((?:only )?(?:sections?|points?|items?|§)|\b(?:in|for) the parts?\b"
    r"|\((?![^()]{0,60}(?:histor|reference|record))[^()]{1,60} only\)"
    r"|\bonly (?:the|for|in|where|as to|as regards)\b(?! (?:\w+ )?(?:histor|reference|record))"
    r"|(?<!kept )(?<!retained )\b(?:for|in) (?!(?:\w+ )?(?:histor|reference|record))[^.;]{1,60} only\b"
    r"|\b(?:rest|remainder|otherwise|others?)\b[^.;]{0,40}\b(?:stands?|appl(?:y|ies)|holds?|valid|in force|accepted)\b"
    r"|\bstill (?:stands?|appl(?:y|ies)|holds?|valid|in force)\b)"
)
_LATER_LINK = r"(?<=.)\[[^][]*\]\([^()]*\)"
_ONE_LINK = r"[^][]*+\[[^][]*+\]\([^()]*+\)\.?"
_WORDING = r"(?:(?:in|under|on|partly|partially|not) )?[^\W\d_]+"
LETTERS = r"[^\W\d_]+"
_LABEL_AGAIN = r"^\W*+(?:current )?status\W++(?=\w)"
_EMOJI_CODE = r"(?<!\w):[a-z_]{1,40}:"
_BADGE = r"!\[[^]]{0,80}\]\([^()\s]{0,80}/badge/(?:[^-()\s]{0,40}-)?([^-()\s]{1,40})-[^()]{0,200}\)"
_STEP = r"\s*(?:→|->|=>|⇒)\s*"
_SLASHED_CHOICES = r"\s*[|/]\s*"
_NOT_QUITE = (
    r"[*_`]*+(?:\?|:[*_ ]*+(?:no|false)\W*$| (?:review|discussion|proposal|draft|rewrite|against|not)\b"
    r"|\W*+(?:pending|awaiting|subject to) (?:\w+ )?(?:review|approval|sign.?off)"
    r"| ?(?:안 |불가|예정|前|予定|待ち)|[^\s(\uff08]{0,6}(?:ない|せず|되지|하지))"
)
"""After a word of acceptance, this takes it back."""
_LEFT_BLANK = (
    r"\W*+\w+(?: by)?[*_]*+(?:[\W_]*:[\W_]*|[\W_]*+(?:none|no|false|n/a|na|nil|null|tbd|nothing|not \w+)(?![^\W_]).*"
    r"|.{0,12}\b(?:xxx+|nnn+)\b.*)|\W*+\w+ by[\W_]*"
)
"""A field of a template that has no value, as in "Superseded by: none"."""
_OF_SOMETHING_ELSE = (
    r"\W*+\w++(?![^:]*\b(?:by|favou?r|see|because|due)\b)[^:\d]*+:(?![\W_]*+(?:\d|see\b|yes\b|true\b))"
    r"|(?!.*\bby\b).*\b(?:restored|reinstated|reopened|(?:re-?)?accepted)\b"
)
"""As in "Rejected: Memcached", or "Reverted in 2.1 and restored in 2.2"."""
_AND_LATER = r"(?i)(?:[,;.(\u2013\u2014]| -| (?=(?:and|but) )|(?-i: (?=[A-Z])))[*_ ]*+(?:(?:and|but|now|then|later) )*+"
RETIRING_VERBS = frozenset(
    {"superseded", "superceded", "replaced", "rejected", "reverted", "deprecated", "withdrawn", "abandoned", "obsolete"}
    | {"obsoleted", "retired", "declined", "cancelled", "canceled", "archived", "revoked", "reversed", "dropped"}
    | {"discarded", "outdated", "inactive"}
)
_ONLY_SUCCESSION = frozenset({"superseded", "replaced", "deprecated", "by", "on", "and", "it", "adr"})
_LONGEST_STATUS = 1000
_LONGEST_PHRASE = 3
_FIRST_UNSPACED = "\u2e80"
"""From this character on come the scripts that put no space after a word, or that attach endings to it."""
RETIRED = (Status.SUPERSEDED, Status.DEPRECATED)


class Reading(NamedTuple):
    status: Status | None
    """None if the statement is not understood."""
    wording: str
    """The status alone, without the date, the link or the remark beside it."""
    statement: str
    is_partly_retired: bool = False
    doubt: str = ""
    """For a live ADR, a statement that may retire it, or may be about something else."""


def read_all(statements: Iterable[str]) -> list[Reading]:
    return [read(step) for statement in statements for step in _steps(statement)]


def deciding(found: list[Reading]) -> Reading:
    """The one that holds now. A wrong retirement would switch rules off, so beside a live status it has to be plain."""
    if len(found) == 1:
        return found[0]
    first = next((each for each in found if each.status), None)
    if not first or first.status in RETIRED:
        return _latest(found)
    retiring = [each for each in found if each.status in RETIRED]
    blank = [each for each in retiring if re.fullmatch(_LEFT_BLANK, each.statement.lower())]
    unclear = [each for each in retiring if each not in blank and _may_be_about_something_else(each)]
    latest = _latest([each for each in found if each not in blank and each not in unclear])
    if unclear and latest.status not in RETIRED:
        return latest._replace(doubt=unclear[0].statement)
    return latest


def _may_be_about_something_else(reading: Reading) -> bool:
    statement = reading.statement.lower()
    return dates.without_leading(statement) == statement and bool(re.match(_OF_SOMETHING_ELSE, statement))


def _latest(found: list[Reading]) -> Reading:
    """In a dated list that is the latest, and adr-tools adds "Superseded by" below the rest."""
    known = [each for each in found if each.status]
    if len(known) == 1 and not any(map(_starts_with_year, found)):
        return known[0]
    dated = [(day, each) for each in known if (day := dates.within(each.statement[:60])) is not None]
    undated = [each for each in known if all(each is not other for _, other in dated)]
    if len(dated) > 1 or (dated and dated[0][1].statement.lstrip("-*|_ ")[:1].isdigit()):
        # A later entry in words that haft does not know must not leave an earlier one in force.
        unknown = [each for each in found if not each.status and _starts_with_year(each)]
        dated += [(day, each) for each in unknown if (day := dates.within(each.statement[:60])) is not None]
        latest = max(reversed(dated), key=lambda entry: entry[0])[1]
        return next((each for each in undated if each.status in RETIRED), latest)
    retiring = next((each for each in known if each.status in RETIRED), None)
    in_part = next((each for each in known if each.is_partly_retired), None)
    bare = [each for each in known if len(re.findall(LETTERS, each.statement)) == 1]
    if len(bare) == len(known) > 1:
        return retiring or next((each for each in bare if each.status is Status.IMPLEMENTED), bare[0])
    return retiring or in_part or (known or found)[0]


def _starts_with_year(reading: Reading) -> bool:
    return reading.statement.lstrip("-*|_ ")[:4].isdigit()


def is_template(statement: str) -> bool:
    """Whether it is a list of choices, from which nobody has chosen."""
    return "|" in statement and bool(re.match(r"""\W*[\[{<][A-Za-z]+\s*\|\s*[A-Za-z]""", statement))


def read(statement: str) -> Reading:
    if status := adr_words.STATUSES.get(word := statement.strip("*_. ").lower()):
        return Reading(status, word, statement)
    if _is_superseded_by_link(statement):
        return Reading(Status.SUPERSEDED, "superseded", statement)
    line = _as_it_stands(statement)
    if _is_partly_retired(line):
        return Reading(Status.IMPLEMENTED, f"{re.findall(_REPLACED, line)[0]} in part", statement, True)
    word, rest = _first_word(line)
    status = adr_words.STATUSES.get(word)
    if status is Status.IMPLEMENTED and (_is_a_choice(line) or (rest and re.match(_NOT_QUITE, rest))):
        status = None
    # German has one word for "replaces" and "replaced".
    if word == "ersetzt" and re.match(r"(?!.*\b(?:durch|von|am|seit)\b).*(?:adr|\[| \d{1,4}\b(?![-.]\d))", rest):
        status = None
    if any(each in line[:40] for each in adr_words.IN_PART_ELSEWHERE) and _names_retirement(line[:40]):
        return Reading(Status.IMPLEMENTED, "superseded in part", statement, True)
    if status in RETIRED and word in RETIRING_VERBS and not re.match(_RETIRING, rest):
        status = None
    if status and (" " in word or not word.isascii()):
        return Reading(status, word, statement)
    wording = re.search(_WORDING, line)
    return Reading(status, wording[0][:40] if wording else "", statement)


def _is_superseded_by_link(statement: str) -> bool:
    """As adr-tools and MADR write it."""
    return statement[:15].lower() == "superseded by [" and bool(re.fullmatch(_ONE_LINK, statement))


def _steps(statement: str) -> list[str]:
    """A history on one line, as in "proposed → accepted", is cut into its steps."""
    statement = statement[:_LONGEST_STATUS]
    if statement.strip("*_. ").isalpha() or _is_superseded_by_link(statement):
        return [statement]
    steps = re.split(_STEP, statement)
    if len(steps) > 1 and all(read(step).status for step in steps):
        return steps[-1:]
    steps = re.split(r"[,;] (?:then )?|<br ?/?>", statement)
    if len(steps) > 1 and all(dates.within(step) is not None and read(step).status for step in steps):
        return steps
    return _with_later_retirement(statement)


def _with_later_retirement(statement: str) -> list[str]:
    """As in "Accepted, but later deprecated". Words between the two would be what is retired, so only a date may be."""
    lowered = statement.lower()
    if not any(verb in lowered for verb in RETIRING_VERBS):
        return [statement]
    for joint in re.finditer(_AND_LATER, statement[:80]):
        earlier, later = statement[: joint.start()], statement[joint.end() :]
        words = set(re.findall(LETTERS, earlier.lower())) - {"on", "in"}
        if len(words) == 1 and read(earlier).status and read(later).status in RETIRED:
            return [earlier, later]
    return [statement]


def without_badges(line: str) -> str:
    """With what each badge shows in its place."""
    return re.sub(_BADGE, lambda badge: badge[1].replace("_", " "), line) if "![" in line else line


def _as_it_stands(statement: str) -> str:
    line = without_badges(statement[:_LONGEST_STATUS]).lower()
    line = re.sub(_EMOJI_CODE, "", re.sub(r"~~.*?~~", "", line))
    return re.sub(_AND_THEN, "", re.sub(_LABEL_AGAIN, "", dates.without_leading(line)))


def _first_word(line: str) -> tuple[str, str]:
    """The longest known word or phrase that a line starts with, or else its first word; and what follows that."""
    words = list(re.finditer(LETTERS, line[:120]))[:_LONGEST_PHRASE]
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
    choices = re.split(_SLASHED_CHOICES, line.strip("*_[]{}<> "))
    return len({adr_words.STATUSES.get(each) for each in choices} - {None}) > 1


def _names_retirement(line: str) -> bool:
    return any(word in line for word, status in adr_words.STATUSES.items() if status in RETIRED) and not any(
        line.lstrip("*_ ").startswith(word) for word, status in adr_words.STATUSES.items() if status not in RETIRED
    )


def _is_partly_retired(line: str) -> bool:
    """What is left of such a decision still governs its code."""
    if not re.search(_REPLACED, line):
        return False
    # A link has the successor's title, which may have any words.
    words = re.sub(_LATER_LINK, "it", line)
    words = words.replace("_", " ").replace("-", " ")
    if set(re.findall(LETTERS, words)) <= _ONLY_SUCCESSION:
        return False
    return bool(re.match(_PARTLY, words))
