"""Text for a terminal. Whatever comes from a record or a path goes through here, so that it stays text."""

import os
from collections.abc import Iterable
lazy import shlex

import click

from haft.drift.bindings import parse, spell
from haft.wire import Request
from haft.wording import columns, cut_line, inert

_PIPE_COLUMNS = 100
_PIPE_ROWS = 40


def inert_lines(text: str) -> list[str]:
    return [inert(line) for line in text.removesuffix("\n").split("\n")]


def clip(text: str, width: int) -> str:
    """A title or the like, on one line of at most this width."""
    line = inert(" ".join(text.split()))
    if columns(line) <= width:
        return line
    room = max(width, 12) - 3
    line = line[:room]
    while columns(line) > room:
        line = line[:-1]
    return line.rstrip() + "..."


def _quoted(word: str) -> str:
    """For a shell. What cannot be shown is spelled as bytes, in `$'...'`."""
    if inert(word) == word:
        return shlex.quote(word)
    return (
        "$'" + "".join(chr(b) if 32 <= b < 127 and b not in b"'\\" else f"\\x{b:02x}" for b in os.fsencode(word)) + "'"
    )


class Terminal:
    def __init__(self, request: Request) -> None:
        self.is_present = request.columns > 0
        self.columns = request.columns or _PIPE_COLUMNS
        self.rows = max(request.rows - 2, 22) if self.is_present else _PIPE_ROWS
        self.colour = self.is_present and not request.env.get("NO_COLOR") and request.env.get("TERM") != "dumb"
        self.here = ""
        """The directory that paths are shown from, relative to the root."""

    def paint(self, text: str, colour: str) -> str:
        if not self.colour:
            return text
        return click.style(text, bold=True) if colour == "bold" else click.style(text, fg=colour)

    def path(self, path: str) -> str:
        """A repository path as the user would type it here."""
        return inert(self._relative(path))

    def words(self, paths: Iterable[str]) -> str:
        """Paths as arguments for a command that the user may paste."""
        return " ".join(
            _quoted("./" + path if path.startswith(("-", ":")) else path) for path in map(self._relative, paths)
        )

    def quoted(self, word: str) -> str:
        return _quoted(word)

    def _relative(self, path: str) -> str:
        if self.here and (binding := parse(path)).is_key:
            return spell(self._relative(binding.root), binding.symbol)
        return os.path.relpath("/" + path, "/" + self.here) + "/" * path.endswith("/") if self.here else path

    def more(self, number: int, command: str) -> str:
        """What ends a list that was cut, with the command that gives all of it."""
        return cut_line(number, self.paint(command, "cyan"))

    def steps(self, *steps: tuple[str, str]) -> list[str]:
        """The lines that end an answer: what to run next, and why."""
        width = max(len(label) for label, _ in steps) + 2
        return ["", *(f"  {label:<{width}}{self.paint(command, 'cyan')}" for label, command in steps)]
