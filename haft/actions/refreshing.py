"""The actions that write refresh records: waive, renew, supersede, deprecate and tag."""

from collections.abc import Sequence

from haft.actions.baselining import Baselining
from haft.actions.deciding import add_bindings, bind, live_decision
from haft.actions.plan import Plan
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.findings.kinds import FETCH, Kind
from haft.records import dates, layout, splice
from haft.records.model import Decision, Document, Evidence, Record, RefreshAction, Status
from haft.trust import graph
from haft.wording import with_more

type Target = Decision | Evidence

_MOST_TARGETS = 4000


def live_target(workspace: Workspace, part: str) -> Target:
    """A live decision, or evidence as its decision has it, with waivers and tags applied."""
    record = workspace.catalog.find_record(part)
    workspace.catalog.refuse_twins(record)
    if isinstance(record, Decision):
        return live_decision(workspace, record.id)
    if not isinstance(record, Evidence):
        raise HaftError(f"{record.id} is neither a decision nor evidence", "See the ids with `haft list`")
    owners = workspace.catalog.owners(record)
    item = next((item for name in owners for item in workspace.cases[name].evidence if item.id == record.id), record)
    if item.withdrawn:
        raise HaftError(f"{item.id} is withdrawn", "Add new evidence with `haft evidence add`")
    return item


def counting(workspace: Workspace, item: Evidence) -> list[Decision]:
    """The live decisions for which an item counts. There has to be one."""
    found = []
    for name in workspace.catalog.owners(item):
        assessment = workspace.report.assessments[name]
        is_counted = any(each.id == item.id for each in assessment.own.counted)
        if is_counted and not assessment.case.retired:
            found.append(assessment.case.decision)
    if not found:
        raise HaftError(f"{item.id} no longer counts for any live decision", "See what does with `haft score ID`")
    return found


def expiry_of(workspace: Workspace, target: Target, claim: str = "") -> int | None:
    if isinstance(target, Evidence):
        return target.valid_until
    case = workspace.cases[target.id]
    return next(each.verify_after for each in case.claims if each.id == claim) if claim else case.valid_until


def expired(workspace: Workspace) -> list[str]:
    """The ids of all that has expired. Evidence that lasts as long as its decision moves with it."""
    found = workspace.report.findings()
    kinds = {Kind.DECISION_EXPIRED, Kind.EVIDENCE_EXPIRED}
    return sorted({each.evidence or each.decision or "" for each in found if each.kind in kinds and not each.caused_by})


def extend(
    plan: Plan, action: RefreshAction, targets: Sequence[str], until: int, reason: str, claim: str = ""
) -> list[Record]:
    """Move an expiry or a due date, by a waiver or a decision's renewal."""
    refuse_past(plan, until)
    title = f"{'Waived' if action is RefreshAction.WAIVE else 'Renewed'} until {dates.expiry(until)}"
    return [
        plan.add_refresh(
            action, targets[start : start + _MOST_TARGETS], title, reason, claim=claim, until=dates.expiry(until)
        )
        for start in range(0, len(targets), _MOST_TARGETS)
    ]


def refuse_past(plan: Plan, until: int) -> None:
    if until <= plan.now:
        raise HaftError(f"{dates.expiry(until)} is not in the future", "Give the date until which it should hold")


def supersede(plan: Plan, old: Decision, new: Decision, reason: str) -> Record:
    if old.id == new.id:
        raise HaftError("a decision cannot supersede itself", "Name its successor with --by")
    dependencies = plan.workspace.report.dependencies
    between = graph.reach([new.id], dependencies.of).intersection(dependencies.dependents(old.id)) - {new.id}
    if between:
        raise HaftError(
            f"{min(between)} would depend on {new.id}, which rests on it", "Remove one of those links first"
        )
    if takes_over(old, new):
        _hand_over(plan, old, new)
    record = plan.add_refresh(RefreshAction.SUPERSEDE, [old.id], f"Superseded: {old.title}", reason, by=new.id)
    _retire(plan, old, Status.SUPERSEDED)
    return record


def takes_over(old: Decision, new: Decision) -> bool:
    """Whether a successor gets the bindings of the decision that it replaces."""
    return bool(old.bindings) and not new.bindings


def _hand_over(plan: Plan, old: Decision, new: Decision) -> None:
    """This comes before the old one retires, so that stopping halfway leaves the code watched."""
    comparison = plan.workspace.comparisons.get(old.id)
    if not comparison:
        bind(plan, new, old.written_bindings)
        return
    if not comparison.is_known:
        raise HaftError(
            f"this clone lacks the baseline of {old.id}, which its successor would take over",
            f"Run `{FETCH}`, or first give the successor its own code with `haft bind`",
        )
    baselining = Baselining(plan)
    baselining.hand_over(plan.workspace.comparisons[old.id], new)
    add_bindings(plan, new, old.written_bindings)


def deprecate(plan: Plan, targets: Sequence[Target | Document], reason: str) -> Record:
    title = with_more(f"Deprecated: {targets[0].title}", len(targets) - 1)
    record = plan.add_refresh(RefreshAction.DEPRECATE, [target.id for target in targets], title, reason)
    for target in targets:
        if isinstance(target, Decision):
            _retire(plan, target, Status.DEPRECATED)
    return record


def _retire(plan: Plan, decision: Decision, status: Status) -> None:
    """haft needs only the refresh record. The status is set for people who open the file. An ADR is never edited."""
    if not layout.is_adr(decision.path):
        plan.edit(decision, lambda content: splice.set_value(content, "status", status))
