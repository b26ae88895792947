"""What can be wrong with a verdict, and what to do about each."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

_FILL_IN = "Fill it in, as in `haft gate --template`"
_REMEDIES = {
    **dict.fromkeys(("reasoning", "evidence", "evidence_coverage", "constraints"), _FILL_IN),
    **dict.fromkeys(("duplicate_step", "duplicate_evidence"), "Number them apart"),
    "three_hypotheses": "Add an alternative",
    "unknown_premise": "Name a step or evidence that is listed",
    "cycle": "Rest one of them on evidence alone",
    "ungrounded_step": "Name its evidence, or mark it [ASSUMPTION]",
    "verdict_step": "End the steps with the verdict and what it rests on",
    "distinct_sources": "Rest it on more of the evidence",
    "failed_constraint": "Start a new verdict, with a winner that meets it",
    "outscored": "Start a new verdict with that winner. If a hard constraint rules it out, give it no score",
    "reforge": "Restore that, or start a new verdict or decision",
    "evidence_source": "Say what it is",
    "unknown_evidence": "Name evidence from the table",
    "unsupported_claim": "Name some, or mark it [ASSUMPTION] at L",
    "unmarked_assumption": "Mark it [ASSUMPTION]",
    "unmarked_gap": "Mark it [GAP]",
    "question": "Add `**Framed question**: ...`",
    "verdict": "Give the answer in a paragraph",
    "hard_constraint": "Settle it",
    "three_alternatives": "Add one, with a heading of its own",
    "winner": "Mark one SELECTED, and the others REJECTED",
    "rejection_reason": "Add `**Rejection reason**: ...`",
    "four_factors": "Score each from 0 to 100",
    "reversal_condition": "Say what would undo this verdict",
    "hand_offs": "Say who does what next",
    "factor_range": "Give a number from 0 to 100",
    "composite": "Give the mean",
    "red_flag": "Mend that weakness, or lower the others",
}


class Dimension(StrEnum):
    LOGIC = "logic"
    EVIDENCE = "evidence"
    COMPLETENESS = "completeness"
    CONFIDENCE = "confidence"


class Failure(Struct, frozen=True):
    """The fields are those of the JSON output."""

    dimension: Dimension
    check: str
    message: str
    line: int
    remedy: str


class Fault(NamedTuple):
    """A failure as a check finds it."""

    check: str
    line: int
    message: str
    remedy: str = ""
    """If it is not the check's usual one."""

    def under(self, dimension: Dimension) -> Failure:
        return Failure(dimension, self.check, self.message, self.line, self.remedy or _REMEDIES[self.check])
