"""The proposed bindings, as data."""

from msgspec import Struct

from haft.git.log import Commit


class Proposal(Struct, frozen=True):
    """The fields are those of the JSON output."""

    decision: str
    binding: str
    alerts: int
    """How many it would have raised since the decision, each one accepted."""
    commits: int
    """How many commits have changed any code since then."""
    changed_by: list[Commit]
    reason: str
    replaces: list[str] = []
    """The same for all of a decision's proposals."""


class Adoption(Struct, frozen=True):
    proposals: list[Proposal]
    dropped: list[Proposal]
    """Those that would have alerted on most commits."""
    unmatched: list[str]
    """The decisions that need a proposal and have none."""
