"""What a shell offers at the Tab key. The daemon can answer it, as it does any command."""

import re
from contextlib import suppress

import click
from click.shell_completion import CompletionItem, get_completion_class, split_arg_string

from haft.cli.session import Session
from haft.cli.terminal import clip
from haft.errors import HaftError
from haft.records.layout import short_id
from haft.records.model import PROBLEM
from haft.wire import Reply

VARIABLE = "_HAFT_COMPLETE"


def answer(root: click.Command, session: Session) -> Reply:
    """click would read the process's environment, which in the daemon is not the caller's."""
    env = session.request.env
    shell, words, at = (
        env[VARIABLE].partition("_")[0],
        split_arg_string(env.get("COMP_WORDS", "")),
        env.get("COMP_CWORD", ""),
    )
    if not (kind := get_completion_class(shell)):
        return Reply(2)
    if shell == "fish":
        begun = next(iter(split_arg_string(at)), "")
        before = words[1:-1] if begun and words[-1:] == [begun] else words[1:]
    else:
        number = int(at) if at.isdecimal() else len(words)
        before, begun = words[1:number], next(iter(words[number:]), "")
    completer = kind(root, {"obj": session}, "haft", VARIABLE)
    with suppress(HaftError, OSError):
        lines = map(completer.format_completion, completer.get_completions(before, begun))
        return Reply(0, "".join(f"{line}\n" for line in lines).encode(errors="replace"))
    return Reply(0)


def offers(session: Session, metavar: str, begun: str) -> list[CompletionItem]:
    """Ids that start so, whole or short, or else those whose id or title has it anywhere. Failing that, files."""
    found: list[tuple[str, str]] = []
    if "PROBLEM" in metavar or "ID" in metavar:
        catalog, part = session.workspace().catalog, begun.casefold()
        problems = {name: each.title for name, each in catalog.documents.items() if each.kind == PROBLEM}
        titles = problems if "PROBLEM" in metavar else {name: each.title for name, each in catalog.decisions.items()}
        # A shell puts what is offered on the command line as it is.
        found = [(name, title) for name, title in titles.items() if re.fullmatch(r"\w[\w.@+-]*", name)]
        starts = [
            (key, title)
            for name, title in found
            for key in (name, short_id(name))[: 1 + bool(part)]
            if key.startswith(begun)
        ]
        is_path = "PATH" in metavar
        found = starts or [each for each in found if not is_path and part in " ".join(each).casefold()]
    items = [CompletionItem(name, help=clip(title, 60)) for name, title in sorted(set(found))]
    return items or [CompletionItem(begun, "file")] * ("PATH" in metavar or "BINDING" in metavar)
