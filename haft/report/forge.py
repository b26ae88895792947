"""For a pull request: GitHub's annotations, and Markdown for a comment or a job's summary."""

import re
from collections.abc import Iterator, Mapping, Sequence

from haft.findings.finding import Finding
from haft.findings.kinds import Severity
from haft.records.layout import short_id
from haft.records.model import Decision
from haft.report.summary import describe, what_with_hint, whose
from haft.wording import and_more, inert

_MOST_ROWS = 100
_IN_MESSAGE = {ord("%"): "%25"}
_IN_PROPERTY = _IN_MESSAGE | {ord(":"): "%3A", ord(","): "%2C"}


def annotations(found: Sequence[Finding], decisions: Mapping[str, Decision]) -> Iterator[str]:
    """Only for errors: GitHub shows few annotations, and a notice would take an error's place."""
    for finding in _causes(found, Severity.ERROR):
        path = inert(finding.drift.moved_to or finding.path).translate(_IN_PROPERTY)
        title = f"haft%3A {finding.kind.replace('_', ' ')}"
        message = describe(finding, decisions).translate(_IN_MESSAGE)
        yield f"::error file={path},line={finding.line or 1},title={title}::{message}"


def markdown(headline: str, found: Sequence[Finding], decisions: Mapping[str, Decision]) -> Iterator[str]:
    yield f"### haft: {headline}"
    if errors := _causes(found, Severity.ERROR):
        yield from _table(errors, decisions)
    if broken := next((finding for finding in errors if finding.is_broken), None):
        waive = _code(f'haft waive {inert(short_id(broken.decision or ""))} --broken --until DATE --reason "..."')
        yield from ("", f"Fix what is broken, or retire its decision. To fix it later: {waive}.")
    if any(finding.is_drift for finding in errors):
        yield from ("", 'See why with `haft diff`. If the decisions still hold: `haft accept PATH --reason "..."`.')
    if notices := _causes(found, Severity.NOTICE):
        yield from ("", "<details><summary>Notices</summary>", *_table(notices, decisions), "", "</details>")


def _causes(found: Sequence[Finding], severity: Severity) -> list[Finding]:
    return [finding for finding in found if finding.severity is severity and not finding.caused_by]


def _table(found: Sequence[Finding], decisions: Mapping[str, Decision]) -> Iterator[str]:
    yield from ("", "| Finding | What | Decision |", "|---|---|---|")
    for finding in found[:_MOST_ROWS]:
        cells = finding.kind.replace("_", " "), _code(what_with_hint(finding)), _code(whose(finding, decisions))
        yield f"| {' | '.join(cells)} |"
    if len(found) > _MOST_ROWS:
        yield from ("", f"{and_more(len(found) - _MOST_ROWS).capitalize()}: `haft check --all`.")


def _code(text: str) -> str:
    """In a code span, nothing is markup, a link or a mention."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    # A pipe ends a cell unless an odd number of backslashes precedes it.
    cell = re.sub(r"(\\*)\|", r"\1\1\\|", text)
    return f"{fence} {cell} {fence}" if text else ""
