"""All that the page shows, as plain values."""

from collections.abc import Iterator

import msgspec

from haft.records import dates
from haft.report import summary
from haft.trust.findings import DRIFT, Finding
from haft.trust.lifecycle import Standing
from haft.trust.report import Report
from haft.trust.score import open_claims
from haft.workspace import explain, queries
from haft.workspace.changes import Change, changes, patch
from haft.workspace.engine import Workspace

_LONGEST_TEXT = 20_000
_MOST_DIFFS = 500


def content(workspace: Workspace, report: Report, name: str) -> dict[str, object]:
    found = explain.findings(workspace, report)
    standings = [report.standings[each] for each in sorted(report.standings)]
    others = [each for each in found if each.kind not in DRIFT and not each.caused_by]
    return {
        "name": name,
        "commit": (workspace.tree.head() or "")[:10],
        "at": dates.instant(report.at),
        "headline": summary.headline(found, report.live),
        "summary": summary.counts(report, found),
        "coverage": msgspec.to_builtins(workspace.coverage.totals(report)),
        "modules": msgspec.to_builtins(workspace.coverage.modules(report)),
        "decisions": [_decision(workspace, each) for each in standings],
        "findings": sorted(
            [*_drift(workspace), *(_finding(each, [each.decision] if each.decision else []) for each in others)],
            key=lambda each: str(each["severity"]),
        ),
        "due": sorted(entry for each in standings if not each.case.retired for entry in _due(each)),
    }


def _decision(workspace: Workspace, standing: Standing) -> dict[str, object]:
    decision = standing.case.decision
    return {
        "id": decision.id,
        "title": decision.title,
        "path": decision.path,
        "state": standing.state,
        "trust": standing.trust,
        "r_eff": standing.r_eff / 100,
        "cause": standing.cause(),
        "bindings": decision.bindings,
        "depends_on": decision.depends_on,
        "superseded_by": standing.case.successors,
        "text": _cut(queries.body(workspace, decision).strip()),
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
        commits = [f"{each.id[:7]} {each.subject}" for each in change.first.commits or ()]
        yield {**_finding(change.first, change.decisions), "diff": _cut(hunks), "note": note, "commits": commits[:5]}


def _is_committed(workspace: Workspace, change: Change) -> bool:
    """A report is passed around, and a file that never went into git, such as an `.env`, may be a secret."""
    objects, head = workspace.repo.objects, workspace.tree.head()
    path = change.first.moved_to or change.first.path
    if path in workspace.tree.files:
        return bool(head and objects.file(head, path))
    entries = workspace.comparisons[change.decisions[0]].entries_for(change.key)
    return all(objects.has(entry.blob) for entry in entries if entry.blob)


def _finding(finding: Finding, decisions: list[str]) -> dict[str, object]:
    return {
        "label": summary.label(finding),
        "severity": finding.severity,
        "path": f"{finding.path}#{finding.symbol}" if finding.symbol else finding.path,
        "message": summary.what(finding),
        "decisions": decisions,
    }


def _due(standing: Standing) -> Iterator[tuple[str, str, str]]:
    """A day, the decision, and what ends then."""
    case, counted = standing.case, standing.own.counted
    times = [(case.valid_until, "The decision expires")]
    times += [(each.valid_until, f"Evidence expires: {each.title}") for each in counted if not each.lasts_with_decision]
    times += [(due, f"A claim is due: {claim.text}") for claim, due in open_claims(case, counted)]
    return ((dates.day(time), case.decision.id, words) for time, words in times if time is not None)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}\n[cut]"
