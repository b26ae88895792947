"""What a hook says, in at most twelve lines."""

from collections.abc import Iterator, Mapping, Sequence

from haft.cli import advice, findings_text
from haft.cli.terminal import Terminal
from haft.findings.finding import Finding
from haft.findings.kinds import Kind
from haft.records.model import Decision
from haft.team.news import News
from haft.team.notice import Notice
from haft.wording import count

_MOST_LINES = 12
_MOST_DUE = 3
_MOST_NEWS = 4


def lines(
    terminal: Terminal, notice: Notice, decisions: Mapping[str, Decision], cause: str = "this commit changed code"
) -> list[str]:
    commit = [advice.commit_step(terminal, notice.uncommitted)] if notice.uncommitted else []
    due = [*(f"haft: {line}" for line in news(terminal, notice.news)), *_due(terminal, notice.due, decisions)]
    if notice.caused and len(due) > _MOST_DUE:
        due[_MOST_DUE - 1 :] = [f"haft: and more: {terminal.paint('haft status', 'cyan')}"]
    if not notice.caused:
        left_out = (
            ["haft: this commit left out records that belong with its code", *terminal.steps(*commit)] if commit else []
        )
        return [*due, *left_out]

    groups: dict[str, tuple[list[Finding], list[Decision]]] = {}
    for caused in notice.caused:
        found, bound = groups.setdefault(caused.binding, ([], []))
        found += caused.findings
        bound.append(caused.decision)
    paths = sorted({finding.path for found, _ in groups.values() for finding in found})
    owners = len({caused.decision.id for caused in notice.caused})
    top = terminal.paint(f"haft: {cause} under {count(owners, 'decision')}", "bold")
    bottom = terminal.steps(("See why:", "haft diff"), ("Still true?", advice.accept_command(terminal, paths)), *commit)

    blocks = [list(_block(terminal, binding, *groups[binding])) for binding in sorted(groups)]
    room, body = _MOST_LINES - 2 - len(bottom) - len(due), list[str]()
    for shown, block in enumerate(blocks):
        if len(body) + len(block) > room - (shown < len(blocks) - 1):
            body.append("  " + terminal.more(len(blocks) - shown, "haft check"))
            break
        body += block
    return [*due, top, "", *body, *bottom]


def news(terminal: Terminal, found: News) -> list[str]:
    """A line for each decision, or for each kind if there are many."""
    rows, width = [], terminal.columns - 27
    for label, some in (("new", found.added), ("retired", found.retired)):
        if len(some) > _MOST_NEWS:
            rows.append(f"{len(some)} {label} decisions: {findings_text.names(some, width)}")
        else:
            rows += [f"{label} decision: {findings_text.name(decision, width)}" for decision in some]
    return rows


def _due(terminal: Terminal, found: Sequence[Finding], decisions: Mapping[str, Decision]) -> list[str]:
    if len(found) > _MOST_DUE:
        return [f"haft: {len(found)} expiries and claims are due or nearly so: {terminal.paint('haft status', 'cyan')}"]
    rows = (findings_text.about_decision(terminal, each, decisions[each.decision or ""]) for each in found)
    return [f"haft: {row.lstrip()}" for row in rows]


def _block(terminal: Terminal, binding: str, found: list[Finding], decisions: list[Decision]) -> Iterator[str]:
    paths, kinds = {finding.path for finding in found}, {finding.kind for finding in found}
    if found[0].symbol or paths == {binding}:
        yield from findings_text.code_rows(terminal, found, 1)
        yield from findings_text.owner_lines(terminal, decisions, 1)
        return
    # A directory or a glob takes one line.
    subject = terminal.path(found[0].path) if len(paths) == 1 else f"{terminal.path(binding)} ({len(paths)} files)"
    if len(paths) == 1 and found[0].drift.moved_to:
        subject += f" moved to {terminal.path(found[0].drift.moved_to)}"
    room = max(terminal.columns - len(findings_text.INDENT) - len(subject) - 4, 36)
    kind = kinds.pop() if len(kinds) == 1 else Kind.MODIFIED
    yield findings_text.row(terminal, kind.row.label, f"{subject}   {findings_text.names(decisions, room)}")
    if len(paths) == 1:
        yield from findings_text.key_lines(terminal, found, 1)
