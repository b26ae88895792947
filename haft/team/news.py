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
            was, now = (
                past(path, blob) if blob and (layout.is_markdown(path) or workspace.adrs.holds(path)) else None
                for blob in (old_blob, new_blob)
            )
            if isinstance(was, Decision):
                before[was.id] = was
            if isinstance(now, Decision):
                after[now.id] = now
            elif (
                isinstance(now, Refresh)
                and not was
                and now.action in {RefreshAction.SUPERSEDE, RefreshAction.DEPRECATE}
            ):
                retired.update(now.targets)
    for name, decision in after.items():
        earlier = before.get(name)
        retired.update(set(decision.supersedes).difference(earlier.supersedes if earlier else ()))
        if decision.status in _RETIRED and not (earlier and earlier.status in _RETIRED):
            retired.add(name)
    known = workspace.catalog.decisions
    return News(
        [after[name] for name in sorted(after.keys() - before.keys() - retired)],
        [after.get(name) or known[name] for name in sorted(retired) if name in after or name in known],
    )
