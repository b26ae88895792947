"""What all commands have in common: `--json`, `-C`, and help that ends with an example."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import click
from msgspec import Struct

from haft.cli.session import Answer, Session
from haft.errors import HaftError
from haft.records import dates
from haft.wire import Reply
lazy from haft.cli import warning
lazy from haft.cli.completing import offers
lazy from haft.queries.incoming import Incoming

type _Function = Callable[..., Answer[Struct] | Reply]
"""A command's function. The result type in its return annotation is the command's entry in docs/schema.json."""


class Command(click.Command):
    def get_help(self, ctx: click.Context) -> str:
        ctx.find_root().obj.need_caller()  # click prints the help itself.
        return super().get_help(ctx)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write("".join(f"  {line}\n" for line in (self.epilog or "").split("\n")))


class Query(Command):
    """Its arguments are only searched for, so a sentence that starts with a dash is no option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_text = re.compile(r"-(?!C)[^\s=]*\s").match
        return super().parse_args(ctx, [f" {word}" if is_text(word) else word for word in args])


class Group(Command, click.Group):
    pass


def shared_options() -> list[click.Parameter]:
    def use_json(ctx: click.Context, _: click.Parameter, chosen: bool) -> None:
        ctx.obj.wants_json |= chosen

    def change_directory(ctx: click.Context, _: click.Parameter, directories: tuple[str, ...]) -> None:
        for directory in directories:
            ctx.obj.change_directory(directory)

    return [
        click.Option(["--json"], is_flag=True, expose_value=False, callback=use_json, help="Print one JSON object."),
        click.Option(
            ["-C"],
            multiple=True,
            expose_value=False,
            callback=change_directory,
            metavar="DIR",
            help="Run as if in DIR.",
        ),
    ]


def command(
    name: str, example: str, *, hidden: bool = False, warns: bool = True, cls: type[Command] = Command
) -> Callable[[_Function], click.Command]:
    """Make a command of a function that takes the Session and its own options.

    It `warns` of unreadable records and settings, unless it reports those itself or has to stay quiet.
    """

    def decorate(function: _Function) -> click.Command:
        @wraps(function)
        def callback(**options: Any) -> Reply:
            session: Session = click.get_current_context().obj
            reply = _reply(session, function(session, **options))
            return warning.added(reply, session.opened) if warns and session.opened else reply

        made = click.command(name, cls, epilog=example, hidden=hidden)(callback)
        made.params += shared_options()
        for param in made.params:
            if param.type is click.STRING:
                param.type = _Word()
        return made

    return decorate


def _reply(session: Session, answer: Answer[Struct] | Reply) -> Reply:
    return answer if isinstance(answer, Reply) else session.reply(answer)


def group(name: str, summary: str, example: str, *commands: click.Command) -> click.Group:
    return Group(name, commands, help=summary, epilog=example, params=shared_options(), no_args_is_help=False)


def view(
    name: str,
    example: str,
    *,
    rehash: bool = False,
    reads_code: bool = True,
    reads_refs: bool = False,
    hidden: bool = False,
    warns: bool = True,
) -> Callable[[_Function], click.Command]:
    """Make a command that only reads, of a function that takes the Session, the Workspace and the Report.

    The daemon repeats the reply for as long as nothing that it depends on has changed.
    """

    def decorate(function: _Function) -> click.Command:
        @click.option("--at", type=Date(), help="Answer as of this time; a bare date is its 00:00 UTC.")
        @wraps(function)
        def remembering(session: Session, at: int | None, **options: Any) -> Reply:
            workspace = session.workspace(rehash=rehash, ref=options.pop("ref", None))
            terminal = session.terminal
            key = (
                *session.request.arguments,
                session.directory,
                terminal.columns,
                terminal.rows,
                terminal.is_present,
                terminal.colour,
                reads_refs and workspace.view(Incoming).version(workspace.report.at if at is None else at),
            )
            memo = workspace.memo if reads_code else workspace.record_memo
            return memo.of(
                key, lambda: _reply(session, function(session, workspace, workspace.report_at(at), **options))
            )

        return command(name, example, hidden=hidden, warns=warns)(remembering)

    return decorate


class _Word(click.types.StringParamType):
    """How the help spells a parameter, such as ID or PATH, also says what a shell offers for it."""

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[Any]:
        metavar = {"DIR": "PATH", "FILE": "PATH"}.get(param.metavar or "", param.metavar or "")
        return offers(ctx.obj, "PROBLEM" if "--problem" in param.opts else metavar, incomplete)


class Date(click.ParamType[int]):
    name = "date"

    def __init__(self, *, end_of_day: bool = False) -> None:
        self._end_of_day = end_of_day

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            return dates.parse(value, end_of_day=self._end_of_day)
        except ValueError as error:
            raise HaftError(f"{param.opts[0] if param else 'date'}: {error}", "Write it as YYYY-MM-DD") from None


class Text(click.ParamType[str]):
    """Words that go into a record."""

    name = "text"
    _LONGEST = 20_000

    def __init__(self, *, may_be_blank: bool = False) -> None:
        self._may_be_blank = may_be_blank

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        text: str = value
        if not text.strip() and not self._may_be_blank:
            self.fail("it is empty", param, ctx)
        if len(text) > self._LONGEST:
            self.fail(f"it is longer than {self._LONGEST} characters", param, ctx)
        if text != text.encode(errors="replace").decode():
            self.fail("it is not UTF-8", param, ctx)
        return text
