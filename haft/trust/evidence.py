"""Which of a decision's evidence still counts."""

from collections.abc import Sequence

from haft.records.model import Evidence, Verdict


def current(items: Sequence[Evidence]) -> list[Evidence]:
    """The items that nothing supersedes. Of two measurements with no claim the later counts, and on a tie both."""
    replaced = {name for item in items for name in item.supersedes if name != item.id}
    live = [item for item in items if not item.retired and item.id not in replaced]
    newest = max((item.created_at or 0 for item in live if item.is_measurement and not item.claim), default=0)
    return [
        item
        for item in live
        if item.claim or not item.is_measurement or item.created_at is None or item.created_at >= newest
    ]


def shipped(items: Sequence[Evidence], *, implemented: bool) -> Verdict | None:
    """The verdict with which a decision has shipped, going by its current evidence, or None if it has not."""
    direct = [item for item in items if item.level == 3] if implemented else []
    deciding = [item for item in direct if item.is_measurement and not item.claim] or direct
    verdicts = {item.verdict for item in deciding}
    return next((verdict for verdict in reversed(Verdict) if verdict in verdicts), None)
