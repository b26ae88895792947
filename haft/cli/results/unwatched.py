"""The decisions that a command leaves unwatched."""

from collections.abc import Iterable

from msgspec import Struct

from haft.actions import outlook
from haft.actions.plan import Plan
from haft.cli import watch_text
from haft.trust.watching import Lack


class UnwatchedJson(Struct, frozen=True):
    """A live decision that is not watched after this command, with the commands that would change that."""

    decision: str
    reason: Lack
    message: str
    actions: list[str]


def unwatched_json(plan: Plan, also: Iterable[str] = ()) -> list[UnwatchedJson]:
    return [
        UnwatchedJson(
            each.decision.id, each.lack, watch_text.cause(each), [command for _, command in watch_text.steps(each)]
        )
        for each in outlook.left_unwatched(plan, also)
    ]
