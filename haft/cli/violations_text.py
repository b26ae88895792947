"""The findings of rules as text: the places, and then once their decision and its hint."""

from collections.abc import Iterator, Mapping, Sequence

from haft.cli.findings_text import INDENT, commit_line, name, row
from haft.cli.terminal import Terminal, clip
from haft.findings.finding import Finding
from haft.findings.kinds import Severity
from haft.queries.explain import PLACES_ON_A_SCREEN
from haft.records.model import Decision
from haft.report import summary
from haft.wording import count, cut_line, inert

_MOST_NOTICES = 3


def groups(found: Sequence[Finding], *, fold: bool) -> Iterator[list[Finding]]:
    """The findings of each rule. More than a few that are waived, or are only notices so far, become one group."""
    notices: dict[bool, list[Finding]] = {True: [], False: []}
    by_rule: dict[tuple[object, ...], list[Finding]] = {}
    for finding in found:
        if finding.severity is Severity.NOTICE and not finding.old:
            notices[finding.is_waived].append(finding)
    folded = {is_waived: group for is_waived, group in notices.items() if fold and len(group) > _MOST_NOTICES}
    for finding in found:
        if finding.violated and (finding.is_violation or finding.old or finding.is_waived not in folded):
            by_rule.setdefault((finding.rank(), finding.kind, finding.decision, finding.violated.rule), []).append(
                finding
            )
    yield from by_rule.values()
    yield from folded.values()


def entry(
    terminal: Terminal, group: Sequence[Finding], decisions: Mapping[str, Decision], room: int | None, command: str
) -> list[str]:
    """With as many places as fit in `room` lines, and at least one. `command` lists the rest."""
    if room is None:
        return _lines(terminal, group, decisions, len(group), "")
    if not group[0].is_violation and len(group) > _MOST_NOTICES:
        return [_counted(terminal, group, command)]
    for most in range(min(len(group), PLACES_ON_A_SCREEN), 1, -1):
        if len(lines := _lines(terminal, group, decisions, most, command)) <= room:
            return lines
    return _lines(terminal, group, decisions, 1, command)


def place_row(terminal: Terminal, finding: Finding) -> str:
    has_file = finding.violated and finding.violated.has_file
    place = f"{terminal.path(finding.path)}:{finding.line}   " if has_file else ""
    return row(terminal, finding.kind.row.label, place + inert(finding.message), is_error=finding.is_violation)


def _lines(
    terminal: Terminal, group: Sequence[Finding], decisions: Mapping[str, Decision], most: int, command: str
) -> list[str]:
    first, shown = group[0], group[:most]
    lines = []
    for finding, following in zip(shown, [*shown[1:], None], strict=True):
        lines.append(place_row(terminal, finding))
        if not following or following.commits != finding.commits:
            lines += [commit_line(terminal, commit) for commit in finding.commits or ()]
    if rest := summary.places(group) - len(shown):
        lines.append(INDENT + cut_line(rest, terminal.paint(command, "cyan") if len(shown) < len(group) else ""))
    width = terminal.columns - len(INDENT) - 1
    if decision := decisions.get(first.decision or ""):
        remark = "" if first.is_violation or first.is_waived or first.old else ", not implemented yet"
        lines.append(INDENT + name(decision, width - len(remark)) + remark)
    if first.is_broken and first.violated and first.violated.hint:
        lines.append(INDENT + clip(first.violated.hint, width if command and terminal.is_present else 1000))
    return lines


def _counted(terminal: Terminal, group: Sequence[Finding], command: str) -> str:
    owners = len({finding.decision for finding in group})
    text = f"{count(summary.places(group), 'violation')} of {count(owners, 'decision')}"
    if not group[0].is_waived:
        text += " not implemented yet"
    label = "waived" if group[0].is_waived else "broken"
    return row(terminal, label, f"{text}: {terminal.paint(command, 'cyan')}", is_error=False)
