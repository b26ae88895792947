"""`haft diff`."""

from collections.abc import Iterator

import click

from haft.cli import findings_text
from haft.cli.command import view
from haft.cli.session import Answer, Session
from haft.cli.terminal import count, inert_lines
from haft.trust.findings import Kind
from haft.trust.report import Report
from haft.workspace import queries
from haft.workspace.engine import Workspace

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@view("diff", "haft diff src/cache.py")
@click.argument("targets", nargs=-1, metavar="[ID|PATH]...")
def diff(session: Session, workspace: Workspace, report: Report, targets: tuple[str, ...]) -> Answer:
    """Show how the code has changed since its baseline."""
    terminal = session.terminal
    chosen = queries.select(workspace, session.directory, targets) if targets else dict.fromkeys(workspace.comparisons)
    changes = queries.changes(workspace, chosen)
    unknown = sorted(
        name for name in chosen if name in workspace.comparisons and not workspace.comparisons[name].is_known
    )

    def data() -> dict[str, object]:
        files = []
        for change in changes:
            hunks, note = queries.patch(workspace, change)
            files.append(
                {
                    "path": change.path,
                    "kind": change.kind,
                    "decisions": change.decisions,
                    "diff": hunks,
                    "note": note or None,
                }
            )
        return {"files": files, "baseline_unknown": unknown}

    def text() -> Iterator[str]:
        for number, change in enumerate(changes):
            if number:
                yield ""
            yield findings_text.row(terminal, findings_text.LABELS[change.kind], terminal.path(change.path))
            owners = [workspace.catalog.decisions[name] for name in change.decisions]
            yield from findings_text.owner_lines(terminal, owners, findings_text.DECISIONS_NAMED)
            hunks, note = queries.patch(workspace, change)
            if note:
                yield f"{findings_text.INDENT}({note})"
            elif change.kind is not Kind.MODIFIED and not targets:
                # A whole file of plus or minus signs would bury the edits.
                lines = sum(line.startswith(("+", "-")) for line in hunks.split("\n"))
                yield f"{findings_text.INDENT}({count(lines, 'line')}: haft diff {terminal.words([change.path])})"
            else:
                yield from (
                    terminal.paint(line, _COLOURS[line[0]]) if line[:1] in _COLOURS else line
                    for line in inert_lines(hunks)
                )
        steps = (
            [("Still true?", findings_text.accept_command(terminal, sorted({c.path for c in changes})))]
            if changes
            else []
        )
        if unknown:
            yield f"This clone lacks the baseline of {count(len(unknown), 'decision')}."
            steps.append(("Fetch it:", "git fetch --unshallow"))
        elif not changes:
            yield "Nothing differs from its baseline."
        yield from terminal.steps(*steps or [("Next:", "haft status")])

    return Answer(data, text)
