"""What every command says of a decision."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import UNSET, Struct, UnsetType

from haft.drift.compare import Source
from haft.queries.incoming import Arrival
from haft.records.model import Verdict
from haft.report.json_fields import Expiry, Score, expiry, one_of
from haft.trust.case import State
from haft.trust.lifecycle import Assessment
from haft.trust.score import Trust

type _BaselineSource = Annotated[str, one_of(*Source)]


class DecisionJson(Struct, frozen=True, gc=False):
    """The fields that every decision has.

    One that is incoming also has branch and is_new. One that shares its file with others has the line of its heading.
    """

    id: str
    title: str
    path: str
    status: str | None
    state: State
    implemented: bool
    watched: bool
    shipped: Verdict | None
    r_eff: Score
    trust: Trust
    baseline: _BaselineSource | None
    bindings: Sequence[str]
    valid_until: Expiry | None
    incoming: bool
    branch: str | UnsetType
    is_new: bool | UnsetType
    line: int | UnsetType


def decision_json(assessment: Assessment, arrival: Arrival | None = None) -> DecisionJson:
    case = assessment.case
    # Keywords are slower, and this runs for each decision of a list.
    return DecisionJson(
        case.decision.id,
        case.decision.title,
        case.decision.path,
        case.decision.status_text or None,
        assessment.state,
        case.implemented,
        case.watched,
        assessment.own.shipped,
        assessment.weakest.score / 100,
        assessment.trust,
        case.baseline,
        case.decision.bindings,
        expiry(case.valid_until),
        arrival is not None,
        arrival.branch if arrival else UNSET,
        arrival.is_new if arrival else UNSET,
        case.decision.line or UNSET,
    )
