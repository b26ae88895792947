"""Reads architecture decision records: Nygard's and adr-tools', MADR 2 to 4, log4brains' and archgate's."""

import re
from contextlib import suppress
from urllib.parse import unquote

from haft.records import adr_folders, binding_keys, dates, layout
from haft.records.binding_keys import tidy_binding
from haft.records.header import NO_HEADER, Header, split
from haft.records.markdown import digest, line_at, prose, reversal_conditions
from haft.records.model import Decision, Parsed, ParseFault, Status
from haft.records.rules import read_rules

_LICENCE = re.compile(r"(?:\s*+<!--.*?-->)++(?=\s*+---[ \t]*\n)", re.DOTALL)
_TITLE = re.compile(r"^ {0,3}#[ \t]+(\S.*)|^(\S.*)\n==+[ \t]*$", re.MULTILINE)
_NUMBER = re.compile(
    r"^(?:\[?adr[- _]?\d+\]?[.:]?|\d+[.:]|\d{4}(?= [-\u2013\u2014]))\s+(?:[-\u2013\u2014]\s+)?", re.IGNORECASE
)
_FIELD = r"(?im)(?:^[-*+>| \t]*+|\| )[*_]*+{0}[*_]*+[ \t]*+[:|][*_ \t]*+(\S.*)"
_TABLE = re.compile(r"(?m)^\|(.+)\n\|[-:| ]+\n\|(.+)")
_STATEMENT = re.compile(r"\n\s*\n|\n(?=[ \t]*[-*+] |(?:Super[sc]eded|Replaced) by |[A-Z][a-z]+ *$)", re.MULTILINE)
# As the first word of a sentence, such a word may be about something else.
_RETIRING = re.compile(r"[^a-z]*[a-z]+[*_`]*(?:$|\s*[^\sa-z\[*_`]| (?:by|in|on|as|since|because|due|see)\b)")
_AND_THEN = re.compile(r"^\W*accepted[^a-z]+(?:(?:and|but|now|then|later) )*(?=super[sc]eded by )")
_SECTION = r"(?im)^(?:#+[ \t]+(?:[\d.]+ )?[*_]*{0}[*_:# \t]*|{0}\n[-=]+|\*\*{0}:?\*\*:?[ \t]*)$"
_SECTION += r"((?:\n(?!#|.+\n[-=]{{2,}}$).*)*)"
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
_LINK = re.compile(r"(?<![^\s()\[\]<])[^\s()\[\]<]+?\.(?:md|markdown)\b")
_SUCCESSOR_NUMBER = re.compile(r"\bby\W++(?:(?:adr|arch|decision|no)\W*+)?0*(\d{1,9})\b(?!-\d)", re.IGNORECASE)
_STATUSES = {
    **dict.fromkeys(
        ("accepted", "approved", "implemented", "adopted", "decided", "active", "amended", "done"), Status.IMPLEMENTED
    ),
    **dict.fromkeys(("proposed", "draft", "pending", "open", "wip", "in", "under", "deferred", "on"), Status.ACTIVE),
    **dict.fromkeys(("rejected", "reverted", "deprecated", "withdrawn", "abandoned", "obsolete"), Status.DEPRECATED),
    **dict.fromkeys(("superseded", "superceded", "replaced"), Status.SUPERSEDED),
}
_LONGEST_STATUS = 1000
_RETIRED = (Status.SUPERSEDED, Status.DEPRECATED)


def read_adr(path: str, text: str) -> Parsed:
    if licence := _LICENCE.match(text):
        text = "\n" * licence[0].count("\n") + text[licence.end() :]
    header, start = split(text)
    header, body = header or NO_HEADER, text[start:]
    plain = prose(body, keep_unclosed=True)
    said = _stated(header, plain, "status")
    if said and re.match(r"""\W*[\[{][A-Za-z]+\s*\|\s*[A-Za-z]""", said[0]):
        return Parsed()  # A template, with its list of choices.
    if not said and adr_folders.has_own_folder(path) and not re.search(r"(?im)^#+ decision\b", plain):
        return Parsed()  # The index of a group of ADRs, or notes beside one.
    statuses = [_status(line) for line in said]
    # adr-tools adds "Superseded by" below the old status.
    status = next((each for each in statuses if each in _RETIRED), None) or next(filter(None, statuses), None)
    deciding_line = said[statuses.index(status)] if said else ""
    faults = binding_keys.unread(header, binding_keys.IN_ADR)
    if said and not status:
        line = line_at(text, max(text.find(said[0]), 0))
        faults.append(ParseFault(line, f'"{said[0][:40]}" is no status that haft knows, so this counts as pending'))
    successors = [
        name
        for line, each in zip(said, statuses, strict=True)
        if each is Status.SUPERSEDED
        for name in _successors(path, line)
    ]
    found, name = _TITLE.search(plain), layout.adr_id(path)
    rules, bad_rules = read_rules(header, name)
    title = header.text("title") or (re.sub(r" #+$", "", (found[1] or found[2]).strip()).strip() if found else "")
    decision = Decision(
        id=name,
        path=path,
        title=_NUMBER.sub("", " ".join(title.split())) or name,
        status=status or (Status.ACTIVE if said else Status.IMPLEMENTED),
        bindings=tuple(dict.fromkeys(map(tidy_binding, binding_keys.listed(header, binding_keys.IN_ADR)))),
        created_at=_date([*_stated(header, plain, "date")[:1], *re.findall(r"^(?:19|20)\d\d-?\d\d-?\d\d", name)]),
        superseded_by=tuple(dict.fromkeys(successors)),
        reversal_conditions=reversal_conditions(plain),
        digest=digest(body) if "verdict" in body.lower() else "",
        status_text=_wording(deciding_line),
        rules=rules,
    )
    return Parsed(decision, (*faults, *bad_rules))


def _successors(path: str, line: str) -> list[str]:
    """The ids that a line links to, or failing that what stands for the number that it gives."""
    linked = [layout.adr_id(unquote(link)) for link in _LINK.findall(line)]
    return linked or [adr_folders.alias(path, number) for number in _SUCCESSOR_NUMBER.findall(line)]


def _stated(header: Header, text: str, key: str) -> list[str]:
    """What a field says, from the header, a line or a table above the first section, or a section."""
    if value := header.fields.get(key):
        return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
    top = text.partition("\n## ")[0]
    if table := _TABLE.search(top):
        cells = dict(
            zip((each.strip(" *_:").lower() for each in table[1].split("|")), table[2].split("|"), strict=False)
        )
        if (cell := cells.get(key, "").strip()) and not _status(table[1].lower().partition(key)[2]):
            return [cell]
    if field := re.search(_FIELD.format(key), top):
        return [field[1].strip()]
    if section := re.search(_SECTION.format(key), text):
        parts = (" ".join(each.split()) for each in _STATEMENT.split(section[1]))
        return [re.sub(r"^[-*+] \[[xX]\]", "", each) for each in parts if each and each[1:5] != " [ ]"][:8]
    field = re.search(rf"(?im)^#+ {key}: *(\S.*)", text)
    return [field[1].strip()] if field else []


def _as_it_stands(line: str) -> str:
    return _AND_THEN.sub("", re.sub(r"~~.*?~~", "", line).lower())


def _is_partly_retired(line: str) -> bool:
    """What is left of such a decision still governs its code."""
    # A link has the successor's title, which may have any words.
    words = _WHOLE_LINK.sub("it", line[:_LONGEST_STATUS])
    return bool(_PARTLY.match(words.replace("_", " ").replace("-", " ")))


def _wording(line: str) -> str:
    """The status alone, without the date, the link or the remark that follows it."""
    line = _as_it_stands(line)
    if _is_partly_retired(line):
        return f"{re.findall(_REPLACED, line)[0]} in part"
    found = _WORDING.search(line)
    return found[0][:40] if found else ""


def _status(line: str) -> Status | None:
    line = _as_it_stands(line)
    if _is_partly_retired(line):
        return Status.IMPLEMENTED
    status = _STATUSES.get(word[0]) if (word := re.search(r"[a-z]+", line)) else None
    return status if status not in _RETIRED or _RETIRING.match(line) else None


def _date(texts: list[str]) -> int | None:
    """No finding depends on it, so one that cannot be read is none."""
    for text in texts:
        with suppress(ValueError):
            return dates.parse(found[0] if (found := re.search(r"\d{4}-\d\d-\d\d", text)) else text.strip("*_| "))
    return None
