"""Runs a haft command for an agent or the board, and cuts its answer to a page."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from haft import build, processes, system, wire
from haft.errors import HaftError

Option = str | int | float | bool | None | Sequence[str | Sequence[str]]

PAGE = 20
_LONGEST_TEXT = 6000
_PART = re.compile(r".{1,2000}(?:\n|\Z)|.{2000}", re.DOTALL)
_PARTS_IN_PAGE = 5
_SECONDS = 600


class Caller:
    def __init__(self, directory: str, env: Mapping[str, str]) -> None:
        self._directory = directory
        self._env = dict(env)

    def run(self, command: str, *arguments: str, **options: Option) -> dict[str, Any]:
        """A command's JSON. Raises HaftError if it could not run."""
        words = ["-C", self._directory, *command.split(), "--json", *_spelled(options), "--", *arguments]
        if any("\0" in word for word in words):
            raise HaftError("a text has a NUL character in it", "Leave that out")
        out, err = self._through_daemon(words) or self._in_new_process(words)
        try:
            data = msgspec.json.decode(out, type=dict[str, Any])
        except msgspec.DecodeError:
            # Only that decoder refuses a file name that is not UTF-8.
            data = _lenient(out, err)
        if "error" in data and "hint" in data:
            raise HaftError(data["error"], data["hint"])
        return data

    def text(self, command: str, *arguments: str, columns: int, **options: Option) -> str:
        """What a view prints, or why it could not, with no colour. Only the daemon can be told the width."""
        words = ["-C", self._directory, command, *_spelled(options), "--", *arguments]
        out, err = self._through_daemon(words, columns) or self._in_new_process(words)
        return out.decode(errors="replace") + err

    def _through_daemon(self, words: list[str], columns: int = 0) -> tuple[bytes, str] | None:
        """Only what reads. What writes has a process of its own, which holds the lock and does the writing."""
        if not system.is_daemon_off(self._env):
            request = wire.Request(words, self._directory, self._env | {"NO_COLOR": "1"}, columns)
            with suppress(OSError):
                verdict, *fields = wire.ask(
                    system.daemon_directory(self._env), [wire.RUN, build().encode(), *request.encode()]
                )
                if verdict == wire.DONE and not (reply := wire.Reply.decode(fields)).writes:
                    return reply.out, os.fsdecode(reply.err)
        return None

    def _in_new_process(self, words: list[str]) -> tuple[bytes, str]:
        try:
            done = processes.run(system.own_command(*words), self._env, _SECONDS, may_finish=True)
        except OSError as error:
            raise HaftError(f"the command cannot be started: {error.strerror}", "Try shorter texts") from None
        return done.out, done.err


def _lenient(out: bytes, err: str) -> dict[str, Any]:
    import json

    try:
        data: dict[str, Any] = json.loads(json.dumps(json.loads(out), ensure_ascii=False).encode(errors="replace"))
    except ValueError:
        raise HaftError(err.strip()[-500:] or "the command gave no answer", "Try it again") from None
    return data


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


def page(data: Mapping[str, Any], key: str, offset: int = 0, size: int = PAGE) -> dict[str, Any]:
    """One page of a list or a text. Whatever else is long is cut."""
    whole = data[key]
    size = _LONGEST_TEXT if isinstance(whole, str) else size
    more = {"next_offset": offset + size} if offset + size < len(whole) else {}
    return {**short({**data, key: whole[offset : offset + size]}), "total": len(whole), **more}


def page_of_diffs(data: Mapping[str, Any], offset: int = 0) -> dict[str, Any]:
    """One page of what `diff` gave. A long diff comes in parts, which end with a line where they can."""
    files = []
    for file in data["files"]:
        parts = _PART.findall(file["diff"]) or [""]
        for number, part in enumerate(parts, 1):
            files.append({**file, "diff": part, "part": f"{number} of {len(parts)}" if parts[1:] else None})
    return page({"files": files, "baseline_unknown": data["baseline_unknown"]}, "files", offset, _PARTS_IN_PAGE)


def short(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: short(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, list):
        return [*map(short, value[:PAGE]), *[f"and {len(value) - PAGE} more"] * (len(value) > PAGE)]
    return f"{value[:_LONGEST_TEXT]}[cut]" if isinstance(value, str) and len(value) > _LONGEST_TEXT else value
