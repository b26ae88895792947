"""Decisions and their states as text."""

from collections.abc import Iterator, Mapping, Sequence

from haft.cli import findings_text
from haft.cli.terminal import Terminal, clip
from haft.findings.finding import Finding
from haft.findings.kinds import Kind
from haft.queries.incoming import Arrival
from haft.records.layout import short_id
from haft.records.model import Decision, Status
from haft.report import summary
from haft.trust.case import Case, State
from haft.trust.lifecycle import Assessment
from haft.trust.score import Trust, decimal
from haft.wording import and_more, columns, count, inert, padded
lazy from haft.queries.coverage import Totals

_COLOURS = {State.STALE: "red", State.ACTIVE: "green", State.PENDING: "yellow"}
_TRUST_COLOURS = {Trust.AT_RISK: "red", Trust.NEEDS_REVIEW: "yellow", Trust.ADEQUATE: "green"}
_WIDEST_ID = 72
_INCOMING_NAMED = 3
TRUST = {trust: trust.replace("_", " ") for trust in Trust}


def state(terminal: Terminal, assessment: Assessment, width: int = 0) -> str:
    return terminal.paint(f"{assessment.state:<{width}}", _COLOURS.get(assessment.state, "bright_black"))


def score(terminal: Terminal, assessment: Assessment, width: int = 0) -> str:
    text = f"{decimal(assessment.r_eff)} {TRUST[assessment.trust]}"
    return terminal.paint(f"{text:<{width}}", _TRUST_COLOURS.get(assessment.trust, "bright_black"))


def reasons(assessment: Assessment) -> list[str]:
    """Why a decision is stale, with one reason for each cause."""
    found = sorted(assessment.findings, key=Finding.order)
    drifted = sorted({finding.path for finding in found if finding.is_drift})
    low = next((each for each in found if each.kind is Kind.LOW_TRUST), None)
    expired = next((each for each in found if each.kind is Kind.DECISION_EXPIRED), None)
    said = list(_rule_reasons(found))
    if drifted:
        said.append(f"{drifted[0]} has drifted" if len(drifted) == 1 else f"{len(drifted)} files have drifted")
    item = assessment.weakest.item
    if expired and low and assessment.weakest.expired and item and item.lasts_with_decision:
        return [*said, f"{expired.message}, and so R_eff is {decimal(assessment.r_eff)}"]
    return [*said, *(finding.message for finding in (expired, low) if finding)]


def _rule_reasons(found: Sequence[Finding]) -> Iterator[str]:
    for kind, words in ((Kind.BROKEN, "it is broken"), (Kind.RULE_UNCHECKED, "a rule is unchecked")):
        if errors := [finding for finding in found if finding.kind is kind and finding.is_violation]:
            more = summary.places(errors) - 1
            yield f"{words}: {errors[0].sentence}" + (f" ({and_more(more)})" if more else "")


def reversal(terminal: Terminal, decision: Decision, indent: str, most: int | None = None) -> list[str]:
    """When a decision should be undone, for whoever is about to change its code."""
    label, width = terminal.paint("Undo it if:", "yellow"), terminal.columns - len(indent) - 13 if most else 1 << 20
    return [f"{indent}{label} {clip(each, width)}" for each in decision.reversal_conditions[:most]]


def coverage(totals: Totals) -> str:
    parts = f"{totals.governed} governed, {totals.partial} partial, {totals.blind} blind"
    return f"Coverage: {totals.percent}% of {count(totals.modules, 'module')} ({parts})"


def origin(arrival: Arrival) -> str:
    return f"{'incoming' if arrival.is_new else 'incoming change'} from {inert(arrival.branch)}"


def incoming(terminal: Terminal, arrivals: Mapping[str, Arrival]) -> list[str]:
    """A few lines on what teammates have decided that is not here yet."""
    lines = []
    for arrival in list(arrivals.values())[:_INCOMING_NAMED]:
        label = origin(arrival).replace("incoming", "Incoming", 1)
        lines.append(
            f"{label}: {findings_text.name(arrival.assessment.case.decision, terminal.columns - len(label) - 3)}"
        )
    if len(arrivals) > _INCOMING_NAMED:
        lines[-1] = terminal.more(len(arrivals) - _INCOMING_NAMED + 1, "haft list --state incoming")
    return lines


def table(terminal: Terminal, assessments: Sequence[Assessment], arrivals: Mapping[str, Arrival] = {}) -> Iterator[str]:
    """One line for each decision. Titles are cut only on a terminal."""
    ids = [inert(short_id(each.case.decision.id)) for each in assessments]
    statuses = [inert(each.case.decision.status_text) or "-" for each in assessments]
    id_width = min(max(map(columns, ids)), terminal.columns // 2 if terminal.is_present else _WIDEST_ID)
    status_width = max(map(columns, statuses))
    state_width = max(len(each.state) if _state_is_news(each) else 0 for each in assessments)
    watch_cells = {
        "watched": "watched  ",
        "unwatched": terminal.paint("unwatched", "yellow"),
        "retired": terminal.paint("retired  ", "bright_black"),
    }
    for handle, status, assessment in zip(ids, statuses, assessments, strict=True):
        case = assessment.case
        start = f"{padded(handle, id_width)}  {padded(status, status_width)}  "
        state_cell = ""
        if state_width:
            word = state(terminal, assessment, state_width) if _state_is_news(assessment) else " " * state_width
            state_cell = f"{word}  "
        value = "   -" if case.retired or assessment.own.link.is_blind else decimal(assessment.r_eff)
        arrival = arrivals.get(case.decision.id)
        remark = f"  ({origin(arrival)})" if arrival else ""
        room = terminal.columns - columns(start) - state_width - len(remark) - 20 if terminal.is_present else 1 << 20
        title = clip(case.decision.title, room) + (remark and terminal.paint(remark, "cyan"))
        yield f"{start}{watch_cells[_watch_word(case)]}  {state_cell}{value}  {title}"


def _state_is_news(assessment: Assessment) -> bool:
    """Whether the state says more than the record's own status. That a decision is unmeasured, its score shows."""
    if assessment.case.retired:
        return assessment.case.decision.status not in {Status.SUPERSEDED, Status.DEPRECATED}
    return assessment.state is not State.PENDING


def _watch_word(case: Case) -> str:
    if case.retired:
        return "retired"
    return "watched" if case.watched else "unwatched"
