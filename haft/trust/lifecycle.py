"""A decision's state and findings at a given time."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from haft.findings.details import Due, WeakLink
from haft.findings.finding import Finding, invalid
from haft.findings.kinds import Kind, Severity
from haft.records import dates
from haft.records.model import Claim, Evidence, Verdict
from haft.trust import evidence, score
from haft.trust.case import Case, State
from haft.trust.score import Link, Trust

NEVER = 1 << 62
WARNING = 30 * dates.DAY
"""How long before an expiry it gets a notice."""


class OwnTrust(Struct, frozen=True, gc=False):
    """What a decision's own records give at some time, leaving aside the decisions that it depends on."""

    counted: tuple[Evidence, ...]
    link: Link
    shipped: Verdict | None
    findings: tuple[Finding, ...]
    until: int
    """The last second for which this holds if no file changes."""
    next_due: int
    """The next expiry or due date."""


class Assessment(Struct, frozen=True, gc=False):
    """A decision's state, score and findings at some time."""

    case: Case
    own: OwnTrust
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


def own_trust(case: Case, now: int) -> OwnTrust:
    decision = case.decision
    counted = evidence.current(case.evidence, now)
    link = score.weakest(case, counted, now)
    dated = _Dated(case, now)
    dated.watch_decision()
    for item in counted:
        dated.watch_evidence(item)
    for claim, due in score.open_claims(case, counted):
        dated.watch_claim(claim, due)
    if decision.rules:
        dated.watch_waivers()
    findings = [*dated.findings, *_unknown_claims(case, counted)]
    if link.is_blind and case.implemented:
        findings.append(
            Finding.of(Kind.BLIND_SPOT, decision.id, decision.path, "it has no evidence", line=decision.line)
        )
    shipped = evidence.shipped(counted, implemented=case.implemented)
    until = min(dated.next_due, dated.next_change)
    return OwnTrust(tuple(counted), link, shipped, tuple(findings), until, dated.next_due)


class _Dated:
    """Collects what a decision's dates bring about by some time, and when they will next do so."""

    __slots__ = ("_case", "_now", "findings", "next_change", "next_due")

    def __init__(self, case: Case, now: int) -> None:
        self._case = case
        self._now = now
        self.findings: list[Finding] = []
        self.next_due = NEVER
        self.next_change = NEVER
        """The last second before a warning starts, or an overdue claim loses another point."""

    def watch_decision(self) -> None:
        expiry = self._case.valid_until
        if expiry is not None and self._is_near(expiry):
            kind = Kind.DECISION_EXPIRED if self._now > expiry else Kind.DECISION_EXPIRING
            finding = self._expiry(kind, self._case.decision.path, "it", Due(dates.expiry(expiry)))
            self.findings.append(replace(finding, line=self._case.decision.line))

    def watch_evidence(self, item: Evidence) -> None:
        expiry = item.valid_until
        if expiry is None or not self._is_near(expiry):
            return
        kind = Kind.EVIDENCE_EXPIRED if self._now > expiry else Kind.EVIDENCE_EXPIRING
        due = Due(dates.expiry(expiry), item.title, evidence=item.id)
        finding = self._expiry(kind, item.path, f'its evidence "{item.title}"', due)
        if item.lasts_with_decision and expiry == self._case.valid_until:
            decisions_own = self.findings[0]
            finding = replace(finding, caused_by=decisions_own.kind)
        self.findings.append(finding)

    def watch_claim(self, claim: Claim, due: int) -> None:
        now = self._now
        if now <= due:
            self.next_due = min(self.next_due, due)
            return
        decision = self._case.decision
        message = Link(0, decision.id, claim=claim).cause()
        details = Due(dates.expiry(due), claim.text, claim=claim.id)
        self.findings.append(
            Finding.of(Kind.CLAIM_OVERDUE, decision.id, decision.path, message, details, decision.line)
        )
        if score.claim_score(due, now) > score.CLAIM_FLOOR:
            rest_of_day = dates.DAY - (now - due) % dates.DAY
            self.next_change = min(self.next_change, now + rest_of_day - 1)

    def watch_waivers(self) -> None:
        for finding in self._case.findings:
            until = finding.violated.waived_until if finding.violated else None
            if until is not None and self._now <= until:
                self.next_due = min(self.next_due, until)

    def _is_near(self, expiry: int) -> bool:
        """Whether an expiry calls for a finding by now. The times that are still ahead are noted."""
        if self._now <= expiry:
            self.next_due = min(self.next_due, expiry)
        if self._now < expiry - WARNING:
            self.next_change = min(self.next_change, expiry - WARNING - 1)
            return False
        return True

    def _expiry(self, kind: Kind, path: str, subject: str, due: Due) -> Finding:
        verb = "was" if kind.row.severity is Severity.ERROR else "is"
        return Finding.of(kind, self._case.decision.id, path, f"{subject} {verb} valid until {due.date}", due)


def with_waiver(finding: Finding, now: int) -> Finding:
    """A violation is a notice for as long as it is waived."""
    until = finding.violated.waived_until if finding.violated else None
    if until is None:
        return finding
    if now > until:
        return replace(finding, message=f"{finding.message} (its waiver ended on {dates.expiry(until)})")
    return replace(finding.as_notice(), message=f"{finding.message} (waived until {dates.expiry(until)})")


def _unknown_claims(case: Case, counted: Sequence[Evidence]) -> Iterator[Finding]:
    """Evidence for several decisions may well name another one's claim, so only that for one is checked."""
    name = case.decision.id
    for item in counted:
        if item.claims and len(item.decisions) == 1:
            for claim in set(item.claims).difference(each.id for each in case.claims):
                yield invalid(item.path, 1, f"{name} has no claim {claim}", fatal=False, decision=name)


def assess(case: Case, own: OwnTrust, upstream: Link, faults: tuple[Finding, ...], now: int) -> Assessment:
    """`upstream` is the weakest link of the decision and of all that it depends on."""
    weakest = own.link if own.link.score <= upstream.score else upstream
    trust = score.trust(weakest.score, is_blind=own.link.is_blind)
    if case.retired:
        return Assessment(case, own, weakest, case.retired, trust, ())
    checked = [with_waiver(finding, now) for finding in case.findings] if case.decision.rules else case.findings
    findings = (*checked, *own.findings, *faults)
    if trust in {Trust.AT_RISK, Trust.NEEDS_REVIEW}:
        return Assessment(case, own, weakest, State.STALE, trust, (*findings, _low_trust(case, own, weakest)))
    if any(finding.is_drift or finding.is_violation or finding.kind is Kind.DECISION_EXPIRED for finding in findings):
        state = State.STALE
    elif own.shipped:
        state = State.ACTIVE
    else:
        state = State.PENDING
    return Assessment(case, own, weakest, state, trust, findings)


def _low_trust(case: Case, own: OwnTrust, link: Link) -> Finding:
    decision = case.decision
    message = f"R_eff is {score.decimal(link.score)}: {link.cause(decision.id)}"
    details = WeakLink(link.item.id if link.item else None, link.claim_id)
    finding = Finding.of(Kind.LOW_TRUST, decision.id, decision.path, message, details, decision.line)
    return replace(finding, caused_by=_reported_as(link)) if link is own.link else finding


def _reported_as(link: Link) -> Kind | None:
    """The kind of finding that a weak link has of its own, if any."""
    if link.item and link.item.unreadable:
        return Kind.INVALID_RECORD
    if link.claim:
        return Kind.CLAIM_OVERDUE
    return Kind.EVIDENCE_EXPIRED if link.expired else None
