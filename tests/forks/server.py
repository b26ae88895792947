"""A process that imports haft once, and forks for each command that it is sent. `client.py` starts it.

It never runs a command itself, so each fork begins from the same state.
"""

import gc
import os
import pickle
import pkgutil
import socket
import sys
import threading
import types
from contextlib import suppress
from importlib import import_module

LONGEST_REQUEST = 1 << 16
# Few commands use these libraries, and their size would slow every fork. Importing `__main__` would run haft.
_LEFT_OUT = {"anyio", "apprise", "mcp", "textual", "haft.__main__"}


class _LeftOut:
    """An import hook that fails for what is left out. An ImportError would pass for a missing optional library."""

    @staticmethod
    def find_spec(name, path, target=None):
        if name in _LEFT_OUT:
            raise RuntimeError(f"{name} is not preloaded")


def preload():
    """Import all of haft. A module that fails to import here is left to the command that needs it."""
    sys.meta_path.insert(0, _LeftOut)
    package = import_module("haft")
    for found in pkgutil.walk_packages(package.__path__, "haft.", onerror=lambda name: None):
        with suppress(Exception):
            import_module(found.name)
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "haft":
            for attribute in lazy_names(module):
                with suppress(Exception):
                    getattr(module, attribute)
    sys.meta_path.remove(_LeftOut)
    assert threading.active_count() == 1, "importing haft started a thread, which a fork would lose"
    gc.freeze()


def lazy_names(module):
    """The names that a module imports lazily and has not used yet."""
    return [name for name, value in vars(module).items() if isinstance(value, types.LazyImportType)]


def serve(connection):
    """Answer each request with the exit status of a fork. This returns in the forks alone."""
    while True:
        request, descriptors, _, _ = socket.recv_fds(connection, LONGEST_REQUEST, 4)
        if not request:
            os._exit(0)
        pid = os.fork()
        if pid == 0:
            connection.close()
            become_command(*pickle.loads(request), descriptors)
            return
        for descriptor in descriptors:
            os.close(descriptor)
        connection.send(b"%d" % pid)
        _, status = os.waitpid(pid, 0)
        connection.send(b"%d" % os.waitstatus_to_exitcode(status))


def become_command(arguments, env, umask, descriptors):
    """Take on what a new process would have inherited from the test."""
    *streams, directory = descriptors
    os.fchdir(directory)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    for descriptor in descriptors:
        os.close(descriptor)
    os.umask(umask)
    os.environ.clear()
    os.environ.update(env)
    # The `haft` script runs `python -c`, from a shell that sets PWD.
    os.environ["PWD"] = os.getcwd()
    sys.argv = ["-c", *arguments]
    if "pygit2" in sys.modules:
        find_gits_configuration(sys.modules["pygit2"])


def find_gits_configuration(pygit2):
    """libgit2 looked at HOME when it was loaded. Given no path, it looks again."""
    pygit2.settings.homedir = None
    for level in (pygit2.enums.ConfigLevel.GLOBAL, pygit2.enums.ConfigLevel.XDG):
        pygit2.settings.search_path[level] = None


if __name__ == "__main__":
    preload()
    serve(socket.socket(fileno=int(sys.argv[1])))
    from haft.client import main

    main()
