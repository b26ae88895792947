"""What the gate has to say that fails nothing: how far to act, how close the choice was, and who should check it."""

import re
from decimal import Decimal

from msgspec import Struct

from haft.reasoning.gate import calibration, review, winner
from haft.reasoning.gate.document import key
from haft.reasoning.gate.verdict import VerdictFile, mean_of

_DOUBTED_CEILING = Decimal(49)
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
    """The mean of the factors as they count, and under 50 if the winner is in doubt."""
    mean = mean_of(calibration.factors(verdict))
    if mean is not None and winner.is_in_doubt(verdict):
        return min(mean, _DOUBTED_CEILING)
    return mean


def band(value: Decimal | None) -> str:
    return next((text for least, text in _BANDS if value is not None and value >= least), "escalate")


def checker_categories(verdict: VerdictFile) -> list[str]:
    text = " ".join(re.findall(r"\w+", " ".join(action.text for action in verdict.actions).casefold()))
    return sorted({_CATEGORIES[phrase] for phrase in _PHRASE.findall(text)})


def sensitivity(verdict: VerdictFile) -> Sensitivity | None:
    """None unless two or more hypotheses have all five scores, each from 1 to 5."""
    totals = winner.totals(verdict)
    if len(totals) < 2:
        return None
    flips = [f"{each.hypothesis}: {each.dimension} {each.step:+}" for each in winner.flips(verdict)]
    return Sensitivity({name: float(total / 100) for name, total in totals.items()}, flips)


def flags(verdict: VerdictFile) -> list[str]:
    found = []
    if review.is_winner_flagged(verdict):
        found.append(f"A reviewer finds the winner wrong, which caps the confidence at {_DOUBTED_CEILING}")
    elif winner.is_in_doubt(verdict):
        found.append(f"The verdict speaks against its own winner, which caps the confidence at {_DOUBTED_CEILING}")
    for name, ceiling in calibration.lowered(verdict).items():
        found.append(f"{name} counts as {ceiling.value}, not {verdict.factor_values[name]}: {ceiling.reason}")
    for constraint in verdict.constraints:
        if not constraint.is_hard and key(constraint.status).startswith("fail"):
            found.append(f"The constraint {constraint.name} fails")
    return found
