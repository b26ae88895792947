"""Turns a rule's violations into findings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

from msgspec.structs import replace

from haft.findings.details import Violated
from haft.findings.finding import Finding
from haft.findings.kinds import Kind, Severity
from haft.records.model import Rule
from haft.rules.violation import NO_FILE, Violation
from haft.rules.waivers import Allowance
from haft.trust.case import Case

_ALL_LISTED = 1000
_FIRST_FEW = 100
"""A rule with more violations than can all be listed gets this many findings, and a count of the rest."""


class Share(NamedTuple):
    """Some of one target's violations in one file, by their numbers, with what excuses them."""

    violation: Violation
    numbers: range
    allowance: Allowance | None = None
    is_old: bool = False

    def urgency(self) -> tuple[bool, int]:
        """At any time, the errors come first in this order."""
        return self.is_old, self.allowance.until if self.allowance else -1


def shares(violation: Violation, allowances: Sequence[Allowance]) -> Iterator[Share]:
    """Waivers do not add up: the highest count holds. `allowances` have the longest first."""
    covered = 0
    for allowance in allowances:
        reach = min(allowance.most, violation.count)
        if reach > covered:
            yield Share(violation, range(covered, reach), allowance)
            covered = reach
    if covered < violation.count:
        yield Share(violation, range(covered, violation.count))


def of_rule(
    case: Case, rule: Rule, violations: Iterable[Violation], divide: Callable[[Rule, Violation], Iterable[Share]]
) -> list[Finding]:
    """Those that are waived are errors here too. The assessment knows the time, and lowers them."""
    divided = [share for violation in violations for share in divide(rule, violation) if share.numbers]
    total = sum(len(share.numbers) for share in divided)
    room = total if total <= _ALL_LISTED else _FIRST_FEW
    found: dict[tuple[object, ...], Finding] = {}
    listed = carrier = 0
    urgency = None
    for share in nsmallest(room, divided, key=Share.urgency):
        # What is left out is no more urgent than the last that is listed, so the count goes with the first of those.
        if listed < room and share.urgency() != urgency:
            urgency, carrier = share.urgency(), len(found)
        for number in share.numbers[: room - listed]:
            finding = _finding(case, rule, share, number)
            # Several on one line are one finding, which is the most urgent of them.
            found.setdefault((finding.kind, finding.path, finding.line, finding.message), finding)
            listed += 1
    findings = list(found.values())
    if listed < total:
        carrier = min(carrier, len(findings) - 1)
        findings[carrier] = _with_count(findings[carrier], total, total - listed)
    return findings


def _finding(case: Case, rule: Rule, share: Share, number: int) -> Finding:
    violation, allowance = share.violation, share.allowance
    line, what = violation.places[min(number, len(violation.places) - 1)]
    if number >= len(violation.places):
        what += ", here or further down"
    path = violation.path
    if path == NO_FILE:
        path, line = case.decision.path, (case.decision.line or 1) if rule.file else rule.line
    details = Violated(
        rule=rule.id,
        rule_kind=rule.kind,
        target=violation.target,
        number=number,
        hint=rule.hint,
        has_file=violation.path != NO_FILE,
        sees_nothing=violation.sees_nothing,
        empty_place=violation.empty_place,
        written_at=(rule.file or case.decision.path, rule.line) if violation.empty_place else ("", 0),
        waived_until=allowance.until if allowance else None,
        waived_as=allowance.moved_from if allowance else "",
    )
    kind = Kind.RULE_UNCHECKED if violation.is_unchecked else Kind.BROKEN
    severity = Severity.ERROR if case.implemented and not share.is_old else Severity.NOTICE
    return Finding(kind, severity, case.decision.id, path, what, details, line, old=share.is_old)


def _with_count(finding: Finding, total: int, left_out: int) -> Finding:
    assert isinstance(finding.details, Violated)
    message = f"{finding.message} (one of {total} violations of this rule)"
    return replace(finding, message=message, details=replace(finding.details, left_out=left_out))
