"""`haft sync`."""

from collections.abc import Iterator, Mapping, Sequence

import click
from msgspec import Struct

from haft.cli import advice, decision_text, findings_text
from haft.cli.command import Text, command
from haft.cli.results.decision import DecisionJson, decision_json
from haft.cli.results.overview import SummaryJson, summary_json
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal, clip
from haft.findings.flat import FlatFinding, flatten
from haft.queries import explain
from haft.queries.incoming import Incoming
from haft.report import summary
from haft.team.news import News, news_between
from haft.team.sync.account import Account, Note, Outcome
from haft.team.sync.run import Options, Sync
from haft.wording import count, inert
lazy from haft.cli import notice_text
lazy from haft.team import notice

_PATHS_NAMED = 4
_ATTENTION_ROWS = 6


class ConflictJson(Struct, frozen=True):
    path: str
    fields: Sequence[str]


class HeldRecordJson(Struct, frozen=True):
    """A record that was not published, and why."""

    path: str
    reason: str


class SyncJson(Struct, frozen=True):
    """The source is the branch that was received from, and the target the one that was published to."""

    outcome: Outcome
    source: str
    commits: int
    received: list[str]
    code_files: int
    merged: list[str]
    conflicts: list[ConflictJson]
    committed: list[str]
    target: str
    sent: list[str]
    waiting: list[HeldRecordJson]
    invalid: list[HeldRecordJson]
    notes: list[Note]
    dry_run: bool
    unpublished: list[str]
    added: list[str]
    retired: list[str]
    incoming: list[DecisionJson]
    summary: SummaryJson
    findings: list[FlatFinding]


@command("sync", "haft sync\nhaft sync --push\nhaft sync --push --branch decisions", warns=False)
@click.option(
    "--push/--no-push",
    default=None,
    help="Commit the changed records alone and push them, or do not. Default: sync.push in the configuration.",
)
@click.option("--branch", metavar="NAME", help="Push records to this branch, for a pull request.")
@click.option("--dry-run", is_flag=True, help="Fetch, and say what would happen. No file changes.")
@click.option("-m", "--message", type=Text(), help="The commit's message.")
def sync(
    session: Session, push: bool | None, branch: str | None, dry_run: bool, message: str | None
) -> Answer[SyncJson]:
    """Receive the team's records and, with --push, publish yours.

    It never merges, stashes, commits or pushes your own code. It exits 1 for a conflict or a record that is too
    broken to publish, and 2 if the remote cannot be reached or refuses.
    """
    repo, terminal = session.repository(), session.terminal
    options = Options(push, branch, message or "", dry_run, may_prompt=terminal.is_present)
    done = Sync(repo, session.request.env, options, session.workspace)
    done.run()
    account, workspace = done.account, done.workspace
    is_published = done.is_pushing and not dry_run
    has_moved = done.received_up_to != done.start
    news = news_between(workspace, done.start, done.received_up_to) if has_moved else News()
    found, arrivals = explain.findings(workspace, workspace.report), workspace.view(Incoming).at(workspace.report.at)
    # Note what this output reports, so that the hooks do not repeat it.
    memo = notice.after_move(workspace, done.start).memo if has_moved and not dry_run else None

    def result() -> SyncJson:
        return SyncJson(
            outcome=account.outcome,
            source=account.source,
            commits=account.commits,
            received=account.received,
            code_files=account.code_files,
            merged=account.merged,
            conflicts=[ConflictJson(path, fields) for path, fields in sorted(account.conflicts.items())],
            committed=account.committed if done.is_pushing else [],
            target=account.target,
            sent=account.sent if done.is_pushing else [],
            waiting=[HeldRecordJson(path, reason) for path, reason in sorted(account.waiting.items())],
            invalid=[HeldRecordJson(path, reason) for path, reason in sorted(account.invalid.items())],
            notes=account.notes,
            dry_run=dry_run,
            unpublished=[] if done.is_pushing else sorted({*account.committed, *account.sent}),
            added=[decision.id for decision in news.added],
            retired=[decision.id for decision in news.retired],
            incoming=[decision_json(each.assessment, each) for each in arrivals.values()],
            summary=summary_json(workspace.report, found),
            findings=flatten(found),
        )

    def text() -> Iterator[str]:
        lines = [*_received(terminal, account, news, dry_run), *_sent(account, done.is_pushing, dry_run)]
        lines += [inert(note.message) for note in account.notes]
        lines += _listed(terminal, "Waiting for its code", account.waiting)
        lines += _listed(terminal, "Invalid, and so not published", account.invalid)
        conflicts = {path: ", ".join(places) or "see its markers" for path, places in account.conflicts.items()}
        lines += _listed(terminal, "Conflict, with both texts kept", conflicts)
        yield from lines or ["Nothing to receive or to publish"]
        yield from decision_text.incoming(terminal, arrivals)
        rest = [each for each in found if each.path not in account.conflicts and each.path not in account.invalid]
        if rest or not (account.conflicts or account.invalid):
            yield from ["", terminal.paint(summary.headline(found, workspace.report.watch), "bold")]
            rows = 2 * _ATTENTION_ROWS if any(each.is_violation for each in rest) else _ATTENTION_ROWS
            yield from findings_text.listing(terminal, rest, workspace.catalog.decisions, rows)[1:]
        if steps := _next_steps(terminal, account, done.is_pushing, branch) or advice.next_steps(terminal, rest):
            yield from terminal.steps(*steps)

    return Answer(result, text, _exit_status(account, is_published), memos=[memo] if memo else [])


def _exit_status(account: Account, is_published: bool) -> int:
    if account.outcome in {Outcome.OFFLINE, Outcome.REFUSED}:
        return 2
    if account.conflicts or (is_published and account.invalid):
        return 1
    return 0


def _next_steps(terminal: Terminal, account: Account, is_pushing: bool, branch: str | None) -> list[tuple[str, str]]:
    steps = [("Next:", inert(note.command)) for note in account.notes if note.command]
    broken = sorted({*account.conflicts, *account.invalid})
    if broken and not steps:
        return [("Correct it:", f"$EDITOR {terminal.words(broken[:1])}"), ("Then:", "haft sync --push")]
    if not is_pushing and (account.committed or account.sent):
        option = f" --branch {advice.handle(branch)}" if branch else ""
        steps.append(("To publish:", f"haft sync --push{option}"))
    return steps


def _received(terminal: Terminal, account: Account, news: News, is_dry: bool) -> Iterator[str]:
    if account.source:
        what = f"{count(len(account.received), 'record')} and {count(account.code_files, 'other file')}"
        source = f"{count(account.commits, 'commit')} from {inert(account.source)}"
        yield f"{'Would receive' if is_dry else 'Received'} {source}: {what}"
        yield from (f"  {line}" for line in notice_text.news(terminal, news))
        if account.merged:
            yield f"  {count(len(account.merged), 'record')} merged with your edits"


def _sent(account: Account, is_pushing: bool, is_dry: bool) -> Iterator[str]:
    if not is_pushing:
        if ready := {*account.committed, *account.sent}:
            yield f"{count(len(ready), 'record')} of yours {'is' if len(ready) == 1 else 'are'} not published"
    elif account.target:
        yield f"{'Would push' if is_dry else 'Pushed'} {count(len(account.sent), 'record')} to {inert(account.target)}"
    elif account.committed:
        yield f"{'Would commit' if is_dry else 'Committed'} {count(len(account.committed), 'record')}"


def _listed(terminal: Terminal, title: str, reasons: Mapping[str, str]) -> list[str]:
    lines = [terminal.paint(f"{title}:", "bold")] if reasons else []
    for path, reason in sorted(reasons.items())[:_PATHS_NAMED]:
        lines += [f"  {terminal.path(path)}", f"      {clip(reason, 200)}"]
    if len(reasons) > _PATHS_NAMED:
        lines.append("  " + terminal.more(len(reasons) - _PATHS_NAMED, "haft sync --dry-run --json"))
    return lines
