"""Adds to findings what takes more than their own decision to know: where things went, and who changed them."""

from collections.abc import Sequence

from msgspec.structs import replace

from haft.drift.culprits import culprits
from haft.drift.subjects import subject
from haft.git import log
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
    answers: dict[tuple[str, str, str], str | None] = {}

    def moved_to(finding: Finding) -> str | None:
        comparison, symbol = workspace.comparisons[finding.decision or ""], finding.symbol or ""
        entry = next((each for each in comparison.entries_for(subject(finding.path, symbol)) if each.blob), None)
        if (key := (finding.path, symbol, entry.blob if entry else "")) not in answers:
            file = workspace.moves.of_file(entry) if entry and finding.kind is Kind.FILE_MISSING else None
            now = workspace.tree.version(file) if file and symbol else None
            if symbol and not (file and now and workspace.contents.shape(file, now).find(symbol)):
                answers[key] = workspace.moves.of_symbol(finding.path, symbol)
            else:
                answers[key] = f"{file}#{symbol}" if symbol else file
        return answers[key]

    def explained(finding: Finding) -> Finding:
        if finding.kind not in MISSING or not (target := moved_to(finding)):
            return finding
        path, _, symbol = target.rpartition("#") if finding.symbol else (target, "", "")
        message = f"{finding.message.partition(' was in the baseline')[0]} has moved to {target}"
        return replace(
            finding, message=message, moved_to=path, moved_as=symbol if symbol and symbol != finding.symbol else None
        )

    return list(map(explained, found))


def with_commits(workspace: Workspace, found: Sequence[Finding]) -> list[Finding]:
    paths = {finding.path for finding in found if finding.kind in DRIFT}
    if not paths:
        return list(found)
    head = workspace.tree.head()
    edits = log.edits(workspace.repo, head, paths, "--topo-order") if head else {}
    # The boundary of a shallow clone seems to add every file.
    edits = {
        path: [each for each in own if not workspace.repo.objects.is_cut(each.commit.id)] for path, own in edits.items()
    }

    def explained(finding: Finding) -> Finding:
        name = finding.decision or ""
        since = min((file.created_at or 0 for file, _ in workspace.catalog.ledger.files(name)), default=0)
        key = subject(finding.path, finding.symbol or "")
        return replace(
            finding,
            commits=culprits(workspace.contents, workspace.comparisons[name], key, edits.get(finding.path, []), since),
        )

    return [explained(finding) if finding.kind in DRIFT else finding for finding in found]
