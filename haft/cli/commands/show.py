"""`haft show`."""

import textwrap
from collections.abc import Iterator

import click

from haft.cli import findings_text, shapes, standing_text
from haft.cli.command import view
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal, clip, count, inert, inert_lines
from haft.drift.compare import Source
from haft.records import dates
from haft.records.layout import short_id
from haft.records.model import Decision, Evidence, Record
from haft.trust import evidence
from haft.trust.findings import Finding
from haft.trust.lifecycle import Standing
from haft.trust.report import Report
from haft.workspace import queries
from haft.workspace.engine import Workspace

_SHORT = 12


@view("show", "haft show 1a2b3c4d")
@click.argument("part", metavar="ID")
@click.option("--all", "show_all", is_flag=True, help="Show all the text, findings and history.")
def show(session: Session, workspace: Workspace, report: Report, part: str, show_all: bool) -> Answer:
    """Show one record with its history."""
    record = workspace.catalog.find_record(part)
    body = queries.body(workspace, record)
    limit = None if show_all else _SHORT
    if isinstance(record, Decision):
        return _decision(session.terminal, workspace, report.standings[record.id], body, limit)
    data = (
        shapes.evidence(record)
        if isinstance(record, Evidence)
        else {"id": record.id, "title": record.title, "path": record.path, "kind": record.kind}
    )

    def text() -> Iterator[str]:
        facts = {
            key: " ".join(value) if isinstance(value, tuple) else value for key, value in data.items() if key != "title"
        }
        yield from _head(
            session.terminal, record, {key: inert(str(value)) for key, value in facts.items() if value is not None}
        )
        yield from _body(session.terminal, record, body, limit)
        owner = record.decisions[0] if isinstance(record, Evidence) and record.decisions else ""
        yield from session.terminal.steps(
            ("Next:", f"haft show {findings_text.handle(owner)}" if owner else "haft status")
        )

    return Answer(lambda: {**data, "body": body}, text)


def _decision(terminal: Terminal, workspace: Workspace, standing: Standing, body: str, limit: int | None) -> Answer:
    case, decision = standing.case, standing.case.decision
    found = sorted(standing.findings, key=Finding.order)
    counted = {item.id for item in evidence.current(case.evidence)}
    baselines = [
        (file, [entry.path for entry in entries]) for file, entries in workspace.catalog.ledger.files(decision.id)
    ]
    owner = decision.owner or queries.added_by(workspace, decision)
    origin = workspace.provisional.origin(decision) if case.baseline == Source.HISTORY else ""

    def data() -> dict[str, object]:
        return {
            **shapes.decision(standing),
            "owner": owner or None,
            "created_at": shapes.instant(decision.created_at),
            "depends_on": decision.depends_on,
            "superseded_by": case.successors,
            "baseline_commit": origin or None,
            "claims": [
                {"id": c.id, "claim": c.text, "verify_after": shapes.expiry(c.verify_after), "test": c.test or None}
                for c in decision.claims
            ],
            "evidence": [{**shapes.evidence(item), "current": item.id in counted} for item in case.evidence],
            "baselines": [shapes.baseline(*each) for each in baselines],
            "findings": shapes.findings(found),
            "body": body,
        }

    def history() -> Iterator[tuple[int | None, str]]:
        yield decision.created_at, "decided"
        for file, paths in baselines:
            what = terminal.path(paths[0]) if len(paths) == 1 else count(len(paths), "file")
            who = f" by {file.author.partition(' <')[0]}" if file.author else ""
            yield (file.created_at, f"{file.action} of {what}{who}" + (f": {file.reason}" if file.reason else ""))
        for item in case.evidence:
            fate = "" if item.id in counted else ", superseded"
            yield item.created_at, f"{item.type or 'evidence'} {item.verdict or 'with no verdict'}{fate}"

    def text() -> Iterator[str]:
        progress = (
            f"shipped as {standing.shipped}"
            if standing.shipped
            else "implemented, not measured"
            if case.implemented
            else "not implemented"
        )
        facts = {
            "id": inert(decision.id),
            "state": f"{standing_text.state(terminal, standing)} ({progress})",
            "replaced by": inert(", ".join(map(short_id, case.successors))),
            "owner": inert(owner),
            "valid until": shapes.expiry(decision.valid_until) or "",
            "baseline": f"{case.baseline or ''}" + (f", commit {origin[:10]}" if origin else ""),
            "bindings": ", ".join(map(terminal.path, decision.bindings[:limit]))
            + (f" and {len(decision.bindings) - limit} more" if limit and len(decision.bindings) > limit else ""),
            "depends on": inert(", ".join(map(short_id, decision.depends_on))),
            "file": terminal.path(decision.path),
        }
        yield from _head(terminal, decision, facts)
        yield from _body(terminal, decision, body, limit)
        yield from findings_text.listing(terminal, found, {}, limit and limit // 2)
        yield ""
        events = sorted(history(), key=lambda event: (event[1] != "decided", event[0] or 0))
        width = terminal.columns - 15 if limit else 1 << 20
        for time, what in events[-limit // 2 :] if limit else events:
            yield f"  {dates.day(time) if time else 'undated':<10}  {clip(what, width)}"
        yield from terminal.steps(*findings_text.next_steps(terminal, found) or [_next_step(standing)])

    return Answer(data, text)


def _next_step(standing: Standing) -> tuple[str, str]:
    handle = findings_text.handle(standing.case.decision.id)
    if standing.case.retired or standing.shipped:
        return "Next:", "haft status"
    if standing.case.implemented:
        return "Did it work?", f"haft measure {handle} --verdict accepted"
    return "Once built:", f"haft baseline {handle}"


def _head(terminal: Terminal, record: Record, facts: dict[str, str]) -> Iterator[str]:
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
        yield f"  ... and {count(len(lines) - limit, 'more line')}: add --all"
