"""Reads refresh records: waivers, renewals, supersessions, deprecations and tags."""

import re

from haft.records import layout
from haft.records.header import Header, possible_ids
from haft.records.markdown import gist
from haft.records.model import RecordError, Refresh, RefreshAction, RuleKind, Waived
from haft.records.scales import ceiling

_VIOLATION_KEYS = frozenset({"rule", "target", "path", "count", "hash", "unchecked", "lines"})
_NEEDS = {
    RefreshAction.WAIVE: "until",
    RefreshAction.WAIVE_BROKEN: "until",
    RefreshAction.RENEW: "until",
    RefreshAction.SUPERSEDE: "by",
    RefreshAction.TAG: "tags",
}


def read_refresh(header: Header, body: str, record_id: str, path: str, title: str) -> Refresh:
    if (word := header.text("action").lower()) not in set(RefreshAction):
        raise RecordError(
            header.line("action"), f'"{word[:40]}" is not an action; write one of {", ".join(RefreshAction)}'
        )
    action, reason = RefreshAction(word), gist(body) or header.text("reason")
    for key in ("targets", _NEEDS.get(action, "targets")):
        if not header.fields.get(key):
            raise RecordError(header.line("action"), f"to {action}, the header needs `{key}`")
    if action in {RefreshAction.WAIVE, RefreshAction.WAIVE_BROKEN} and not body.strip() and not reason:
        raise RecordError(header.line("action"), "a waiver needs a reason; write it below the header")
    try:
        ceiling(header.texts("tags"))
    except ValueError as error:
        raise RecordError(header.line("tags"), str(error)) from None
    return Refresh(
        id=record_id,
        path=path,
        title=title,
        action=action,
        targets=header.texts("targets"),
        line=header.line("targets"),
        claim=header.text("claim"),
        until=header.time("until", end_of_day=True),
        by=header.text("by"),
        tags=header.texts("tags"),
        owner=header.text("owner"),
        created_at=header.time("created_at"),
        reason=reason[:2000],
        violations=_violations(header) if action is RefreshAction.WAIVE_BROKEN else (),
    )


def _violations(header: Header) -> tuple[Waived, ...]:
    found = []
    for fields in header.mappings("violations", "target", _VIOLATION_KEYS):
        kind, target, count = fields.get("rule", ""), fields.get("target", ""), fields.get("count", "1")
        if kind not in RuleKind or not target or not re.fullmatch(r"[0-9]{1,12}", count):
            cause = "a violation needs `rule` with a kind of rule, a `target`, and a number as its `count`"
            raise RecordError(header.line("violations", target), cause)
        is_unchecked = fields.get("unchecked", "").lower() == "true"
        path, digest = fields.get("path", ""), fields.get("hash", "")
        found.append(Waived(RuleKind(kind), target, path, int(count), digest, is_unchecked, fields.get("lines", "")))
    return tuple(found)


def salvage_tag(path: str, text: str) -> Refresh:
    """The lowest tier, for whatever evidence an unreadable record names."""
    targets = possible_ids(text)
    return Refresh(
        layout.stem(path), path, "Unreadable tag", RefreshAction.TAG, targets, line=0, tags=("source_tier=T3",)
    )
