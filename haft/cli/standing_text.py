"""Decisions and their states as text."""

from collections.abc import Iterator, Sequence

from haft.cli.terminal import Terminal, clip, inert
from haft.records.layout import short_id
from haft.trust.lifecycle import Standing, State

_COLOURS = {State.STALE: "red", State.ACTIVE: "green", State.PENDING: "yellow"}
_WIDEST_ID = 24


def state(terminal: Terminal, standing: Standing, width: int = 0) -> str:
    return terminal.paint(f"{standing.state:<{width}}", _COLOURS.get(standing.state, "bright_black"))


def table(terminal: Terminal, standings: Sequence[Standing]) -> Iterator[str]:
    """One line for each decision. Titles are cut only on a terminal."""
    ids = [inert(short_id(standing.case.decision.id)) for standing in standings]
    width = min(max(map(len, ids)), _WIDEST_ID)
    for handle, standing in zip(ids, standings, strict=True):
        room = terminal.columns - max(width, len(handle)) - 15 if terminal.is_present else 1 << 20
        yield f"{handle:<{width}}  {state(terminal, standing, 10)}  {clip(standing.case.decision.title, room)}"
