"""What a hook says, in at most twelve lines."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from haft.cli import advice, findings_text
from haft.cli.terminal import Terminal
from haft.findings.finding import Finding
from haft.findings.kinds import Kind
from haft.records import dates
from haft.records.model import Decision
from haft.team.news import News
from haft.team.notice import Notice
from haft.wording import count, with_more
lazy from haft.cli import violations_text

_MOST_LINES = 12
_MOST_DUE = 3
_MOST_NEWS = 4


class _Words(NamedTuple):
    subject: str
    drifted: str
    broke: str


_WORDS = {
    "post-commit": _Words("this commit", "changed code", "broke"),
    "post-merge": _Words("this merge", "brought drift", "broke"),
    "post-rewrite": _Words("this rebase", "brought drift", "broke"),
    "post-checkout": _Words("this branch", "has drift", "breaks"),
}


def lines(
    terminal: Terminal, notice: Notice, decisions: Mapping[str, Decision], hook: str = "post-commit"
) -> list[str]:
    commit = [advice.commit_step(terminal, notice.uncommitted)] if notice.uncommitted else []
    due = [*(f"haft: {line}" for line in news(terminal, notice.news)), *_due(terminal, notice.due, decisions)]
    most_due = 1 if notice.broken else _MOST_DUE
    if (notice.caused or notice.broken or notice.waived_moves) and len(due) > most_due:
        due[most_due - 1 :] = [f"haft: and more: {terminal.paint('haft status', 'cyan')}"]
    moved = _waived_move(terminal, notice.waived_moves)
    if not notice.caused and not notice.broken:
        left_out = (
            ["haft: this commit left out records that belong with its code", *terminal.steps(*commit)] if commit else []
        )
        return [*due, *moved, *left_out]

    groups: dict[str, tuple[list[Finding], list[Decision]]] = {}
    for caused in notice.caused:
        found, bound = groups.setdefault(caused.binding, ([], []))
        found += caused.findings
        bound.append(caused.decision)
    paths = sorted({finding.path for found, _ in groups.values() for finding in found})
    top = terminal.paint(_heading(notice, _WORDS[hook]), "bold")
    steps = [("See why:", "haft diff"), ("Still true?", advice.accept_command(terminal, paths))]
    if notice.broken:
        # Whoever reads the drift is told how to accept it there. Here it would seem to be meant for what is broken.
        steps = [("See the drift:", "haft diff")] if paths else []
    bottom = terminal.steps(*steps, *commit) if steps or commit else []
    room = _MOST_LINES - 2 - len(bottom) - len(due) - len(moved)

    blocks = [list(_block(terminal, binding, *groups[binding])) for binding in sorted(groups)]
    if notice.broken:
        blocks = [
            *_broken_blocks(terminal, notice.broken, notice.decisions, room - min(sum(map(len, blocks)), 3)),
            *blocks,
        ]
        blocks[0] = blocks[0][: room - 1]
        return [top, "", *_fitted(terminal, blocks, room), *bottom, *moved, *due]
    return [*due, *moved, top, "", *_fitted(terminal, blocks, room), *bottom]


def _fitted(terminal: Terminal, blocks: Sequence[list[str]], room: int) -> list[str]:
    body: list[str] = []
    for shown, block in enumerate(blocks):
        if len(body) + len(block) > room - (shown < len(blocks) - 1):
            return [*body, "  " + terminal.more(len(blocks) - shown, "haft check")]
        body += block
    return body


def _heading(notice: Notice, words: _Words) -> str:
    deeds = []
    violations = {finding for finding in notice.broken if finding.kind is Kind.BROKEN}
    if broken := {finding.decision for finding in violations.difference(notice.in_older_code)}:
        deeds.append(f"{words.broke} {count(len(broken), 'decision')}")
    if revealed := {finding.decision for finding in violations} - broken:
        deeds.append(f"shows that older code breaks {count(len(revealed), 'decision')}")
    if unchecked := {finding.decision for finding in notice.broken if finding.kind is not Kind.BROKEN}:
        deeds.append(f"leaves {count(len(unchecked), 'decision')} unchecked")
    if drifted := {caused.decision.id for caused in notice.caused}:
        deeds.append(f"{words.drifted} under {count(len(drifted), 'decision')}")
    return f"haft: {words.subject} {' and '.join(deeds)}"


def _broken_blocks(
    terminal: Terminal, found: Sequence[Finding], decisions: Mapping[str, Decision], room: int
) -> list[list[str]]:
    groups = list(violations_text.groups(found, fold=True))
    return [violations_text.entry(terminal, group, decisions, room // len(groups), "haft check") for group in groups]


def _waived_move(terminal: Terminal, found: Sequence[Finding]) -> list[str]:
    """A waiver follows a file only for as long as that is unchanged."""
    if not found or not (details := found[0].violated):
        return []
    files = with_more(terminal.path(found[0].path), len({finding.path for finding in found}) - 1)
    command = advice.waive_command(found[0].decision or "", dates.expiry(details.waived_until or 0))
    return [
        f"haft: a waived file has moved, and its waiver ends with its next edit: {files}",
        f"  Waive it under its new name:  {terminal.paint(command, 'cyan')}",
    ]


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
