"""Writes the systemd units, for this installation."""

import os
import re

from haft import processes, shipped, writes
from haft.errors import HaftError

USER_UNITS = ("haft.service", "haft.socket")
SYSTEM_UNITS = ("haft-host.service",)

_MARK = b"haft daemon install"
_NAME = re.compile(r"[A-Za-z_][\w-]{0,30}", re.ASCII)
_HIDDEN = ("/home/", "/root/", "/run/user/", "/tmp/", "/var/tmp/")


def install(names: tuple[str, ...], directory: str, account: str, group: str) -> list[str]:
    """Returns the files. Nothing is enabled or started."""
    if bad := [name for name in (account, group) if not _NAME.fullmatch(name)]:
        raise HaftError(f'"{bad[0]}" cannot be the name of a user or a group', "Use letters, digits, _ and -")
    program, *arguments = processes.own_command()
    if not program.isprintable() or re.search(r"""["'\\]""", program):
        raise HaftError(f"systemd cannot start a program in {program}", "Install haft in a plainer path")
    command = " ".join([f'"{program.replace("%", "%%")}"', *arguments])
    files = {os.path.join(directory, name): shipped("systemd", name) for name in names}
    for file in files:
        if _MARK not in (writes.read(file) or _MARK):
            raise HaftError(f"{file} is there, and haft did not write it", "Move it away first")
    for file, text in files.items():
        named = re.sub(r"(?m)(?<=^User=)haft$", account, text).replace("haft-readers", group)
        writes.replace(file, os.fsencode(named.replace("/usr/bin/env haft", command)), mode=0o644)
    return list(files)


def is_hidden_from_service() -> bool:
    """Whether the hardened service would be unable to see this installation."""
    program = processes.own_command()[0]
    return any(path.startswith(_HIDDEN) for path in (program, os.path.realpath(program), __file__))
