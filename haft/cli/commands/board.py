"""`haft board`, and the hidden command that it follows."""

lazy import gc

import click

from haft.board.rows import TABS, Sheet, sheet
from haft.cli.command import command, view
from haft.cli.session import Answer, Session
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.trust.report import Report
from haft.wire import Reply
lazy from haft.agents.calling import Caller
lazy from haft.board.app import Board
lazy from haft.cli.commands.status import StatusJson, status


@command("board", "haft board")
def board(session: Session) -> Answer[StatusJson] | Reply:
    """Follow what needs attention, live, and act on it by key.

    With --json it prints what `haft status --json` does, and ends.
    """
    if session.wants_json:
        reply: Reply = click.get_current_context().invoke(status, at=None)
        return reply
    root = session.repository().root
    if not session.terminal.is_present:
        raise HaftError("the board needs a terminal", "For a script, use `haft status --json`")
    app = Board(Caller(root, session.request.env))
    gc.freeze()
    gc.enable()
    app.run()
    return Reply(2 if app.return_code else 0)


@view("board-rows", "haft board-rows attention cache --json", hidden=True, warns=False)
@click.argument("tab", type=click.Choice(list(TABS)))
@click.argument("query", default="")
def board_rows(_: Session, workspace: Workspace, report: Report, tab: str, query: str) -> Answer[Sheet]:
    """One tab of the board."""
    return Answer(lambda: sheet(workspace, report, tab, query), list)
