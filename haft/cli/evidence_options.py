"""The values that describe evidence on the command line."""

import re
from typing import Any

import click

from haft.records.scales import VERDICTS

VERDICT = click.Choice(list(VERDICTS), case_sensitive=False)


class Level(click.ParamType[int]):
    name = "0-3"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if not re.fullmatch("(?i:cl)?[0-3]", value):
            self.fail(f'"{value}" is not a congruence level; write 0 to 3', param, ctx)
        return int(value[-1])


class Word(click.ParamType[str]):
    name = "word"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if not re.fullmatch(r"[^\W_][\w-]{0,59}", value):
            self.fail(f'"{value}" is not one word', param, ctx)
        return str(value).lower()
