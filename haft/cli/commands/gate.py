"""`haft gate`, `haft emit` and `haft envelope`."""

import os
from collections.abc import Sequence
from decimal import Decimal
from importlib.resources import files
from typing import Annotated

import click
from msgspec import Struct
from msgspec.structs import asdict, replace

from haft import writes
from haft.actions.plan import Plan, appended
from haft.cli import recording
from haft.cli.command import Text, command, group
from haft.cli.session import Answer, Session
from haft.errors import HaftError
from haft.reasoning import emit as emitting
from haft.reasoning import envelope
from haft.reasoning.gate import advice, calibration, reforge, subjects
from haft.reasoning.gate.advice import Sensitivity
from haft.reasoning.gate.failures import Failure
from haft.reasoning.gate.reforge import Passage, Subject
from haft.records.model import GateResult
from haft.report.json_fields import one_of
from haft.wording import count, cut_line, inert
lazy from haft.agents import crystalium
lazy from haft.repos.registry import Registry
lazy from haft.repos.schedule import duration

_FAILURES_SHOWN = 25
_FLIPS_SHOWN = 4


type _MemoryStatus = Annotated[str, one_of("stored", "skipped", "failed")]
type _RefusalCode = Annotated[str, one_of("SCHEMA_INVALID", "INTEGRITY_MISMATCH", "UNVERIFIED")]


class FactorsJson(Struct, frozen=True):
    evidence_quality: float | None
    logical_coherence: float | None
    constraint_coverage: float | None
    sensitivity_analysis: float | None


class PassageJson(Struct, frozen=True):
    """What the gate says of a verdict."""

    result: GateResult
    confidence: float | None
    factors: FactorsJson
    advice: str
    failures: list[Failure]
    fixed: Sequence[str]
    flags: list[str]
    sensitivity: Sensitivity | None
    requires_checker: bool
    checker_categories: list[str]


class GatedJson(PassageJson, frozen=True):
    draft: bool
    written: list[str]


class TemplateJson(Struct, frozen=True):
    """For --template."""

    template: str


class CrystaliumJson(Struct, frozen=True):
    status: _MemoryStatus
    cause: str | None


class EmittedJson(PassageJson, frozen=True):
    report: str
    envelope: str
    trace: str
    thread_id: str
    crystalium: CrystaliumJson
    written: list[str]


class VerifiedJson(Struct, frozen=True):
    valid: bool
    code: _RefusalCode | None
    message: str | None
    trace: str


@command("gate", "haft gate --template > verdict.md\nhaft gate verdict.md --draft\nhaft gate verdict.md")
@click.argument("given", required=False, metavar="ID|PATH")
@click.option("--draft", is_flag=True, help="Check it without remembering the result.")
@click.option("--template", is_flag=True, help="Print a document to fill in.")
def gate(session: Session, given: str | None, draft: bool, template: bool) -> Answer[GatedJson | TemplateJson]:
    """Check a verdict's logic, evidence, completeness and confidence. Exits 1 if anything is open.

    A failure is remembered, and you then have one revision.
    """
    if template:
        text = (files(subjects.__package__) / "template.md").read_text("utf-8")
        return Answer(lambda: TemplateJson(text), text.splitlines)
    if not given:
        raise HaftError("there is nothing to check", "Name a verdict file or a decision, or give --template")
    plan = recording.start(session, writing=not draft)
    subject, passage = _judge(session, plan, given, is_draft=draft)
    steps = [("Hand it on:", f"haft emit {session.terminal.words([subject.path])}")] if not passage.failures else []
    lines = _lines(session, subject, passage)
    if passage.result is GateResult.FAIL and not draft:
        lines.append("You have one revision. It may not change the winner or the question, nor add evidence.")
        steps = [("Try it out:", f"haft gate {session.terminal.words([subject.path])} --draft")]
    result = GatedJson(**asdict(_passage_json(subject, passage)), draft=draft, written=plan.paths)
    status = 1 if passage.failures else 0
    if steps or plan.paths:
        return replace(recording.finish(session, plan, result, lines, *steps), status=status)
    return Answer(lambda: result, lambda: lines, status)


@command("emit", "haft emit verdict.md --request question.envelope.json")
@click.argument("given", metavar="ID|PATH")
@click.option("--request", metavar="ENVELOPE", help="The envelope that this answers.")
@click.option(
    "--performative",
    type=click.Choice(["PROPOSE", "CRITIQUE", "INFORM"], case_sensitive=False),
    help="Default: PROPOSE.",
)
@click.option("--note", "notes", multiple=True, type=Text(), help="An observation for CRYSTALIUM to keep.")
def emit(
    session: Session, given: str, request: str | None, performative: str | None, notes: tuple[str, ...]
) -> Answer[EmittedJson]:
    """Write a verdict's report, with its provenance and its ECL envelope, whatever the gate says of it."""
    session.need_caller()
    asked = envelope.verify(envelope.sidecar(os.path.join(session.directory, request))) if request else None
    if asked and asked.code:
        raise HaftError(f"the request is refused ({asked.code}): {asked.cause}", "Ask its sender for a sound one")
    plan = recording.start(session)
    subject, passage = _judge(session, plan, given, is_draft=False)
    made = emitting.emit(plan, subject, passage, asked.envelope if asked else None, performative)
    # The report is safe on disk before another program is waited for.
    writes.apply(plan.writes)
    env, project = session.request.env, os.path.basename(plan.workspace.repo.root)
    settings, fault = Registry(env).load()
    calls = crystalium.calls_for(made.fields, made.text, notes, project, subject.verdict.field("decision type"))
    server = settings.crystalium
    memory = crystalium.persist(server.words, duration(server.timeout), env, calls)
    if fault and not server.words:
        memory = crystalium.Outcome("failed", fault)
    paths = {"report": made.report, "envelope": made.sidecar, "trace": made.trace}
    lines = [
        *_lines(session, subject, passage),
        "",
        *(f"{name.capitalize():<10}{session.terminal.path(path)}" for name, path in paths.items()),
    ]
    if memory.status == "stored":
        lines.append("CRYSTALIUM: stored")
    elif memory.cause or notes:
        lines.append(inert(f"CRYSTALIUM: {memory.status}, as {memory.cause or 'none is configured'}"))
    result = EmittedJson(
        **asdict(_passage_json(subject, passage)),
        report=made.report,
        envelope=made.sidecar,
        trace=made.trace,
        thread_id=made.fields["thread_id"],
        crystalium=CrystaliumJson(memory.status, memory.cause),
        written=plan.paths,
    )
    return Answer(lambda: result, lambda: lines)


@command("verify", "haft envelope verify question.envelope.json")
@click.argument("path")
def verify(session: Session, path: str) -> Answer[VerifiedJson]:
    """Check an envelope's form, and its artifact's size and hash. Exits 1 if it is refused."""
    session.need_caller()
    found = envelope.verify(envelope.sidecar(os.path.join(session.directory, path)))
    root = session.root_if_any() or session.directory
    trace = envelope.trace_path(found.envelope)
    event = envelope.event(
        "verify_fail" if found.code else "verify_pass", found.envelope, session.host.now(), found.code
    )
    result = VerifiedJson(not found.code, found.code or None, found.cause or None, trace)
    if found.code or not (sound := found.envelope):
        status, line = 1, f"Refused ({found.code}): {found.cause}"
    else:
        status, line = 0, f"Verified: {sound.performative} from {sound.sender}: {sound.objective}"
    return Answer(lambda: result, lambda: [inert(line)], status, [appended(root, trace, event)])


envelope_group = group(
    "envelope", "Check an incoming ECL envelope.", "haft envelope verify question.envelope.json", verify
)


def _judge(session: Session, plan: Plan, given: str, *, is_draft: bool) -> tuple[Subject, Passage]:
    subject = subjects.find(plan.workspace, session.directory, given)
    stored = subjects.results_of(plan.workspace, subject)
    # A draft is judged by its text alone.
    passage = reforge.judge(subject, [] if is_draft else stored)
    if passage.is_news and not is_draft:
        reforge.remember(plan, subject, passage, stored)
    return subject, passage


def _passage_json(subject: Subject, passage: Passage) -> PassageJson:
    verdict = subject.verdict
    confidence = advice.confidence(verdict)
    categories = advice.checker_categories(verdict)
    factors = {
        name.lower().replace(" ", "_"): _as_number(value) for name, value in calibration.factors(verdict).items()
    }
    return PassageJson(
        result=passage.result,
        confidence=_as_number(confidence),
        factors=FactorsJson(**factors),
        advice=advice.band(None if passage.failures else confidence),
        failures=passage.failures,
        fixed=passage.fixed,
        flags=advice.flags(verdict),
        sensitivity=advice.sensitivity(verdict),
        requires_checker=bool(categories),
        checker_categories=categories,
    )


def _as_number(value: Decimal | None) -> float | None:
    if value is None:
        return None
    return float(value) if value % 1 else int(value)


def _lines(session: Session, subject: Subject, passage: Passage) -> list[str]:
    terminal, verdict = session.terminal, subject.verdict
    confidence, close = advice.confidence(verdict), advice.sensitivity(verdict)
    result = terminal.paint(passage.result, "red" if passage.failures else "green")
    scored = "" if confidence is None else f", confidence {float(confidence):g}"
    outcome = f"{count(len(passage.failures), 'check')} open" if passage.failures else advice.band(confidence)
    lines = [f"{result}{scored}: {outcome}"]
    lines += [f"  fixed  {inert(each)}" for each in passage.fixed[:_FAILURES_SHOWN]]
    for each in passage.failures[:_FAILURES_SHOWN]:
        lines += [
            f"  {terminal.path(subject.path)}:{each.line}: {each.dimension}: {inert(each.message)}",
            f"      {each.remedy}",
        ]
    if len(passage.failures) > _FAILURES_SHOWN:
        lines.append("  " + cut_line(len(passage.failures) - _FAILURES_SHOWN, "add --json"))
    lines += [f"  {terminal.paint('flag', 'yellow')}   {inert(flag)}" for flag in advice.flags(verdict)]
    if close and close.flips:
        more = " and more" if len(close.flips) > _FLIPS_SHOWN else ""
        lines.append(
            f"  One point on one score changes the winner: {inert('; '.join(close.flips[:_FLIPS_SHOWN]))}{more}"
        )
    elif close:
        lines.append("  No single point on one score changes the winner")
    if categories := advice.checker_categories(verdict):
        lines.append(f"  An action is hard to undo ({', '.join(categories)}), so a second person should check it")
    return lines
