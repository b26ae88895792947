"""Installs haft's lines in a repository's hooks, beside whatever is there.

A shell script gets the lines at its top, so it keeps its name, its neighbours and its `$0`. Any
other hook moves, under its own name, to a directory beside the hooks, and a shell script runs it.
"""

import os
import re
import shlex
from contextlib import suppress
from enum import StrEnum

from msgspec import Struct

from haft import writes
from haft.errors import HaftError
from haft.git.repository import Repository

HOOKS = ("post-commit",)

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_BLOCK = re.compile(rb"^# >>> haft\b.*?^# <<< haft\r?\n", re.MULTILINE | re.DOTALL)
_SHELL = re.compile(rb"#![^\n]*[/ ](?:ba|da|a|k|z)?sh(?: [^\n]*)?\n")
_ASIDE = ".before-haft"
_OWN = b"#!/bin/sh\n# This file is haft's.\n"
_RUN_ASIDE = b'exec "$(cd "$(dirname "$0")" && pwd)' + _ASIDE.encode() + b'/${0##*/}" "$@"\n'


class HookState(StrEnum):
    INSTALLED = "installed"
    OUTDATED = "outdated"
    MISSING = "missing"
    MANUAL = "manual"
    """The hook is shared with other people or repositories, so haft leaves it to its owner."""


class Hook(Struct, frozen=True):
    name: str
    path: str
    state: HookState


def manual_line(name: str) -> str:
    return f"if command -v haft >/dev/null 2>&1; then haft hooks run {name} || true; fi"


def status(repo: Repository, python: str) -> list[Hook]:
    return [_status(repo, name, python) for name in HOOKS]


def install(repo: Repository, python: str) -> list[Hook]:
    for hook in status(repo, python):
        if hook.state in {HookState.MISSING, HookState.OUTDATED}:
            _install(hook.path, _block(hook.name, python))
    return status(repo, python)


def uninstall(repo: Repository, python: str) -> list[Hook]:
    for name in HOOKS:
        if _may_change(repo, path := _path(repo, name)):
            _uninstall(path)
    return status(repo, python)


def _path(repo: Repository, name: str) -> str:
    return os.path.join(os.path.realpath(repo.hooks_dir), name)


def _aside(path: str) -> str:
    return os.path.join(os.path.dirname(path) + _ASIDE, os.path.basename(path))


def _status(repo: Repository, name: str, python: str) -> Hook:
    path = _path(repo, name)
    content = writes.read(path) or b""
    # husky's hooks only call the user's, which are one directory up.
    users = os.path.join(os.path.dirname(os.path.dirname(path)), name) if path.endswith(f"/.husky/_/{name}") else path
    if block := _BLOCK.search(content):
        is_current = block[0] == _block(name, python) and os.access(path, os.X_OK)
        return Hook(name, path, HookState.INSTALLED if is_current else HookState.OUTDATED)
    if f"haft hooks run {name}".encode() in (writes.read(users) or b""):
        return Hook(name, users, HookState.INSTALLED)
    return Hook(name, path, HookState.MISSING) if _may_change(repo, path) else Hook(name, users, HookState.MANUAL)


def _may_change(repo: Repository, path: str) -> bool:
    """Whether a hook belongs to this clone alone: it is in the git directory, or is generated and ignored."""
    if path.startswith(os.path.join(os.path.realpath(repo.common_dir), "")):
        return True
    if not path.startswith(os.path.join(repo.root, "")):
        return False
    return bool(repo.ignored([os.path.relpath(path, repo.root)]))


def _block(name: str, python: str) -> bytes:
    # A wheel has the scripts inside the package, and a source checkout beside it.
    shipped = os.path.join(_PACKAGE, "team", "scripts")
    with open(
        os.path.join(shipped if os.path.isdir(shipped) else f"{_PACKAGE}/../hooks", name), encoding="utf-8"
    ) as file:
        lines = file.read().partition("\n")[2]
    values = {"@PYTHON@": python, "@PACKAGE@": _PACKAGE}
    return os.fsencode(re.sub("|".join(values), lambda found: shlex.quote(values[found[0]]), lines))


def _install(path: str, block: bytes) -> None:
    content = None if os.path.islink(path) else writes.read(path)
    if content is not None and _BLOCK.search(content):
        writes.replace(path, _BLOCK.sub(lambda _: block, content, 1), mode=os.stat(path).st_mode | 0o100)
    elif content is not None and os.access(path, os.X_OK) and (shebang := _SHELL.match(content)):
        writes.replace(path, shebang[0] + block + content[shebang.end() :], mode=os.stat(path).st_mode)
    else:
        runs = os.access(path, os.X_OK)
        if os.path.lexists(path):
            if os.path.lexists(_aside(path)):
                raise HaftError(f"both {path} and {_aside(path)} exist", "Remove the one that you no longer need")
            _move(path, _aside(path))
        writes.replace(path, _OWN + block + (_RUN_ASIDE if runs else b""), mode=0o755)


def _uninstall(path: str) -> None:
    content = None if os.path.islink(path) else writes.read(path)
    if content is None or not _BLOCK.search(content):
        return
    rest = _BLOCK.sub(b"", content)
    if rest not in {_OWN, _OWN + _RUN_ASIDE}:
        writes.replace(path, rest, mode=os.stat(path).st_mode)
        return
    os.unlink(path)
    if os.path.lexists(_aside(path)):
        _move(_aside(path), path)
        with suppress(OSError):
            os.rmdir(os.path.dirname(_aside(path)))


def _move(source: str, target: str) -> None:
    """Move a hook between two directories that are side by side. A link to a neighbour keeps its meaning."""
    os.makedirs(os.path.dirname(target), exist_ok=True)
    link = os.readlink(source) if os.path.islink(source) else "/"
    here, there = (f"../{os.path.basename(os.path.dirname(path))}/./" for path in (source, target))
    if link.startswith(there) or not link.startswith(("/", "../")):
        os.symlink(link.removeprefix(there) if link.startswith(there) else here + link, target)
        os.unlink(source)
    else:
        os.rename(source, target)
