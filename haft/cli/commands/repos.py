"""`haft repos`."""

import os
import sys
from contextlib import suppress
from typing import Annotated

import click
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from haft import processes
from haft.cli import repos_text
from haft.cli.command import Text, command, group
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal
from haft.errors import HaftError
from haft.findings.flat import FlatFinding, flatten
from haft.git.mirror import is_url
from haft.git.repository import find_root
from haft.repos import views
from haft.repos.registry import Registry, find
from haft.repos.settings import Repo
from haft.repos.store import Governing, Store
from haft.repos.views import Listing, Row
from haft.system import places
from haft.wording import count, inert
lazy from haft.daemon import control
lazy from haft.daemon.shared import read_detail, read_listing
lazy from haft.repos.deliver import check_targets
lazy from haft.repos.fleet import Fleet
lazy from haft.repos.pages import IndexRow, write_all

_ref = click.option("--ref", type=Text(), metavar="REF", help="The branch or tag. Default: the default branch.")
_socket = click.option("--socket", "host", metavar="PATH", help="Read a build host's results from this socket.")
_all = click.option("--all", "show_all", is_flag=True, help="Go on past one screen.")


_WITHOUT_WATCHED = {"not": {"required": ["watched"]}}

type _IndexRow = IndexRow
"""An alias is evaluated only on demand, so defining a result with it does not import the report's code."""
type _SummaryIfScanned = Annotated[
    dict[str, int], Meta(extra_json_schema={"anyOf": [{"$ref": "#/$defs/Summary"}, _WITHOUT_WATCHED]})
]


class RegisteredJson(Row, frozen=True, kw_only=True):
    config: str


class RemovedJson(Struct, frozen=True):
    source: str
    ref: str | None


class RepoDetailJson(Row, frozen=True, kw_only=True):
    """The summary is empty before the first good scan. One that haft 0.1.0 stored lacks watched and unwatched."""

    summary: _SummaryIfScanned
    live: int
    decisions: dict[str, Governing]
    findings: list[FlatFinding]


class RepoReportsJson(Struct, frozen=True):
    directory: str
    repos: list[_IndexRow]


@command("add", "haft repos add https://example.com/shop.git --every 15m --notify 'slack://TOKEN/#shop'")
@click.argument("source", type=Text(), metavar="URL|PATH")
@_ref
@click.option("--every", type=Text(), metavar="TIME", help="Such as 30s, 15m or 6h. Default: 15m.")
@click.option("--cron", type=Text(), metavar="EXPR", help="Five fields as in a crontab, in local time.")
@click.option("--notify", multiple=True, type=Text(), metavar="URL", help="An apprise URL, or `desktop`.")
def add(
    session: Session, source: str, ref: str | None, every: str | None, cron: str | None, notify: tuple[str, ...]
) -> Answer[RegisteredJson]:
    """Register a repository, to be scanned on a schedule. Adding it again changes the options that you give."""
    session.need_caller()
    registry, source = Registry(session.request.env), _source(session, source)
    settings = registry.load().settings
    repo = Repo(source, ref or "", every or "", cron or "", notify)
    if old := next((each for each in settings.repo if each.key == repo.key), None):
        timing = repo if every or cron else old
        repo = Repo(source, repo.ref, timing.every, timing.cron, notify or old.notify)
    try:
        settings.check_repo(repo)
    except ValueError as error:
        raise HaftError(str(error), "Nothing was registered") from None
    check_targets(notify)
    registry.put(repo.key, repo)
    row = views.row(settings, repo, Store(registry.state, repo.key).status())
    told = count(len(settings.targets(repo)), "notify target")
    lines = [f"{'Changed' if old else 'Registered'} {inert(repo.label)}: {inert(row.schedule)}, {told}"]
    steps = [("Next:", "haft repos list")] if _ensure_daemon(session, registry) else []
    lines += session.terminal.steps(*steps or [("Scan now:", "haft repos scan"), ("On schedule:", "haft daemon start")])
    return Answer(lambda: RegisteredJson(**asdict(row), config=registry.file), lambda: lines)


@command("remove", "haft repos remove shop.git")
@click.argument("source", type=Text())
@_ref
def remove(session: Session, source: str, ref: str | None) -> Answer[RemovedJson]:
    """Stop scanning a repository, and delete its mirror and results."""
    session.need_caller()
    registry = Registry(session.request.env)
    repo = find(registry.load().settings, source, session.directory, ref, whole=is_url(source) or "/" in source)
    registry.put(repo.key, None)
    Store(registry.state, repo.key).remove()
    lines = [f"Removed {inert(repo.label)}", *session.terminal.steps(("Next:", "haft repos list"))]
    return Answer(lambda: RemovedJson(repo.name, repo.ref or None), lambda: lines)


@command("list", "haft repos list")
@_socket
@_all
def list_repos(session: Session, host: str | None, show_all: bool) -> Answer[Listing]:
    """List the registered repositories, with how their last scan went."""
    registry = Registry(session.request.env)
    if host := _host(session, registry, host):
        return _listing(session.terminal, read_listing(host), show_all)
    return _listing(session.terminal, views.listing(registry, registry.load_some()), show_all)


@command("show", "haft repos show shop.git")
@click.argument("source", type=Text())
@_ref
@_socket
@_all
def show(session: Session, source: str, ref: str | None, host: str | None, show_all: bool) -> Answer[RepoDetailJson]:
    """Show the findings of a repository's last scan. Any unique part of its source will do."""
    registry, terminal = Registry(session.request.env), session.terminal
    if host := _host(session, registry, host):
        found = read_detail(host, source, ref)
    else:
        found = views.detail(registry, registry.load_some(), source, session.directory, ref)

    def result() -> RepoDetailJson:
        fields = asdict(found)
        fields["findings"] = flatten(found.findings)
        return RepoDetailJson(**fields)

    return Answer(result, lambda: repos_text.detail(terminal, found, show_all))


@command("scan", "haft repos scan")
@click.argument("sources", nargs=-1, type=Text(), metavar="[SOURCE]...")
@_all
def scan(session: Session, sources: tuple[str, ...], show_all: bool) -> Answer[Listing]:
    """Scan these repositories now, or else all, and send their notices. Exits 1 if one has errors or fails."""
    session.need_caller()
    fleet = Fleet(Registry(session.request.env), session.request.env, session.host.now)
    fleet.registry.load_some()
    fleet.load()
    keys = [find(fleet.loaded.settings, each, session.directory, None).key for each in sources] or list(fleet.repos)
    try:
        for key in keys:
            fleet.scan(key)
        is_hidden = not session.terminal.is_present or len(keys) < 2
        with click.progressbar(length=len(keys), label="Scanning", file=sys.stderr, hidden=is_hidden) as bar:
            fleet.lanes.wait(lambda: bar.update(fleet.scans - bar.pos))
        fleet.tell_of_fault()
    finally:
        processes.stop_all()
    unwritten = fleet.publish()
    fleet.forget_removed()
    found = Listing(
        [views.row(fleet.loaded.settings, fleet.repos[key], fleet.statuses[key]) for key in keys],
        fleet.loaded.fault or unwritten or None,
    )
    is_bad = found.config_error or any(row.errors or row.failure or row.undelivered for row in found.repos)
    return replace(_listing(session.terminal, found, show_all), status=int(bool(is_bad)))


@command("report", "haft repos report --output /srv/www/haft")
@click.option("--output", "-o", required=True, metavar="DIR", help="Where the files go.")
def report(session: Session, output: str) -> Answer[RepoReportsJson]:
    """Write an HTML report for each repository, as last fetched, and an index. Exits 1 if one has none."""
    session.need_caller()
    env, directory = session.request.env, os.path.realpath(os.path.join(session.directory, output))
    rows = write_all(Registry(env), env, directory, session.host.now())
    lacking = [inert(f"  {row.name}: {row.headline}") for row in rows if not row.file]
    lines = [f"Wrote {count(len(rows) - len(lacking), 'report')}, and {inert(os.path.join(output, 'index.html'))}"]
    return Answer(lambda: RepoReportsJson(directory, rows), lambda: lines + lacking, int(bool(lacking)))


repos = group(
    "repos",
    "Scan many repositories on a schedule, and send notices.",
    "haft repos list",
    add,
    remove,
    list_repos,
    show,
    scan,
    report,
)


def _source(session: Session, given: str) -> str:
    if is_url(given) and not os.path.isdir(os.path.join(session.directory, given)):
        return given
    if not os.path.isdir(path := os.path.realpath(os.path.join(session.directory, given))):
        raise HaftError("that is neither a directory nor a URL", "Give a path, user@host:path, or https://host/path")
    return find_root(path, or_bare=True)


def _ensure_daemon(session: Session, registry: Registry) -> bool:
    """Returns whether a daemon is going to scan."""
    env = session.request.env
    if registry.is_scheduled():
        return True
    if "CI" in env or places.is_daemon_off(env):
        return False
    with suppress(HaftError, OSError):
        if not control.is_listening(env):
            control.spawn(env, "--on-demand")
        return True
    return False


def _host(session: Session, registry: Registry, given: str | None) -> str:
    """Someone who has registered nothing sees this machine's build host, if it has one."""
    if given is None and (registry.stamp() or not os.path.exists(places.SHARED_SOCKET)):
        return ""
    session.need_caller()
    return os.path.join(session.directory, given or places.SHARED_SOCKET)


def _listing(terminal: Terminal, found: Listing, show_all: bool) -> Answer[Listing]:
    return Answer(lambda: found, lambda: repos_text.listing(terminal, found, show_all))
