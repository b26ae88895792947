"""Adds to findings what takes more than their own decision to know: where things went, and who changed them."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from haft.drift.culprits import Question
from haft.drift.subjects import found_in, spelled, split, subject
from haft.records.model import Entry
from haft.trust.findings import DRIFT, Finding, Kind
from haft.trust.report import Report
from haft.workspace.engine import Workspace

MISSING = frozenset({Kind.FILE_MISSING, Kind.SYMBOL_MISSING})


def findings(workspace: Workspace, report: Report) -> list[Finding]:
    return with_moves(workspace, workspace.findings(report))


def with_moves(workspace: Workspace, found: Sequence[Finding]) -> list[Finding]:
    if not (missing := {finding.path for finding in found if finding.kind in MISSING}):
        return list(found)
    workspace.moves.prepare(missing)
    locate = cache(workspace.moves.locate)

    def explained(finding: Finding) -> Finding:
        if finding.kind not in MISSING:
            return finding
        key = found_in(finding)
        entries = workspace.comparisons[finding.decision or ""].entries_for(key)
        place = locate(
            Entry(finding.path, next((each.blob for each in entries if each.blob), "")), finding.symbol or ""
        )
        # The commit notice judges a commit, and the work tree may still have what that lacks.
        if not place or subject(*place) == key:
            return finding
        message = f"{spelled(key)} has moved to {spelled(subject(*place))}"
        return replace(
            finding, message=message, moved_to=place[0], moved_as=place[1] if place[1] != split(key)[1] else None
        )

    return list(map(explained, found))


def with_commits(workspace: Workspace, found: Sequence[Finding]) -> list[Finding]:
    comparisons, ledger = workspace.comparisons, workspace.catalog.ledger

    @cache
    def since(name: str) -> int:
        return min((file.created_at or 0 for file, _ in ledger.files(name)), default=0)

    asked: dict[Finding, Question] = {}
    for finding in (each for each in found if each.kind in DRIFT):
        name, key = finding.decision or "", found_in(finding)
        asked[finding] = Question(key, comparisons[name].entries_for(key), finding.change == "cosmetic", since(name))
    if not asked:
        return list(found)
    answers = workspace.culprits.find({question: comparisons[each.decision or ""] for each, question in asked.items()})
    return [replace(each, commits=answers[asked[each]]) if each in asked else each for each in found]
