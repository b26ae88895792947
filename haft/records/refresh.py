"""Reads refresh records: waivers, renewals, supersessions, deprecations and tags."""

from haft.records import layout
from haft.records.header import Header, possible_ids
from haft.records.markdown import gist
from haft.records.model import Act, RecordError, Refresh
from haft.records.scales import ceiling

_NEEDS = {Act.WAIVE: "until", Act.RENEW: "until", Act.SUPERSEDE: "by", Act.TAG: "tags"}


def read_refresh(header: Header, body: str, record_id: str, path: str, title: str) -> Refresh:
    if (word := header.text("action").lower()) not in set(Act):
        raise RecordError(header.line("action"), f'"{word[:40]}" is not an action; write one of {", ".join(Act)}')
    act, reason = Act(word), gist(body) or header.text("reason")
    for key in ("targets", _NEEDS.get(act, "targets")):
        if not header.fields.get(key):
            raise RecordError(header.line("action"), f"to {act}, the header needs `{key}`")
    if act is Act.WAIVE and not body.strip() and not reason:
        raise RecordError(header.line("action"), "a waiver needs a reason; write it below the header")
    try:
        ceiling(header.texts("tags"))
    except ValueError as error:
        raise RecordError(header.line("tags"), str(error)) from None
    return Refresh(
        id=record_id,
        path=path,
        title=title,
        act=act,
        targets=header.texts("targets"),
        line=header.line("targets"),
        claim=header.text("claim"),
        until=header.time("until", end_of_day=True),
        by=header.text("by"),
        tags=header.texts("tags"),
        owner=header.text("owner"),
        created_at=header.time("created_at"),
        reason=reason[:2000],
    )


def salvage_tag(path: str, text: str) -> Refresh:
    """The lowest tier, for whatever evidence an unreadable record names."""
    targets = possible_ids(text)
    return Refresh(layout.stem(path), path, "Unreadable tag", Act.TAG, targets, line=0, tags=("source_tier=T3",))
