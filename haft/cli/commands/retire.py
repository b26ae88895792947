"""`haft supersede` and `haft deprecate`."""

from collections.abc import Sequence

import click
from msgspec import Struct

from haft.actions import deciding, refreshing
from haft.actions.plan import Plan
from haft.catalog.left_behind import left_behind
from haft.cli import advice, findings_text, recording
from haft.cli.command import Text, command
from haft.cli.results.refreshed import RefreshedJson
from haft.cli.results.rule import RuleJson, rule_json
from haft.cli.results.unwatched import UnwatchedJson, unwatched_json
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal
from haft.engine.workspace import Workspace
from haft.queries.rules import Outcome, RuleState
from haft.records import layout
from haft.records.model import Decision, Document
from haft.rules.sentences import sentence
from haft.wording import count, cut_line, inert, listed
lazy from haft.actions.adr import retiring

_PLACES_NAMED = 3


class StatusLineJson(Struct, frozen=True):
    """A line to change in a retired ADR. With no `old` text, it is to be added, and then has that line number."""

    decision: str
    path: str
    line: int
    old: str | None
    new: str


class DeprecatedJson(RefreshedJson, frozen=True):
    """With the lines that would tell the readers of the ADRs among them."""

    status_lines: list[StatusLineJson]


class SupersededJson(DeprecatedJson, frozen=True):
    """With the bindings that the successor takes over, the code that nothing watches now, and the rules that end."""

    taken_over: list[str]
    unwatched_code: list[str]
    unwatched: list[UnwatchedJson]
    rules: list[RuleJson]


@command("supersede", 'haft supersede 1a2b3c4d --by 77e0c1d2 --reason "The cache moved into the process"')
@click.argument("part", metavar="ID")
@click.option("--by", "successor", required=True, metavar="ID", help="The decision that replaces it.")
@click.option("--reason", required=True, type=Text(), help="Why.")
def supersede(session: Session, part: str, successor: str, reason: str) -> Answer[SupersededJson]:
    """Retire a decision in favour of another. That one stands in for it as a dependency.

    A successor with no bindings takes over the old ones, with their baseline and any drift.
    """
    plan = recording.start(session)
    old, new = (deciding.live_decision(plan.workspace, each) for each in (part, successor))
    record = refreshing.supersede(plan, old, new, reason)
    width = session.terminal.columns - 12
    lines = [f"Superseded {findings_text.name(old, width)}", f"        by {findings_text.name(new, width)}"]
    workspace, terminal = plan.workspace, session.terminal
    taken = list(old.written_bindings) if refreshing.takes_over(old, new) else []
    left = [] if taken else _left_behind(workspace, old)
    steps = []
    if taken:
        lines.append(f"It takes over {count(len(taken), 'binding')}: {_some(terminal, taken)}")
    if taken and (comparison := workspace.comparisons.get(old.id)):
        if not workspace.cases[new.id].implemented:
            lines.append("  It has their baseline too, and so counts as implemented")
        if comparison.has_errors:
            lines.append("  Their drift stays until it is accepted")
            steps.append(("See it:", f"haft diff {advice.handle(new.id)}"))
    if left:
        lines.append(f"Nothing watches {_some(terminal, left)} now")
        steps.append(("If it governs that:", f"haft bind {advice.handle(new.id)} {terminal.words(left[:1])}"))
    lines += _rules_that_end(terminal, [old])
    if old.rules:
        steps.append(("If one still holds:", f"haft rule add {advice.handle(new.id)} KIND TARGET"))
    ended = [rule_json(Outcome(old, rule, RuleState.OFF)) for rule in old.rules]
    changes = _status_lines(plan, [old], new)
    lines += _status_text(terminal, changes)
    unwatched = unwatched_json(plan)
    result = SupersededJson(record.id, record.path, [old.id], plan.paths, changes, taken, left, unwatched, ended)
    return recording.finish(session, plan, result, lines, *steps)


def _status_lines(plan: Plan, retired: Sequence[Decision], successor: Decision | None) -> list[StatusLineJson]:
    adrs = [decision for decision in retired if layout.is_adr(decision.path)]
    if not adrs:
        return []
    return [StatusLineJson(*each) for each in retiring.status_lines(plan.workspace, adrs, successor, plan.now)]


def _status_text(terminal: Terminal, changes: Sequence[StatusLineJson]) -> list[str]:
    if not changes:
        return []
    shown = changes[: terminal.rows // 4]
    lines = ["haft edits no ADR. To tell its readers:"]
    for change in shown:
        place = f"{terminal.path(change.path)}:{change.line}"
        lines.append(f"  at {place}, add" if change.old is None else f"  change {place} to")
        lines.append(f"    {inert(change.new)}")
    if len(shown) < len(changes):
        lines.append("  " + cut_line(len(changes) - len(shown)))
    return lines


def _rules_that_end(terminal: Terminal, decisions: Sequence[Decision]) -> list[str]:
    rules = [rule for decision in decisions for rule in decision.rules]
    if not rules:
        return []
    shown = rules[: terminal.rows // 2]
    lines = [f"That switches off {count(len(rules), 'rule')}:"]
    lines += [f"  {inert(sentence(rule))} ({inert(rule.id)})" for rule in shown]
    if len(shown) < len(rules):
        lines.append("  " + cut_line(len(rules) - len(shown)))
    return lines


def _left_behind(workspace: Workspace, old: Decision) -> list[str]:
    if not workspace.cases[old.id].watched:
        return []
    left, _ = left_behind(workspace.catalog, workspace.tree, old)
    return [place for each in left for place in each.places]


def _some(terminal: Terminal, places: Sequence[str]) -> str:
    return listed([terminal.path(place) for place in places], _PLACES_NAMED)


@command("deprecate", 'haft deprecate 1a2b3c4d --reason "We no longer serve quotes"')
@click.argument("parts", nargs=-1, required=True, metavar="ID...")
@click.option("--reason", required=True, type=Text(), help="Why.")
def deprecate(session: Session, parts: tuple[str, ...], reason: str) -> Answer[DeprecatedJson]:
    """Retire decisions, drop problems, or withdraw evidence that was a mistake. All stay visible."""
    plan = recording.start(session)
    workspace, terminal = plan.workspace, session.terminal
    named = map(workspace.catalog.find_record, parts)
    targets = {
        each.id: each if isinstance(each, Document) else refreshing.live_target(workspace, each.id) for each in named
    }
    record = refreshing.deprecate(plan, list(targets.values()), reason)
    lines = [f"Deprecated {count(len(targets), 'record')}"]
    lines += findings_text.owner_lines(terminal, list(targets.values()), terminal.rows - 6, indent="  ")
    decisions = [name for name, target in targets.items() if isinstance(target, Decision)]
    dependents = {
        each for name in decisions for each in workspace.report.dependencies.dependents(name)
    } - targets.keys()
    if left := [place for name in decisions for place in _left_behind(workspace, workspace.catalog.decisions[name])]:
        lines.append(f"Nothing watches {_some(terminal, left)} now")
    lines += _rules_that_end(terminal, [workspace.catalog.decisions[name] for name in decisions])
    steps = []
    if dependents:
        lines.append(f"That leaves {count(len(dependents), 'live decision')} with a dependency to remove")
        steps.append(("See which:", "haft check"))
    changes = _status_lines(plan, [workspace.catalog.decisions[name] for name in decisions], None)
    lines += _status_text(terminal, changes)
    result = DeprecatedJson(record.id, record.path, list(targets), plan.paths, changes)
    return recording.finish(session, plan, result, lines, *steps)
