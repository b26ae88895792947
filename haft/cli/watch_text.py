"""What is watched and what is not, as text."""

from collections.abc import Sequence

from haft.cli import advice, findings_text
from haft.cli.terminal import Terminal
from haft.findings.finding import Finding
from haft.records import layout
from haft.report import summary
from haft.trust.report import Watch
from haft.trust.watching import Lack, Unwatched
from haft.wording import cut_line

_MOST_NAMED = 3


def all_clear(words: str, watch: Watch) -> str:
    """Words such as "No decision is stale", with how much they cover."""
    if watch.watched:
        return f"{words}; {summary.watched(watch)}."
    return f"{summary.watched(watch)}, so no drift can be found."


def still_broken(terminal: Terminal, found: Sequence[Finding]) -> list[str]:
    """For a command that is about drift alone, whose answer would otherwise read as an all-clear."""
    if counts := summary.violation_counts(found):
        return [f"That leaves {' and '.join(counts)}: {terminal.paint('haft check', 'cyan')}"]
    return []


def cause(unwatched: Unwatched) -> str:
    match unwatched.lack:
        case Lack.RETIRED:
            return "it is retired"
        case Lack.NO_BINDINGS:
            return "it has no bindings"
        case Lack.NO_MATCH:
            return "no binding of it matches anything, so it watches nothing"
        case Lack.NOT_IMPLEMENTED if layout.is_adr(unwatched.decision.path):
            return "nothing is watched until the ADR is accepted"
        case Lack.NOT_IMPLEMENTED:
            return "nothing is watched until it is implemented"


def steps(unwatched: Unwatched) -> list[tuple[str, str]]:
    handle = advice.handle(unwatched.decision.id)
    bind = "Name its code:", f"haft bind {handle} PATH"
    match unwatched.lack:
        case Lack.RETIRED:
            return []
        case Lack.NO_BINDINGS:
            return [bind]
        case Lack.NO_MATCH:
            return [bind, ("Or retire it:", f'haft deprecate {handle} --reason "..."')]
        case Lack.NOT_IMPLEMENTED:
            label = "Start now:" if layout.is_adr(unwatched.decision.path) else "Once built:"
            return [(label, f"haft baseline {handle}")]


def lines(terminal: Terminal, found: Sequence[Unwatched]) -> list[str]:
    label = terminal.paint("Not watched:", "yellow")
    shown = []
    for each in found[:_MOST_NAMED]:
        why = cause(each)
        shown += [f"{label} {findings_text.name(each.decision, terminal.columns - 14)}", f"  {why[0].upper()}{why[1:]}"]
    if len(found) > _MOST_NAMED:
        shown.append(cut_line(len(found) - _MOST_NAMED, terminal.paint("haft list --state unwatched", "cyan")))
    return shown
