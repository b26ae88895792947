"""What will be watched once a plan's files are written."""

from collections.abc import Iterable

from haft.actions.plan import Plan
from haft.drift import matching
from haft.records.model import Baseline, Decision, Evidence, Refresh, RefreshAction
from haft.trust.watching import Unwatched, unwatched

_RETIRING = frozenset({RefreshAction.SUPERSEDE, RefreshAction.DEPRECATE})


class _Effects:
    """What the planned records do to decisions."""

    def __init__(self, plan: Plan) -> None:
        self.concerned: set[str] = set()
        self.edited: dict[str, Decision] = {}
        self.baselined: set[str] = set()
        self.retired: set[str] = set()
        for record in plan.records:
            match record:
                case Decision():
                    self.edited[record.id] = record
                    self.concerned.add(record.id)
                case Baseline():
                    self.baselined.update(record.baselined)
                    self.concerned.update(record.baselined, *(owners for owners, _ in record.groups))
                case Evidence():
                    self.concerned.update(record.decisions)
                case Refresh():
                    self.concerned.update(record.targets, [record.by])
                    if record.action in _RETIRING:
                        self.retired.update(record.targets)


def left_unwatched(plan: Plan, also: Iterable[str] = ()) -> list[Unwatched]:
    """Of the live decisions that a plan concerns, and those in `also`, the ones that it leaves unwatched."""
    workspace = plan.workspace
    effects = _Effects(plan)
    found = []
    for name in sorted(effects.concerned.union(also) - effects.retired):
        case = workspace.cases.get(name)
        decision = effects.edited.get(name) or (case.decision if case else None)
        if not decision or (case and case.retired):
            continue
        if case and case.watched and decision.bindings == case.decision.bindings and not case.decision.rules:
            continue
        is_implemented = decision.says_implemented or name in effects.baselined or bool(case and case.implemented)
        if not (is_implemented and (decision.rules or matching.matches_any(workspace.contents, decision))):
            found.append(unwatched(decision, is_implemented=is_implemented))
    return found
