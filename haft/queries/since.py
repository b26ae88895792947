"""For a pull request: only what is new since the merge base, or has changed again, stays an error."""

from collections.abc import Sequence

from msgspec.structs import replace

from haft.drift.bindings import parse
from haft.drift.subjects import found_in
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.findings.finding import Finding
from haft.findings.kinds import DRIFT, Kind, Severity
from haft.queries import explain
lazy from haft.queries import violations_since


def merge_base(workspace: Workspace, ref: str) -> str:
    """The commit to compare with. There is none before the first commit, when everything is new."""
    repo, head = workspace.repo, workspace.tree.head()
    if not head and ref == "HEAD":
        return ""
    other = repo.commit_named(ref)
    if not head or not (base := repo.objects.merge_base(head, other)):
        raise HaftError(
            f"this clone has no commit that {ref} and the checked commit share",
            "Fetch their history: `git fetch --unshallow`, or `fetch-depth: 0` in GitHub Actions",
        )
    return base


def demote_old(workspace: Workspace, found: Sequence[Finding], base: str, at: int) -> list[Finding]:
    """Both sides are judged at the instant `at`, so time alone fails nothing."""
    # A waived violation can be new too.
    if not base or all(finding.severity is Severity.NOTICE and not finding.violated for finding in found):
        return list(found)
    before = Workspace.of_commit(workspace.repo, base, at)
    # An ADR that has been renumbered since brings its old findings along.
    renames = workspace.catalog.renames
    present_ids = {before.catalog.renames.get(old, old): new for old, new in renames.items()}
    former_ids = {new: old for old, new in present_ids.items() if old in before.cases}
    errors = (finding for finding in before.findings(before.report) if finding.severity is Severity.ERROR)
    old = {replace(each, decision=present_ids.get(each.decision or "", each.decision)).identity() for each in errors}

    def is_old(finding: Finding) -> bool:
        name = finding.decision or ""
        if finding.identity() not in old:
            return False
        if finding.kind is Kind.LOW_TRUST:
            return (
                workspace.report_at(at).assessments[name].r_eff
                >= before.report.assessments[former_ids.get(name, name)].r_eff
            )
        if finding.kind is Kind.BASELINE_UNKNOWN:
            listers = workspace.tree.within, before.tree.within
            meanings = [parse(binding).among(*listers) for binding in workspace.cases[name].decision.bindings]
            return all(
                _is_same(before, workspace, p, each.symbol)
                for each in meanings
                for lister in listers
                for p in each.select(lister)
            )
        if finding.drift.moved_to and not _is_same(
            before, workspace, finding.drift.moved_to, finding.drift.moved_as or finding.symbol or ""
        ):
            return False
        if finding.kind not in DRIFT:
            return True
        is_narrow = workspace.comparisons[name].is_narrow(found_in(finding))
        return _is_same(before, workspace, finding.path, finding.symbol or "", is_narrow=is_narrow)

    demoted = (
        replace(finding, severity=Severity.NOTICE, old=True)
        if finding.severity is Severity.ERROR and is_old(finding)
        else finding
        for finding in found
        if not finding.violated
    )
    has_violations = any(finding.violated for finding in found)
    violations = explain.with_moves(workspace, violations_since.since(workspace, before, at)) if has_violations else []
    return sorted([*demoted, *violations], key=Finding.order)


def _is_same(before: Workspace, after: Workspace, path: str, symbol: str, *, is_narrow: bool = False) -> bool:
    old, new = before.tree.version(path), after.tree.version(path)
    return after.contents.mean_the_same(path, symbol, old, new, is_narrow=is_narrow)
