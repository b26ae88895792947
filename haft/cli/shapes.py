"""The JSON that scripts rely on."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec

from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.findings.flat import flatten
from haft.queries.incoming import Arrival
from haft.records import dates
from haft.records.model import Evidence
from haft.report import summary
from haft.team.news import News
from haft.trust import evidence as scoring
from haft.trust.lifecycle import Assessment
from haft.trust.report import Report
from haft.trust.score import Link, claim_score, open_claims


def decision(assessment: Assessment, arrival: Arrival | None = None) -> dict[str, object]:
    case = assessment.case
    return {
        "id": case.decision.id,
        "title": case.decision.title,
        "path": case.decision.path,
        "state": assessment.state,
        "implemented": case.implemented,
        "shipped": assessment.own.shipped,
        "r_eff": assessment.weakest.score / 100,
        "trust": assessment.trust,
        "baseline": case.baseline,
        "bindings": case.decision.bindings,
        "valid_until": expiry(case.valid_until),
        "incoming": bool(arrival),
        **({"branch": arrival.branch, "is_new": arrival.is_new} if arrival else {}),
    }


def decisions(
    workspace: Workspace, assessments: Iterable[Assessment], arrivals: Mapping[str, Arrival] = {}
) -> dict[str, object]:
    """A list of decisions. An edit changes few of them, so the daemon keeps the others' shapes."""
    kept = workspace.record_memo.of(decisions, dict[str, tuple[Assessment, object]])
    shaped: list[object] = []
    for assessment in assessments:
        name = assessment.case.decision.id
        if name in arrivals:
            shaped.append({**decision(assessment, arrivals[name]), "weakest_link": link(assessment.weakest)})
            continue
        if name not in kept or kept[name][0] is not assessment:
            kept[name] = assessment, _encoded({**decision(assessment), "weakest_link": link(assessment.weakest)})
        shaped.append(kept[name][1])
    return {"decisions": shaped}


def _encoded(shape: dict[str, object]) -> object:
    try:
        return msgspec.Raw(msgspec.json.encode(shape))
    except UnicodeEncodeError:
        return shape


def breakdown(report: Report, assessment: Assessment) -> dict[str, object]:
    """A decision with all that goes into its score."""
    case, counted = assessment.case, assessment.own.counted
    overdue = {
        claim.id: claim_score(due, report.at) / 100 for claim, due in open_claims(case, counted) if report.at > due
    }
    claims = [
        {
            "id": claim.id,
            "claim": claim.text,
            "verify_after": expiry(claim.verify_after),
            "test": claim.test or None,
            "evidence": [item.id for item in counted if claim.id in item.claims],
            "score": overdue.get(claim.id),
        }
        for claim in case.claims
    ]
    return {
        **decision(assessment),
        "weakest_link": link(assessment.weakest),
        "evidence": [evidence(item, counted, report.at) for item in case.evidence],
        "claims": claims,
        "depends_on": [
            {"id": name, "r_eff": report.assessments[name].r_eff / 100}
            for name in report.dependencies.of(case.decision.id)
        ],
    }


def link(weakest: Link) -> dict[str, object]:
    return {
        "decision": weakest.decision,
        "evidence": weakest.item and weakest.item.id,
        "claim": weakest.claim_id,
        "cause": weakest.cause(),
        "lift": weakest.lift(),
    }


def evidence(item: Evidence, counted: Sequence[Evidence], now: int) -> dict[str, object]:
    return {
        "id": item.id,
        "title": item.title,
        "path": item.path,
        "status": fate(item, counted, now),
        "score": scoring.score(item, now) / 100 if item in counted else None,
        "verdict": item.verdict,
        "congruence_level": scoring.level(item),
        "evidence_type": item.type or None,
        "claims": item.claims,
        "tags": item.tags,
        "created_at": instant(item.created_at),
        "valid_until": expiry(item.valid_until),
    }


def fate(item: Evidence, counted: Sequence[Evidence], now: int) -> str:
    if item not in counted:
        return "withdrawn" if item.withdrawn else "superseded" if counted else "unattached"
    return "unreadable" if item.unreadable else "expired" if scoring.is_expired(item, now) else "current"


def findings(found: Sequence[Finding]) -> Any:
    return msgspec.to_builtins(flatten(found))


def overview(report: Report, found: Sequence[Finding]) -> dict[str, object]:
    return {"summary": summary.counts(report, found), "findings": findings(found)}


def news(found: News) -> dict[str, object]:
    return {"added": [each.id for each in found.added], "retired": [each.id for each in found.retired]}


def instant(time: int | None) -> str | None:
    return None if time is None else dates.instant(time)


def expiry(time: int | None) -> str | None:
    return None if time is None else dates.expiry(time)
