from datetime import datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from croniter import croniter

from haft.repos.schedule import Every, cron

EXPRESSIONS = ["*/20 * * * *", "15 */5 * * *", "0 9 * * 1-5", "0 0 * * 7", "30 4 1,15 * fri", "5 6 29-31 jan-jun *"]
EXPRESSIONS += ["30 2 * * *", "30 1 * * 0", "0 1-3 * * *", "@weekly", "@monthly"]


def runs(schedule, start, end):
    while (start := schedule.after(start)) < end:
        yield start


@pytest.mark.parametrize(
    "zone", [ZoneInfo(name) for name in ("Europe/Berlin", "America/New_York", "Australia/Sydney")], ids=str
)
@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_cron_agrees_with_croniter_over_a_year(expression, zone):
    """croniter says which times of the wall clock match. What a change of the clock does to them is in cron(8)."""
    first, last = (datetime(year, 1, 1, tzinfo=zone) for year in (2030, 2031))
    is_fixed = "*" not in "".join(field[0] for field in expression.split()[:2])
    expected, matches = set(), croniter(expression, first.replace(tzinfo=None))
    while (wall := matches.get_next(datetime).replace(tzinfo=zone)) < last:
        real = [
            time for fold in (0, 1) if datetime.fromtimestamp(time := wall.replace(fold=fold).timestamp(), zone) == wall
        ]
        if is_fixed and not real:
            expected.add((wall.replace(minute=0) + timedelta(hours=1)).timestamp())
        expected.update(real[:1] if is_fixed else real)
    assert list(runs(cron(expression, zone), first.timestamp(), last.timestamp())) == sorted(expected)


def test_intervals_keep_their_length_and_their_own_phase():
    one, other = (list(runs(Every(900, phase), 2e9, 2e9 + 9000)) for phase in (123_456, 654_321))
    assert {round(later - earlier) for earlier, later in pairwise(one)} == {900}
    assert (len(one), len(other), set(one) & set(other)) == (10, 10, set())
