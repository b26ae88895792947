"""Writes docs/commands.md from the commands themselves: `python -m tests.docs.reference`."""

import inspect

import click

from haft.cli import main
from haft.cli.commands import ALIASES, MODULES, SECTIONS
from tests.sandbox import PROJECT

FILE = PROJECT / "docs/commands.md"
_START = """<!-- Generated from the commands' help by `python -m tests.docs.reference`. Do not edit it. -->

# Commands

`haft COMMAND --help` prints the same. Every command also takes `--json` and `-C DIR`. [Scripts](scripting.md) describes
those, the exit statuses, and how ids and paths are given. [schema.json](schema.json) has each command's JSON.
"""

main.load(*MODULES.values())


def reference():
    parts = [_START, "| Section | Commands |\n|---|---|"]
    for title, names in SECTIONS.items():
        parts[-1] += f"\n| {title} | {', '.join(f'[{name}](#haft-{name})' for name in names)} |"
    for title, names in SECTIONS.items():
        parts.append(f"## {title}")
        for name in names:
            parts += _describe(main.root.commands[name], f"haft {name}")
    return "\n\n".join(part.strip("\n") for part in parts) + "\n"


def _describe(command, path):
    yield f"{'#' * (path.count(' ') + 2)} {path}"
    yield inspect.cleandoc(command.help)
    if isinstance(command, click.Group):
        for name, inner in command.commands.items():
            if not inner.hidden:
                yield from _describe(inner, f"{path} {name}")
        return
    context = click.Context(command)
    arguments = [param.make_metavar(context) for param in command.params if isinstance(param, click.Argument)]
    usage = f"Usage: `{' '.join([path, '[OPTIONS]', *arguments])}`"
    aliases = [f"`haft {alias}`" for alias, name in ALIASES.items() if f"haft {name}" == path]
    yield f"{usage}. Also called {', '.join(aliases)}." if aliases else usage
    options = [param for param in command.params if isinstance(param, click.Option)]
    rows = [_row(option, context) for option in options if not option.hidden and option.opts[0] not in {"--json", "-C"}]
    if rows:
        yield "\n".join(["| Option | Meaning |", "|---|---|", *rows])
    yield f"```sh\n{command.epilog}\n```"


def _row(option, context):
    spelling, meaning = option.get_help_record(context)
    if option.multiple:
        meaning += " [repeatable]"
    cells = (f"`{spelling}`", " ".join(meaning.split()))
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


if __name__ == "__main__":
    FILE.write_text(reference(), "utf-8")
