"""What an item of evidence scores, and which items still count. Scores are whole hundredths, so they are exact."""

from collections.abc import Sequence
from itertools import groupby

from haft.records.model import Evidence, Verdict
lazy from haft.records.scales import ceiling

EXPIRED_SCORE = 10
_VERDICT_SCORES = {Verdict.ACCEPTED: 100, Verdict.PARTIAL: 50, Verdict.FAILED: 0, None: 100}
_PENALTIES = (90, 40, 10, 0)


def level(item: Evidence) -> int:
    """The congruence level at which an item is scored."""
    return min(item.level or 0, ceiling(item.tags)) if item.tags else item.level or 0


def is_expired(item: Evidence, now: int) -> bool:
    return item.valid_until is not None and now > item.valid_until


def score(item: Evidence, now: int) -> int:
    if item.unreadable:
        return 0
    return EXPIRED_SCORE if is_expired(item, now) else max(0, _VERDICT_SCORES[item.verdict] - _PENALTIES[level(item)])


def topics(item: Evidence) -> tuple[str, ...]:
    """Items on one topic replace each other. A topic is a claim, or "" for the measurement of the whole."""
    return item.claims or (("",) if item.is_measurement else ())


def current(items: Sequence[Evidence], now: int) -> list[Evidence]:
    """The items that are neither withdrawn nor superseded."""
    live = [item for item in items if not item.withdrawn]
    if len(live) < 2:
        return live
    replaced, times = _replaced_by_name(live, now)
    outdated = _replaced_by_date(live, times, now)
    return [
        item
        for item in live
        if item.id not in replaced
        and not (topics(item) and all((item.id, topic) in outdated for topic in topics(item)))
    ]


def _may_replace(newer_level: int, older: Evidence, now: int) -> bool:
    """The older item's stated level is used, or else tagging a refutation down would let weak evidence bury it."""
    return newer_level >= (older.level or 0) or is_expired(older, now)


def _replaced_by_name(items: Sequence[Evidence], now: int) -> tuple[set[str], dict[str, float]]:
    """The ids that `supersedes` retires, and a time for each item that is later than all it retires.

    Only what an unreplaced item leads to is replaced, so items that name each other in a ring all count.
    """
    by_id = {item.id: item for item in items}
    older = {
        item.id: [
            name
            for name in item.supersedes
            if name in by_id
            and name != item.id
            and (set(item.claims).isdisjoint(by_id[name].claims) or _may_replace(level(item), by_id[name], now))
        ]
        for item in items
    }
    times: dict[str, float] = {item.id: item.created_at for item in items if item.created_at is not None}
    replaced: set[str] = set()
    for newest in by_id.keys() - {name for names in older.values() for name in names}:
        reached, pending = set(), list(older[newest])
        while pending:
            if (name := pending.pop()) not in reached:
                reached.add(name)
                pending += older[name]
        replaced |= reached
        if newest in times:
            times[newest] = max([times[newest], *(times[name] + 0.5 for name in reached if name in times)])
    return replaced, times


def _replaced_by_date(items: Sequence[Evidence], times: dict[str, float], now: int) -> set[tuple[str, str]]:
    """The ids and topics for which there is a later item. On a tie, and with no date, both count."""
    outdated = set()
    best_later: dict[str, int] = {}
    dated = sorted((item for item in items if item.id in times), key=lambda item: -times[item.id])
    for _, group in groupby(dated, key=lambda item: times[item.id]):
        tied = [(item, topic) for item in group for topic in topics(item)]
        for item, topic in tied:
            if topic in best_later and (not topic or _may_replace(best_later[topic], item, now)):
                outdated.add((item.id, topic))
        for item, topic in tied:
            best_later[topic] = max(best_later.get(topic, 0), level(item))
    return outdated


def shipped(items: Sequence[Evidence], *, implemented: bool) -> Verdict | None:
    """The verdict with which a decision has shipped, going by its current evidence, or None if it has not."""
    direct = [item for item in items if item.is_measurement or level(item) == 3] if implemented else []
    deciding = [item for item in direct if item.is_measurement and not item.claims] or direct
    return max((item.verdict for item in deciding if item.verdict), key=_WORST_LAST.index, default=None)


_WORST_LAST = list(Verdict)
