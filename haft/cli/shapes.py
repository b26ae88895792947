"""The JSON that scripts rely on."""

from collections.abc import Sequence
from typing import Any

import msgspec

from haft.records import dates
from haft.records.model import Baseline, Evidence
from haft.trust.findings import Finding, Severity
from haft.trust.lifecycle import Standing, State
from haft.trust.report import Report


def decision(standing: Standing) -> dict[str, object]:
    case = standing.case
    return {
        "id": case.decision.id,
        "title": case.decision.title,
        "path": case.decision.path,
        "state": standing.state,
        "implemented": case.implemented,
        "shipped": standing.shipped,
        "baseline": case.baseline,
        "bindings": case.decision.bindings,
        "valid_until": expiry(case.decision.valid_until),
    }


def evidence(item: Evidence) -> dict[str, object]:
    return {
        "id": item.id,
        "title": item.title,
        "path": item.path,
        "decisions": item.decisions,
        "verdict": item.verdict,
        "congruence_level": item.level,
        "evidence_type": item.type or None,
        "claim": item.claim or None,
        "created_at": instant(item.created_at),
        "valid_until": expiry(item.valid_until),
    }


def baseline(file: Baseline, paths: Sequence[str]) -> dict[str, object]:
    return {
        "id": file.id,
        "path": file.path,
        "action": file.action,
        "author": file.author or None,
        "created_at": instant(file.created_at),
        "reason": file.reason or None,
        "files": paths,
    }


def findings(found: Sequence[Finding]) -> Any:
    return msgspec.to_builtins(found)


def overview(report: Report, found: Sequence[Finding]) -> dict[str, object]:
    errors = sum(finding.severity is Severity.ERROR for finding in found)
    summary = {
        "decisions": len(report.standings),
        **{state.value: report.counts[state] for state in State},
        "errors": errors,
        "notices": len(found) - errors,
    }
    return {"summary": summary, "findings": findings(found)}


def instant(time: int | None) -> str | None:
    return None if time is None else dates.instant(time)


def expiry(time: int | None) -> str | None:
    return None if time is None else dates.expiry(time)
