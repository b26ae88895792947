"""The few things of `os` that the client needs. Importing that module takes a seventh of an answer from the daemon."""

import sys

__all__ = [
    "_exit",
    "environment",
    "fsdecode",
    "fsencode",
    "get_terminal_size",
    "getcwd",
    "isatty",
    "lstat",
    "open",
    "replace",
    "stat",
    "urandom",
]

if sys.platform == "win32":
    from os import _exit, environ, get_terminal_size, getcwd, isatty, lstat, open, replace, stat, urandom

    def environment() -> dict[str, str]:
        return dict(environ)

else:
    from posix import _exit, environ, get_terminal_size, getcwd, isatty, lstat, open, replace, stat, urandom
    from posix import getuid as getuid

    def environment() -> dict[str, str]:
        return {fsdecode(name): fsdecode(value) for name, value in environ.items()}


_CODEC = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()


def fsencode(text: str) -> bytes:
    return text.encode(*_CODEC)


def fsdecode(raw: bytes) -> str:
    return raw.decode(*_CODEC)
