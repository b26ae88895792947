"""`haft frame`, `haft explore`, `haft compare`, `haft reopen` and `haft note`."""

import click
from msgspec import Struct

from haft.actions import deciding
from haft.cli import advice, findings_text, recording
from haft.cli.command import Text, command
from haft.cli.commands import recall
from haft.cli.session import Answer, Session
from haft.cli.terminal import clip
from haft.errors import HaftError
from haft.reasoning import cycle, pareto
from haft.reasoning.cycle import Problem
from haft.recall import search
from haft.records import layout
from haft.wording import count, one_line

_RELATED = 5
_criterion = click.option(
    "--criterion",
    "criteria",
    multiple=True,
    type=Text(),
    metavar="NAME:min|max",
    help="What variants will be compared on.",
)


class FramedJson(Struct, frozen=True):
    id: str
    path: str
    related: list[recall.RecalledJson]
    written: list[str]


class ExploredJson(Struct, frozen=True):
    id: str
    path: str
    problem: str
    variants: list[str]
    written: list[str]


class ComparisonJson(Struct, frozen=True):
    """The scores are by variant and criterion. Each dominated variant comes with one that beats it."""

    id: str
    path: str
    scores: dict[str, dict[str, float]]
    front: list[str]
    dominated: dict[str, str]
    written: list[str]


class CriteriaJson(Struct, frozen=True):
    """For --criterion."""

    id: str
    path: str
    criteria: list[str]
    written: list[str]


class ReopenedJson(Struct, frozen=True):
    id: str
    path: str
    decision: str
    written: list[str]


class NotedJson(Struct, frozen=True):
    id: str
    path: str
    written: list[str]


@command(
    "frame",
    'haft frame "Quotes are slow" --signal "P95 is 900 ms" --acceptance "P95 under 100 ms" --criterion latency:min',
)
@click.argument("title", type=Text())
@click.option("--signal", type=Text(), help="What was observed.")
@click.option("--constraint", "constraints", multiple=True, type=Text(), help="What any answer has to respect.")
@click.option("--acceptance", multiple=True, type=Text(), help="How one will know that it is solved.")
@_criterion
def frame(
    session: Session,
    title: str,
    signal: str | None,
    constraints: tuple[str, ...],
    acceptance: tuple[str, ...],
    criteria: tuple[str, ...],
) -> Answer[FramedJson]:
    """Record a problem, and show the decisions that bear on it, also from your other repositories."""
    stated = list(map(str, pareto.criteria(criteria)))
    text = " ".join([title, signal or "", *constraints, *acceptance])
    related = search.recall(session.host, session.request.env, session.root_if_any(), text, _RELATED, None)
    plan = recording.start(session)
    sections = {"Signal": [signal.strip()] if signal else [], "Constraints": constraints, "Acceptance": acceptance}
    problem = cycle.frame(plan, title.strip(), {**sections}, {"criteria": stated})
    lines = [f"Framed {findings_text.name(problem, session.terminal.columns - 8)}"]
    if not acceptance:
        lines.append("  It has no --acceptance, so nothing will say whether it was solved")
    if related:
        lines += ["", "Decided before:", *recall.lines(session.terminal, related)]
    result = FramedJson(problem.id, problem.path, recall.recalled_json(related), plan.paths)
    return recording.finish(session, plan, result, lines, _explore_step(problem.id))


def _explore_step(problem: str) -> tuple[str, str]:
    return "Next:", f'haft explore {advice.handle(problem)} --variant "NAME" "ITS WEAKEST LINK"'


@command(
    "explore",
    'haft explore 1a2b3c4d --variant Redis "One more service" --variant "In process" "Workers warm up alone"',
)
@click.argument("part", metavar="PROBLEM")
@click.option(
    "--variant",
    "variants",
    multiple=True,
    required=True,
    nargs=2,
    type=Text(),
    metavar="NAME WEAKEST_LINK",
    help="A way to solve it, and what is most likely to break that.",
)
def explore(session: Session, part: str, variants: tuple[tuple[str, str], ...]) -> Answer[ExploredJson]:
    """Record variants for a problem, each with its weakest link."""
    plan = recording.start(session)
    problem = Problem.named(plan.workspace, part)
    new = [(one_line(name), one_line(link)) for name, link in variants]
    record = cycle.explore(plan, problem, new)
    names = [*problem.variants, *(name for name, _ in new)]
    handle = advice.handle(problem.record.id)
    lines = [f"{findings_text.name(problem.record, session.terminal.columns - 20)} has {count(len(names), 'variant')}"]
    how = "--score VARIANT CRITERION NUMBER" if problem.criteria else "--criterion NAME:min"
    if len(names) > 1:
        step = ("Next:", f"haft compare {handle} {how}")
    else:
        step = ("One more:", f'haft explore {handle} --variant "..." "..."')
    result = ExploredJson(record.id, record.path, problem.record.id, names, plan.paths)
    return recording.finish(session, plan, result, lines, step)


@command(
    "compare",
    "haft compare 1a2b3c4d --criterion latency:min\nhaft compare 1a2b3c4d --score Redis lat 4 --score proc lat 1",
)
@click.argument("part", metavar="PROBLEM")
@_criterion
@click.option(
    "--score", "given", multiple=True, nargs=3, metavar="VARIANT CRITERION NUMBER", help="One cell of the table."
)
def compare(
    session: Session, part: str, criteria: tuple[str, ...], given: tuple[tuple[str, str, str], ...]
) -> Answer[ComparisonJson | CriteriaJson]:
    """Score every variant on the criteria stated beforehand, and show the Pareto front.

    With no option it shows the last comparison.
    """
    if criteria and given:
        raise HaftError("criteria are stated before any score is given", "Run the command with --criterion alone first")
    plan = recording.start(session, writing=bool(criteria or given))
    problem = Problem.named(plan.workspace, part)
    handle = advice.handle(problem.record.id)
    if criteria:
        stated = pareto.criteria(criteria)
        record = cycle.state_criteria(plan, problem, stated)
        listed = CriteriaJson(record.id, record.path, list(map(str, stated)), plan.paths)
        step = ("Next:", f"haft compare {handle} --score VARIANT CRITERION NUMBER")
        return recording.finish(session, plan, listed, [f"Stated {count(len(stated), 'criterion', 'criteria')}"], step)
    if not problem.criteria:
        raise HaftError("no criteria have been stated", f"Run `haft compare {handle} --criterion NAME:min` first")
    if len(problem.variants) < 2:
        raise HaftError("a comparison needs two variants", f"Add some with `haft explore {handle}`")
    scores = problem.table(given) if given else problem.scores or problem.table(())
    record = cycle.compare(plan, problem, scores) if given else problem.comparisons[-1].record
    beaten, terminal = pareto.dominated(problem.criteria, scores), session.terminal
    rows = [["", *(clip(str(each), 24) for each in problem.criteria), ""]]
    for name, row in scores.items():
        fate = f"beaten by {clip(beaten[name], 30)}" if name in beaten else terminal.paint("on the front", "green")
        rows.append([clip(name, 30), *(str(row[each.name]) for each in problem.criteria), fate])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in rows]
    table = {name: {on: float(value) for on, value in row.items()} for name, row in scores.items()}
    front = [name for name in scores if name not in beaten]
    result = ComparisonJson(record.id, record.path, table, front, beaten, plan.paths)
    return recording.finish(
        session, plan, result, lines, ("Choose:", f'haft decide "..." --problem {handle} --variant NAME')
    )


@command("reopen", 'haft reopen 1a2b3c4d --reason "P95 is still 400 ms"')
@click.argument("part", metavar="ID")
@click.option("--reason", required=True, type=Text(), help="What went wrong.")
def reopen(session: Session, part: str, reason: str) -> Answer[ReopenedJson]:
    """Frame a new problem from a decision that did not work out. It stays live until it is superseded."""
    plan = recording.start(session)
    decision = deciding.live_decision(plan.workspace, part)
    problem = cycle.reopen(plan, decision, reason.strip())
    lines = [f"Framed {findings_text.name(problem, session.terminal.columns - 8)}"]
    result = ReopenedJson(problem.id, problem.path, decision.id, plan.paths)
    return recording.finish(session, plan, result, lines, _explore_step(problem.id))


@command("note", 'haft note "Prices are rounded half to even"')
@click.argument("title", type=Text())
@click.option("--reason", type=Text(), help="Why.")
def note(session: Session, title: str, reason: str | None) -> Answer[NotedJson]:
    """Record a small decision in one line. `recall` finds it, and nothing watches it."""
    plan = recording.start(session)
    record = plan.add_record(layout.NOTES, layout.new_id("note", plan.now, title), {}, title.strip(), reason or "")
    lines = [f"Noted {findings_text.name(record, session.terminal.columns - 7)}"]
    return recording.finish(session, plan, NotedJson(record.id, record.path, plan.paths), lines)
