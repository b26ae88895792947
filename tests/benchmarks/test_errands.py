import click

from haft.cli import main
from haft.cli.commands import MODULES
from tests.benchmarks import errands


def names(group, above=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from names(command, f"{name} ")
        elif not command.hidden:
            yield above + name


def test_the_benchmark_calls_every_command():
    main.load(*MODULES.values())
    untimed = {
        name for name in names(main.root) if not any(f"{line} ".startswith(f"{name} ") for line in errands.COMMANDS)
    }
    assert untimed == errands.LEFT_OUT
