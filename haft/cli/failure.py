"""How an error looks: one line with the cause and a hint, and exit status 2."""

import os
from collections.abc import Sequence
from itertools import takewhile

import click
from msgspec import Struct

from haft.cli import encoding
from haft.errors import HaftError
from haft.git.content import MissingObject
from haft.wire import Reply
from haft.wording import inert


class ErrorJson(Struct, frozen=True):
    """What any command prints if it cannot run. The exit status is 2."""

    error: str
    hint: str


def failure(error: Exception, arguments: Sequence[str]) -> Reply:
    cause, hint = _explain(error)
    out = encoding.as_ascii(ErrorJson(cause, hint)) + "\n" if _asks_for_json(arguments) else ""
    end = "" if cause.endswith(("?", ".", ")")) else "."
    message = inert(f"haft: {cause}{end} {hint}.") + "\n"
    return Reply(2, out.encode(), message.encode())


def _asks_for_json(arguments: Sequence[str]) -> bool:
    """The error may be that the arguments cannot be parsed, so this reads them as plain words."""
    options = list(takewhile(lambda word: word != "--", arguments))
    return "--json" in options or "--format=json" in options or "--format json" in " ".join(options)


def _explain(error: Exception) -> tuple[str, str]:
    if isinstance(error, HaftError):
        return error.cause, error.hint
    if isinstance(error, click.UsageError):
        command = error.ctx.command_path if error.ctx else "haft"
        return " ".join(error.format_message().split()), f"See `{command} --help`"
    if isinstance(error, MissingObject):
        return f"this clone lacks the object {error}", "Fetch it, or use a clone that is not partial"
    if isinstance(error, OSError):
        where = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
        return f"{where}{error.strerror or error}", "Check the permissions and the free space, then try again"
    return (
        f"internal error ({type(error).__name__}: {error})",
        "Run it again with HAFT_DEBUG=1, and report what it prints",
    )
