"""`haft doctor`."""

import sys
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import asdict

from haft.cli.command import command
from haft.cli.session import Answer, Session
from haft.daemon import health
from haft.daemon.health import Diagnosis
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.report import summary
from haft.trust.report import Watch
from haft.wording import count, inert

_IN_ORDER = "The set-up is in order"


class DiagnosisJson(Diagnosis, frozen=True, kw_only=True):
    ok: bool


class DoctorJson(Struct, frozen=True):
    ok: bool
    checks: list[DiagnosisJson]


@command("doctor", "haft doctor", warns=False)
def doctor(session: Session) -> Answer[DoctorJson]:
    """Check the daemon, the hooks, the clone and the records, and give the fix for whatever is wrong."""
    session.need_caller()
    terminal, env = session.terminal, session.request.env
    checks = list(health.of_user(env))
    verdict = _IN_ORDER
    if not session.root_if_any():
        checks.append(Diagnosis("repository", "this is no work tree, so there is no clone to check"))
    else:
        try:
            workspace = session.workspace()
            checks += [*health.of_clone(workspace, sys.executable), _watched(workspace.report.watch)]
            verdict = _verdict(workspace)
        except HaftError as error:
            checks.append(Diagnosis("repository", error.cause, error.hint))
    problems = sum(bool(check.fix) for check in checks)

    def text() -> Iterator[str]:
        for check in checks:
            mark = terminal.paint("PROBLEM", "red") if check.fix else terminal.paint("ok     ", "green")
            yield f"{mark}  {check.name:<12}  {inert(check.message)}"
            if check.fix:
                yield f"{'':<23}{terminal.paint(inert(check.fix), 'cyan')}"
        yield from ["", f"{count(problems, 'problem')}, each with its fix above" if problems else verdict]

    diagnoses = [DiagnosisJson(**asdict(check), ok=not check.fix) for check in checks]
    return Answer(lambda: DoctorJson(not problems, diagnoses), text)


def _watched(watch: Watch) -> Diagnosis:
    is_idle = not watch.watched and not watch.is_complete
    fix = "haft baseline ID  # once it is built" if watch.waits_only_for_code else "haft adopt  # or: haft bind ID PATH"
    return Diagnosis("decisions", summary.watched(watch), fix if is_idle else None)


def _verdict(workspace: Workspace) -> str:
    """The last line, if no check has failed."""
    report = workspace.report
    if not report.watched:
        return f"{_IN_ORDER}, but {summary.watched_with_hint(report.watch)}"
    if errors := summary.error_counts(workspace.findings(report)):
        return f"{_IN_ORDER}, but `haft check` fails: {', '.join(errors)}"
    return "All is well"
