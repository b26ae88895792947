"""What has happened to a record, and what is going to."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from haft.cli import shapes
from haft.records import dates
from haft.records.layout import short_id
from haft.records.model import Baseline, Entry, Refresh, RefreshAction
from haft.trust import evidence
from haft.trust.lifecycle import Assessment
from haft.trust.score import open_claims
from haft.wording import count

_GO_SECTION = re.compile(r"^## (Waiver|Superseded|Deprecated) \(([^)\n]*)\)", re.MULTILINE)
_PAST = {
    RefreshAction.WAIVE: "waived",
    RefreshAction.RENEW: "renewed",
    RefreshAction.SUPERSEDE: "superseded",
    RefreshAction.DEPRECATE: "deprecated",
    RefreshAction.TAG: "tagged",
    RefreshAction.UNBIND: "unbound",
}


class Event(NamedTuple):
    time: int | None
    kind: str
    text: str
    record: str | None = None

    def shape(self) -> dict[str, object]:
        return {"at": shapes.instant(self.time), "kind": self.kind, "text": self.text, "id": self.record}


def of_decision(
    assessment: Assessment, baselines: Iterable[tuple[Baseline, tuple[Entry, ...]]], body: str, now: int
) -> list[Event]:
    decided = Event(assessment.case.decision.created_at, "decided", "decided")
    return [decided, *sorted(_events(assessment, baselines, body, now), key=lambda event: event.time or 0)]


def of_refresh(refresh: Refresh, about: str = "") -> Event:
    """`about` names the evidence that it was done to, if that is not plain from the context."""
    words = [_PAST[refresh.action], about, refresh.claim, ", ".join(refresh.tags)]
    words += [
        f"until {dates.expiry(refresh.until)}" if refresh.until else "",
        refresh.by and f"by {short_id(refresh.by)}",
    ]
    words.append(refresh.owner and f"({refresh.owner})")
    return Event(
        refresh.created_at,
        refresh.action,
        " ".join(filter(None, words)) + (refresh.reason and f": {refresh.reason}"),
        refresh.id,
    )


def _events(
    assessment: Assessment, baselines: Iterable[tuple[Baseline, tuple[Entry, ...]]], body: str, now: int
) -> Iterator[Event]:
    case, counted = assessment.case, assessment.own.counted
    for file, entries in baselines:
        what = entries[0].path if len(entries) == 1 else count(len(entries), "file")
        who = file.author and f" by {file.author.partition(' <')[0]}"
        who = f" by the agent {file.agent}{who.replace(' by ', ', for ', 1)}" if file.agent else who
        yield Event(
            file.created_at,
            file.action,
            f"{file.action} of {what}{who}" + (file.reason and f": {file.reason}"),
            file.id,
        )
    for item in case.evidence:
        fate = shapes.fate(item, counted, now)
        facts = f"{item.verdict or 'no verdict'}, CL{evidence.level(item)}" + ("" if fate == "current" else f", {fate}")
        yield Event(item.created_at, "evidence", f"{item.type or 'evidence'} ({facts}): {item.title}", item.id)
    for refresh in case.refreshes:
        items = [short_id(item.id) for item in case.evidence if item.id in refresh.targets]
        yield of_refresh(refresh, "" if case.decision.id in refresh.targets else f"evidence {', '.join(items)}")
    for kind, date in _GO_SECTION.findall(body):
        with suppress(ValueError):
            yield Event(dates.parse(date), kind.lower(), f"{kind.lower()}, see the text")
    if not case.retired:
        for claim, due in open_claims(case, counted):
            yield Event(due, "due", f"claim {'fell' if now > due else 'falls'} due: {claim.text}", claim.id)
        if case.valid_until is not None:
            yield Event(case.valid_until, "expiry", "expired" if now > case.valid_until else "expires")
