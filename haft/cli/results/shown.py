"""What `show` prints for each kind of record."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Struct

from haft.cli.results.breakdown import BreakdownJson, EvidenceJson
from haft.cli.results.decision import DecisionJson
from haft.cli.results.rule import RuleJson
from haft.findings.flat import FlatFinding
from haft.records.model import GateResult, RefreshAction
from haft.report.json_fields import Instant, one_of

type _DocumentKind = Annotated[str, one_of("SolutionPortfolio", "Note", "RefreshReport", "AuditReport")]


class EventJson(Struct, frozen=True):
    at: Instant | None
    kind: str
    text: str
    id: str | None


class ShownDecisionJson(BreakdownJson, frozen=True, kw_only=True):
    """A decision."""

    owner: str | None
    created_at: Instant | None
    related: Sequence[str]
    problems: Sequence[str]
    reopened_as: list[str]
    reversal_conditions: Sequence[str]
    tags: Sequence[str]
    superseded_by: Sequence[str]
    baseline_commit: str | None
    rules: list[RuleJson]
    findings: list[FlatFinding]
    history: list[EventJson]
    body: str


class ShownIncomingJson(DecisionJson, frozen=True, kw_only=True):
    """A decision that is only on another branch."""

    is_new: Literal[True]
    owner: str | None
    findings: list[FlatFinding]
    history: list[EventJson]
    body: str


class ShownEvidenceJson(EvidenceJson, frozen=True):
    """Evidence."""

    history: list[EventJson]
    body: str


class ShownProblemJson(Struct, frozen=True):
    """A problem."""

    id: str
    title: str
    path: str
    kind: Literal["ProblemCard"]
    reopens: str | None
    state: Literal["open", "settled"]
    variants: tuple[str, ...]
    criteria: tuple[str, ...]
    weakest_links: dict[str, str]
    scores: dict[str, dict[str, float]]
    history: list[EventJson]
    body: str


class ShownDocumentJson(Struct, frozen=True):
    """Another document."""

    id: str
    title: str
    path: str
    kind: _DocumentKind
    reopens: str | None
    history: list[EventJson]
    body: str


class ShownGateJson(Struct, frozen=True):
    """A gate's result."""

    id: str
    title: str
    path: str
    target: str
    result: GateResult
    history: list[EventJson]
    body: str


class ShownRefreshJson(Struct, frozen=True):
    """A refresh record."""

    id: str
    title: str
    path: str
    action: RefreshAction
    targets: tuple[str, ...]
    history: list[EventJson]
    body: str


class ShownAnnexJson(Struct, frozen=True):
    """What haft has added to an ADR."""

    id: str
    title: str
    path: str
    history: list[EventJson]
    body: str


type ShownOther = (
    ShownEvidenceJson | ShownProblemJson | ShownDocumentJson | ShownGateJson | ShownRefreshJson | ShownAnnexJson
)
type Shown = ShownDecisionJson | ShownIncomingJson | ShownOther
