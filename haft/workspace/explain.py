"""Adds to findings what takes more than their own decision to know: where things went, and who changed them."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from haft.drift.culprits import culprits
from haft.drift.subjects import found_in, spelled, split, subject
from haft.git import log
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
    paths = {finding.path for finding in found if finding.kind in DRIFT}
    if not paths:
        return list(found)
    head = workspace.tree.head()
    edits = log.edits(workspace.repo, head, paths, "--topo-order", "--diff-merges=first-parent") if head else {}
    # The boundary of a shallow clone seems to add every file.
    edits = {
        path: [each for each in own if not workspace.repo.objects.is_cut(each.commit.id)] for path, own in edits.items()
    }

    def explained(finding: Finding) -> Finding:
        name = finding.decision or ""
        since = min((file.created_at or 0 for file, _ in workspace.catalog.ledger.files(name)), default=0)
        key = found_in(finding)
        return replace(
            finding,
            commits=culprits(workspace.contents, workspace.comparisons[name], key, edits.get(finding.path, []), since),
        )

    return [explained(finding) if finding.kind in DRIFT else finding for finding in found]
