"""`haft coverage`."""

from collections.abc import Iterator, Sequence

import click
from msgspec import Struct

from haft.cli import decision_text
from haft.cli.command import view
from haft.cli.session import Answer, Session
from haft.engine.workspace import Workspace
from haft.queries.coverage import Cover, Coverage, Module
from haft.report import summary
from haft.trust.report import Report
from haft.wording import count

_COLOURS = {Cover.BLIND: "red", Cover.PARTIAL: "yellow", Cover.GOVERNED: "green"}


class CoverageJson(Struct, frozen=True):
    percent: int
    modules: Sequence[Module]


@view("coverage", "haft coverage")
@click.option("--all", "show_all", is_flag=True, help="List every module, past one screen.")
def coverage(session: Session, workspace: Workspace, report: Report, show_all: bool) -> Answer[CoverageJson]:
    """Show which directories of source code have decisions. The busiest of the blind ones come first."""
    terminal = session.terminal
    totals, modules = workspace.view(Coverage).totals(report), workspace.view(Coverage).modules(report)

    def text() -> Iterator[str]:
        yield terminal.paint(decision_text.coverage(totals), "bold")
        if report.watch.watched != report.watch.live:
            # A decision governs its module before it is implemented, but no change there is reported until then.
            yield summary.watched_with_hint(report.watch)
        shown = modules if show_all else modules[: terminal.rows - 6]
        paths = [terminal.path(module.path) for module in shown]
        width = min(max(map(len, paths), default=0), terminal.columns - 36)
        if shown:
            yield ""
        for path, module in zip(paths, shown, strict=True):
            if module.state is Cover.BLIND:
                remark = count(module.recent_commits, "recent commit") if module.recent_commits else ""
            else:
                remark = count(module.decisions, "decision") + (", stale" if module.state is Cover.PARTIAL else "")
            yield f"  {terminal.paint(f'{module.state:<9}', _COLOURS[module.state])} {path:<{width}}  {remark}".rstrip()
        if len(shown) < len(modules):
            yield "  " + terminal.more(len(modules) - len(shown), "haft coverage --all")
        if totals.blind:
            yield from terminal.steps(("Record one:", f'haft decide "..." --file {terminal.words([modules[0].path])}'))
        else:
            yield from terminal.steps(("Next:", "haft stale" if totals.partial else "haft status"))

    return Answer(lambda: CoverageJson(totals.percent, modules), text)
