"""All that bears on one decision, apart from the time and from other decisions."""

from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from haft.findings.finding import Finding
from haft.records.model import Claim, Decision, Evidence, Refresh, RefreshAction, Status


class State(StrEnum):
    STALE = "stale"
    ACTIVE = "active"
    PENDING = "pending"
    SUPERSEDED = "superseded"
    DEPRECATED = "deprecated"


RETIRED = frozenset({State.SUPERSEDED, State.DEPRECATED})


class Case(Struct, frozen=True, gc=False):
    """The dates and the evidence here are as the refresh records leave them."""

    decision: Decision
    valid_until: int | None
    claims: tuple[Claim, ...]
    evidence: tuple[Evidence, ...]
    refreshes: tuple[Refresh, ...]
    successors: tuple[str, ...]
    retired: State | None
    implemented: bool
    baseline: str | None = None
    findings: tuple[Finding, ...] = ()
    """What the checks have found, such as drift."""
    watched: bool = False
    """Whether a check holds some code to it."""


def open_case(
    decision: Decision, evidence: Sequence[Evidence], refreshes: Sequence[Refresh], successors: Sequence[str] = ()
) -> Case:
    """`refreshes` are those that name the decision or some of its evidence."""
    naming: dict[str, list[Refresh]] = {}
    names = {decision.id, *(item.id for item in evidence)} if refreshes else set()
    for refresh in refreshes:
        for name in names.intersection(refresh.targets):
            naming.setdefault(name, []).append(refresh)
    own = naming.get(decision.id, [])
    valid_until = _extended(decision.valid_until, own)
    retired = None
    if decision.status is Status.SUPERSEDED or successors:
        retired = State.SUPERSEDED
    elif is_deprecated(decision, own):
        retired = State.DEPRECATED
    if refreshes:
        evidence = [_amended(item, naming.get(item.id, []), valid_until) for item in evidence]
    claims = decision.claims
    if own:
        claims = tuple(replace(claim, verify_after=_extended(claim.verify_after, own, claim.id)) for claim in claims)
    return Case(
        decision,
        valid_until,
        claims,
        tuple(evidence),
        tuple(refreshes),
        tuple(successors),
        retired,
        decision.says_implemented or any(item.is_measurement and decision.id in item.decisions for item in evidence),
    )


def is_deprecated(decision: Decision, refreshes: Sequence[Refresh]) -> bool:
    if decision.status is Status.DEPRECATED:
        return True
    return bool(refreshes) and any(refresh.action is RefreshAction.DEPRECATE for refresh in refreshes)


def _extended(time: int | None, refreshes: Sequence[Refresh], claim: str = "") -> int | None:
    """The latest date holds, so the order of the waivers does not matter. What never expires stays so."""
    if time is None or not refreshes:
        return time
    return max(
        [
            time,
            *(
                each.until or 0
                for each in refreshes
                if each.action in {RefreshAction.WAIVE, RefreshAction.RENEW} and each.claim == claim
            ),
        ]
    )


def _amended(item: Evidence, refreshes: Sequence[Refresh], decision_expiry: int | None) -> Evidence:
    return replace(
        item,
        valid_until=_extended(decision_expiry if item.lasts_with_decision else item.valid_until, refreshes),
        withdrawn=item.withdrawn or any(refresh.action is RefreshAction.DEPRECATE for refresh in refreshes),
        tags=(
            *item.tags,
            *(tag for refresh in refreshes if refresh.action is RefreshAction.TAG for tag in refresh.tags),
        ),
    )
