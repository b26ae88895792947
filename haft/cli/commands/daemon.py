"""`haft daemon`."""

import os
from collections.abc import Iterator, Sequence

import click
from msgspec import Struct

from haft import build
from haft.cli.command import command, group
from haft.cli.session import Answer, Session
from haft.daemon import control, units
from haft.errors import HaftError
from haft.system import places
from haft.wording import count, inert
lazy from haft.cli.serve import serve

_HIDDEN = "this haft is in a home or temporary directory, which the service cannot see"

_rescan = click.option(
    "--rescan",
    type=click.FloatRange(0.1, 86_400),
    default=600.0,
    metavar="SECONDS",
    help="How often to look for changes that caused no event. Default: 600.",
)


class DaemonJson(Struct, frozen=True):
    """A daemon that has a pid but is not running does not answer."""

    running: bool
    pid: int | None
    requests: int
    version: str | None
    checkouts: Sequence[str]
    log: str


class DaemonStoppedJson(Struct, frozen=True):
    """`stopped` is the pid of the daemon, if one was running."""

    running: bool
    stopped: int | None


class DaemonEndedJson(Struct, frozen=True):
    running: bool


class UnitsJson(Struct, frozen=True):
    written: list[str]


@command("start", "haft daemon start")
@_rescan
def start(session: Session, rescan: float) -> Answer[DaemonJson]:
    """Start the daemon, and return once it answers. Commands also start it when they need it."""
    session.need_caller()
    return _describe(session, control.start(session.request.env, f"--rescan={rescan}"))


@command("stop", "haft daemon stop")
def stop(session: Session) -> Answer[DaemonStoppedJson]:
    """Stop the daemon."""
    session.need_caller()
    pid = control.stop(session.request.env)
    lines = [f"Stopped the daemon (pid {pid})" if pid else "The daemon was not running"]
    lines += session.terminal.steps(("To keep it off:", "export HAFT_DAEMON=off"))
    return Answer(lambda: DaemonStoppedJson(running=False, stopped=pid), lambda: lines)


@command("status", "haft daemon status --json")
def daemon_status(session: Session) -> Answer[DaemonJson]:
    """Show whether the daemon is running, and what it has served."""
    session.need_caller()
    return _describe(session, control.status(session.request.env))


@command("run", "haft daemon run")
@_rescan
@click.option("--share-with", metavar="GROUP", help="Let this group read the results of `haft repos`.")
@click.option(
    "--shared-socket",
    default=places.SHARED_SOCKET,
    metavar="PATH",
    help=f"Where that group asks. Default: {places.SHARED_SOCKET}.",
)
@click.option("--on-demand", is_flag=True, hidden=True)
@click.option("--load", "root", hidden=True)
@click.option("--lock", type=int, hidden=True)
def run(
    session: Session,
    rescan: float,
    on_demand: bool,
    root: str | None,
    lock: int | None,
    share_with: str | None,
    shared_socket: str,
) -> Answer[DaemonEndedJson]:
    """Run the daemon in the foreground, as a service manager would."""
    session.need_caller()
    share = (os.path.join(session.directory, shared_socket), share_with) if share_with else None
    serve(session.request.env, rescan, root, lock, on_demand=on_demand, share=share)
    return Answer(lambda: DaemonEndedJson(running=False), list)


@command("install", "haft daemon install\nsudo haft daemon install --system --group developers")
@click.option("--system", "is_system", is_flag=True, help="The shared build host's service, not your own.")
@click.option("--user", "account", default="haft", metavar="NAME", help="The account that it runs as. Default: haft.")
@click.option("--group", "readers", default="haft-readers", metavar="NAME", help="Its readers. Default: haft-readers.")
@click.option("--directory", metavar="DIR", help="Write the units here.")
def install(session: Session, is_system: bool, account: str, readers: str, directory: str | None) -> Answer[UnitsJson]:
    """Write the systemd units, with this installation's path. It enables nothing."""
    session.need_caller()
    if is_system and not directory and units.is_hidden_from_service():
        raise HaftError(_HIDDEN, "Install haft and its Python elsewhere, such as in /opt")
    own = os.path.join(places.config_directory(session.request.env), "systemd", "user")
    place = os.path.join(session.directory, directory or ("/etc/systemd/system" if is_system else own))
    files = units.install(units.SYSTEM_UNITS if is_system else units.USER_UNITS, place, account, readers)
    lines = [f"Wrote {inert(file)}" for file in files]
    steps = [("Start it:", "systemctl --user daemon-reload && systemctl --user enable --now haft")]
    if is_system:
        if units.is_hidden_from_service():
            lines.append(f"It will not start on this machine: {_HIDDEN}")
        steps = [
            ("Its account:", f"useradd --system --home-dir /var/lib/haft {account}; groupadd -f {readers}"),
            ("Start it:", "systemctl daemon-reload && systemctl enable --now haft-host"),
            ("Then:", f"sudo -Hu {account} haft repos add URL"),
        ]
    return Answer(lambda: UnitsJson(files), lambda: [*lines, *session.terminal.steps(*steps)])


daemon = group(
    "daemon",
    "Start, stop, inspect or install the daemon.",
    "haft daemon status",
    start,
    stop,
    daemon_status,
    run,
    install,
)


def _describe(session: Session, status: control.Status | None) -> Answer[DaemonJson]:
    env = session.request.env
    hung = None if status else control.holder(env)
    log = control.log_file(env)
    if status:
        version = status.build.partition("+")[0]
        result = DaemonJson(True, status.pid, status.requests, version, status.checkouts, log)
    else:
        result = DaemonJson(running=False, pid=hung, requests=0, version=None, checkouts=[], log=log)

    def text() -> Iterator[str]:
        if status:
            yield f"The daemon is running (pid {status.pid}) and has served {count(status.requests, 'command')}"
            yield from (f"  {inert(root)}" for root in status.checkouts)
        else:
            yield f"The daemon (pid {hung}) does not answer" if hung else "The daemon is not running"
        if status and status.build != build():
            yield "It belongs to another installation of haft, so commands do without it"
        in_use = status and status.build == build()
        yield from session.terminal.steps(("Next:", "haft status" if in_use else "haft daemon start"))

    return Answer(lambda: result, text)
