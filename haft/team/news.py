"""The decisions that were added or retired between two commits."""

from contextlib import suppress

from msgspec import Struct

from haft.engine.workspace import Workspace
from haft.git.content import MissingObject
from haft.records import layout
from haft.records.model import Decision, Refresh, RefreshAction, Status

_RETIRED = frozenset({Status.SUPERSEDED, Status.DEPRECATED})


class News(Struct, frozen=True):
    added: list[Decision] = []
    retired: list[Decision] = []

    def __bool__(self) -> bool:
        return bool(self.added or self.retired)


def news_between(workspace: Workspace, old: str, new: str) -> News:
    objects, past = workspace.repo.objects, workspace.record_cache.past
    roots = (*layout.ROOTS, *workspace.adrs.folders)
    before: dict[str, Decision] = {}
    after: dict[str, Decision] = {}
    retired: set[str] = set()
    with suppress(MissingObject):
        for path, old_blob, new_blob in (each for root in roots for each in objects.changes(old, new, root)):
            if not layout.is_markdown(path) and not workspace.adrs.holds(path):
                continue
            was, now = (past(path, blob) if blob else () for blob in (old_blob, new_blob))
            before |= {each.id: each for each in was if isinstance(each, Decision)}
            after |= {each.id: each for each in now if isinstance(each, Decision)}
            for each in () if was else now:
                if isinstance(each, Refresh) and each.action in {RefreshAction.SUPERSEDE, RefreshAction.DEPRECATE}:
                    retired.update(each.targets)
    for name, decision in after.items():
        earlier = before.get(name)
        retired.update(set(decision.supersedes).difference(earlier.supersedes if earlier else ()))
        if decision.status in _RETIRED and not (earlier and earlier.status in _RETIRED):
            retired.add(name)
    known = workspace.catalog.decisions
    # Only the catalog knows which ADR a number stands for.
    replacing = {name for name, each in after.items() if each.replaces and each.replaces != _replaced(before, name)}
    retired.update(name for name, case in workspace.cases.items() if replacing and replacing & {*case.successors})
    return News(
        [after[name] for name in sorted(after.keys() - before.keys() - retired)],
        [after.get(name) or known[name] for name in sorted(retired) if name in after or name in known],
    )


def _replaced(decisions: dict[str, Decision], name: str) -> tuple[str, ...]:
    return decisions[name].replaces if name in decisions else ()
