"""Findings in a word, a line or a few numbers."""

from collections.abc import Mapping, Sequence

from haft.findings.finding import Finding
from haft.findings.kinds import Severity
from haft.records.layout import short_id
from haft.records.model import Decision
from haft.trust.report import Report
from haft.wording import count, inert, one_line

_MOST_SYMBOLS = 10


def label(finding: Finding) -> str:
    return "cosmetic" if finding.drift.is_cosmetic else finding.kind.row.label


def what(finding: Finding) -> str:
    if not finding.drift.symbols:
        return inert(finding.message)
    more = ", ..." if len(finding.drift.symbols) > _MOST_SYMBOLS else ""
    return inert(f"{finding.message} ({', '.join(finding.drift.symbols[:_MOST_SYMBOLS])}{more})")


def whose(finding: Finding, decisions: Mapping[str, Decision]) -> str:
    decision = decisions.get(finding.decision or "")
    return inert(f"{one_line(decision.title)} ({short_id(decision.id)})") if decision else ""


def describe(finding: Finding, decisions: Mapping[str, Decision]) -> str:
    return ": ".join(filter(None, (whose(finding, decisions), what(finding))))


def headline(found: Sequence[Finding], live: int) -> str:
    old = sum(finding.old and not finding.caused_by for finding in found)
    found = [finding for finding in found if not finding.caused_by and not finding.old]
    drift = [finding for finding in found if finding.is_drift]
    other_errors = sum(finding.severity is Severity.ERROR for finding in found) - len(drift)
    parts = []
    if drift:
        files, decisions = len({f.path for f in drift}), len({f.decision for f in drift})
        parts.append(f"{count(files, 'file')} drifted under {count(decisions, 'decision')}")
    if other_errors:
        parts.append(count(other_errors, "other error" if drift else "error"))
    if not parts:
        parts.append(f"All is well: no {'new drift' if old else 'drift'} under {count(live, 'live decision')}")
    if notices := len(found) - len(drift) - other_errors:
        parts.append(count(notices, "notice"))
    if old:
        parts.append(f"{old} from before the merge base")
    return ", ".join(parts)


def counts(report: Report, found: Sequence[Finding]) -> dict[str, int]:
    errors = sum(finding.severity is Severity.ERROR for finding in found)
    return {
        "decisions": len(report.assessments),
        **{key.value: len(names) for key, names in (*report.by_state.items(), *report.by_trust.items())},
        "errors": errors,
        "notices": len(found) - errors,
    }
