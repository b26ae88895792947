"""All that the page shows, as plain values."""

from collections.abc import Iterator

import msgspec

from haft.drift.bindings import spell
from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.findings.kinds import DRIFT
from haft.queries import explain, record_text, rules
from haft.queries.coverage import Coverage
from haft.queries.diff import Change, changes, patch
from haft.records import dates
from haft.report import summary
from haft.rules.sentences import sentence
from haft.trust.lifecycle import Assessment
from haft.trust.report import Report
from haft.trust.score import open_claims

_LONGEST_TEXT = 20_000
_MOST_DIFFS = 500
_MOST_COMMITS = 5


def content(workspace: Workspace, report: Report, name: str) -> dict[str, object]:
    found = explain.findings(workspace, report)
    assessments = [report.assessments[each] for each in sorted(report.assessments)]
    others = [each for each in found if each.kind not in DRIFT and not each.caused_by and not each.is_violation]
    violations = explain.with_commits(workspace, [each for each in found if each.is_violation])
    return {
        "name": name,
        "commit": (workspace.tree.head() or "")[:10],
        "at": dates.instant(report.at),
        "headline": summary.headline(found, report.watch),
        "summary": summary.counts(report, found),
        "coverage": msgspec.to_builtins(workspace.view(Coverage).totals(report)),
        "modules": msgspec.to_builtins(workspace.view(Coverage).modules(report)),
        "decisions": [_decision(workspace, report, each) for each in assessments],
        "findings": sorted(
            [*map(_other, violations), *_drift(workspace), *map(_other, others)],
            key=lambda each: str(each["severity"]),
        ),
        "due": sorted(entry for each in assessments if not each.case.retired for entry in _due(each)),
    }


def _decision(workspace: Workspace, report: Report, assessment: Assessment) -> dict[str, object]:
    decision = assessment.case.decision
    outcomes = rules.outcomes(workspace, report, decision.id)
    return {
        "id": decision.id,
        "title": decision.title,
        "path": f"{decision.path}:{decision.line}" if decision.line else decision.path,
        "state": assessment.state,
        "status": decision.status_text,
        "watched": assessment.case.watched,
        "trust": assessment.trust,
        "r_eff": assessment.r_eff / 100,
        "cause": assessment.cause(),
        "bindings": decision.bindings,
        "rules": [{"state": each.state, "sentence": sentence(each.rule)} for each in outcomes],
        "depends_on": decision.depends_on,
        "superseded_by": assessment.case.successors,
        "text": _cut(record_text.body(workspace, decision).strip()),
    }


def _drift(workspace: Workspace) -> Iterator[dict[str, object]]:
    changed = sorted(changes(workspace, dict.fromkeys(workspace.comparisons)), key=lambda each: each.first.severity)
    for number, change in enumerate(changed):
        if number >= _MOST_DIFFS:
            hunks, note = "", "see `haft diff`"
        elif not _is_committed(workspace, change):
            hunks, note = "", "the file is not committed"
        else:
            hunks, note = patch(workspace, change)
        yield {**_finding(change.first, change.decisions), "diff": _cut(hunks), "note": note}


def _is_committed(workspace: Workspace, change: Change) -> bool:
    """A report is passed around, and a file that never went into git, such as an `.env`, may be a secret."""
    objects, head = workspace.repo.objects, workspace.tree.head()
    path = change.first.drift.moved_to or change.first.path
    if path in workspace.tree.files:
        return bool(head and objects.file(head, path))
    entries = workspace.comparisons[change.decisions[0]].entries_for(change.key)
    return all(objects.has(entry.blob) for entry in entries if entry.blob)


def _finding(finding: Finding, decisions: list[str]) -> dict[str, object]:
    return {
        "label": summary.label(finding),
        "severity": finding.severity,
        "path": spell(finding.path, finding.symbol or ""),
        "message": summary.what(finding),
        "decisions": decisions,
        "hint": summary.hint(finding),
        "commits": [f"{each.id[:7]} {each.subject}" for each in (finding.commits or ())[:_MOST_COMMITS]],
    }


def _other(finding: Finding) -> dict[str, object]:
    return _finding(finding, [finding.decision] if finding.decision else [])


def _due(assessment: Assessment) -> Iterator[tuple[str, str, str]]:
    """A day, the decision, and what ends then."""
    case, counted = assessment.case, assessment.own.counted
    times = [(case.valid_until, "The decision expires")]
    times += [(each.valid_until, f"Evidence expires: {each.title}") for each in counted if not each.lasts_with_decision]
    times += [(due, f"A claim is due: {claim.text}") for claim, due in open_claims(case, counted)]
    waivers = {each.violated.waived_until for each in assessment.findings if each.violated}
    times += [(until, "A waiver of its violations ends") for until in waivers]
    return ((dates.day(time), case.decision.id, words) for time, words in times if time is not None)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}\n[cut]"
