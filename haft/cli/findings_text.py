"""Findings as text: grouped by file, cut to a screen, and followed by what to run."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter

from haft.cli.terminal import Terminal, clip, count, inert
from haft.records.layout import short_id
from haft.records.model import Decision
from haft.trust.findings import DRIFT, Finding, Kind, Severity

LABELS = {
    Kind.MODIFIED: "MODIFIED",
    Kind.FILE_MISSING: "FILE MISSING",
    Kind.ADDED: "ADDED",
    Kind.UNMATCHED_BINDING: "unmatched",
    Kind.BASELINE_UNKNOWN: "NO BASELINE",
    Kind.BASELINE_PROVISIONAL: "provisional",
    Kind.INVALID_RECORD: "INVALID",
    Kind.DECISION_EXPIRED: "EXPIRED",
}
_FOLDED = {
    Kind.BASELINE_UNKNOWN: "this clone lacks the history that holds their baselines",
    Kind.DECISION_EXPIRED: "they are past their `valid_until`",
}
INDENT = " " * 16
DECISIONS_NAMED = 3
FIRST_STEP = ("Record one:", 'haft decide "Why it is so" --file PATH --implemented')
_PATHS_IN_COMMAND = 60


def row(terminal: Terminal, label: str, text: str, *, is_error: bool = True) -> str:
    label = label if is_error else label.lower()
    return f"  {terminal.paint(f'{label:<13}', 'red' if is_error else 'yellow')} {text}"


def handle(record_id: str) -> str:
    """An id as an argument for a command that the user may paste."""
    return shlex.quote(inert(short_id(record_id)))


def name(decision: Decision, width: int) -> str:
    tag = f" ({inert(short_id(decision.id))})"
    return clip(decision.title, width - len(tag)) + tag


def names(decisions: Sequence[Decision], width: int) -> str:
    """Some decisions on one line."""
    more = f" and {len(decisions) - 1} more" if len(decisions) > 1 else ""
    return name(decisions[0], width - len(more)) + more


def owner_lines(terminal: Terminal, owners: Sequence[Decision], most: int | None, indent: str = INDENT) -> list[str]:
    """A line for each decision. The last that there is room for counts the rest."""
    width, shown = terminal.columns - len(indent) - 1, len(owners[:most])
    return [indent + names(owners[n:] if n == shown - 1 else owners[n : n + 1], width) for n in range(shown)]


def commit_step(terminal: Terminal, uncommitted: Sequence[str]) -> tuple[str, str]:
    if len(uncommitted) <= 2:
        return "Not committed:", f"git add {terminal.words(uncommitted)}"
    roots = sorted({path.partition("/")[0] for path in uncommitted})
    return f"{len(uncommitted)} not committed:", f"git add {terminal.words(roots)}"


def accept_command(terminal: Terminal, paths: Sequence[str]) -> str:
    words = terminal.words(paths[:_PATHS_IN_COMMAND])
    return f'haft accept {words if len(words) <= _PATHS_IN_COMMAND else "PATH"} --reason "..."'


def headline(found: Sequence[Finding], live: int) -> str:
    drift = [finding for finding in found if finding.kind in DRIFT]
    other_errors = sum(finding.severity is Severity.ERROR for finding in found) - len(drift)
    parts = []
    if drift:
        files, decisions = len({f.path for f in drift}), len({f.decision for f in drift})
        parts.append(f"{count(files, 'file')} drifted under {count(decisions, 'decision')}")
    if other_errors:
        parts.append(count(other_errors, "other error" if drift else "error"))
    if not parts:
        parts.append(f"All is well: no drift under {count(live, 'live decision')}")
    if notices := len(found) - len(drift) - other_errors:
        parts.append(count(notices, "notice"))
    return ", ".join(parts)


def listing(
    terminal: Terminal, found: Sequence[Finding], decisions: Mapping[str, Decision], rows: int | None
) -> list[str]:
    """The findings in at most so many lines. Errors come first, and of them the kinds that are rarer."""
    groups = sorted(
        _groups(found, fold=rows is not None), key=lambda group: (group[0].severity, group[0].kind in DRIFT)
    )
    lines: list[str] = []
    for shown, group in enumerate(groups):
        block = list(_block(terminal, group, decisions, named=None if rows is None else DECISIONS_NAMED))
        if rows is not None and len(lines) + len(block) > rows - (shown < len(groups) - 1):
            lines.append(f"  ... and {len(groups) - shown} more: {terminal.paint('haft check --all', 'cyan')}")
            break
        lines += block
    return ["", *lines] if lines else []


def next_steps(terminal: Terminal, found: Sequence[Finding]) -> list[tuple[str, str]]:
    """What to run about the most pressing findings."""
    if drifted := list(dict.fromkeys(finding.path for finding in found if finding.kind in DRIFT)):
        return [("See why:", "haft diff"), ("Still true?", accept_command(terminal, drifted))]
    for finding in found:
        if finding.severity is Severity.ERROR or finding.kind is Kind.BASELINE_PROVISIONAL:
            return [("Next:", actions(terminal, finding)[0])]
    return []


def actions(terminal: Terminal, finding: Finding) -> list[str]:
    """The commands that are open for a finding."""
    path, decision = terminal.words([finding.path]), handle(finding.decision or "")
    match finding.kind:
        case Kind.MODIFIED | Kind.ADDED | Kind.FILE_MISSING:
            return [f"haft diff {path}", f'haft accept {path} --reason "..."']
        case Kind.UNMATCHED_BINDING:
            return [f"haft unbind {decision} {path}"]
        case Kind.BASELINE_UNKNOWN:
            return ["git fetch --unshallow", f'haft accept {decision} --reason "..."']
        case Kind.BASELINE_PROVISIONAL:
            return ["haft baseline --all"]
        case Kind.INVALID_RECORD:
            return [f"$EDITOR {path}"]
        case Kind.DECISION_EXPIRED:
            return [f"haft show {decision}"]


def _groups(found: Sequence[Finding], *, fold: bool) -> Iterator[list[Finding]]:
    """Findings are sorted by path, so those of one file are together. Many of one other kind fold into one group."""
    folded = {}
    for kind in _FOLDED if fold else ():
        if len(alike := [finding for finding in found if finding.kind is kind]) > DECISIONS_NAMED:
            folded[kind] = alike
    yield from folded.values()
    rest = (finding for finding in found if finding.kind not in folded)
    yield from (list(group) for _, group in groupby(rest, attrgetter("kind", "path", "message")))


def _block(
    terminal: Terminal, group: Sequence[Finding], decisions: Mapping[str, Decision], named: int | None
) -> Iterator[str]:
    first, width = group[0], terminal.columns - len(INDENT) - 1
    owners = [decisions[finding.decision] for finding in group if finding.decision and finding.decision in decisions]
    detail = ""
    if first.kind in DRIFT or first.kind is Kind.UNMATCHED_BINDING:
        subject = terminal.path(first.path) + inert(
            first.message.removeprefix(first.path) if first.kind not in DRIFT else ""
        )
    elif first.kind is Kind.INVALID_RECORD:
        subject, owners = f"{terminal.path(first.path)}:{first.line}", []
        detail = first.message.removeprefix(f"{first.path}:{first.line}: ")
    elif owners:
        subject, detail = names(owners, width), first.message if len(group) == 1 else _FOLDED[first.kind]
        owners = []
    else:
        subject = inert(first.message)
    yield row(terminal, LABELS[first.kind], subject, is_error=first.severity is Severity.ERROR)
    if detail:
        yield INDENT + inert(detail)
    yield from owner_lines(terminal, owners, named)
