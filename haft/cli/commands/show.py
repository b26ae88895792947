"""`haft show`."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence

import click
from msgspec.structs import asdict

from haft.checks.drift import DriftCheck
from haft.cli import advice, decision_text, findings_text, timeline, watch_text
from haft.cli.command import view
from haft.cli.results.breakdown import EvidenceJson, breakdown_json, evidence_json
from haft.cli.results.decision import decision_json
from haft.cli.results.rule import rule_json
from haft.cli.results.shown import (
    EventJson,
    Shown,
    ShownAnnexJson,
    ShownDecisionJson,
    ShownDocumentJson,
    ShownEvidenceJson,
    ShownGateJson,
    ShownIncomingJson,
    ShownOther,
    ShownProblemJson,
    ShownRefreshJson,
)
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal, clip, inert_lines
from haft.drift.compare import Source
from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.findings.flat import flatten
from haft.queries import explain, record_text, rules
from haft.queries.incoming import Arrival, Incoming
from haft.queries.problems import open_problems
from haft.records import dates
from haft.records.layout import short_id
from haft.records.model import PROBLEM, Annex, Decision, Document, Evidence, Gate, Record, Refresh
from haft.report.json_fields import instant
from haft.trust import watching
from haft.trust.case import Case
from haft.trust.lifecycle import Assessment
from haft.trust.report import Report
from haft.wording import count, cut_line, inert, listed
lazy from haft.cli import rule_text
lazy from haft.reasoning.cycle import Problem
lazy from haft.rules.sentences import sentence

_SHORT = 8
_NOT_IN_HEAD = {"title", "weakest_links", "scores", "history", "body"}


@view("show", "haft show 1a2b3c4d", reads_refs=True)
@click.argument("part", metavar="ID")
@click.option("--all", "show_all", is_flag=True, help="Show all the text, findings and history.")
def show(session: Session, workspace: Workspace, report: Report, part: str, show_all: bool) -> Answer[Shown]:
    """Show one record with its history."""
    limit = None if show_all else _SHORT
    arrivals = workspace.view(Incoming).at(report.at)
    name = workspace.catalog.resolve(part, arrivals)
    if name in arrivals and arrivals[name].is_new:
        return _incoming(session.terminal, workspace, arrivals[name], limit)
    record = workspace.catalog.find_record(name)
    if isinstance(record, Decision):
        return _decision(session.terminal, workspace, report, report.assessments[name], arrivals.get(name), limit)
    return _other(session.terminal, workspace, report, record, limit)


def _place(terminal: Terminal, decision: Decision) -> str:
    return terminal.path(decision.path) + (f":{decision.line}" if decision.line else "")


def _incoming(
    terminal: Terminal, workspace: Workspace, arrival: Arrival, limit: int | None
) -> Answer[ShownIncomingJson]:
    decision = arrival.assessment.case.decision
    body = record_text.body(workspace, decision, arrival)

    def text() -> Iterator[str]:
        facts = {
            "id": inert(decision.id),
            "state": f"{decision_text.state(terminal, arrival.assessment)} ({decision_text.origin(arrival)})",
            "owner": inert(decision.owner),
            "bindings": _some([terminal.path(binding) for binding in decision.bindings], limit),
            "file": _place(terminal, decision),
        }
        yield from _head(terminal, decision, facts)
        yield from decision_text.reversal(terminal, decision, "  ")
        yield from (f"  Rule: {inert(sentence(rule))}" for rule in decision.rules[:limit])
        yield from _body(terminal, decision, body, limit)
        yield from terminal.steps(("In full:", f"git show {arrival.blob[:12]}"))

    def result() -> ShownIncomingJson:
        fields = asdict(decision_json(arrival.assessment, arrival))
        return ShownIncomingJson(**fields, owner=decision.owner or None, findings=[], history=[], body=body)

    return Answer(result, text)


def _other(
    terminal: Terminal,
    workspace: Workspace,
    report: Report,
    record: Annex | Evidence | Document | Gate | Refresh,
    limit: int | None,
) -> Answer[ShownOther]:
    body = record_text.body(workspace, record)
    events: list[timeline.Event] = []
    next_command = "haft status"
    result: ShownOther
    if isinstance(record, Evidence):
        owner = next(iter(workspace.catalog.owners(record)), "")
        if owner:
            next_command = f"haft score {advice.handle(owner)}"
        evidence, events = _evidence(record, report.assessments.get(owner), report.at)
        result = ShownEvidenceJson(**asdict(evidence), history=_history_json(events), body=body)
    elif isinstance(record, Refresh):
        events = [timeline.of_refresh(record)]
        history = _history_json(events)
        result = ShownRefreshJson(record.id, record.title, record.path, record.action, record.targets, history, body)
    elif isinstance(record, Gate):
        result = ShownGateJson(record.id, record.title, record.path, record.target, record.result, [], body)
    elif isinstance(record, Annex):
        result = ShownAnnexJson(record.id, record.title, record.path, [], body)
    elif record.kind == PROBLEM:
        result = _problem_json(workspace, record, body)
    else:
        result = ShownDocumentJson(record.id, record.title, record.path, record.kind, record.reopens or None, [], body)

    def text() -> Iterator[str]:
        yield from _head(terminal, record, _facts(result))
        yield from _body(terminal, record, body, limit)
        yield from _history(terminal, events, limit)
        yield from terminal.steps(("Next:", next_command))

    return Answer(lambda: result, text)


def _evidence(record: Evidence, owner: Assessment | None, now: int) -> tuple[EvidenceJson, list[timeline.Event]]:
    """Evidence as its decision sees it, with later waivers and tags applied, and the events that did that."""
    if owner is None:
        return evidence_json(record, (), now), []
    amended = next((item for item in owner.case.evidence if item.id == record.id), record)
    events = [timeline.of_refresh(each) for each in owner.case.refreshes if record.id in each.targets]
    return evidence_json(amended, owner.own.counted, now), events


def _problem_json(workspace: Workspace, record: Document, body: str) -> ShownProblemJson:
    problem = Problem(workspace, record)
    return ShownProblemJson(
        id=record.id,
        title=record.title,
        path=record.path,
        kind="ProblemCard",
        reopens=record.reopens or None,
        state="open" if record in open_problems(workspace) else "settled",
        variants=tuple(problem.variants),
        criteria=tuple(map(str, problem.criteria)),
        weakest_links=problem.variants,
        scores={name: {on: float(value) for on, value in row.items()} for name, row in problem.scores.items()},
        history=[],
        body=body,
    )


def _history_json(events: Sequence[timeline.Event]) -> list[EventJson]:
    return [EventJson(instant(event.time), event.kind, event.text, event.record) for event in events]


def _facts(result: ShownOther) -> dict[str, str]:
    """The text lists the result's short fields, under their names in the JSON."""
    facts = {}
    for name, value in asdict(result).items():
        if name not in _NOT_IN_HEAD and value is not None:
            facts[name] = inert(", ".join(value) if isinstance(value, tuple) else str(value))
    return facts


def _decision(
    terminal: Terminal,
    workspace: Workspace,
    report: Report,
    assessment: Assessment,
    arrival: Arrival | None,
    limit: int | None,
) -> Answer[ShownDecisionJson]:
    case, decision = assessment.case, assessment.case.decision
    body = record_text.body(workspace, decision)
    found = explain.with_moves(workspace, sorted(assessment.findings, key=Finding.order))
    events = timeline.of_decision(assessment, workspace.catalog.ledger.files(decision.id), body, report.at)
    outcomes = rules.outcomes(workspace, report, decision.id)
    reopened = [each.id for each in open_problems(workspace) if each.reopens == decision.id]
    owner = decision.owner or record_text.added_by(workspace, decision)
    origin = workspace.check(DriftCheck).provisional.origin(decision) if case.baseline == Source.HISTORY else ""

    def result() -> ShownDecisionJson:
        return ShownDecisionJson(
            **asdict(breakdown_json(report, assessment, arrival)),
            owner=owner or None,
            created_at=instant(decision.created_at),
            related=decision.related,
            problems=decision.problems,
            reopened_as=reopened,
            reversal_conditions=decision.reversal_conditions,
            tags=decision.tags,
            superseded_by=case.successors,
            baseline_commit=origin or None,
            rules=[rule_json(outcome) for outcome in outcomes],
            findings=flatten(explain.with_commits(workspace, found)),
            history=_history_json(events),
            body=body,
        )

    def text() -> Iterator[str]:
        has_baseline = decision.bindings or not decision.rules
        facts = {
            "id": inert(decision.id),
            "state": f"{decision_text.state(terminal, assessment)} ({_progress(assessment)})",
            "status": inert(decision.status_text),
            "watched": _watched(case),
            "R_eff": f"{decision_text.score(terminal, assessment)}: {clip(assessment.cause(), terminal.columns - 35)}",
            "incoming": f"a newer version is on {inert(arrival.branch)}" if arrival else "",
            "replaced by": _ids(case.successors),
            "owner": inert(owner),
            "baseline": (case.baseline or "") + (origin and f", commit {origin[:10]}") if has_baseline else "",
            "bindings": _some([terminal.path(binding) for binding in decision.bindings], limit),
            "depends on": _ids(decision.depends_on),
            "related": _ids(decision.related),
            "answers": _ids(decision.problems),
            "reopened as": _ids(reopened),
            "claims": _some([inert(claim.id) for claim in case.claims], limit),
            "tags": inert(", ".join(decision.tags)),
            "file": _place(terminal, decision),
        }
        yield from _head(terminal, decision, facts)
        yield from decision_text.reversal(terminal, decision, "  ")
        yield from _body(terminal, decision, body, limit)
        yield from _rules(terminal, outcomes, limit)
        rows = limit and (2 * limit if any(finding.is_violation for finding in found) else limit - 2)
        explained = explain.with_commits(workspace, found, for_a_screen=limit is not None)
        yield from findings_text.listing(terminal, explained, {}, rows, is_one_decision=True)
        yield from _history(terminal, events, limit)
        steps = advice.next_steps(terminal, found, is_shown=True)
        if not case.watched:
            steps += watch_text.steps(watching.of_case(case))
        yield from terminal.steps(*steps or [_next_step(assessment)])

    return Answer(result, text)


def _rules(terminal: Terminal, outcomes: Sequence[rules.Outcome], limit: int | None) -> Iterator[str]:
    """Those that do not hold come first."""
    shown = sorted(outcomes, key=lambda outcome: not outcome.findings)[:limit]
    if shown:
        yield from ("", "  Rules:")
    for outcome in shown:
        yield from rule_text.lines(terminal, outcome)
    if len(shown) < len(outcomes):
        yield "  " + cut_line(len(outcomes) - len(shown), "add --all", "rule")


def _progress(assessment: Assessment) -> str:
    if assessment.own.shipped:
        return f"shipped as {assessment.own.shipped}"
    return "implemented, not measured" if assessment.case.implemented else "not implemented"


def _watched(case: Case) -> str:
    return "yes" if case.watched else f"no: {watch_text.cause(watching.of_case(case))}"


def _next_step(assessment: Assessment) -> tuple[str, str]:
    handle = advice.handle(assessment.case.decision.id)
    if assessment.case.retired or assessment.own.shipped:
        return "Next:", f"haft score {handle}"
    return "Did it work?", f"haft measure {handle} --verdict accepted"


def _ids(names: Sequence[str]) -> str:
    return inert(", ".join(map(short_id, names)))


def _some(words: Sequence[str], limit: int | None) -> str:
    return listed(words, limit or len(words))


def _head(terminal: Terminal, record: Record, facts: Mapping[str, str]) -> Iterator[str]:
    yield terminal.paint(clip(record.title, 1 << 20), "bold")
    width = max(map(len, facts)) + 2
    yield from (f"  {label:<{width}}{value}" for label, value in facts.items() if value)


def _body(terminal: Terminal, record: Record, body: str, limit: int | None) -> Iterator[str]:
    text = body.strip().removeprefix(f"# {' '.join(record.title.split())}").strip()
    lines = inert_lines(text) if text else []
    if limit:
        lines = [part for line in lines for part in textwrap.wrap(line, terminal.columns - 3) or [""]]
    if lines:
        yield ""
    yield from (f"  {line}".rstrip() for line in lines[:limit])
    if limit and len(lines) > limit:
        yield "  " + cut_line(len(lines) - limit, "add --all", "line")


def _history(terminal: Terminal, events: Sequence[timeline.Event], limit: int | None) -> Iterator[str]:
    if events:
        yield ""
    if limit and len(events) > limit:
        yield f"  ... {count(len(events) - limit, 'earlier event')}: add --all"
    for event in events[-limit:] if limit else events:
        text = clip(event.text, terminal.columns - 15 if limit else 1 << 20)
        yield f"  {dates.day(event.time) if event.time else 'undated':<10}  {text}"
