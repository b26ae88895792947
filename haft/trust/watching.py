"""Why a decision is not watched."""

from enum import StrEnum

from msgspec import Struct

from haft.records.model import Decision
from haft.trust.case import Case


class Lack(StrEnum):
    NO_BINDINGS = "no_bindings"
    NOT_IMPLEMENTED = "not_implemented"
    NO_MATCH = "no_match"
    RETIRED = "retired"


class Unwatched(Struct, frozen=True):
    decision: Decision
    lack: Lack


def unwatched(decision: Decision, *, is_implemented: bool) -> Unwatched:
    """The first thing that a decision lacks, given that it is not watched."""
    if not decision.bindings and not decision.rules:
        return Unwatched(decision, Lack.NO_BINDINGS)
    return Unwatched(decision, Lack.NO_MATCH if is_implemented else Lack.NOT_IMPLEMENTED)


def of_case(case: Case) -> Unwatched:
    if case.retired:
        return Unwatched(case.decision, Lack.RETIRED)
    return unwatched(case.decision, is_implemented=case.implemented)
