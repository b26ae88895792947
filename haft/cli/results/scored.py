"""Decisions with their weakest links."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import astuple

from haft.cli import encoding
from haft.cli.results.decision import DecisionJson, decision_json
from haft.engine.workspace import Workspace
from haft.trust.lifecycle import Assessment
from haft.trust.score import Link
lazy from haft.queries.incoming import Arrival


class WeakestLinkJson(Struct, frozen=True, gc=False):
    decision: str
    evidence: str | None
    claim: str | None
    cause: str
    lift: str | None


class ScoredDecisionJson(DecisionJson, frozen=True):
    weakest_link: WeakestLinkJson


class DecisionsJson(Struct, frozen=True):
    decisions: list[ScoredDecisionJson]


def link_json(link: Link) -> WeakestLinkJson:
    evidence = link.item.id if link.item else None
    return WeakestLinkJson(link.decision, evidence, link.claim_id, link.cause(), link.lift())


def scored_json(assessment: Assessment, arrival: Arrival | None = None) -> ScoredDecisionJson:
    decision = decision_json(assessment, arrival)
    fields: tuple[Any, ...] = (*astuple(decision), link_json(assessment.weakest))
    return ScoredDecisionJson(*fields)


def decisions_json(
    workspace: Workspace, assessments: Iterable[Assessment], arrivals: Mapping[str, Arrival] = {}
) -> DecisionsJson:
    """An edit changes few decisions, so the daemon caches each one's JSON until it is assessed again."""
    cache = workspace.record_memo.of(decisions_json, dict[str, tuple[Assessment, object]])
    decisions: list[object] = []
    for assessment in assessments:
        name = assessment.case.decision.id
        if name in arrivals:
            decisions.append(scored_json(assessment, arrivals[name]))
            continue
        cached = cache.get(name)
        if cached is None or cached[0] is not assessment:
            cached = cache[name] = assessment, encoding.in_advance(scored_json(assessment))
        decisions.append(cached[1])
    return DecisionsJson(cast("list[ScoredDecisionJson]", decisions))
