"""The findings, and how many decisions there are in each state."""

from collections.abc import Sequence

from msgspec import Struct

from haft.findings.finding import Finding
from haft.findings.flat import FlatFinding, flatten
from haft.report.summary import counts
from haft.trust.report import Report


class SummaryJson(Struct, frozen=True):
    decisions: int
    stale: int
    active: int
    pending: int
    superseded: int
    deprecated: int
    at_risk: int
    needs_review: int
    blind_spot: int
    adequate: int
    watched: int
    unwatched: int
    errors: int
    notices: int


class OverviewJson(Struct, frozen=True):
    """With `--format sarif`, SARIF 2.1.0 is printed instead."""

    summary: SummaryJson
    findings: Sequence[FlatFinding]


def summary_json(report: Report, found: Sequence[Finding]) -> SummaryJson:
    return SummaryJson(**counts(report, found))


def overview_json(report: Report, found: Sequence[Finding]) -> OverviewJson:
    return OverviewJson(summary_json(report, found), flatten(found))
