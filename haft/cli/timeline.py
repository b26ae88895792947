"""What has happened to a record, and what is going to."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from haft.cli.results.breakdown import evidence_status
from haft.records import dates, gohaft_text
from haft.records.layout import short_id
from haft.records.model import Baseline, Entry, Refresh, RefreshAction
from haft.trust import evidence
from haft.trust.lifecycle import Assessment
from haft.trust.score import open_claims
from haft.wording import count

_PAST = {
    RefreshAction.WAIVE: "waived",
    RefreshAction.WAIVE_BROKEN: "waived",
    RefreshAction.RENEW: "renewed",
    RefreshAction.SUPERSEDE: "superseded",
    RefreshAction.DEPRECATE: "deprecated",
    RefreshAction.TAG: "tagged",
    RefreshAction.UNBIND: "unbound",
    RefreshAction.REMOVE_RULE: "rule removed",
}


class Event(NamedTuple):
    time: int | None
    kind: str
    text: str
    record: str | None = None


def of_decision(
    assessment: Assessment, baselines: Iterable[tuple[Baseline, tuple[Entry, ...]]], body: str, now: int
) -> list[Event]:
    decided = Event(assessment.case.decision.created_at, "decided", "decided")
    return [decided, *sorted(_events(assessment, baselines, body, now), key=lambda event: event.time or 0)]


def of_refresh(refresh: Refresh, about: str = "") -> Event:
    """`about` names the evidence that it was done to, if that is not plain from the context."""
    words = [_PAST[refresh.action], about, refresh.claim, ", ".join(refresh.tags)]
    if refresh.action is RefreshAction.WAIVE_BROKEN:
        words.append(count(sum(entry.count for entry in refresh.violations), "violation"))
    if refresh.until:
        words.append(f"until {dates.expiry(refresh.until)}")
    if refresh.by:
        words.append(f"by {short_id(refresh.by)}")
    if refresh.owner:
        words.append(f"({refresh.owner})")
    text = " ".join(filter(None, words))
    if refresh.reason:
        text += f": {refresh.reason}"
    if refresh.action is RefreshAction.REMOVE_RULE:
        text += f" ({refresh.title})"
    return Event(refresh.created_at, refresh.action, text, refresh.id)


def _of_baseline(file: Baseline, entries: tuple[Entry, ...]) -> Event:
    what = entries[0].path if len(entries) == 1 else count(len(entries), "file")
    text = f"{file.action} of {what}" if entries else "recorded as implemented"
    if file.agent:
        text += f" by the agent {file.agent}"
    if file.author:
        text += ", for " if file.agent else " by "
        text += file.author.partition(" <")[0]
    if file.reason:
        text += f": {file.reason}"
    return Event(file.created_at, file.action, text, file.id)


def _events(
    assessment: Assessment, baselines: Iterable[tuple[Baseline, tuple[Entry, ...]]], body: str, now: int
) -> Iterator[Event]:
    case, counted = assessment.case, assessment.own.counted
    for file, entries in baselines:
        yield _of_baseline(file, entries)
    for item in case.evidence:
        facts = f"{item.verdict or 'no verdict'}, CL{evidence.level(item)}"
        status = evidence_status(item, counted, now)
        if status != "current":
            facts += f", {status}"
        yield Event(item.created_at, "evidence", f"{item.type or 'evidence'} ({facts}): {item.title}", item.id)
    for refresh in case.refreshes:
        items = [short_id(item.id) for item in case.evidence if item.id in refresh.targets]
        yield of_refresh(refresh, "" if case.decision.id in refresh.targets else f"evidence {', '.join(items)}")
    for kind, date in gohaft_text.dated_sections(body):
        with suppress(ValueError):
            yield Event(dates.parse(date), kind.lower(), f"{kind.lower()}, see the text")
    if not case.retired:
        for claim, due in open_claims(case, counted):
            yield Event(due, "due", f"claim {'fell' if now > due else 'falls'} due: {claim.text}", claim.id)
        if case.valid_until is not None:
            yield Event(case.valid_until, "expiry", "expired" if now > case.valid_until else "expires")
