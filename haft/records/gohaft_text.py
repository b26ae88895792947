"""The labels and sections that the Go haft writes, for code that works on a record's text. It imports no parser.

The patterns are compiled at their first use, since most commands need none of them.
"""

import re

from haft.records import commas

_HEADER_KEYS = (
    "id|kind|version|status|title|context|mode|valid_until|created_at|updated_at|links"
    "|affected_files|files|paths|depends_on|related|evidence|claims|tags"
)
_UNQUOTED_FIELD = rf"(?m)^(title|context): (.*(?:(?!\n[a-z_]+:)(?:\n(?!(?:{_HEADER_KEYS}):|\Z).*)*)?)"
_APPENDED = r"## (?:Impact Measurement|Waiver)"


def unquoted_fields(header: str) -> re.Pattern[str] | None:
    """For a header that the Go haft wrote, the pattern of the keys and values that it does not quote.

    Such a value can run over several lines, up to the next key.
    """
    if "\nversion: " in header and re.search(r"(?m)^version: \d+$", header):
        return re.compile(_UNQUOTED_FIELD)
    return None


def reason(body: str) -> str:
    """The text from the reason for the decision on, or "" if that has no label."""
    return body.partition("**Why selected:**")[2]


def is_appended_section(heading: str) -> bool:
    """Whether a heading starts a measurement or a waiver. Two of those from one day have the same heading."""
    return bool(re.match(_APPENDED + r"\b", heading))


def as_decided(body: str) -> str:
    """The text without the measurements and waivers that were appended to it."""
    return re.sub(rf"(?ms)^{_APPENDED} \(.*", "", body)


def dated_sections(body: str) -> list[tuple[str, str]]:
    """The name and date of each section that records a waiver, a supersession or a deprecation."""
    return re.findall(r"(?m)^## (Waiver|Superseded|Deprecated) \(([^)\n]*)\)", body)


def variants(body: str) -> list[tuple[str, str]]:
    """The name and weakest link of each variant in a portfolio of solutions."""
    return re.findall(r"(?m)^### V\d+\. (.+)\n(?:(?!^#)(?s:.))*?^\*\*Weakest link:\*\* *(.+)", body)


def listed_bindings(line: str) -> tuple[str, list[str]] | None:
    """For the line that lists a decision's bindings, its label and its items."""
    if found := re.fullmatch(r"(\s*\*\*Affected files:\*\* )(.*)\n", line):
        return found[1], commas.split(found[2])
    return None
