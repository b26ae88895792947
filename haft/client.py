"""The entry point: hand the command line to the daemon, or else run it here.

An answer from the daemon has to cost little more than Python's own start-up, so nothing on
that path imports more than `os` and `_socket`.
"""

import os
import sys

from haft import build, system, wire, writes
from haft.errors import HaftError


def main() -> None:
    try:
        status = _deliver(_answer())
    except KeyboardInterrupt:
        status = 130
    # All is written and flushed, and tearing down the interpreter would only add to the wait.
    os._exit(status)


def _answer() -> wire.Reply:
    try:
        directory = os.getcwd()
    except FileNotFoundError:
        return wire.Reply(2, err=b"haft: the current directory no longer exists. Change to one that does.\n")
    columns, rows = os.get_terminal_size(1) if os.isatty(1) else (0, 0)
    # That command's input goes along as an argument, since the daemon cannot read it.
    given = [os.fsdecode(sys.stdin.buffer.read())] if sys.argv[1:] == ["agent-hook"] else []
    request = wire.Request(
        [*sys.argv[1:], *(["--", *given] if given else [])], directory, dict(os.environ), columns, rows
    )
    if system.is_daemon_off(request.env):
        return _run_here(request, start_daemon=False)
    try:
        verdict, fields = _ask_daemon(request)
    except (FileNotFoundError, ConnectionError):
        verdict = wire.REPLACED
    except OSError:
        verdict = wire.DIRECT
    if verdict == wire.DONE:
        return wire.Reply.decode(fields)
    return _run_here(request, start_daemon=verdict == wire.REPLACED and "CI" not in request.env)


def _ask_daemon(request: wire.Request) -> "tuple[bytes, list[bytes]]":
    directory = system.daemon_directory(request.env)
    verdict, *fields = wire.ask(directory, [wire.RUN, build().encode(), *request.encode()])
    if verdict == wire.LOCK and not request.locked:
        system.lock(os.fsdecode(fields[0]))
        request.locked = os.fsdecode(fields[0])
        return _ask_daemon(request)
    return verdict, fields


def _run_here(request: wire.Request, *, start_daemon: bool) -> wire.Reply:
    import gc

    gc.disable()  # The process is short, and collecting would only revisit the records.
    from haft.cli.direct import run_directly

    return run_directly(request, start_daemon=start_daemon)


def _deliver(reply: wire.Reply) -> int:
    try:
        writes.apply(reply.writes)
    except (HaftError, OSError) as error:
        from haft.cli.failure import failure

        reply = failure(error, sys.argv[1:])
    for stream, content in ((sys.stdout, reply.out), (sys.stderr, reply.err)):
        try:
            if stream:
                stream.flush()
                stream.buffer.write(content)
                stream.buffer.flush()
        except BrokenPipeError:
            continue
        except OSError:
            return 2
    for memo in reply.memos:
        writes.remember(memo.path, memo.new or b"")
    return reply.status
