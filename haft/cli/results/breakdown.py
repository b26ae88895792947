"""A decision with its evidence, claims and dependencies."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from haft.cli.results.dependency import DependencyJson
from haft.cli.results.scored import ScoredDecisionJson, scored_json
from haft.records.model import Evidence, Verdict
from haft.report.json_fields import Expiry, Instant, Level, Score, expiry, instant
from haft.trust import evidence as scoring
from haft.trust.lifecycle import Assessment
from haft.trust.report import Report
from haft.trust.score import claim_score, open_claims
lazy from haft.queries.incoming import Arrival

type EvidenceStatus = Literal["current", "expired", "unreadable", "withdrawn", "superseded", "unattached"]


class EvidenceJson(Struct, frozen=True):
    """The fields that every item of evidence has."""

    id: str
    title: str
    path: str
    status: EvidenceStatus
    score: Score | None
    verdict: Verdict | None
    congruence_level: Level
    evidence_type: str | None
    claims: Sequence[str]
    tags: Sequence[str]
    created_at: Instant | None
    valid_until: Expiry | None


class ClaimJson(Struct, frozen=True):
    """It has a score only while it is overdue."""

    id: str
    claim: str
    verify_after: Expiry | None
    test: str | None
    evidence: list[str]
    score: Score | None


class BreakdownJson(ScoredDecisionJson, frozen=True, kw_only=True):
    """A decision with all that goes into its score."""

    evidence: list[EvidenceJson]
    claims: list[ClaimJson]
    depends_on: list[DependencyJson]


def breakdown_json(report: Report, assessment: Assessment, arrival: Arrival | None = None) -> BreakdownJson:
    case = assessment.case
    dependencies = report.dependencies.of(case.decision.id)
    return BreakdownJson(
        **asdict(scored_json(assessment, arrival)),
        evidence=[evidence_json(item, assessment.own.counted, report.at) for item in case.evidence],
        claims=_claims_json(assessment, report.at),
        depends_on=[DependencyJson(name, report.assessments[name].r_eff / 100) for name in dependencies],
    )


def _claims_json(assessment: Assessment, now: int) -> list[ClaimJson]:
    case, counted = assessment.case, assessment.own.counted
    overdue_scores = {claim.id: claim_score(due, now) / 100 for claim, due in open_claims(case, counted) if now > due}
    return [
        ClaimJson(
            id=claim.id,
            claim=claim.text,
            verify_after=expiry(claim.verify_after),
            test=claim.test or None,
            evidence=[item.id for item in counted if claim.id in item.claims],
            score=overdue_scores.get(claim.id),
        )
        for claim in case.claims
    ]


def evidence_json(item: Evidence, counted: Sequence[Evidence], now: int) -> EvidenceJson:
    return EvidenceJson(
        id=item.id,
        title=item.title,
        path=item.path,
        status=evidence_status(item, counted, now),
        score=scoring.score(item, now) / 100 if item in counted else None,
        verdict=item.verdict,
        congruence_level=scoring.level(item),
        evidence_type=item.type or None,
        claims=item.claims,
        tags=item.tags,
        created_at=instant(item.created_at),
        valid_until=expiry(item.valid_until),
    )


def evidence_status(item: Evidence, counted: Sequence[Evidence], now: int) -> EvidenceStatus:
    """`counted` is the evidence that counts towards the score of the item's decision."""
    if item not in counted:
        if item.withdrawn:
            return "withdrawn"
        return "superseded" if counted else "unattached"
    if item.unreadable:
        return "unreadable"
    return "expired" if scoring.is_expired(item, now) else "current"
