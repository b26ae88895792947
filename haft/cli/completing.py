"""What a shell offers at the Tab key. The daemon can answer it, as it does any command."""

import re
from contextlib import suppress

import click
from click.shell_completion import (
    BashComplete,
    CompletionItem,
    FishComplete,
    ShellComplete,
    ZshComplete,
    split_arg_string,
)

from haft.cli.session import Session
from haft.cli.terminal import clip
from haft.drift import bindings
from haft.errors import HaftError
from haft.queries.targets import repository_path
from haft.records.layout import short_id
from haft.records.model import PROBLEM
from haft.syntax.formats.names import format_of
from haft.wire import Reply
lazy from haft.rules.sentences import sentence
lazy from haft.syntax.formats import lookup

_VARIABLE = "_HAFT_COMPLETE"
# What is offered lands on a command line, perhaps after an opening quote. Of these only the space means anything there.
_HARMLESS = re.compile(r"\w[\w .@+-]*")
_HARMLESS_KEY = re.compile(r"(?:[\w .@+/#:-]|\[\d+\])+")


class _Bash(BashComplete):
    """click's own script shows no titles, and leaves a space unescaped."""

    # A COMP_TYPE of 63 only lists the candidates. Any other may insert one, so it gets no title.
    source_template = r"""%(complete_func)s() {
    local type value title
    while IFS=$'\t' read -r type value title; do
        if [[ $type == file ]]; then
            compopt -o default
        elif [[ $COMP_TYPE == 63 && $title ]]; then
            COMPREPLY+=("$value  ($title)")
        elif [[ ${COMP_WORDS[COMP_CWORD]} == [\"\']* ]]; then
            COMPREPLY+=("$value")
        else
            COMPREPLY+=("${value// /\\ }")
        fi
    done < <(env COMP_WORDS="${COMP_WORDS[*]}" COMP_CWORD="$COMP_CWORD" %(complete_var)s=bash_complete "$1")
}
complete -o nosort -F %(complete_func)s %(prog_name)s
"""

    def format_completion(self, item: CompletionItem[str]) -> str:
        return f"{item.type}\t{item.value}\t{item.help or ''}"


_SHELLS: dict[str, type[ShellComplete]] = {"bash": _Bash, "zsh": ZshComplete, "fish": FishComplete}


def script(root: click.Command, shell: str) -> str:
    return _SHELLS[shell](root, {}, "haft", _VARIABLE).source()


def answer(root: click.Command, session: Session) -> Reply:
    """click would read the process's environment, which in the daemon is not the caller's."""
    env = session.request.env
    shell = env[_VARIABLE].partition("_")[0]
    if shell not in _SHELLS:
        return Reply(2)
    words, at = split_arg_string(env.get("COMP_WORDS", "")), env.get("COMP_CWORD", "")
    if shell == "fish":  # It gives the word at the cursor, and the others give its number.
        begun = next(iter(split_arg_string(at)), "")
        before = words[1:-1] if begun and words[-1:] == [begun] else words[1:]
    else:
        number = int(at) if at.isdecimal() else len(words)
        before, begun = words[1:number], next(iter(words[number:]), "")
    completer = _SHELLS[shell](root, {"obj": session}, "haft", _VARIABLE)
    with suppress(HaftError, OSError):
        lines = map(completer.format_completion, completer.get_completions(before, begun))
        return Reply(0, "".join(f"{line}\n" for line in lines).encode(errors="replace"))
    return Reply(0)


def offers(session: Session, metavar: str, begun: str) -> list[CompletionItem[str]]:
    """Ids that start so, whole or short, or else those whose id or title has it anywhere. Failing that, files."""
    takes_path = "PATH" in metavar or "BINDING" in metavar or "PLACE" in metavar
    if takes_path and (inner := _in_file(session, begun)):
        return [CompletionItem(binding) for binding in inner]
    titles = _titles(session, metavar)
    found = {name: title for name, title in titles.items() if name.startswith(begun)}
    if begun:
        found |= {short_id(name): title for name, title in titles.items() if short_id(name).startswith(begun)}
    if not found and takes_path:
        return [CompletionItem(begun, "file")]
    if not found:
        found = {name: title for name, title in titles.items() if begun.casefold() in f"{name} {title}".casefold()}
    return [CompletionItem(name, help=clip(title, 60)) for name, title in sorted(found.items())]


def _in_file(session: Session, begun: str) -> list[str]:
    """The bindings for the symbols or keys that start as typed after a `#`."""
    if not (parts := bindings.begun(begun)):
        return []
    file, start = parts
    workspace = session.workspace()
    workspace.settle(workspace.report.at)
    path = repository_path(workspace.repo.root, session.directory, file)
    if not (version := workspace.tree.version(path)):
        return []
    if format_of(path):
        document = workspace.contents.data.document(path, version)
        names = lookup.completions(document.roots, start) if document else []
    else:
        names = [name for name in workspace.contents.shape(path, version).symbols if name.startswith(start)]
    return [bindings.spell(file, name) for name in names if _HARMLESS_KEY.fullmatch(name)]


def _titles(session: Session, metavar: str) -> dict[str, str]:
    """Of the records that a parameter takes, by id."""
    if "PROBLEM" in metavar:
        documents = session.workspace().catalog.documents
        titles = {name: each.title for name, each in documents.items() if each.kind == PROBLEM}
    elif "RULE" in metavar:
        decisions = session.workspace().catalog.decisions.values()
        titles = {rule.id: sentence(rule) for decision in decisions for rule in decision.rules}
    elif "ID" in metavar:
        titles = {name: each.title for name, each in session.workspace().catalog.decisions.items()}
    else:
        titles = {}
    return {name: title for name, title in titles.items() if _HARMLESS.fullmatch(name)}
