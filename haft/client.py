"""The entry point: hand the command line to the daemon, or else run it here.

An answer from the daemon has to cost little more than Python's own start-up, so nothing on
that path imports more of Python than `_socket`: not even `os`.
"""

import sys
lazy import gc
lazy import site
lazy from typing import TextIO

from haft import wire
from haft.system import bare, places
lazy from haft import writes
lazy from haft.cli import last_reply
lazy from haft.cli.direct import run_directly
lazy from haft.cli.failure import failure
lazy from haft.cli.head_start import HeadStart
lazy from haft.errors import HaftError
lazy from haft.system import late_imports
lazy from haft.system.locks import lock


def main() -> None:
    try:
        status = _deliver(_answer())
    except KeyboardInterrupt:
        status = 130
    # All is written and flushed, and tearing down the interpreter would only add to the wait.
    bare._exit(status)


def _answer() -> wire.Reply:
    try:
        directory = bare.getcwd()
    except FileNotFoundError:
        return wire.Reply(2, err=b"haft: the current directory no longer exists. Change to one that does.\n")
    columns, rows = bare.get_terminal_size(1) if bare.isatty(1) else (0, 0)
    # That command's input goes along as an argument, since the daemon cannot read it.
    given = [bare.fsdecode(sys.stdin.buffer.read())] if sys.argv[1:] == ["agent-hook"] else []
    request = wire.Request(
        [*sys.argv[1:], *(["--", *given] if given else [])], directory, bare.environment(), columns, rows
    )
    if places.is_daemon_off(request.env):
        return _run_here(request, start_daemon=False)
    try:
        verb, *fields = wire.run(request)
        if verb == wire.LOCK:
            request.locked = wire.lock_named(fields)
            lock(request.locked)
            verb, *fields = wire.run(request)
        if verb == wire.DONE:
            return wire.Reply.decode(fields)
        is_vacant = verb == wire.REPLACED
    except OSError as error:
        is_vacant = isinstance(error, FileNotFoundError | ConnectionError)
    return _run_here(request, start_daemon=is_vacant and "CI" not in request.env)


def _run_here(request: wire.Request, *, start_daemon: bool) -> wire.Reply:
    _find_libraries()
    gc.disable()  # The process is short, and collecting would only revisit the records.
    if "daemon" not in request.arguments:
        late_imports.install()
    # This comes first, since naming `run_directly` imports the rest of haft.
    head_start = HeadStart.if_useful(request)
    if head_start and not start_daemon and (reply := last_reply.recall(request, head_start)):
        return reply
    return run_directly(request, start_daemon=start_daemon, head_start=head_start)


def _find_libraries() -> None:
    """Do what `start.py` has put off. Call this before importing anything that is neither haft's nor Python's."""
    if "site" not in sys.modules:
        site.main()


def _deliver(reply: wire.Reply) -> int:
    try:
        if reply.writes:
            writes.apply(reply.writes)
    except (HaftError, OSError) as error:
        _find_libraries()
        reply = failure(error, sys.argv[1:])
    if cause := _print(sys.stdout, reply.out):
        saved = " The command's files were written." if reply.writes else ""
        _print(sys.stderr, f"haft: the output cannot be written ({cause}).{saved}\n".encode())
        return 2
    if _print(sys.stderr, reply.err):
        return 2
    for memo in reply.memos:
        writes.remember(memo.path, memo.new or b"")
    return reply.status


def _print(stream: TextIO | None, content: bytes) -> str:
    """Returns why that failed, if it did. A reader that has had enough is no failure."""
    try:
        if stream:
            stream.flush()
            stream.buffer.write(content)
            stream.buffer.flush()
    except BrokenPipeError:
        return ""
    except OSError as error:
        return str(error.strerror)
    return ""
