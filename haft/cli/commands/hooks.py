"""`haft hooks`."""

import sys
from collections.abc import Iterator, Sequence

import click
from msgspec import Struct
from msgspec.structs import replace

from haft.cli import advice, findings_text, hooks_text, notice_text
from haft.cli.command import command, group
from haft.cli.session import Answer, Session
from haft.findings.flat import FlatFinding, flatten
from haft.report import summary
from haft.team import gates, hooks, notice
from haft.team.hooks import Hook, HookState
from haft.wording import inert
lazy from haft.cli.results.hooks import HooksJson, hooks_json

_GATE_ROWS = 12


class NoticeJson(Struct, frozen=True):
    """For the hooks that run after git has acted. `broken` has the findings of rules."""

    broken: list[FlatFinding]
    drift: list[FlatFinding]
    due: list[FlatFinding]
    uncommitted: Sequence[str]
    added: list[str]
    retired: list[str]


class PreCommitJson(Struct, frozen=True):
    """For pre-commit."""

    conflicts: list[str]


class PrePushJson(Struct, frozen=True):
    """For pre-push."""

    findings: list[FlatFinding]


@command("install", "haft hooks install --pre-push")
@click.option("--pre-push", is_flag=True, help="Also stop a push that brings new errors, as `check --since` would.")
def install(session: Session, pre_push: bool) -> Answer[HooksJson]:
    """Install the hooks, keeping any that are there. Exits 2 if one has to be added by hand, or git runs none."""
    found = hooks.install(session.repository(), sys.executable, with_gate=pre_push)
    needs_a_hand = any(hook.state is not HookState.INSTALLED for hook in found)
    return replace(_answer(session, found), status=2 if needs_a_hand else 0)


@command("uninstall", "haft hooks uninstall")
def uninstall(session: Session) -> Answer[HooksJson]:
    """Remove haft's hooks, and restore what was there before."""
    found = hooks.uninstall(session.repository(), sys.executable)
    left = dict.fromkeys(hook.path for hook in found if hook.state is HookState.INSTALLED)
    lines = [f"Remove the haft line from {inert(path)}" for path in left] or ["No hook runs haft"]
    lines += session.terminal.steps(("To undo:", "haft hooks install"))
    return Answer(lambda: hooks_json(found), lambda: lines)


@command("status", "haft hooks status")
def hooks_status(session: Session) -> Answer[HooksJson]:
    """Show whether the hooks are installed."""
    return _answer(session, hooks.status(session.repository(), sys.executable))


@command("run", "haft hooks run post-commit", warns=False)
@click.argument("name", type=click.Choice(hooks.HOOKS))
@click.argument("arguments", nargs=-1)
def run(session: Session, name: str, arguments: tuple[str, ...]) -> Answer[NoticeJson | PreCommitJson | PrePushJson]:
    """Do a hook's work, given git's arguments. This is what the hooks, or your hook manager, call."""
    if name == "pre-commit":
        return _before_commit(session)
    if name == hooks.GATE:
        return _before_push(session, next(iter(arguments), ""))
    workspace = session.workspace()
    told = notice.after(workspace, name, arguments, session.request.env)
    # Git runs a hook at the root, and says here where the user is.
    session.terminal.here = session.request.env.get("GIT_PREFIX", session.terminal.here).strip("/")

    def result() -> NoticeJson:
        return NoticeJson(
            broken=flatten([*told.broken, *told.waived_moves]),
            drift=flatten(finding for each in told.caused for finding in each.findings),
            due=flatten(told.due),
            uncommitted=told.uncommitted,
            added=[decision.id for decision in told.news.added],
            retired=[decision.id for decision in told.news.retired],
        )

    return Answer(
        result,
        lambda: notice_text.lines(session.terminal, told, workspace.catalog.decisions, name),
        memos=[told.memo] if told.memo else [],
    )


hooks_group = group(
    "hooks", "Install, remove or inspect the git hooks.", "haft hooks install", install, uninstall, hooks_status, run
)


def _answer(session: Session, found: Sequence[Hook]) -> Answer[HooksJson]:
    is_due = any(hook.state in {HookState.MISSING, HookState.OUTDATED} for hook in found)
    ending = session.terminal.steps(("Next:", "haft hooks install" if is_due else "haft status"))
    return Answer(lambda: hooks_json(found), lambda: [*hooks_text.describe(found), *ending])


def _before_commit(session: Session) -> Answer[PreCommitJson]:
    marked = gates.staged_conflicts(session.repository())
    lines = [inert(f"haft: {path}:{line} has conflict markers") for path, line in marked.items()]
    if marked:
        lines.append("Keep the text that you want, remove the markers, and `git add` it again.")
    return Answer(lambda: PreCommitJson(list(marked)), lambda: lines, int(bool(marked)))


def _before_push(session: Session, remote: str) -> Answer[PrePushJson]:
    repo, terminal = session.repository(), session.terminal
    pushed = "" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read().decode(errors="replace")
    stopped = list(gates.new_errors(repo, remote, pushed, session.host.now()))
    errors = [finding for _, found in stopped for finding in found]

    def text() -> Iterator[str]:
        for workspace, found in stopped:
            verb = "would leave" if any(finding.violated for finding in found) else "brings"
            yield terminal.paint(f"haft: this push {verb} {', '.join(summary.error_counts(found))}", "bold")
            yield from findings_text.listing(terminal, found, workspace.catalog.decisions, _GATE_ROWS)
        if stopped:
            steps = advice.violation_steps(terminal, errors)
            if not steps or any(finding.is_drift for finding in errors):
                steps.append(("See why:", "haft diff"))
            yield from terminal.steps(*steps, ("Push anyway:", "git push --no-verify"))

    return Answer(lambda: PrePushJson(flatten(errors)), text, int(bool(stopped)))
