"""The checks of `haft doctor`."""

import os
import shlex
from collections.abc import Iterator

from msgspec import Struct

from haft import build, system
from haft.daemon import control
from haft.errors import HaftError
from haft.git.paths import lineage, parent
from haft.records import layout
from haft.report.wording import count
from haft.repos import views
from haft.repos.registry import Registry
from haft.team import driver, hooks
from haft.team.hooks import HookState
from haft.trust.findings import Kind, Severity
from haft.workspace.engine import Workspace


class Check(Struct, frozen=True):
    name: str
    message: str
    fix: str | None = None
    """None if all is well."""


def of_user(env: dict[str, str]) -> Iterator[Check]:
    if system.HAS_DAEMON:
        yield (socket := _socket(env))
        if not socket.fix:
            yield _daemon(env)
    if (registry := Registry(env)).stamp() or os.path.exists(registry.last_good):
        yield _repos(registry)


def of_clone(workspace: Workspace, python: str) -> Iterator[Check]:
    yield from (_hooks(workspace, python), _driver(workspace, python))
    if system.HAS_INOTIFY:
        yield _watches(workspace)
    yield from (_depth(workspace), _records(workspace))


def _socket(env: dict[str, str]) -> Check:
    directory = system.daemon_directory(env)
    try:
        control.prepare(env)
    except HaftError as error:
        is_ours = (
            os.path.isdir(directory) and not os.path.islink(directory) and os.stat(directory).st_uid == os.getuid()
        )
        return Check("socket", error.cause, f"{'chmod 700' if is_ours else 'rm -r'} {shlex.quote(directory)}")
    except OSError as error:
        return Check("socket", f"{directory} cannot be made: {error.strerror}", "unset XDG_RUNTIME_DIR")
    return Check("socket", f"only you can enter {directory}")


def _daemon(env: dict[str, str]) -> Check:
    if (status := control.status(env)) and status.build != build():
        fix = "systemctl --user restart haft" if status.is_managed else "haft daemon start"
        return Check("daemon", "it belongs to another installation of haft, so commands do without it", fix)
    if status:
        return Check("daemon", f"it is running (pid {status.pid})")
    if pid := control.holder(env):
        return Check("daemon", f"it does not answer (pid {pid})", "haft daemon start")
    if system.is_daemon_off(env):
        return Check("daemon", "HAFT_DAEMON has turned it off")
    return Check(
        "daemon", "it is not running; " + ("`haft daemon start` starts it" if "CI" in env else "a command starts it")
    )


def _repos(registry: Registry) -> Check:
    found = views.listing(registry, loaded := registry.load())
    if found.config_error:
        return Check("repos", found.config_error, f"$EDITOR {shlex.quote(registry.file)}")
    if troubled := sum(bool(row.failure or row.undelivered) for row in found.repos):
        return Check(
            "repos", f"{troubled} of {len(found.repos)} have a failed scan or an unsent notice", "haft repos list"
        )
    if not registry.is_scheduled() and not all(row.last_scan for row in found.repos):
        return Check("repos", "some have never been scanned, and no daemon is scanning", "haft daemon start")
    if overdue := sum(row.overdue for row in found.repos):
        fix = "haft repos scan" if registry.is_scheduled() else "haft daemon start"
        return Check("repos", f"{overdue} of {len(found.repos)} have missed their last two scans", fix)
    folder = os.path.dirname(loaded.settings.metrics)
    if folder and not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
        return Check("repos", f"the metrics cannot be written to {folder}", f"$EDITOR {shlex.quote(registry.file)}")
    return Check("repos", f"{len(found.repos)} registered")


def _hooks(workspace: Workspace, python: str) -> Check:
    wrong = [hook for hook in hooks.status(workspace.repo, python) if hook.state is not HookState.INSTALLED]
    if not wrong:
        return Check("hooks", "they are installed")
    state = {HookState.MANUAL: "to be added by hand"}.get(wrong[0].state, wrong[0].state)
    names = ", ".join(hook.name for hook in wrong if hook.state is wrong[0].state)
    return Check("hooks", f"{state}: {names}", "haft hooks install")


def _driver(workspace: Workspace, python: str) -> Check:
    if not driver.is_named(workspace.repo):
        return Check("merge driver", f"{layout.ATTRIBUTES} does not name it", "haft init")
    if not driver.is_registered(workspace.repo, python):
        return Check("merge driver", "this clone does not define it for this installation", "haft init")
    return Check("merge driver", "it is set up")


def _watches(workspace: Workspace) -> Check:
    needed = len({above for folder in set(map(parent, workspace.tree.files)) for above in lineage(folder)})
    limit, used = system.watch_limit(), system.watches_in_use()
    message = f"this work tree needs {needed} of the {limit} that you may have, and {used} are in use"
    # The daemon may be watching it already.
    if max(needed, used) < limit * 0.9:
        return Check("watch limit", message)
    return Check("watch limit", message, f"sudo sysctl fs.inotify.max_user_watches={max(2 * (used + needed), 524_288)}")


def _depth(workspace: Workspace) -> Check:
    if unknown := sum(finding.kind is Kind.BASELINE_UNKNOWN for finding in workspace.report.findings()):
        fix = "git fetch --unshallow" if workspace.repo.objects.shallow else "git log -p -- .haft >/dev/null"
        return Check("clone depth", f"it lacks the history that holds {count(unknown, 'baseline')}", fix)
    if workspace.repo.objects.shallow:
        return Check("clone depth", "it is shallow, so moves and authors may be unknown", "git fetch --unshallow")
    return Check("clone depth", "it has the whole history")


def _records(workspace: Workspace) -> Check:
    found = workspace.findings(workspace.report)
    if invalid := [each for each in found if each.kind is Kind.INVALID_RECORD and each.severity is Severity.ERROR]:
        more = f" (and {len(invalid) - 1} more)" if len(invalid) > 1 else ""
        return Check(
            "records",
            invalid[0].message + more,
            f"$EDITOR {shlex.quote(os.path.join(workspace.repo.root, invalid[0].path))}",
        )
    if workspace.repo.ignored([f"{layout.DECISIONS}/new.md"]):
        return Check(
            "records", "git ignores them, so nobody else gets them", f"git check-ignore -v {layout.DECISIONS}/new.md"
        )
    if provisional := [each for each in found if each.kind is Kind.BASELINE_PROVISIONAL]:
        return Check("records", provisional[0].message.rpartition(": ")[0], "haft baseline --all")
    return Check("records", f"{count(len(workspace.catalog.files), 'file')}, all readable")
