"""A rule, and how it stands."""

from msgspec import Struct

from haft.queries.rules import Outcome, RuleState
from haft.records.model import RuleKind
lazy from haft.records.rules import as_fields
lazy from haft.rules.sentences import sentence


class RuleJson(Struct, frozen=True):
    """`rule` has the keys that it has in a header. `files` is the number of files that it has looked at."""

    id: str
    decision: str
    state: RuleState
    kind: RuleKind
    sentence: str
    rule: dict[str, str | list[str]]
    violations: int
    files: int


def rule_json(outcome: Outcome) -> RuleJson:
    rule = outcome.rule
    return RuleJson(
        id=rule.id,
        decision=outcome.decision.id,
        state=outcome.state,
        kind=rule.kind,
        sentence=sentence(rule),
        rule=as_fields(rule),
        violations=outcome.violations,
        files=outcome.looked_at,
    )
