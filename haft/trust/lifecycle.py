"""A decision's state and findings at a given time."""

from msgspec import Struct
from msgspec.structs import replace

from haft.records import dates
from haft.records.model import Evidence, Verdict
from haft.trust import evidence, score
from haft.trust.case import Case, State
from haft.trust.findings import Finding, Kind, Severity, invalid
from haft.trust.score import Link, Trust

NEVER = 1 << 62
WARNING = 30 * dates.DAY
"""How long before an expiry it gets a notice."""


class Own(Struct, frozen=True, gc=False):
    """What a decision's own records give at some time."""

    counted: tuple[Evidence, ...]
    link: Link
    shipped: Verdict | None
    findings: tuple[Finding, ...]
    until: int
    """The last second for which this holds if no file changes."""
    next_due: int
    """The next expiry or due date."""


class Standing(Struct, frozen=True, gc=False):
    case: Case
    own: Own
    weakest: Link
    """Its own weakest link, or a weaker one of a decision that it depends on."""
    state: State
    trust: Trust
    findings: tuple[Finding, ...]

    @property
    def r_eff(self) -> int:
        return self.weakest.score

    def cause(self) -> str:
        return self.weakest.cause(self.case.decision.id)


def assess(case: Case, now: int) -> Own:
    counted = evidence.current(case.evidence, now)
    link = score.weakest(case, counted, now)
    decision, ahead, changes = case.decision, [NEVER], [NEVER]
    findings: list[Finding] = []

    def watch(expiry: int | None, kinds: tuple[Kind, Kind], subject: str, item: Evidence | None = None) -> None:
        if expiry is None:
            return
        if now <= expiry:
            ahead.append(expiry)
        if now < expiry - WARNING:
            changes.append(expiry - WARNING - 1)
            return
        kind, severity, verb = (kinds[1], Severity.ERROR, "was") if now > expiry else (kinds[0], Severity.NOTICE, "is")
        message = f"{subject} {verb} valid until {dates.expiry(expiry)}"
        finding = Finding(
            kind, severity, decision.id, (item or decision).path, message, evidence=item.id if item else None
        )
        follows = item and item.lasts_with_decision and expiry == case.valid_until
        findings.append(replace(finding, caused_by=findings[0].kind) if follows else finding)

    watch(case.valid_until, (Kind.DECISION_EXPIRING, Kind.DECISION_EXPIRED), "it")
    for item in counted:
        watch(item.valid_until, (Kind.EVIDENCE_EXPIRING, Kind.EVIDENCE_EXPIRED), f'its evidence "{item.title}"', item)
        for name in set(item.claims).difference(claim.id for claim in case.claims) if item.claims else ():
            if len(item.decisions) == 1:
                findings.append(
                    invalid(item.path, 1, f"{decision.id} has no claim {name}", fatal=False, decision=decision.id)
                )
    for claim, due in score.open_claims(case, counted):
        if now <= due:
            ahead.append(due)
            continue
        message = Link(0, decision.id, claim=claim).cause()
        findings.append(
            Finding(Kind.CLAIM_OVERDUE, Severity.ERROR, decision.id, decision.path, message, claim=claim.id)
        )
        if score.claim_score(due, now) > score.CLAIM_FLOOR:
            changes.append(now + dates.DAY - (now - due) % dates.DAY - 1)
    if link.is_blind and case.implemented:
        findings.append(Finding(Kind.BLIND_SPOT, Severity.NOTICE, decision.id, decision.path, "it has no evidence"))
    shipped = evidence.shipped(counted, implemented=case.implemented)
    return Own(tuple(counted), link, shipped, tuple(findings), min(*ahead, *changes), min(ahead))


def stand(case: Case, own: Own, upstream: Link, faults: tuple[Finding, ...]) -> Standing:
    """`upstream` is the weakest link of the decision and of all that it depends on."""
    weakest = own.link if own.link.score <= upstream.score else upstream
    trust = score.trust(weakest.score, is_blind=own.link.is_blind)
    if case.retired:
        return Standing(case, own, weakest, case.retired, trust, ())
    findings = (*case.drift, *own.findings, *faults)
    is_low = trust in {Trust.AT_RISK, Trust.NEEDS_REVIEW}
    is_stale = is_low or any(finding.is_drift or finding.kind is Kind.DECISION_EXPIRED for finding in findings)
    state = State.STALE if is_stale else State.ACTIVE if own.shipped else State.PENDING
    standing = Standing(case, own, weakest, state, trust, findings)
    return replace(standing, findings=(*findings, _low_trust(standing))) if is_low else standing


def _low_trust(standing: Standing) -> Finding:
    decision, link = standing.case.decision, standing.weakest
    caused_by = None
    if link is standing.own.link:
        is_unreadable = link.item and link.item.unreadable
        caused_by = Kind.CLAIM_OVERDUE if link.claim else Kind.EVIDENCE_EXPIRED if link.expired else None
        caused_by = Kind.INVALID_RECORD if is_unreadable else caused_by
    return Finding(
        Kind.LOW_TRUST,
        Severity.ERROR,
        decision.id,
        decision.path,
        f"R_eff is {score.decimal(link.score)}: {standing.cause()}",
        evidence=link.item.id if link.item else None,
        claim=link.claim_id,
        caused_by=caused_by,
    )
