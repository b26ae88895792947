"""A process that imports haft once, and forks for each command that it is sent. `client.py` starts it.

It never runs a command itself, so each fork begins from the same state.
"""

import collections.abc
import fcntl
import gc
import marshal
import os
import pkgutil
import runpy
import select
import signal
import socket
import sys
import threading
import types
from contextlib import suppress
from importlib import import_module

sitecustomize = sys.modules.get("sitecustomize")
"""In a server, this is `startup/sitecustomize.py`."""

LONGEST_REQUEST = 1 << 16
# Python, the C library and the libraries that haft imports read these once, when they start.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "LD_", "DYLD_", "GLIBC_", "MALLOC_", "SSL_", "OPENSSL_")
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
    gc.disable()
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
    prepare_decoders(import_module("msgspec"))
    prepare_commands()
    prepare_abstract_classes()
    sys.meta_path.remove(_LeftOut)
    sys.modules["haft.processes"].spawn_detached = spawn_detached
    assert threading.active_count() == 1, "importing haft started a thread, which a fork would lose"
    gc.freeze()
    gc.enable()


def prepare_decoders(msgspec):
    """msgspec reads the annotations of a type when it first decodes one, and keeps what it learns on the type."""
    kinds = [msgspec.Struct]
    while kinds:
        kind = kinds.pop()
        kinds += kind.__subclasses__()
        with suppress(Exception):
            msgspec.msgpack.Decoder(kind)


def prepare_commands():
    """Register every command and load every grammar. That leaves a forked daemon nothing to load, and so to guard."""
    import_module("haft.cli.main").load(*import_module("haft.cli.commands").MODULES.values())
    for language in import_module("haft.syntax.languages").LANGUAGES:
        list(import_module("haft.syntax.grammar").candidates(language))
    import_module("haft.daemon.imports").start = lambda: None


def prepare_abstract_classes():
    """The first `isinstance` for a type visits every subclass of an abstract class, and the answer is kept."""
    for abstract in (os.PathLike, *(getattr(collections.abc, name) for name in collections.abc.__all__)):
        for kind in (str, bytes, int, float, bool, list, tuple, dict, set, frozenset, type(None)):
            issubclass(kind, abstract)


def lazy_names(module):
    """The names that a module imports lazily and has not used yet."""
    return [name for name, value in vars(module).items() if isinstance(value, types.LazyImportType)]


def spawn_detached(command, env, log, descriptor):
    """Takes the place of haft's own function, so that a forked command starts a forked daemon."""
    with open(os.devnull) as nothing, open(log, "ab") as output:
        root = os.open("/", os.O_PATH)
        descriptors = {0: nothing.fileno(), 1: output.fileno(), 2: output.fileno(), descriptor: descriptor, "cwd": root}
        connection, pid = sitecustomize.ask("daemons", command, env, descriptors)
    os.close(root)
    connection.close()
    assert pid, "the server would not fork the daemon"
    return pid


class Server:
    """Answers each request with the pid of a fork, and later with its exit status."""

    def __init__(self, listener):
        self._listener = listener
        self._circumstances = sitecustomize.circumstances()
        self._kills_orphans = listener.getsockname().endswith("commands")
        self._connections = {}
        """By the pid of the fork that each is waiting for."""
        self._ended, self._wakeup = os.pipe2(os.O_NONBLOCK)
        signal.set_wakeup_fd(self._wakeup)
        signal.signal(signal.SIGCHLD, lambda number, frame: None)

    def serve(self):
        """Returns in the forks alone, with the command line to run."""
        while True:
            watched = [sys.stdin, self._listener, self._ended, *self._connections.values()]
            ready = select.select(watched, [], [])[0][0]
            if ready is sys.stdin:
                os._exit(0)
            elif ready is self._listener:
                if command := self._fork():
                    return command
            elif ready == self._ended:
                self._report()
            else:
                self._hang_up(ready)

    def _fork(self):
        connection, _ = self._listener.accept()
        request, descriptors, flags, _ = socket.recv_fds(connection, LONGEST_REQUEST, 5)
        is_whole = request and not flags & socket.MSG_TRUNC
        if is_whole:
            circumstances, command, env, umask, numbers = marshal.loads(request)
        if not is_whole or circumstances != self._circumstances or _read_at_start(env) != _read_at_start(os.environ):
            _tell(connection, 0)
            connection.close()
        elif pid := os.fork():
            self._connections[pid] = connection
        else:
            os.setsid()
            _tell(connection, os.getpid())
            connection.close()
            self._let_go()
            inherit(env, umask, dict(zip(numbers, descriptors, strict=True)))
            return command
        for descriptor in descriptors:
            os.close(descriptor)
        return None

    def _let_go(self):
        """A fork keeps nothing of the server's."""
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.set_wakeup_fd(-1)
        os.close(self._ended)
        os.close(self._wakeup)
        for inherited in (self._listener, *self._connections.values()):
            inherited.close()

    def _report(self):
        os.read(self._ended, 1 << 10)
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG)) != (0, 0):
                pid, status = ended
                if connection := self._connections.pop(pid, None):
                    _tell(connection, os.waitstatus_to_exitcode(status))
                    connection.close()

    def _hang_up(self, connection):
        """Whoever asked for this fork was killed or interrupted. Only a daemon is meant to outlive that."""
        (pid,) = (pid for pid, known in self._connections.items() if known is connection)
        self._connections.pop(pid).close()
        if self._kills_orphans:
            os.kill(pid, signal.SIGKILL)
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)


def _tell(connection, number):
    with suppress(ConnectionError):
        connection.send(b"%d" % number)


def _read_at_start(env):
    return {name: value for name, value in env.items() if name.startswith(_READ_AT_START)}


def inherit(env, umask, descriptors):
    """Take on what a new process would have inherited."""
    directory = descriptors.pop("cwd")
    os.fchdir(directory)
    os.close(directory)
    # One may have arrived under the number that another has to get, so all of them move out of the way first.
    moved = {number: fcntl.fcntl(given, fcntl.F_DUPFD, max(descriptors) + 1) for number, given in descriptors.items()}
    for given in descriptors.values():
        os.close(given)
    for number, descriptor in moved.items():
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.umask(umask)
    os.environ.clear()
    os.environ.update(env)
    if "pygit2" in sys.modules:
        find_gits_configuration(sys.modules["pygit2"])


def find_gits_configuration(pygit2):
    """libgit2 looked at HOME when it was loaded. Given no path, it looks again."""
    pygit2.settings.homedir = None
    for level in (pygit2.enums.ConfigLevel.GLOBAL, pygit2.enums.ConfigLevel.XDG):
        pygit2.settings.search_path[level] = None


def run(command):
    """Do what Python would do with `-P -c CODE` or `-P -m MODULE`."""
    sys.executable, _, option, entry, *arguments = command
    sys.argv = [option, *arguments]
    if option == "-c":
        exec(entry, {})
    elif entry == "haft":
        runpy.run_module(entry, run_name="__main__")
    else:
        import_module(entry).main()
    # Tearing the interpreter down would copy every page that the fork shares with the server.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


if __name__ == "__main__":
    preload()
    run(Server(socket.socket(fileno=int(sys.argv[1]))).serve())
