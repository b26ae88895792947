"""A decision is as reliable as its weakest link."""

from collections.abc import Sequence
from enum import StrEnum
lazy import shlex

from msgspec import Struct

from haft.records import dates
from haft.records.layout import short_id
from haft.records.model import Claim, Evidence, Verdict
from haft.trust import evidence
from haft.trust.case import Case

ADEQUATE, NEEDS_REVIEW = 50, 30
CLAIM_FLOOR = 10


class Trust(StrEnum):
    AT_RISK = "at_risk"
    NEEDS_REVIEW = "needs_review"
    BLIND_SPOT = "blind_spot"
    ADEQUATE = "adequate"


class Link(Struct, frozen=True, gc=False):
    """What sets a decision's score: an item, an overdue claim or, with neither, the lack of evidence."""

    score: int
    decision: str
    item: Evidence | None = None
    expired: bool = False
    claim: Claim | None = None

    @property
    def is_blind(self) -> bool:
        return not self.item and not self.claim

    @property
    def claim_id(self) -> str | None:
        """The claim that is overdue, or that the item bears on."""
        return self.claim.id if self.claim else next(iter(self.item.claims), None) if self.item else None

    def rank(self) -> tuple[int, str]:
        return self.score, self.decision

    def cause(self, viewed_from: str = "", *, ahead: bool = False) -> str:
        """In words, as seen from a decision that may depend on this one, and of a time that may be still to come."""
        via = f"it depends on {short_id(self.decision)}, where " if viewed_from not in {"", self.decision} else ""
        if self.claim:
            since = dates.expiry(self.claim.verify_after or 0)
            return f'{via}the claim "{self.claim.text}" {"is" if ahead else "was"} due after {since}'
        if not self.item:
            return f"{via}there is no evidence"
        if self.item.unreadable:
            return f"{via}{self.item.path} cannot be read"
        subject = f'{via}"{self.item.title}"'
        if self.expired:
            return f"{subject} {'is' if ahead else 'was'} valid until {dates.expiry(self.item.valid_until or 0)}"
        if self.item.level is None:
            return f"{subject} lacks a scoring field, and counts as CL0"
        level = evidence.level(self.item)
        capped = ", by its source tier" if level < self.item.level else ""
        return f"{subject} {VERBS[self.item.verdict]} it at CL{level}{capped}"

    def lift(self, *, same_level: bool = False) -> str | None:
        """The command that would raise the score, or None if it is full. With `same_level`, that would keep it up."""
        decision, item = shlex.quote(short_id(self.decision)), self.item
        claim = self.claim_id
        if self.score == 100 and not self.claim:
            return None
        if item and (item.unreadable or (item.level is None and not self.expired)):
            return f"$EDITOR {shlex.quote(item.path)}"
        if item and (len(item.claims) > 1 or not evidence.topics(item)):
            return f"haft renew {shlex.quote(short_id(item.id))}{'' if same_level else ' --cl 3'} --verdict VERDICT"
        return f"haft measure {decision}{f' --claim {shlex.quote(claim)}' if claim else ''} --verdict VERDICT"


VERBS = {Verdict.ACCEPTED: "supports", Verdict.PARTIAL: "weakens", Verdict.FAILED: "refutes", None: "bears on"}


def trust(score: int, *, is_blind: bool) -> Trust:
    if is_blind:
        return Trust.BLIND_SPOT
    return Trust.ADEQUATE if score >= ADEQUATE else Trust.NEEDS_REVIEW if score >= NEEDS_REVIEW else Trust.AT_RISK


def decimal(score: int) -> str:
    return f"{score / 100:.2f}"


def open_claims(case: Case, counted: Sequence[Evidence]) -> list[tuple[Claim, int]]:
    """The claims that have a due date and no evidence, each with that date."""
    answered = {claim for item in counted for claim in item.claims} if case.claims else set()
    return [
        (claim, claim.verify_after)
        for claim in case.claims
        if claim.verify_after is not None and claim.id not in answered
    ]


def claim_score(due: int, now: int) -> int:
    return max(CLAIM_FLOOR, 100 - (now - due) // dates.DAY)


def weakest(case: Case, counted: Sequence[Evidence], now: int) -> Link:
    """The weakest of a decision's own links. `counted` is its current evidence."""
    name = case.decision.id
    links = [Link(evidence.score(item, now), name, item, evidence.is_expired(item, now)) for item in counted]
    if not links:
        return Link(0, name)
    links += [Link(claim_score(due, now), name, claim=claim) for claim, due in open_claims(case, counted) if now > due]
    return min(
        links, key=lambda link: (link.score, link.item.id if link.item else "", link.item.path if link.item else "")
    )
