"""Runs a haft command for an agent or the board."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from haft import processes, wire
from haft.errors import HaftError
from haft.git.repository import find_root
from haft.system import places

type Option = str | int | float | bool | Sequence[str | Sequence[str]] | None

_SECONDS = 600


class Caller:
    def __init__(self, directory: str, env: Mapping[str, str]) -> None:
        self._directory = directory
        self._env = dict(env)

    def root(self) -> str:
        """Of the work tree that the commands run in."""
        return find_root(self._directory)

    def run(self, command: str, *arguments: str, **options: Option) -> dict[str, Any]:
        """A command's JSON, with its `warnings` if it gave any. Raises HaftError if it could not run."""
        words = ["-C", self._directory, *command.split(), "--json", *_spelled(options), "--", *arguments]
        if any("\0" in word for word in words):
            raise HaftError("a text has a NUL character in it", "Leave that out")
        out, err = self._through_daemon(words) or self._in_new_process(words)
        try:
            data: dict[str, Any] = json.loads(out)
        except ValueError:
            raise HaftError(err.strip()[-500:] or "the command gave no answer", "Try it again") from None
        if "error" in data and "hint" in data:
            raise HaftError(data["error"], data["hint"])
        if warnings := [line.removeprefix("haft: ") for line in err.splitlines() if line.startswith("haft: ")]:
            data["warnings"] = warnings
        return data

    def text(self, command: str, *arguments: str, columns: int, **options: Option) -> str:
        """What a view prints, or why it could not, with no colour. Only the daemon can be told the width."""
        words = ["-C", self._directory, command, *_spelled(options), "--", *arguments]
        out, err = self._through_daemon(words, columns) or self._in_new_process(words)
        return out.decode(errors="replace") + err

    def _through_daemon(self, words: list[str], columns: int = 0) -> tuple[bytes, str] | None:
        """Only what reads. What writes has a process of its own, which holds the lock and does the writing."""
        if not places.is_daemon_off(self._env):
            request = wire.Request(words, self._directory, self._env | {"NO_COLOR": "1"}, columns)
            with suppress(OSError):
                verdict, *fields = wire.run(request)
                if verdict == wire.DONE and not (reply := wire.Reply.decode(fields)).writes:
                    return reply.out, os.fsdecode(reply.err)
        return None

    def _in_new_process(self, words: list[str]) -> tuple[bytes, str]:
        try:
            done = processes.run(processes.own_command(*words), self._env, _SECONDS, may_finish=True)
        except OSError as error:
            raise HaftError(f"the command cannot be started: {error.strerror}", "Try shorter texts") from None
        return done.out, done.err


def _spelled(options: Mapping[str, Option]) -> list[str]:
    """With `=`, no value can be taken for an option."""
    words: list[str] = []
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        for each in value if isinstance(value, list | tuple) else [value]:
            if isinstance(each, list | tuple):
                words += [flag, *each]
            elif each is True:
                words.append(flag)
            elif each is not None and each is not False:
                words.append(f"{flag}={each}")
    return words
