"""Whether the rules that are in force in the work tree are those of HEAD."""

from collections.abc import Iterator

from haft.engine.workspace import Workspace
from haft.git.content import MissingObject, Version
from haft.queries.uncommitted import Uncommitted
from haft.records.model import Annex, Baseline, Decision, Evidence, Refresh, decision_in


def has_uncommitted_rules(workspace: Workspace, head: str) -> bool:
    """Whether a record that is not committed may add, end or waive a rule. It errs towards yes."""
    ruled = workspace.record_memo.of(_with_rules, lambda: _with_rules(workspace))
    # A repository that has decisions and has never had a rule is spared the comparison.
    if workspace.cases and not ruled and workspace.catalog.config.format < 2:
        return False
    try:
        records = [*_differing(workspace, head)]
    except MissingObject:
        return False
    planned = {decision.id for decision in ruled if not decision.says_implemented}
    return any(_holds_rules(record) or (bool(ruled) and _may_switch(record, planned)) for record in records)


def _with_rules(workspace: Workspace) -> list[Decision]:
    """The retired ones too, since HEAD may have them live."""
    return [decision for decision in workspace.catalog.decisions.values() if decision.rules]


def _differing(workspace: Workspace, head: str) -> Iterator[object]:
    """What each record that differs from HEAD holds there, and in the work tree."""
    objects, tree = workspace.repo.objects, workspace.tree
    blobs = {path: objects.file(head, path) for path in workspace.view(Uncommitted).paths()}
    adrs = dict.fromkeys(workspace.adrs.paths, "")
    for place in workspace.adrs.places:
        adrs |= {path: blob for path, blob in objects.files(head, place).items() if workspace.adrs.holds(path)}
    for path, blob in adrs.items():
        now = tree.version(path)
        if not (now and blob and tree.same(now, Version(blob))):
            blobs[path] = blob
    for path, blob in blobs.items():
        if blob:
            yield from workspace.record_cache.past(path, blob)
        if parsed := workspace.catalog.files.get(path):
            yield from parsed.decisions or [parsed.content]


def _holds_rules(record: object) -> bool:
    decision = decision_in(record)
    return bool(decision and decision.rules)


def _may_switch(record: object, planned: set[str]) -> bool:
    """Whether it may implement one of the planned decisions, or retire or waive any."""
    match record:
        case Baseline():
            return not planned.isdisjoint(record.baselined)
        case Evidence():
            return record.is_measurement and not planned.isdisjoint(record.decisions)
        case Decision():
            return bool(record.supersedes or record.replaces)
        case _:
            return isinstance(record, Annex | Refresh)
