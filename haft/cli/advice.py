"""The commands that haft suggests, ready to be pasted."""

import shlex
from collections.abc import Sequence

from haft.cli.terminal import Terminal
from haft.drift.subjects import found_in, spelled
from haft.records.layout import short_id
from haft.report.wording import inert
from haft.trust.findings import DRIFT, Finding, Kind, Severity

FIRST_STEP = ("Record one:", 'haft decide "Why it is so" --file PATH --implemented')
FETCH = "git fetch --unshallow"
_PATHS_IN_COMMAND = 60
_FEW = 3


def handle(record_id: str) -> str:
    """An id as an argument for a command that the user may paste."""
    return shlex.quote(inert(short_id(record_id)))


def commit_step(terminal: Terminal, uncommitted: Sequence[str]) -> tuple[str, str]:
    if len(uncommitted) <= 2:
        return "Not committed:", f"git add {terminal.words(uncommitted)}"
    roots = sorted({path.partition("/")[0] for path in uncommitted})
    return f"{len(uncommitted)} not committed:", f"git add {terminal.words(roots)}"


def accept_command(terminal: Terminal, paths: Sequence[str]) -> str:
    words = terminal.words(paths[:_PATHS_IN_COMMAND])
    return f'haft accept {words if len(words) <= _PATHS_IN_COMMAND else "PATH"} --reason "..."'


def next_steps(terminal: Terminal, found: Sequence[Finding]) -> list[tuple[str, str]]:
    """What to run about the most pressing findings."""
    steps = []
    if drifted := list(dict.fromkeys(finding.path for finding in found if finding.is_drift)):
        steps += [("See why:", "haft diff"), ("Still true?", accept_command(terminal, drifted))]
    causes = [finding for finding in found if not finding.caused_by]
    if sum(finding.kind in {Kind.DECISION_EXPIRED, Kind.EVIDENCE_EXPIRED} for finding in causes) > _FEW:
        steps.append(("Not now?", 'haft waive --expired --until DATE --reason "..."'))
    pressing = (
        each for each in causes if each.severity is Severity.ERROR or each.kind not in {Kind.UNMATCHED_BINDING, *DRIFT}
    )
    if not steps and (first := next(pressing, None)):
        steps.append(("Next:", actions(terminal, first)[0]))
    return steps


def actions(terminal: Terminal, finding: Finding) -> list[str]:
    """The commands that are open for a finding, the likeliest first."""
    path, decision, why = terminal.words([finding.path]), handle(finding.decision or ""), '--reason "..."'
    retire = [f"haft supersede {decision} --by ID {why}", f"haft deprecate {decision} {why}"]
    match finding.kind:
        case Kind.MODIFIED | Kind.ADDED | Kind.FILE_MISSING | Kind.SYMBOL_MISSING:
            return [f"haft diff {path}", f"haft accept {path} {why}"]
        case Kind.UNMATCHED_BINDING:
            return [f"haft unbind {decision} {terminal.words([binding_of(finding)])}"]
        case Kind.BASELINE_UNKNOWN:
            return [
                FETCH,
                "git log -p -- .haft .quint .forgeplan >/dev/null  # in a partial clone",
                f"haft accept {decision} {why}",
            ]
        case Kind.BASELINE_PROVISIONAL:
            return ["haft baseline --all"]
        case Kind.INVALID_RECORD:
            return [f"$EDITOR {path}"]
        case Kind.DECISION_EXPIRED | Kind.DECISION_EXPIRING:
            return [f"haft renew {decision} {why}", f"haft waive {decision} --until DATE {why}", *retire]
        case Kind.EVIDENCE_EXPIRED | Kind.EVIDENCE_EXPIRING:
            item = handle(finding.evidence or "")
            return [f"haft renew {item} --verdict VERDICT", f"haft waive {item} --until DATE {why}"]
        case Kind.CLAIM_OVERDUE:
            claim = f"{decision} --claim {shlex.quote(inert(finding.claim or ''))}"
            return [f"haft measure {claim} --verdict VERDICT", f"haft waive {claim} --until DATE {why}"]
        case Kind.LOW_TRUST:
            return [f"haft score {decision}", f"haft reopen {decision} {why}", *retire]
        case Kind.GATE_MISSING:
            return [f"haft gate {decision} --draft", f"haft gate --template >> {path}"]
        case Kind.BLIND_SPOT:
            return [f"haft measure {decision} --verdict VERDICT"]


def binding_of(finding: Finding) -> str:
    return spelled(found_in(finding))
