"""When a repeating job runs next.

APScheduler lists every run that was missed before it makes one of them all. With its own triggers that takes
minutes once the clock has jumped by years, so these count from the present.
"""

from collections.abc import Callable
from datetime import UTC, datetime

from apscheduler.triggers.base import BaseTrigger


class FromNow(BaseTrigger):  # type: ignore[misc]  # APScheduler has no types.
    def __init__(self, after: Callable[[float], float]) -> None:
        """`after` gives the first run that follows a time."""
        self._after = after

    def get_next_fire_time(self, _: datetime | None, now: datetime) -> datetime:
        return datetime.fromtimestamp(self._after(now.timestamp()), UTC)


def every(seconds: float) -> FromNow:
    return FromNow(lambda now: now + seconds)
