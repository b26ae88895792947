"""The registered repositories, as text."""

from collections.abc import Iterator

from haft.cli import findings_text
from haft.cli.terminal import Terminal, clip
from haft.findings.kinds import Severity
from haft.records.model import Decision, Status
from haft.report import summary
from haft.repos.views import Detail, Listing, Row
from haft.trust.report import Watch
from haft.wording import count, inert

_ANY_WIDTH = 1 << 20


def listing(terminal: Terminal, found: Listing, show_all: bool) -> Iterator[str]:
    if found.config_error:
        yield terminal.paint(inert(f"{found.config_error}. The rest goes on as it last worked."), "red")
    if not found.repos:
        yield from ["No repository is registered.", *terminal.steps(("Register one:", "haft repos add URL"))]
        return
    ranked = sorted(found.repos, key=_urgency)
    lines = 0
    for shown, row in enumerate(ranked):
        if terminal.is_present and not show_all and lines > terminal.rows - 8:
            yield terminal.more(len(ranked) - shown, "haft repos list --all")
            break
        state, colour = _state(row)
        block = [f"{terminal.paint(f'{state:<12}', colour)} {row.last_scan or '':<20}  {_label(row)}", *_watched(row)]
        block += _troubles(terminal, row, terminal.columns if terminal.is_present else _ANY_WIDTH)
        lines += len(block)
        yield from block
    yield from terminal.steps(("Next:", f"haft repos show {terminal.words([ranked[0].source])}"))


def detail(terminal: Terminal, found: Detail, show_all: bool) -> Iterator[str]:
    yield terminal.paint(_label(found), "bold")
    yield (f"  Scanned {inert(found.schedule)}; last at {found.last_scan}" if found.last_scan else "  Not scanned yet")
    yield from _troubles(terminal, found, _ANY_WIDTH)
    if found.last_success:
        yield ""
        yield f"As of {found.last_success}, at commit {inert(found.commit or '')[:10]}:"
        # What an earlier scan found says nothing of the repository now.
        if not found.failure or any(each.severity is Severity.ERROR for each in found.findings):
            yield terminal.paint(
                summary.headline(found.findings, Watch(found.summary.get("watched"), found.live)), "bold"
            )
        named = {name: Decision(name, "", each.title, Status.ACTIVE, ()) for name, each in found.decisions.items()}
        yield from findings_text.listing(
            terminal,
            found.findings,
            named,
            None if show_all else terminal.rows - 8,
            command=f"repos show {terminal.words([found.source])}",
        )


def _urgency(row: Row) -> tuple[bool, bool, bool, bool, str]:
    return not row.failure, not row.undelivered, not row.errors, bool(row.watched), row.source


def _state(row: Row) -> tuple[str, str]:
    if row.failure:
        return "FAILED", "red"
    if row.errors is None:
        return "not scanned", "yellow"
    if row.overdue:
        return "OVERDUE", "red"
    if row.errors:
        return count(row.errors, "error"), "red"
    if row.watched is None:
        return "not counted", "yellow"
    return ("clean", "green") if row.watched else ("unwatched", "yellow")


def _watched(row: Row) -> list[str]:
    if row.errors is None or row.failure:
        return []
    live = (row.watched or 0) + (row.unwatched or 0)
    return [" " * 13 + summary.watched_with_hint(Watch(row.watched, live))]


def _label(row: Row) -> str:
    return inert(f"{row.source} ({row.ref})" if row.ref else row.source)


def _troubles(terminal: Terminal, row: Row, width: int) -> list[str]:
    said = {"The scan failed": row.failure, "A notice is unsent": row.undelivered}
    return ["  " + terminal.paint(clip(f"{what}: {why}", width - 3), "red") for what, why in said.items() if why]
