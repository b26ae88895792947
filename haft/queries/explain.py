"""Adds to findings what takes more than their own decision to know: where things went, and who changed them."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from haft.catalog.changes import Changes
from haft.drift.subjects import found_in, spelled, subject
from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.findings.kinds import DRIFT, FROM_RULES, Kind
from haft.records.model import Entry
from haft.trust.report import Report
lazy from haft.drift.culprits import Culprits, Question
lazy from haft.drift.moves import Moves
lazy from haft.queries import violations_explained

MISSING = frozenset({Kind.FILE_MISSING, Kind.SYMBOL_MISSING})
PLACES_ON_A_SCREEN = 10


class _Searches:
    """What has been looked up in git's history."""

    def __init__(self, workspace: Workspace) -> None:
        self.moves = Moves(workspace.contents)
        self.culprits = Culprits(workspace.contents)

    def update(self, changes: Changes) -> None:
        """Both keep only facts about commits, and compare HEAD themselves when they are asked."""


def findings(workspace: Workspace, report: Report) -> list[Finding]:
    return with_moves(workspace, workspace.findings(report))


def with_moves(workspace: Workspace, found: Sequence[Finding]) -> list[Finding]:
    from_rules = [finding for finding in found if finding.kind in FROM_RULES]
    if places := {each.violated.empty_place for each in from_rules if each.is_violation and each.violated} - {""}:
        found = violations_explained.with_moves(workspace, workspace.view(_Searches).moves, found, places)
    missing = {finding.path for finding in found if finding.kind in MISSING}
    if not missing:
        return list(found)
    moves = workspace.view(_Searches).moves
    moves.prepare(missing)
    locate = cache(moves.locate)

    def explained(finding: Finding) -> Finding:
        key = found_in(finding)
        entries = workspace.comparisons[finding.decision or ""].entries_for(key)
        blob = next((entry.blob for entry in entries if entry.blob), "")
        place = locate(Entry(finding.path, blob), finding.symbol or "")
        # The commit notice judges a commit, and the work tree may still have what that commit removed.
        if not place or subject(*place) == key:
            return finding
        path, symbol = place
        is_renamed = symbol != (finding.symbol or "")
        details = replace(finding.drift, moved_to=path, moved_as=symbol if is_renamed else None)
        message = f"{spelled(key)} has moved to {spelled(subject(path, symbol))}"
        return replace(finding, message=message, details=details)

    return [explained(finding) if finding.kind in MISSING else finding for finding in found]


def with_commits(workspace: Workspace, found: Sequence[Finding], *, for_a_screen: bool = False) -> list[Finding]:
    """`for_a_screen` spares the search for those violations of a rule that one screen has no room for."""
    comparisons = workspace.comparisons
    if any(finding.is_violation for finding in found):
        found = violations_explained.with_commits(workspace, found, PLACES_ON_A_SCREEN if for_a_screen else None)

    @cache
    def first_recorded(name: str) -> int:
        files = workspace.catalog.ledger.files(name)
        return min((file.created_at or 0 for file, _ in files), default=0)

    def question(finding: Finding) -> Question:
        name = finding.decision or ""
        key = found_in(finding)
        return Question(key, comparisons[name].entries_for(key), finding.drift.is_cosmetic, first_recorded(name))

    questions = {finding: question(finding) for finding in found if finding.kind in DRIFT}
    if not questions:
        return list(found)
    askers = {asked: comparisons[finding.decision or ""] for finding, asked in questions.items()}
    answers = workspace.view(_Searches).culprits.find(askers)

    def explained(finding: Finding) -> Finding:
        return replace(finding, details=replace(finding.drift, commits=answers[questions[finding]]))

    return [explained(finding) if finding in questions else finding for finding in found]
