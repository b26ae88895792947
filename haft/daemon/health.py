"""The checks of `haft doctor`."""

import os
import shlex
from collections.abc import Iterator

from msgspec import Struct

from haft import build
from haft.checks.rules import RulesCheck
from haft.daemon import control
from haft.drift import bindings
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.findings.details import Unrecorded
from haft.findings.finding import Finding
from haft.findings.kinds import FETCH_RULED, Kind, Severity
from haft.git.paths import parent, self_and_parents
from haft.records import layout
from haft.repos import views
from haft.repos.registry import Registry
from haft.system import places, watches
from haft.team import driver, hooks
from haft.team.hooks import HookState
from haft.wording import and_more, count


class Diagnosis(Struct, frozen=True):
    name: str
    message: str
    fix: str | None = None
    """None if all is well."""


def of_user(env: dict[str, str]) -> Iterator[Diagnosis]:
    if places.HAS_DAEMON:
        yield (socket := _socket(env))
        if not socket.fix:
            yield _daemon(env)
    if (registry := Registry(env)).stamp() or os.path.exists(registry.last_good):
        yield _repos(registry)


def of_clone(workspace: Workspace, python: str) -> Iterator[Diagnosis]:
    yield from (_hooks(workspace, python), _driver(workspace, python))
    if watches.HAS_INOTIFY:
        yield _watches(workspace)
    yield from (_depth(workspace), _records(workspace))


def _socket(env: dict[str, str]) -> Diagnosis:
    directory = places.daemon_directory(env)
    try:
        control.prepare(env)
    except HaftError as error:
        is_ours = (
            os.path.isdir(directory) and not os.path.islink(directory) and os.stat(directory).st_uid == os.getuid()
        )
        return Diagnosis("socket", error.cause, f"{'chmod 700' if is_ours else 'rm -r'} {shlex.quote(directory)}")
    except OSError as error:
        return Diagnosis("socket", f"{directory} cannot be made: {error.strerror}", "unset XDG_RUNTIME_DIR")
    return Diagnosis("socket", f"only you can enter {directory}")


def _daemon(env: dict[str, str]) -> Diagnosis:
    if (status := control.status(env)) and status.build != build():
        fix = "systemctl --user restart haft" if status.is_managed else "haft daemon start"
        return Diagnosis("daemon", "it belongs to another installation of haft, so commands do without it", fix)
    if status:
        return Diagnosis("daemon", f"it is running (pid {status.pid})")
    if pid := control.holder(env):
        return Diagnosis("daemon", f"it does not answer (pid {pid})", "haft daemon start")
    if places.is_daemon_off(env):
        return Diagnosis("daemon", "HAFT_DAEMON has turned it off")
    return Diagnosis(
        "daemon", "it is not running; " + ("`haft daemon start` starts it" if "CI" in env else "a command starts it")
    )


def _repos(registry: Registry) -> Diagnosis:
    found = views.listing(registry, loaded := registry.load())
    if found.config_error:
        return Diagnosis("repos", found.config_error, f"$EDITOR {shlex.quote(registry.file)}")
    if troubled := sum(bool(row.failure or row.undelivered) for row in found.repos):
        return Diagnosis(
            "repos", f"{troubled} of {len(found.repos)} have a failed scan or an unsent notice", "haft repos list"
        )
    if not registry.is_scheduled() and not all(row.last_scan for row in found.repos):
        return Diagnosis("repos", "some have never been scanned, and no daemon is scanning", "haft daemon start")
    if overdue := sum(row.overdue for row in found.repos):
        fix = "haft repos scan" if registry.is_scheduled() else "haft daemon start"
        return Diagnosis("repos", f"{overdue} of {len(found.repos)} have missed their last two scans", fix)
    folder = os.path.dirname(loaded.settings.metrics)
    if folder and not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
        return Diagnosis("repos", f"the metrics cannot be written to {folder}", f"$EDITOR {shlex.quote(registry.file)}")
    return Diagnosis("repos", f"{len(found.repos)} registered")


def _hooks(workspace: Workspace, python: str) -> Diagnosis:
    wrong = [hook for hook in hooks.status(workspace.repo, python) if hook.state is not HookState.INSTALLED]
    if not wrong:
        return Diagnosis("hooks", "they are installed")
    if wrong[0].state is HookState.OFF:
        return Diagnosis("hooks", "git runs none, since core.hooksPath names no directory here", hooks.SWITCH_ON)
    state = {HookState.MANUAL: "to be added by hand"}.get(wrong[0].state, wrong[0].state)
    names = ", ".join(hook.name for hook in wrong if hook.state is wrong[0].state)
    return Diagnosis("hooks", f"{state}: {names}", "haft hooks install")


def _driver(workspace: Workspace, python: str) -> Diagnosis:
    if not driver.is_named(workspace.repo):
        return Diagnosis("merge driver", f"{layout.ATTRIBUTES} does not name it", "haft init")
    if not driver.is_registered(workspace.repo, python):
        return Diagnosis("merge driver", "this clone does not define it for this installation", "haft init")
    return Diagnosis("merge driver", "it is set up")


def _watches(workspace: Workspace) -> Diagnosis:
    needed = len({above for folder in set(map(parent, workspace.tree.files)) for above in self_and_parents(folder)})
    limit, used = watches.watch_limit(), watches.watches_in_use()
    message = f"this work tree needs {needed} of the {limit} that you may have, and {used} are in use"
    # The daemon may be watching it already.
    if max(needed, used) < limit * 0.9:
        return Diagnosis("watch limit", message)
    return Diagnosis(
        "watch limit", message, f"sudo sysctl fs.inotify.max_user_watches={max(2 * (used + needed), 524_288)}"
    )


def _fetch_old_files(workspace: Workspace, unknown: list[Finding]) -> str:
    """A partial clone fetches what it is asked to show. A baseline needs the old records, and each symbol's file."""
    decisions = [workspace.cases[finding.decision].decision for finding in unknown if finding.decision]
    bound = (bindings.parse(text) for decision in decisions for text in decision.bindings)
    files = sorted({binding.root for binding in bound if binding.symbol})
    return f"git log -p -- {shlex.join(['.haft', *files])} >/dev/null"


def _depth(workspace: Workspace) -> Diagnosis:
    if unknown := [finding for finding in workspace.report.findings() if finding.kind is Kind.BASELINE_UNKNOWN]:
        fix = "git fetch --unshallow" if workspace.repo.objects.shallow else _fetch_old_files(workspace, unknown)
        return Diagnosis("clone depth", f"it lacks the history that holds {count(len(unknown), 'baseline')}", fix)
    if lacking := workspace.check(RulesCheck).lacking():
        return Diagnosis("clone depth", f"it lacks {count(len(lacking), 'file')} that rules cover", FETCH_RULED)
    if workspace.repo.objects.shallow:
        return Diagnosis("clone depth", "it is shallow, so moves and authors may be unknown", "git fetch --unshallow")
    return Diagnosis("clone depth", "it has the whole history")


def _records(workspace: Workspace) -> Diagnosis:
    found = workspace.findings(workspace.report)
    if invalid := [each for each in found if each.kind is Kind.INVALID_RECORD and each.severity is Severity.ERROR]:
        more = f" ({and_more(len(invalid) - 1)})" if len(invalid) > 1 else ""
        return Diagnosis(
            "records",
            invalid[0].message + more,
            f"$EDITOR {shlex.quote(os.path.join(workspace.repo.root, invalid[0].path))}",
        )
    if workspace.repo.ignored([f"{layout.DECISIONS}/new.md"]):
        return Diagnosis(
            "records", "git ignores them, so nobody else gets them", f"git check-ignore -v {layout.DECISIONS}/new.md"
        )
    for each in found:
        if isinstance(each.details, Unrecorded):
            return Diagnosis("records", each.details.risk(), "haft baseline --all")
    return Diagnosis("records", f"{count(len(workspace.catalog.files), 'file')}, all readable")
