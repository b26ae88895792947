"""The commands that haft suggests, ready to be pasted."""

from collections.abc import Sequence
lazy import shlex

from haft.cli.terminal import Terminal
from haft.drift.subjects import found_in, spelled
from haft.findings.details import Abandoned
from haft.findings.finding import Finding
from haft.findings.kinds import DRIFT, FROM_RULES, Kind, Severity
from haft.records.layout import short_id
from haft.trust.report import Watch
from haft.wording import inert

FIRST_STEP = ("Record one:", 'haft decide "Why it is so" --file PATH --implemented')
_PATHS_IN_COMMAND = 60
_FEW = 3
_EXPIRED = frozenset({Kind.DECISION_EXPIRED, Kind.EVIDENCE_EXPIRED})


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


def next_steps(terminal: Terminal, found: Sequence[Finding], *, is_shown: bool = False) -> list[tuple[str, str]]:
    """What to run about the most pressing findings. `is_shown` is whether their decision has just been shown."""
    steps = violation_steps(terminal, found, is_shown=is_shown)
    if drifted := list(dict.fromkeys(each.path for each in found if each.kind in DRIFT and each.is_drift)):
        steps += [
            ("See the drift:" if steps else "See why:", "haft diff"),
            ("Still true?", accept_command(terminal, drifted)),
        ]
    causes = [finding for finding in found if not finding.caused_by and finding.kind not in FROM_RULES]
    if sum(finding.kind in _EXPIRED for finding in causes) > _FEW:
        steps.append(("Not now?", 'haft waive --expired --until DATE --reason "..."'))
    pressing = (
        each for each in causes if each.severity is Severity.ERROR or each.kind not in {Kind.UNMATCHED_BINDING, *DRIFT}
    )
    if not steps and (first := next(pressing, None)):
        steps.append(("Next:", actions(terminal, first)[0]))
    return steps


def violation_steps(terminal: Terminal, found: Sequence[Finding], *, is_shown: bool = False) -> list[tuple[str, str]]:
    """The usual way out is to fix the code, which takes no command."""
    violations = (finding for finding in found if finding.kind in FROM_RULES and finding.is_violation)
    first = min(violations, key=Finding.order, default=None)
    if not first:
        return []
    decision = handle(first.decision or "")
    waive = "Fix it later:", waive_command(first.decision or "")
    if first.violated and first.violated.moved_to:
        return [("Correct the rule:", f"$EDITOR {terminal.words([first.violated.written_at[0]])}")]
    if not is_shown:
        return [("Read why:" if first.kind is Kind.BROKEN else "See the rule:", f"haft show {decision}"), waive]
    if first.kind is Kind.BROKEN:
        return [waive, ("No longer true?", f'haft deprecate {decision} --reason "..."')]
    return [waive, ("Or remove it:", f'haft rule remove {_rule(first)} --reason "..."')]


def waive_command(decision: str, until: str = "DATE") -> str:
    return f'haft waive {handle(decision)} --broken --until {until} --reason "..."'


def summary_steps(terminal: Terminal, found: Sequence[Finding], watch: Watch) -> list[tuple[str, str]]:
    """What ends a summary. Blind spots get no step, since their line names its own command."""
    steps = next_steps(terminal, [finding for finding in found if finding.kind is not Kind.BLIND_SPOT])
    if watch.watched and steps:
        return steps
    return steps + watch_steps(watch)


def watch_steps(watch: Watch) -> list[tuple[str, str]]:
    """How to have the decisions watched that are not."""
    if not watch.live:
        return [FIRST_STEP]
    if watch.is_complete:
        return []
    if not watch.watched:
        return binding_steps(watch)
    return [("Not watched:", "haft list --state unwatched")]


def binding_steps(watch: Watch) -> list[tuple[str, str]]:
    steps = (
        [] if watch.waits_only_for_code else [("Find their code:", "haft adopt"), ("Or name it:", "haft bind ID PATH")]
    )
    if watch.unbuilt:
        steps.append(("Once built:", "haft baseline ID"))
    return steps


def actions(terminal: Terminal, finding: Finding) -> list[str]:
    """The commands that are open for a finding, the likeliest first."""
    words = {
        "path": terminal.words([finding.path]),
        "binding": terminal.words([binding_of(finding)]),
        "decision": handle(finding.decision or ""),
        "successor": _successor(finding),
        "evidence": handle(finding.evidence or ""),
        "rule": _rule(finding),
        "claim": shlex.quote(inert(finding.claim or "")),
    }
    return [command.format_map(words) for command in finding.kind.row.commands]


def _rule(finding: Finding) -> str:
    return shlex.quote(inert(finding.violated.rule if finding.violated else ""))


def _successor(finding: Finding) -> str:
    details = finding.details
    return handle(details.successor) if isinstance(details, Abandoned) and details.successor else "ID"


def binding_of(finding: Finding) -> str:
    if isinstance(finding.details, Abandoned):
        return finding.details.binding
    return spelled(found_in(finding))
