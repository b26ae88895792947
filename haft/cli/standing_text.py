"""Decisions and their states as text."""

from collections.abc import Iterator, Sequence

from haft.cli.terminal import Terminal, clip, count
from haft.records.layout import short_id
from haft.report.wording import inert
from haft.trust.case import State
from haft.trust.findings import Finding, Kind
from haft.trust.lifecycle import Standing
from haft.trust.score import Trust, decimal
from haft.workspace.coverage import Totals

_COLOURS = {State.STALE: "red", State.ACTIVE: "green", State.PENDING: "yellow"}
_TRUST_COLOURS = {Trust.AT_RISK: "red", Trust.NEEDS_REVIEW: "yellow", Trust.ADEQUATE: "green"}
_WIDEST_ID = 24
TRUST = {trust: trust.replace("_", " ") for trust in Trust}


def state(terminal: Terminal, standing: Standing, width: int = 0) -> str:
    return terminal.paint(f"{standing.state:<{width}}", _COLOURS.get(standing.state, "bright_black"))


def score(terminal: Terminal, standing: Standing, width: int = 0) -> str:
    text = f"{decimal(standing.r_eff)} {TRUST[standing.trust]}"
    return terminal.paint(f"{text:<{width}}", _TRUST_COLOURS.get(standing.trust, "bright_black"))


def reasons(standing: Standing) -> list[str]:
    """Why a decision is stale, with one reason for each cause."""
    found = sorted(standing.findings, key=Finding.order)
    drifted = sorted({finding.path for finding in found if finding.is_drift})
    low = next((each for each in found if each.kind is Kind.LOW_TRUST), None)
    expired = next((each for each in found if each.kind is Kind.DECISION_EXPIRED), None)
    said = (
        [f"{drifted[0]} has drifted" if len(drifted) == 1 else f"{len(drifted)} files have drifted"] if drifted else []
    )
    item = standing.weakest.item
    if expired and low and standing.weakest.expired and item and item.lasts_with_decision:
        return [*said, f"{expired.message}, and so R_eff is {decimal(standing.r_eff)}"]
    return [*said, *(finding.message for finding in (expired, low) if finding)]


def coverage(totals: Totals) -> str:
    parts = f"{totals.governed} governed, {totals.partial} partial, {totals.blind} blind"
    return f"Coverage: {totals.percent}% of {count(totals.modules, 'module')} ({parts})"


def table(terminal: Terminal, standings: Sequence[Standing]) -> Iterator[str]:
    """One line for each decision. Titles are cut only on a terminal."""
    ids = [inert(short_id(standing.case.decision.id)) for standing in standings]
    width = min(max(map(len, ids)), _WIDEST_ID)
    for handle, standing in zip(ids, standings, strict=True):
        room = terminal.columns - max(width, len(handle)) - 21 if terminal.is_present else 1 << 20
        value = "   -" if standing.case.retired or standing.own.link.is_blind else decimal(standing.r_eff)
        yield f"{handle:<{width}}  {state(terminal, standing, 10)}  {value}  {clip(standing.case.decision.title, room)}"
