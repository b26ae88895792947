"""`haft board`, and the hidden command that it follows."""

import click
import msgspec

from haft.board.rows import TABS, sheet
from haft.cli.command import command, view
from haft.cli.session import Answer, Session
from haft.errors import HaftError
from haft.trust.report import Report
from haft.wire import Reply
from haft.workspace.engine import Workspace


@command("board", "haft board")
def board(session: Session) -> Reply:
    """Follow what needs attention, live, and act on it by key.

    With --json it prints what `haft status --json` does, and ends.
    """
    if session.wants_json:
        from haft.cli.commands.status import status

        reply: Reply = click.get_current_context().invoke(status, at=None)
        return reply
    root = session.repository().root
    if not session.terminal.is_present:
        raise HaftError("the board needs a terminal", "For a script, use `haft status --json`")
    import gc

    from haft.agents.calling import Caller
    from haft.board.app import Board

    app = Board(Caller(root, session.request.env))
    gc.freeze()
    gc.enable()
    app.run()
    return Reply(2 if app.return_code else 0)


@view("board-rows", "haft board-rows attention cache --json", hidden=True)
@click.argument("tab", type=click.Choice(list(TABS)))
@click.argument("query", default="")
def board_rows(_: Session, workspace: Workspace, report: Report, tab: str, query: str) -> Answer:
    """One tab of the board."""
    return Answer(lambda: msgspec.to_builtins(sheet(workspace, report, tab, query)), list)
