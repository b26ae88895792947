"""`haft why`."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import click
from msgspec import Struct
from msgspec.structs import astuple

from haft.cli import advice, decision_text, findings_text
from haft.cli.command import view
from haft.cli.results.decision import DecisionJson, decision_json
from haft.cli.results.rule import RuleJson, rule_json
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal, clip
from haft.engine.workspace import Workspace
from haft.git.paths import is_within
from haft.queries import record_text
from haft.queries.incoming import Incoming
from haft.queries.rules import Outcome
from haft.queries.targets import repository_path, with_quotes
from haft.queries.why import Governing, with_rules
from haft.records.markdown import gist
from haft.trust.lifecycle import Assessment
from haft.trust.report import Report
from haft.wording import and_more, count, cut_line, inert
lazy from haft.rules.sentences import sentence

_RULES_NAMED = 5


class GoverningDecisionJson(DecisionJson, frozen=True):
    """A decision, with those of the given paths that it governs."""

    governs: list[str]
    reversal_conditions: Sequence[str]


class WhyJson(Struct, frozen=True):
    """`rules` are those that apply to any of the paths."""

    decisions: list[GoverningDecisionJson]
    rules: list[RuleJson]


@view("why", "haft why src/cache.py", reads_refs=True)
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--all", "show_all", is_flag=True, help="List every decision, past one screen.")
def why(
    session: Session, workspace: Workspace, report: Report, paths: tuple[str, ...], show_all: bool
) -> Answer[WhyJson]:
    """Show the live decisions and the rules that govern a file or directory, incoming decisions too."""
    terminal = session.terminal
    asked = [with_quotes(workspace, repository_path(workspace.repo.root, session.directory, path)) for path in paths]
    arrivals = workspace.view(Incoming).at(report.at)
    elsewhere = [arrival.assessment.case for arrival in arrivals.values()]
    by_path = {path: with_rules(workspace, report, path, elsewhere) for path in asked}

    def assessment(name: str) -> Assessment:
        return report.assessments.get(name) or arrivals[name].assessment

    def result() -> WhyJson:
        governed: dict[str, list[str]] = {}
        rules: dict[tuple[str, int, str], RuleJson] = {}
        for path, decisions in by_path.items():
            for decision, _, outcomes in decisions:
                governed.setdefault(decision.id, []).append(path)
                rules |= {(decision.id, each.rule.line, each.rule.id): rule_json(each) for each in outcomes}
        decisions_json = [governing_json(name, governed[name]) for name in sorted(governed)]
        return WhyJson(decisions_json, [rules[key] for key in sorted(rules)])

    def governing_json(name: str, governs: list[str]) -> GoverningDecisionJson:
        assessed = assessment(name)
        decision = decision_json(assessed, arrivals.get(name))
        fields: tuple[Any, ...] = (*astuple(decision), governs, assessed.case.decision.reversal_conditions)
        return GoverningDecisionJson(*fields)

    def describe(governing: Governing, path: str, *, with_reason: bool) -> Iterator[str]:
        decision, bindings, outcomes = governing
        width = terminal.columns - 12
        through = "" if path in bindings or not bindings else f"  via {terminal.path(bindings[0])}"
        if arrival := arrivals.get(decision.id):
            through += f"  ({decision_text.origin(arrival)})"
        elif not assessment(decision.id).case.watched:
            through += "  (not watched)"
        title = findings_text.name(decision, max(width - len(through), 40))
        yield f"  {decision_text.state(terminal, assessment(decision.id), 8)} {title}{through}"
        if with_reason and (reason := gist(record_text.body(workspace, decision, arrival))):
            yield " " * 11 + clip(reason, width)
        most = len(outcomes) if show_all else _RULES_NAMED
        for outcome in outcomes[:most]:
            yield from _rule_lines(terminal, outcome, path)
        if len(outcomes) > most:
            yield " " * 11 + cut_line(len(outcomes) - most, "add --all", "rule")
        yield from decision_text.reversal(terminal, decision, " " * 11, 3 if with_reason else 1)

    def text() -> Iterator[str]:
        room = 1 << 30 if show_all else max((terminal.rows - 2) // len(by_path) - 2, 1)
        for path, decisions in by_path.items():
            shown = terminal.path(path or ".")
            if not decisions:
                yield f"No decision governs {shown}"
                continue
            yield terminal.paint(f"{shown} is governed by {count(len(decisions), 'decision')}", "bold")
            # The line on which each decision would end, with no reasons.
            ends = list(accumulate(1 + min(len(each.rules), _RULES_NAMED) for each in decisions))
            fitting = decisions[: max(bisect_right(ends, room), 1)]
            for governing in fitting:
                yield from describe(governing, path, with_reason=ends[-1] + len(decisions) <= room)
            if len(decisions) > len(fitting):
                yield "  " + cut_line(len(decisions) - len(fitting), "add --all")
        first = next((decisions[0][0] for decisions in by_path.values() if decisions), None)
        record = ("Record one:", f'haft decide "..." --file {terminal.words([asked[0] or "."])}')
        yield from terminal.steps(("Read more:", f"haft show {advice.handle(first.id)}") if first else record)

    return Answer(result, text)


def _rule_lines(terminal: Terminal, outcome: Outcome, path: str) -> Iterator[str]:
    """A rule that is broken elsewhere is no concern of whoever edits this file."""
    yield f"{' ' * 11}{terminal.paint('Rule:', 'yellow')} {inert(sentence(outcome.rule))}"
    if here := [finding for finding in outcome.findings if is_within(finding.path, path)]:
        first = here[0]
        label = terminal.paint(first.kind.row.label, "red") if first.is_violation else first.kind.row.label.lower()
        more = f" ({and_more(len(here) - 1)})" if len(here) > 1 else ""
        yield f"{' ' * 17}{label} {terminal.path(first.path)}:{first.line} {inert(first.message)}{more}"
    if outcome.rule.hint:
        yield " " * 17 + inert(outcome.rule.hint)
