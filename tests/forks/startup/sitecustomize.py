"""Hands a new haft process over to the fork server, before it has imported anything.

This folder is the sandbox's PYTHONPATH, so Python runs this file when it starts. That covers the commands that a test
does not start itself: those of a shell script, of a hook, or of haft.
"""

import _signal
import _socket
import marshal
import os
import sys

SERVERS = "HAFT_TEST_FORKS"
"""The variable that names the folder with the servers' sockets."""
SCRIPT = ["-P", "-c", "from haft.client import main; main()"]
"""What the `haft` script and the hooks pass to Python."""
_ENTRIES = (SCRIPT, ["-P", "-m", "haft"], ["-P", "-m", "haft.repos.worker"])


def ask(server, command, env, descriptors):
    """Ask for a fork that runs a Python command line. Returns the connection and a pid, or 0 if it needs a real start.

    `descriptors` maps each number that the fork gets to one of this process. The key "cwd" gives its directory.
    """
    umask = int(_own_status()["Umask"], 8)
    request = marshal.dumps((circumstances(), command, env, umask, list(descriptors)))
    numbers = b"".join(number.to_bytes(4, sys.byteorder) for number in descriptors.values())
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
    try:
        connection.connect(os.path.join(env[SERVERS], server))
        connection.sendmsg([request], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, numbers)])
        return connection, receive_number(connection)
    except BaseException:
        connection.close()
        raise


def circumstances():
    """What a fork cannot take over. A process that differs from the server in any of these needs a real start."""
    with open("/proc/self/limits") as limits:
        return sys.prefix, limits.read(), os.getuid(), os.readlink("/proc/self/ns/mnt"), os.sched_getaffinity(0)


def receive_number(connection):
    if not (answer := connection.recv(32)):
        raise RuntimeError("the fork server ended")
    return int(answer)


def _own_status():
    """`os.umask` cannot read the mask without changing it, which other threads would notice."""
    with open("/proc/self/status") as status:
        return dict(line.split(":", 1) for line in status)


def _stand_in():
    """Wait in place of the fork: pass signals on to it, and end as it ends."""
    try:
        directory = os.open(".", os.O_PATH | os.O_DIRECTORY)
        connection, pid = ask("commands", sys.orig_argv, dict(os.environ), {0: 0, 1: 1, 2: 2, "cwd": directory})
    except OSError:
        return
    if not pid:
        connection.close()
        os.close(directory)
        return
    forwarded = (_signal.SIGHUP, _signal.SIGINT, _signal.SIGTERM)
    for number in forwarded:
        _signal.signal(number, lambda number, frame: os.killpg(pid, number))
    status = receive_number(connection)
    if status < 0:
        for number in forwarded:
            _signal.signal(number, _signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)


def _can_be_forked():
    """A fork could not take over a terminal, a closed stream, or the pid by which a daemon is known."""
    entry, arguments = sys.orig_argv[1:4], sys.orig_argv[4:]
    if entry not in _ENTRIES or arguments[:2] == ["daemon", "run"] or SERVERS not in os.environ:
        return False
    return all(stream and not stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


if __name__ == "sitecustomize" and _can_be_forked():
    _stand_in()
