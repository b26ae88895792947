"""When a repository is scanned. Times are seconds since the epoch."""

import re
from datetime import datetime, tzinfo
from typing import NamedTuple

from cronsim import CronSim, CronSimError

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
_LONGEST = 366 * _UNITS["d"]
_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


class Every(NamedTuple):
    seconds: int
    phase: int
    """Where in the interval its runs fall. Each repository has its own, which spreads them out."""

    def after(self, time: float) -> float:
        offset = self.phase % (self.seconds * 1000) / 1000
        # The margin keeps a time that was rounded down from giving the same run again.
        return ((time + 0.001 - offset) // self.seconds + 1) * self.seconds + offset


class Cron(NamedTuple):
    """APScheduler's own reading of these fields differs from cron's, in the weekdays and at a change of the clock."""

    fields: str
    zone: tzinfo

    def after(self, time: float) -> float:
        runs = (run.timestamp() for run in CronSim(self.fields, datetime.fromtimestamp(time, self.zone)))
        return next(run for run in runs if run > time)


type Schedule = Every | Cron


def duration(text: str) -> int:
    """The seconds in a text such as `90s` or `1h30m`. Raises ValueError."""
    compact = "".join(text.lower().split())
    parts = re.findall(r"([0-9]{1,9})([smhd])", compact)
    seconds = sum(int(number) * _UNITS[unit] for number, unit in parts)
    if "".join(map("".join, parts)) != compact or not 0 < seconds <= _LONGEST:
        raise ValueError(f'"{text[:40]}" is not a time from 1s to 366d, such as 30s, 15m or 6h')
    return seconds


def cron(expression: str, zone: tzinfo) -> Cron:
    """Raises ValueError."""
    made = Cron(_NICKNAMES.get(expression.strip().lower(), expression), zone)
    try:
        if len(made.fields.split()) != 5:
            raise CronSimError("it needs five fields")
        made.after(0)
    except (CronSimError, StopIteration) as error:
        cause = str(error).lower() or "it never comes"
        raise ValueError(f'"{expression[:60]}" is not a cron expression ({cause})') from None
    return made
