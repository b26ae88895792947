"""What each score becomes, and when, if nobody does anything."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter

from haft.records.dates import DAY
from haft.trust import evidence, graph, score
from haft.trust.lifecycle import Assessment
from haft.trust.report import Report
from haft.trust.score import Link

type Course = list[tuple[int, Link]]
"""From each of these times on, the weakest link. The first is the present one."""

# An overdue claim loses a point a day. These are the days on which it starts to, enters each band, and stops.
_CLAIM_DAYS = (1, 101 - score.ADEQUATE, 101 - score.NEEDS_REVIEW, 100 - score.CLAIM_FLOOR)


def courses(report: Report) -> dict[str, Course]:
    """The course of every live decision."""
    live = {name for name, assessment in report.assessments.items() if not assessment.case.retired}
    found: dict[str, Course] = {}
    for component in graph.components(live, report.dependencies.of):
        inputs = [_own(report.assessments[name], report.at) for name in component]
        inputs += [[(report.at, Link(0, each))] for name in component for each in report.dependencies.unreadable(name)]
        targets = {target for name in component for target in report.dependencies.of(name)}.difference(component)
        found |= dict.fromkeys(component, _lowest([*inputs, *(found[target] for target in targets)]))
    return found


def _own(assessment: Assessment, now: int) -> Course:
    case, counted = assessment.case, assessment.own.counted
    times = {item.valid_until + 1 for item in counted if item.valid_until is not None}
    times.update(due + days * DAY for _, due in score.open_claims(case, counted) for days in _CLAIM_DAYS)
    later = [
        (time, score.weakest(case, evidence.current(case.evidence, time), time)) for time in sorted(times) if time > now
    ]
    return [(now, assessment.own.link), *later]


def _lowest(inputs: Sequence[Course]) -> Course:
    course: Course = []
    for time in sorted({time for each in inputs for time, _ in each}):
        link = min((each[bisect_right(each, time, key=itemgetter(0)) - 1][1] for each in inputs), key=Link.rank)
        if not course or course[-1][1].score != link.score:
            course.append((time, link))
    return course
