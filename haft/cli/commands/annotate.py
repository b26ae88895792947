"""`haft claim`, `haft link` and `haft tag`."""

from typing import Annotated

import click
from msgspec import Struct

from haft.actions import deciding, refreshing
from haft.cli import advice, recording
from haft.cli.command import Date, Text, command
from haft.cli.session import Answer, Session
from haft.errors import HaftError
from haft.records import dates
from haft.records.model import Decision, Evidence, RefreshAction
from haft.records.scales import ceiling
from haft.report.json_fields import one_of
from haft.wording import inert

_RELATIONS = ("depends_on", "related", "evidence")

type _Relation = Annotated[str, one_of(*_RELATIONS)]


class NewClaimJson(Struct, frozen=True):
    """The id is the claim's, and the path is its decision's."""

    id: str
    path: str
    decision: str
    written: list[str]


class LinkedJson(Struct, frozen=True):
    id: str
    path: str
    relation: _Relation
    target: str
    written: list[str]


class TaggedJson(Struct, frozen=True):
    id: str
    path: str
    tags: list[str]
    written: list[str]


@command(
    "claim",
    'haft claim 1a2b3c4d "P95 stays under 100 ms" --verify-after 2027-02-01 --test tests/test_cache.py::test_p95',
)
@click.argument("part", metavar="ID")
@click.argument("text", type=Text())
@click.option("--verify-after", required=True, type=Date(end_of_day=True), help="It is overdue after this date.")
@click.option("--test", type=Text(), metavar="NODE_ID", help="The test that `haft evidence import` measures it by.")
def claim(session: Session, part: str, text: str, verify_after: int, test: str | None) -> Answer[NewClaimJson]:
    """Add something that a decision predicts, and when to check it."""
    plan = recording.start(session)
    decision = deciding.live_decision(plan.workspace, part)
    made = deciding.add_claim(plan, decision, text.strip(), verify_after, (test or "").strip())
    lines = [f"Added {made.id}, due after {dates.expiry(verify_after)}"]
    by_hand = f"haft measure {advice.handle(decision.id)} --claim {made.id} --verdict accepted"
    step = ("To verify:", "haft evidence import JUNIT.xml" if test else by_hand)
    return recording.finish(session, plan, NewClaimJson(made.id, decision.path, decision.id, plan.paths), lines, step)


@command("link", "haft link 1a2b3c4d 77e0c1d2 --relation depends_on")
@click.argument("part", metavar="ID")
@click.argument("other", metavar="TARGET")
@click.option(
    "--relation",
    "--type",
    type=click.Choice(_RELATIONS),
    help="Default: evidence if one of the two is evidence, else related, which changes no score.",
)
@click.option("--remove", is_flag=True, help="Remove the link.")
def link(session: Session, part: str, other: str, relation: str | None, remove: bool) -> Answer[LinkedJson]:
    """Link a decision to a dependency, evidence or another record."""
    plan = recording.start(session)
    workspace = plan.workspace
    source = workspace.catalog.find_record(part)
    # A link may be removed also when its target is gone.
    is_written = (
        remove and isinstance(source, Decision) and other in {*source.depends_on, *source.related, *source.attached}
    )
    target = None if is_written else workspace.catalog.find_record(other)
    if not isinstance(source, Decision) and isinstance(target, Decision):
        source, target = target, source
    decision = deciding.live_decision(workspace, source.id)
    name = target.id if target else other
    lists = {"depends_on": decision.depends_on, "related": decision.related, "evidence": decision.attached}
    present = next((key for key, names in lists.items() if remove and name in names), None)
    key = relation or present or ("evidence" if isinstance(target, Evidence) else "related")
    if remove:
        if name not in lists[key]:
            raise HaftError(
                f"{decision.id} has no such link to {name}", f"See its links with `haft show {decision.id}`"
            )
    elif name == decision.id:
        raise HaftError("a decision cannot be linked to itself", "Name another record")
    elif key == "evidence" and not isinstance(target, Evidence):
        raise HaftError(f"{name} is not evidence", "Link it as `related`")
    elif key == "depends_on":
        deciding.refuse_cycle(workspace, decision, deciding.live_decision(workspace, name))
    deciding.edit_list(plan, decision, key, lists[key], [name], remove=remove)
    handle = advice.handle(decision.id)
    lines = [f"{'Removed' if remove else 'Linked'}: {handle} {key} {advice.handle(name)}"]
    result = LinkedJson(decision.id, decision.path, key, name, plan.paths)
    return recording.finish(session, plan, result, lines, ("Its score:", f"haft score {handle}"))


@command("tag", "haft tag 5e6f7a8b source_tier=T2")
@click.argument("part", metavar="ID")
@click.argument("tags", nargs=-1, required=True, type=Text(), metavar="TAG...")
@click.option("--remove", is_flag=True, help="Remove the tags.")
def tag(session: Session, part: str, tags: tuple[str, ...], remove: bool) -> Answer[TaggedJson]:
    """Tag a decision or evidence.

    On evidence, source_tier=T1, T2 or T3 caps its congruence level at 3, 2 or 1. No tag raises a score.
    """
    tags = tuple(each.strip() for each in tags)
    try:
        ceiling(tags)
    except ValueError as error:
        raise HaftError(str(error), "Nothing was tagged") from None
    plan = recording.start(session)
    target = refreshing.live_target(plan.workspace, part)
    if isinstance(target, Decision):
        deciding.edit_list(plan, target, "tags", target.tags, tags, remove=remove)
    elif remove:
        raise HaftError(
            "evidence is never edited, so its tags stay", "Withdraw it with `haft deprecate`, and add it anew"
        )
    elif new := [each for each in dict.fromkeys(tags) if each not in target.tags]:
        plan.add_refresh(RefreshAction.TAG, [target.id], f"Tagged: {target.title}", "", tags=new)
    present = [each for each in dict.fromkeys((*target.tags, *tags)) if not (remove and each in tags)]
    lines = [f"Tags of {advice.handle(target.id)}: {inert(', '.join(present)) or 'none'}"]
    return recording.finish(session, plan, TaggedJson(target.id, target.path, present, plan.paths), lines)
