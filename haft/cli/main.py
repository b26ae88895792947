"""From a request to a reply. The daemon and the caller's own process both come through here."""

from importlib import import_module

import click
from msgspec import Struct

from haft import __version__
from haft.cli.command import Group, shared_options
from haft.cli.commands import ALIASES, MODULES, SECTIONS
from haft.cli.session import Answer, Session
from haft.errors import HaftError
from haft.wire import Reply, Request
lazy from haft.cli.completing import answer
lazy from haft.cli.failure import failure
lazy from haft.engine.host import Host


class VersionJson(Struct, frozen=True):
    version: str


class _Root(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        load(*MODULES.values())
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{name:<10}", self.commands[name].get_short_help_str(formatter.width - 15)) for name in names]
                )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = ALIASES.get(cmd_name, cmd_name)
        if name not in self.commands:
            # A mistyped name loads them all, so that click can suggest one.
            load(*([MODULES[name]] if name in MODULES else MODULES.values()))
        return self.commands.get(name)


@click.pass_context
def _without_command(ctx: click.Context, /, version: bool) -> Reply | None:
    session: Session = ctx.obj
    if version:
        shown = Answer(lambda: VersionJson(__version__), lambda: [f"haft {__version__}"])
        raise _Finished(session.reply(shown))
    if ctx.invoked_subcommand:
        return None
    return Reply(0, f"{ctx.get_help()}\n".encode())


class _Finished(Exception):
    def __init__(self, reply: Reply) -> None:
        self.reply = reply


root = _Root(
    "haft",
    callback=_without_command,
    invoke_without_command=True,
    no_args_is_help=False,
    params=[click.Option(["--version"], is_flag=True, help="Show the version."), *shared_options()],
    context_settings={"help_option_names": ["-h", "--help"]},
    help="Keep engineering decisions honest: haft tells you when the code under one has changed.",
    epilog='haft init\nhaft decide "Cache quotes in Redis" --file src/cache.py --implemented\nhaft check',
)


def load(*modules: str) -> None:
    for module in modules:
        for value in vars(import_module(f"haft.cli.commands.{module}")).values():
            if isinstance(value, click.Command) and MODULES.get(value.name or "") == module:
                root.add_command(value)


def run(request: Request, host: Host) -> Reply:
    if not request.arguments and "_HAFT_COMPLETE" in request.env:
        return answer(root, Session(request, host))
    try:
        with root.make_context("haft", list(request.arguments), obj=Session(request, host)) as ctx:
            reply: Reply = root.invoke(ctx)
            return reply
    except _Finished as finished:
        return finished.reply
    except click.exceptions.Exit as done:
        return Reply(done.exit_code)
    except (HaftError, OSError, click.UsageError) as error:
        return failure(error, request.arguments)
