"""`haft diff`."""

from collections.abc import Iterable, Iterator, Sequence

import click
from msgspec import Struct
from msgspec.structs import asdict, replace

from haft.cli import advice, diff_text, findings_text, watch_text
from haft.cli.command import view
from haft.cli.session import Answer, Session
from haft.engine.workspace import Workspace
from haft.findings.flat import FlatFinding, flatten
from haft.findings.kinds import FETCH
from haft.queries.diff import Change, changes, patch
from haft.queries.targets import select
from haft.trust import watching
from haft.trust.report import Report
from haft.trust.watching import Unwatched
from haft.wording import count

_NO_DIFFERENCE = "Nothing differs from its baseline"


class ChangedFileJson(FlatFinding, frozen=True, kw_only=True):
    """A finding with its diff. It has all the decisions on that code in place of one."""

    decision: None = None
    """Always left out."""
    decisions: Sequence[str]
    diff: str
    note: str | None


class DiffJson(Struct, frozen=True):
    files: list[ChangedFileJson]
    findings: list[FlatFinding]
    baseline_unknown: list[str]
    watched: int
    unwatched: int


@view("diff", "haft diff src/cache.py")
@click.argument("targets", nargs=-1, metavar="[ID|PATH]...")
def diff(session: Session, workspace: Workspace, report: Report, targets: tuple[str, ...]) -> Answer[DiffJson]:
    """Show what changed since the baseline, and in which commits."""
    return answer(session, workspace, targets)


def answer(session: Session, workspace: Workspace, targets: tuple[str, ...]) -> Answer[DiffJson]:
    terminal, comparisons = session.terminal, workspace.comparisons
    chosen = select(workspace, session.directory, targets) if targets else dict.fromkeys(comparisons)
    changed = changes(workspace, chosen)
    unknown = sorted(name for name in chosen if name in comparisons and not comparisons[name].is_known)

    report = workspace.report

    def result() -> DiffJson:
        files = [_file_json(workspace, change) for change in changed]
        findings = flatten(finding for change in changed for finding in change.findings)
        return DiffJson(files, findings, unknown, len(report.watched), report.unwatched)

    def text() -> Iterator[str]:
        for number, change in enumerate(changed):
            if number:
                yield ""
            yield from findings_text.block(
                terminal, change.findings, workspace.catalog.decisions, findings_text.DECISIONS_NAMED
            )
            # Unless they are asked for, whole files and cosmetic changes would only bury the rest.
            if targets or (change.first.is_drift and not diff_text.is_whole_file(change.first)):
                yield from diff_text.hunk_lines(terminal, *patch(workspace, change))
            else:
                yield f"{findings_text.INDENT}(to see it: haft diff {terminal.words([change.first.path])})"
        paths = sorted({change.first.path for change in changed if change.first.is_drift})
        steps = [("Still true?", advice.accept_command(terminal, paths))] if paths else []
        if unknown:
            yield f"This clone lacks the baseline of {count(len(unknown), 'decision')}."
            steps.append(("Fetch it:", FETCH))
        elif not changed and targets and (unwatched := _unwatched(workspace, chosen)):
            if len(unwatched) < len(chosen):
                yield _NO_DIFFERENCE + "."
            yield from watch_text.lines(terminal, unwatched)
            steps += watch_text.steps(unwatched[0])
        elif not changed:
            yield watch_text.all_clear(_NO_DIFFERENCE, report.watch)
            steps += advice.watch_steps(report.watch)
        concerned = [each for each in report.findings() if not targets or each.decision in chosen]
        yield from watch_text.still_broken(terminal, concerned)
        yield from terminal.steps(*steps or [("Next:", "haft status")])

    return Answer(result, text)


def _unwatched(workspace: Workspace, names: Iterable[str]) -> list[Unwatched]:
    cases = (workspace.cases[name] for name in sorted(names))
    return [watching.of_case(case) for case in cases if not case.watched]


def _file_json(workspace: Workspace, change: Change) -> ChangedFileJson:
    hunks, note = patch(workspace, change)
    (finding,) = flatten([change.first])
    fields = asdict(replace(finding, decision=None))
    return ChangedFileJson(**fields, decisions=change.decisions, diff=hunks, note=note or None)
