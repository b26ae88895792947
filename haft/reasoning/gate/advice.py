"""What the gate has to say that fails nothing: how far to act, how close the choice was, and who should check it."""

import re
from decimal import Decimal

from msgspec import Struct

from haft.reasoning.gate import checks, review
from haft.reasoning.gate.document import key
from haft.reasoning.gate.verdict import WEIGHTS, VerdictFile

_BANDS = ((85, "act"), (70, "act and monitor"), (50, "validate the assumptions first"))
_IRREVERSIBLE = {
    "deploy": "deploy, release, ship to production, go live, roll out, promote to prod",
    "destructive": "drop table, truncate, delete from, irreversible migration, purge data, destroy backup",
    "security": "change permissions, rotate credentials, modify iam, modify acl, disable auth, open firewall, "
    "grant access, revoke access",
    "spend": "sign contract, purchase, commit budget, vendor agreement, procurement, sla commitment",
    "public": "press release, public announcement, customer facing communication, publish blog post, "
    "public api contract change",
}
_CATEGORIES = {phrase: name for name, phrases in _IRREVERSIBLE.items() for phrase in phrases.split(", ")}
_PHRASE = re.compile(rf"\b(?:{'|'.join(sorted(_CATEGORIES, key=len, reverse=True))})\b")


class Sensitivity(Struct, frozen=True):
    scores: dict[str, float]
    flips: list[str]
    """The changes of one score by one point after which the leader no longer leads."""


def confidence(verdict: VerdictFile) -> Decimal | None:
    mean = verdict.mean
    return min(mean, checks.FLAGGED_CEILING) if mean and review.is_winner_flagged(verdict) else mean


def band(value: Decimal | None) -> str:
    return next((text for least, text in _BANDS if value is not None and value >= least), "escalate")


def checker_categories(verdict: VerdictFile) -> list[str]:
    text = " ".join(re.findall(r"\w+", " ".join(action.text for action in verdict.actions).casefold()))
    return sorted({_CATEGORIES[phrase] for phrase in _PHRASE.findall(text)})


def sensitivity(verdict: VerdictFile) -> Sensitivity | None:
    """None unless two or more hypotheses have all five scores, each from 1 to 5."""
    scored = {
        h.name: h.scores
        for h in verdict.hypotheses
        if len(h.scores) == len(WEIGHTS) and all(1 <= v <= 5 for v in h.scores.values())
    }
    if len(scored) < 2:
        return None
    totals = {name: sum(WEIGHTS[on] * value for on, value in scores.items()) for name, scores in scored.items()}
    leader, second, *_ = sorted(totals, key=lambda name: (-totals[name], name != verdict.winner))
    flips = []
    for name, scores in scored.items():
        step, lead = (-1, totals[leader] - totals[second]) if name == leader else (1, totals[leader] - totals[name])
        flips += [
            f"{name}: {on} {step:+}" for on, value in scores.items() if 1 <= value + step <= 5 and WEIGHTS[on] >= lead
        ]
    return Sensitivity({name: float(total / 100) for name, total in totals.items()}, flips)


def flags(verdict: VerdictFile) -> list[str]:
    found = []
    if review.is_winner_flagged(verdict):
        found.append(f"A reviewer finds the winner wrong, which caps the confidence at {checks.FLAGGED_CEILING}")
    scores = each.scores if (each := sensitivity(verdict)) else {}
    if verdict.winner in scores and scores[verdict.winner] < max(scores.values()):
        found.append(f'The selected hypothesis scores below "{max(scores, key=scores.__getitem__)}"')
    for row in verdict.rows("Constraints"):
        if key(row.cell("status", "result")).startswith("fail"):
            found.append(f"The constraint {row.cell('id') or row.cell('constraint')} fails")
    return found
