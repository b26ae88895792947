"""Reads architecture decision records, whether a file holds one or has a heading for each."""

import re
from contextlib import suppress

from msgspec.structs import replace

from haft.records import adr_folders, adr_page, adr_status, adr_words, binding_keys, dates, layout
from haft.records.adr_fields import DATE, OTHER_DATE, STATUS, Page, any_of
from haft.records.adr_status import Reading
from haft.records.binding_keys import tidy_binding
from haft.records.header import NO_HEADER, Header, quote, split, tidy_key
from haft.records.markdown import digest, entry_text, header_span, line_at, prose, unescaped
from haft.records.model import AdrLog, Decision, Parsed, ParseFault, RecordError, Rule, RuleKind, Status
from haft.records.rules import read_rules
from haft.records.topics import is_about_process
from haft.wording import and_more
lazy from haft.records import adr_entries
lazy from haft.records.markup import as_markdown
lazy from haft.records.toml_header import split_toml

_LICENCE = r"(?s)(?:\s*+<!--.*?-->)++(?=\s*+(?:---|\+\+\+)[ \t]*\n)"
_TITLE = re.compile(r"^ {0,3}#[ \t]+(\S.*)|^(\S.*)\n==+[ \t]*$", re.MULTILINE)
_NUMBER = re.compile(
    r"^(?:\[?adr[- _]?\d+\]?[.:]?|\d+[.:]|\d{4}(?= [-\u2013\u2014]))\s+(?:[-\u2013\u2014]\s+)?", re.IGNORECASE
)
_DECISION_SECTION = (
    rf"(?im)^(?:#+ [^\w\n]{{0,6}}(?:[\d.]+ )?|(?:[-*] )?\*\*|(?=.+\n[-=]{{3}}))(?:the )?"
    rf"{any_of(adr_words.DECISION_LABELS)}(?: outcome| made| taken| and \w+)?[ \t]*+(?:[*_:(/]|$)"
)
_ADR_IN_HEADING = r"(?im)^(?:#|(?=.*+\n[-=]{3})).{0,40}adr"
_LINK_ITEM = r"(?m)^[ \t]*(?:[-*+]|\d+\.) \[[^]\n]*+\]\([^)\n]*+\)[ \t]*$"
_UNQUOTED = r"""(?m)^(\w[\w -]{0,40}):[ \t]++(?=[@`*%]|.*\]\(|[^"'\[{\n].*:(?: |$))(?!["'])(.+)$(?!\n[ \t])"""
_RULE = rf"(?m)(?:^[- \t]*+|[{{,] ?)(?:{'|'.join(kind for kind in RuleKind if '_' in kind)})[ \t]*+[:=]"
_LONGEST_DATE = 60


def read_adr(path: str, text: str) -> Parsed:
    if "<!--" in text[:200] and (licence := re.match(_LICENCE, text)):
        text = "\n" * licence[0].count("\n") + text[licence.end() :]
    if not path.endswith(".md") and text.strip():
        text = as_markdown(path, text)
        if not text.strip():
            return Parsed()  # It only includes another file.
    header, start = ("+++" in text and split_toml(text)) or _split_yaml(text)
    body = text[start:]
    page = Page(header or NO_HEADER, prose(body, keep_unclosed=True), line_at(text, start))
    may_be_record = adr_folders.may_be_record(path)
    if not may_be_record and adr_folders.is_about_the_log(path):
        return _passed_over(_read_whole(path, page, body))
    whole = _read_whole(path, page, body) if may_be_record else Parsed()
    is_one = adr_folders.number_of(layout.adr_id(path)) or adr_folders.has_own_folder(path)
    may_be_log = adr_folders.is_named_as_log(path) or (not is_one and re.search(_ADR_IN_HEADING, page.text))
    entries = adr_entries.find(path, page) if may_be_log else []
    if not entries:
        return whole
    lines = text.split("\n")
    each_entry = [_read_entry(path, lines, entry) for entry in entries]
    decisions = tuple(decision for decision, _ in each_entry)
    faults = _once_each([fault for _, own in each_entry for fault in own])
    as_one = whole.content if isinstance(whole.content, Decision) else None
    if as_one and (as_one.bindings or as_one.rules):
        return _as_its_header_has_it(page, as_one, whole.faults)
    if line := _line_of_a_rule(page.header.source) or _line_of_a_rule(page.text, page.first_line):
        cause = "a rule is not read here; give it to one of the log's decisions with `haft rule add`"
        faults.append(ParseFault(line, cause, fatal=True))
    return Parsed(AdrLog(decisions, as_one), tuple(faults))


def _passed_over(parsed: Parsed) -> Parsed:
    return Parsed(passed_over=parsed.content) if isinstance(parsed.content, Decision) else parsed


def _as_its_header_has_it(page: Page, whole: Decision, faults: tuple[ParseFault, ...]) -> Parsed:
    """A header with rules or bindings speaks for a log as one decision. No entry's status is that of the whole."""
    header_only = Page(page.header, "", page.first_line)
    stated = adr_status.read_all(header_only.stated(STATUS))
    if not stated:
        whole = replace(whole, status=Status.IMPLEMENTED, status_text="", superseded_by=(), replaces=())
    cause = "its header has rules or bindings, so this is one decision and its entries are not read"
    cure = "to have them read, give those to the entries with `haft rule add` and `haft bind`"
    errors = (fault for fault in faults if fault.fatal or stated)
    return Parsed(AdrLog((whole,)), (*errors, ParseFault(1, f"{cause}; {cure}")))


def _line_of_a_rule(text: str, first_line: int = 1) -> int | None:
    if ("forbid_" in text or "require_" in text) and (found := re.search(_RULE, text)):
        return first_line + text.count("\n", 0, found.start())
    return None


def _once_each(faults: list[ParseFault]) -> list[ParseFault]:
    """A log's entries are written alike, so one notice stands for all that have the same cause."""
    alike: dict[str, list[ParseFault]] = {}
    for fault in faults:
        alike.setdefault(fault.cause, []).append(fault)
    return [
        replace(first, cause=f"{first.cause} ({and_more(len(others))})") if others else first
        for first, *others in alike.values()
    ]


def _split_yaml(text: str) -> tuple[Header | None, int]:
    """Nothing checks that an ADR's header is YAML, so a plain line of it may well have a second colon or a link."""
    try:
        return split(text)
    except RecordError:
        start, end, body = header_span(text)
        mended = re.sub(_UNQUOTED, _quoted, text[start:end])
        if mended == text[start:end]:
            raise
        return split(text[:start] + mended + text[end:body])[0], body


def _quoted(field: re.Match[str]) -> str:
    is_hafts = tidy_key(field[1]) in binding_keys.IN_ADR or tidy_key(field[1]) == "rules"
    return field[0] if is_hafts else f"{field[1]}: {quote(field[2].strip())}"


def _read_whole(path: str, page: Page, body: str) -> Parsed:
    found = adr_page.statuses(page)
    has_decision = _has_decision_section(page) or layout.is_quint_4_decision(path)
    name = layout.adr_id(path)
    log = adr_folders.log_of(path)
    heading = _heading(page.text)
    decision, faults = adr_page.read_page(path, page, body, found, log, heading)
    header = page.header
    rules, bad_rules = _rules(header, name) if header.fields else ((), [])
    title = _NUMBER.sub("", " ".join((header.text("title") or heading).split()))
    decision = replace(
        decision,
        id=name,
        title=(title if header.text("title") else unescaped(title)) or name,
        is_about_process=is_about_process(title, name),
        bindings=_bindings(header) if header.fields else (),
        created_at=_date(page, found, *re.findall(r"(?<!\d)(?:19|20)\d\d-?\d\d-?\d\d", name)),
        digest=digest(body) if "verdict" in body.lower() else "",
        rules=rules,
        aliases=adr_folders.aliases(log, name),
    )
    faults += binding_keys.unread(header, binding_keys.IN_ADR)
    is_template = bool(found) and adr_status.is_template(found[0].statement)
    if is_template or (not found and not has_decision and _is_beside_adrs(path, page)):
        return Parsed(passed_over=decision)
    return Parsed(decision, (*faults, *bad_rules), has_decision_section=has_decision)


def _read_entry(path: str, lines: list[str], entry: adr_entries.Entry) -> tuple[Decision, list[ParseFault]]:
    has_verdict = "verdict" in entry.page.text.lower()
    found = adr_page.statuses(entry.page)
    decision, faults = adr_page.read_page(path, entry.page, entry.page.text, found, path, entry.heading)
    decision = replace(
        decision,
        id=entry.id,
        title=unescaped(entry.title),
        is_about_process=is_about_process(entry.title),
        created_at=_date(entry.page, found, entry.heading),
        digest=digest(entry_text(lines, entry.page.first_line, entry.last_line)) if has_verdict else "",
        aliases=(adr_folders.alias(path, entry.number),) if entry.number else (),
        line=entry.page.first_line,
        depends_on_line=entry.page.first_line,
        last_line=entry.last_line,
    )
    return decision, faults


def _has_decision_section(page: Page) -> bool:
    if "\n## Decision\n" in page.text or "\n## Decision Outcome\n" in page.text:
        return True
    return bool(page.having(adr_words.DECISION_LABELS) and re.search(_DECISION_SECTION, page.text))


def _is_beside_adrs(path: str, page: Page) -> bool:
    """For a page with no status and no decision: whether it is the index of a group of ADRs, or notes beside one."""
    if layout.stem(path) in adr_folders.HOUSEKEEPING:
        return True
    return adr_folders.has_own_folder(path) and not _is_its_folders_adr(path, page)


def _is_its_folders_adr(path: str, page: Page) -> bool:
    """A short number, as in `01-storage/`, is rather that of a group."""
    has_long_number = bool(re.search(r"\d{3}", layout.adr_id(path)))
    besides_links = re.sub(_LINK_ITEM, "", page.text)
    return layout.is_front_page(path) and has_long_number and (besides_links == page.text or len(besides_links) > 300)


def _heading(text: str) -> str:
    found = _TITLE.search(text)
    heading = (found[1] or found[2]).strip() if found else ""
    return re.sub(r" #+$", "", heading).strip() if heading.endswith("#") else heading


def _rules(header: Header, name: str) -> tuple[tuple[Rule, ...], list[ParseFault]]:
    rules, faults = read_rules(header, adr_folders.lasting_name(name))
    if not rules and not faults and (line := _line_of_a_rule(header.source)):
        faults = [ParseFault(line, "this rule is not read; put it in a list `rules` at the top level", fatal=True)]
    return rules, faults


def _bindings(header: Header) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(tidy_binding, binding_keys.listed(header, binding_keys.IN_ADR))))


def _date(page: Page, statuses: list[Reading], *elsewhere: str) -> int | None:
    """No finding depends on it, so one that cannot be read is none."""
    stated = page.in_header(OTHER_DATE.keys) or page.stated(DATE) or page.stated(OTHER_DATE)
    for text in (*stated[:1], *elsewhere, *(each.statement for each in statuses[:1])):
        if (time := dates.within(text[:200])) is not None:
            return time
        # Trying every spelling is slow, and any of them has a year.
        if len(text) < _LONGEST_DATE and re.search(r"(?:19|20)\d\d", text):
            with suppress(ValueError):
                return dates.parse(text.strip("*_| "))
    return None
