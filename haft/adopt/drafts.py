"""A rule that a decision's text suggests, before it has been tried."""

from typing import NamedTuple

from haft.adopt.passages import Part, Passage
from haft.git.log import Commit
from haft.records.model import Decision, Rule


class Reading(NamedTuple):
    decision: Decision
    passages: list[Passage]
    since: int
    """How many commits of the replay are newer than the decision."""

    @property
    def text(self) -> str:
        """Without the options that lost."""
        return "\n".join(each.text for each in self.passages if each.part not in {Part.LOST, Part.OPTIONS})


class Draft(NamedTuple):
    decision: Decision
    rule: Rule
    reason: str
    """What the decision did, as the end of a sentence about it: "chose Flyway"."""
    quote: str
    """The sentence of its text that says so."""
    fallback: Rule | None = None
    """What is proposed in its place unless it holds."""
    broken_in: Commit | None = None
    """The commit that broke it, if drafting it has shown that."""
    may_never_have_held: bool = False
