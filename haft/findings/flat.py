"""A finding as scripts read it: one object, with the details among its own fields."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from haft.findings.data import Cause, KeyChange
from haft.findings.finding import Finding
from haft.findings.kinds import Kind, Severity
from haft.git.log import Commit
from haft.records import dates


class FlatFinding(Struct, frozen=True, gc=False, omit_defaults=True):
    """The fields that have a default appear only if they apply."""

    kind: Kind
    severity: Severity
    decision: str | None
    path: str
    message: str
    line: int | None = None
    change: Literal["material", "cosmetic"] | None = None
    symbol: str | None = None
    symbols: tuple[str, ...] = ()
    moved_to: str | None = None
    moved_as: str | None = None
    commits: tuple[Commit, ...] | None = None
    old: bool = False
    claim: str | None = None
    evidence: str | None = None
    caused_by: Kind | None = None
    via: tuple[str, ...] = ()
    error_line: int | None = None
    unread: Cause | None = None
    keys: tuple[KeyChange, ...] = ()
    keys_left_out: int = 0
    rule: str | None = None
    target: str | None = None
    hint: str | None = None
    waived_until: str | None = None
    left_out: int = 0


def flatten(found: Iterable[Finding]) -> list[FlatFinding]:
    return [_flat(finding) for finding in found]


def _flat(finding: Finding) -> FlatFinding:
    basics = finding.kind, finding.severity, finding.decision, finding.path, finding.message, finding.line
    if finding.details is None:
        return FlatFinding(*basics, old=finding.old, caused_by=finding.caused_by)
    if violated := finding.violated:
        until = violated.waived_until
        return FlatFinding(
            *basics,
            moved_to=violated.moved_to,
            commits=violated.commits,
            old=finding.old,
            rule=violated.rule,
            target=violated.target,
            hint=violated.hint or None,
            waived_until=None if until is None else dates.expiry(until),
            left_out=violated.left_out,
        )
    drift = finding.drift
    change: Literal["material", "cosmetic"] | None = None
    if finding.kind is Kind.MODIFIED:
        change = "cosmetic" if drift.is_cosmetic else "material"
    return FlatFinding(
        *basics,
        change=change,
        symbol=finding.symbol,
        symbols=drift.symbols,
        moved_to=drift.moved_to,
        moved_as=drift.moved_as,
        commits=drift.commits,
        old=finding.old,
        claim=finding.claim,
        evidence=finding.evidence,
        caused_by=finding.caused_by,
        via=drift.via,
        error_line=drift.error_line,
        unread=drift.unread,
        keys=drift.keys,
        keys_left_out=drift.keys_left_out,
    )
