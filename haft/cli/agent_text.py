"""What a coding agent is told before and after it edits a file."""

from collections.abc import Iterator, Sequence

from haft.cli import advice, decision_text, findings_text
from haft.cli.terminal import Terminal, clip
from haft.drift.bindings import parse
from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.queries import record_text, why
from haft.queries.incoming import Incoming
from haft.records.markdown import gist
from haft.report import summary
from haft.wording import and_more, count
lazy from haft.rules.sentences import sentence

_DECISIONS_NAMED = 4
_RULES_NAMED = 3
_VIOLATIONS_NAMED = 5


def governing(terminal: Terminal, workspace: Workspace, path: str) -> Iterator[str]:
    arrivals = workspace.view(Incoming).at(workspace.report.at)
    found = why.with_rules(
        workspace, workspace.report, path, [arrival.assessment.case for arrival in arrivals.values()]
    )
    if found:
        yield f"haft: {terminal.path(path)} is governed by {count(len(found), 'decision')}. Say if you break one."
    for decision, bindings, outcomes in found[:_DECISIONS_NAMED]:
        line = f"- {findings_text.name(decision, 100)}"
        if bindings and (symbol := parse(bindings[0]).among(workspace.tree.within).symbol):
            line += f" [{clip(symbol, 40)}]"
        if arrival := arrivals.get(decision.id):
            line += f" [{decision_text.origin(arrival)}]"
        if reason := clip(gist(record_text.body(workspace, decision, arrival)), 160):
            line += f": {reason}"
        if decision.reversal_conditions:
            line += f" Undo it if: {clip(decision.reversal_conditions[0], 120)}"
        yield line
        for rule in (outcome.rule for outcome in outcomes[:_RULES_NAMED]):
            yield f"  Rule: {clip(sentence(rule), 200)}. {clip(rule.hint, 160)}".rstrip()
    if len(found) > _DECISIONS_NAMED:
        yield f"- {and_more(len(found) - _DECISIONS_NAMED)}: haft why {terminal.words([path])} --all"


def violated(workspace: Workspace, found: Sequence[Finding]) -> Iterator[str]:
    if not found:
        return
    yield f"haft: {' and '.join(summary.violation_counts(found))}."
    for finding in found[:_VIOLATIONS_NAMED]:
        owner = findings_text.name(workspace.catalog.decisions[finding.decision or ""], 100)
        line = f"- {finding.kind.row.label} {clip(finding.sentence, 300)}. Decision: {owner}."
        yield f"{line} {clip(summary.hint(finding), 160)}".rstrip()
    if len(found) > _VIOLATIONS_NAMED:
        yield f"- {and_more(len(found) - _VIOLATIONS_NAMED)}: haft check"
    yield "Fix the code. `haft accept` does not clear this. If the decision is wrong, tell the user."


def drifted(terminal: Terminal, workspace: Workspace, path: str) -> Iterator[str]:
    cases = (workspace.cases[name] for name in sorted(workspace.catalog.index.above(path)))
    if owners := [
        case.decision for case in cases if any(each.is_drift and each.path == path for each in case.findings)
    ]:
        yield f"haft: {terminal.path(path)} now differs from the baseline of {count(len(owners), 'decision')}."
        yield from findings_text.owner_lines(terminal, owners, _DECISIONS_NAMED, "- ")
        yield f"When you are done, read `haft diff`. Only if they still hold: {advice.accept_command(terminal, [path])}"
