"""`haft rule`."""

from collections.abc import Iterator
from itertools import groupby

import click
from click.shell_completion import CompletionItem
from msgspec import Struct
from msgspec.structs import asdict

from haft.actions import deciding, ruling
from haft.cli import advice, findings_text, recording, rule_text, violations_text
from haft.cli.command import Text, command, group, view
from haft.cli.results.rule import RuleJson, rule_json
from haft.cli.results.unwatched import UnwatchedJson, unwatched_json
from haft.cli.session import Answer, Session
from haft.engine.workspace import Workspace
from haft.findings.flat import FlatFinding, flatten
from haft.findings.kinds import Severity
from haft.queries import rules
from haft.queries.rules import Outcome, RuleState
from haft.records import layout
from haft.records.model import RuleKind, Subject
from haft.rules.sentences import sentence
from haft.trust.report import Report
from haft.wording import count, cut_line, inert

_ROWS_AROUND = 12


class AddedRuleJson(RuleJson, frozen=True):
    """A rule with what it finds now. `set_aside` counts the vendored, generated, example and fixture files left out."""

    path: str
    findings: list[FlatFinding]
    set_aside: int
    written: list[str]
    unwatched: list[UnwatchedJson]


class RulesJson(Struct, frozen=True):
    rules: list[RuleJson]


class RemovedRuleJson(Struct, frozen=True):
    id: str
    decision: str
    path: str
    written: list[str]
    unwatched: list[UnwatchedJson]


class _Kind(click.types.StringParamType):
    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem[str]]:
        words = (kind.replace("_", "-") for kind in RuleKind)
        return [CompletionItem(word) for word in words if word.startswith(incomplete)]


@command("add", "haft rule add 1a2b3c4d forbid-import requests --in src/ --except src/http/")
@click.argument("part", metavar="ID")
@click.argument("kind", type=_Kind(), metavar="KIND")
@click.argument("targets", nargs=-1, required=True, type=Text(may_be_blank=True), metavar="TARGET...")
@click.option("--in", "scope", multiple=True, metavar="PLACE", help="A file, directory or glob that it covers.")
@click.option("--except", "exceptions", multiple=True, metavar="PLACE", help="One that it leaves out.")
@click.option("--allow", multiple=True, type=Text(), metavar="TARGET", help="What is fine all the same.")
@click.option("--min", "minimum", type=Text(), metavar="X", help="The lowest value, or a dependency's lowest version.")
@click.option("--max", "maximum", type=Text(), metavar="X", help="The highest value.")
@click.option("--equals", multiple=True, type=Text(may_be_blank=True), metavar="X", help="A value that is right.")
@click.option("--hint", type=Text(), help="What to do instead. It is shown with each violation.")
@click.option("--dry-run", is_flag=True, help="Show what it finds, and write nothing.")
def add(
    session: Session,
    part: str,
    kind: str,
    targets: tuple[str, ...],
    scope: tuple[str, ...],
    exceptions: tuple[str, ...],
    allow: tuple[str, ...],
    minimum: str | None,
    maximum: str | None,
    equals: tuple[str, ...],
    hint: str | None,
    dry_run: bool,
) -> Answer[AddedRuleJson]:
    """Add a rule to a decision, and show what it finds now.

    KIND is forbid-import, forbid-call, forbid-text, forbid-pattern, forbid-dependency or forbid-path, any of those
    with require in place of forbid, require-value, or layers. Put -- before a TARGET that starts with a dash.
    """
    plan = recording.start(session, writing=not dry_run)
    workspace = plan.workspace
    workspace.settle(plan.now)
    case = workspace.cases[deciding.live_decision(workspace, part).id]
    given = {"": targets, "in": scope, "except": exceptions, "allow": allow, "equals": equals}
    given |= {key: (text,) for key, text in {"min": minimum, "max": maximum, "hint": hint}.items() if text}
    rule = ruling.draft(workspace, session.directory, case, kind, given)
    twin = ruling.twin_of(case.decision, rule)
    outcome, set_aside = rules.tried_alone(workspace, case, twin or rule)
    if case.implemented:
        ruling.refuse_empty(outcome)
    if twin:
        verb = "Already a rule of"
    elif dry_run:
        verb = "Would add a rule to"
    else:
        verb = "Added a rule to"
        ruling.add(plan, case.decision, [rule])
    name = findings_text.name(case.decision, session.terminal.columns - len(verb) - 2)
    lines = [f"{verb} {name}", *_what_it_finds(session, workspace, outcome, set_aside)]
    steps = []
    if plan.writes and any(finding.severity is Severity.ERROR for finding in outcome.findings):
        steps.append(("Fix it later:", advice.waive_command(case.decision.id)))
    result = AddedRuleJson(
        **asdict(rule_json(outcome)),
        path=outcome.rule.file or (plan.paths[-1] if plan.paths else case.decision.path),
        findings=flatten(outcome.findings),
        set_aside=set_aside,
        written=plan.paths,
        unwatched=unwatched_json(plan),
    )
    if dry_run:
        return Answer(lambda: result, lambda: lines)
    return recording.finish(session, plan, result, lines, *steps)


def _what_it_finds(session: Session, workspace: Workspace, outcome: Outcome, set_aside: int) -> Iterator[str]:
    terminal = session.terminal
    yield f"  {inert(sentence(outcome.rule))} ({inert(outcome.rule.id)})"
    verdict = {
        RuleState.HOLDS: "It holds.",
        RuleState.BROKEN: f"It is broken in {count(outcome.violations, 'place')}.",
    }.get(outcome.state, "It cannot be checked.")
    if outcome.rule.kind.subject is not Subject.PATH:
        verdict += f" haft looked at {count(outcome.looked_at, 'file')}."
    yield verdict
    if set_aside:
        files = count(set_aside, "file")
        yield f"  That leaves out {files} (vendored, generated, examples or test fixtures). To cover them, give --in."
    for name, number in rules.missed_below(workspace, outcome.rule).items():
        deeper = terminal.quoted(f"**/{name}")
        yield f"  {inert(name)} means only the top directory. {deeper} would take in {count(number, 'more file')}."
    if not workspace.cases[outcome.decision.id].implemented:
        yield "  The decision is not implemented yet, so what the rule finds is only a notice."
    shown = outcome.findings[: terminal.rows - _ROWS_AROUND]
    if shown:
        yield ""
    for finding in shown:
        yield violations_text.place_row(terminal, finding)
    if len(shown) < len(outcome.findings):
        yield "  " + cut_line(max(outcome.violations, len(outcome.findings)) - len(shown))


@view("list", "haft rule list")
@click.argument("part", required=False, metavar="[ID]")
def list_rules(session: Session, workspace: Workspace, report: Report, part: str | None) -> Answer[RulesJson]:
    """List the rules of one decision or of all the live ones, and say whether each holds."""
    if part is None:
        found, handle = rules.all_outcomes(workspace, report), "ID"
    else:
        name = workspace.catalog.find_decision(part).id
        found, handle = rules.outcomes(workspace, report, name), advice.handle(name)
    terminal = session.terminal

    def text() -> Iterator[str]:
        if not found:
            yield "No rules yet."
            yield from terminal.steps(("Add one:", f"haft rule add {handle} KIND TARGET"))
        for position, (decision, outcomes) in enumerate(groupby(found, lambda each: each.decision)):
            if position:
                yield ""
            yield terminal.paint(findings_text.name(decision, terminal.columns - 1), "bold")
            for outcome in outcomes:
                yield from rule_text.lines(terminal, outcome)
        if any(outcome.findings for outcome in found):
            yield from terminal.steps(("See where:", "haft check"))

    return Answer(lambda: RulesJson([rule_json(outcome) for outcome in found]), text)


@command("remove", 'haft rule remove rule-9f3a71c2 --reason "The client retries by itself now"')
@click.argument("part", metavar="RULE")
@click.option("--reason", required=True, type=Text(), help="Why. It stays in the decision's history.")
def remove(session: Session, part: str, reason: str) -> Answer[RemovedRuleJson]:
    """Take a rule away from its decision."""
    plan = recording.start(session)
    decision, rule = ruling.find(plan.workspace, part)
    ruling.remove(plan, decision, rule, reason)
    lines = [f"Removed a rule from {findings_text.name(decision, session.terminal.columns - 22)}"]
    lines.append(f"  {inert(sentence(rule))}")
    if layout.is_adr(decision.path) and not rule.file:
        lines.append("  haft never edits an ADR, so the rule's text stays there")
    result = RemovedRuleJson(rule.id, decision.id, decision.path, plan.paths, unwatched_json(plan))
    return recording.finish(session, plan, result, lines)


rule = group(
    "rule",
    "Say what would break a decision, so that haft can tell when it happens.",
    "haft rule list",
    add,
    list_rules,
    remove,
)
