"""`haft completion`."""

import click
from msgspec import Struct

from haft.cli.command import command
from haft.cli.session import Answer, Session
lazy from haft.cli import completing


class CompletionJson(Struct, frozen=True):
    script: str


@command("completion", 'eval "$(haft completion bash)"\nhaft completion fish | source')
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(session: Session, shell: str) -> Answer[CompletionJson]:
    """Print the script that lets a shell complete commands, options and ids."""
    session.need_caller()  # click runs bash to learn its version.
    script = completing.script(click.get_current_context().find_root().command, shell)
    return Answer(lambda: CompletionJson(script), script.splitlines)
