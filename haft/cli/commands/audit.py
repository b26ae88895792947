"""`haft audit`."""

import re
from typing import Annotated, Any, Literal

import click
from msgspec import Struct

from haft.cli import advice, recording
from haft.cli.command import Date, Text, command
from haft.cli.results.dependency import DependencyJson
from haft.cli.session import Answer, Session
from haft.cli.terminal import clip
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.queries.targets import repository_path
from haft.reasoning import audit as auditing
from haft.reasoning import audit_report, biases
from haft.reasoning.audit import Audit, Bias, Blocked
from haft.reasoning.audit_report import number
from haft.reasoning.biases import BIASES
from haft.reasoning.fpf.files import Knowledge
from haft.records import dates
from haft.records.model import Decision
from haft.report.json_fields import Level, Score, one_of
from haft.wording import inert


class _BiasAnswer(click.ParamType[tuple[biases.Answer, str]]):
    name = "answer"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[biases.Answer, str]:
        text = Text().convert(value, param, ctx).strip()
        if not (found := re.match(r"(clear|found)\b[ :,-]*", text, re.IGNORECASE)):
            self.fail('it should be "clear" or "found", perhaps with ": why"', param, ctx)
        return biases.Answer(found[1].lower()), text[found.end() :]


type _BiasName = Annotated[str, one_of(*BIASES)]


class IntervalJson(Struct, frozen=True):
    lower: Score
    upper: Score


class AuditedEvidenceJson(Struct, frozen=True):
    id: str
    congruence_level: Level
    age_days: int | None
    base: Score
    decay: Score
    score: Score


class BiasJson(Struct, frozen=True):
    name: _BiasName
    signal: str
    is_signalled: bool
    answer: biases.Answer
    note: str


class AuditJson(Struct, frozen=True):
    status: Literal["SUCCESS"]
    id: str
    model: auditing.Model
    r_eff: Score
    confidence_interval: IntervalJson
    weakest_link: str
    report: str
    evidence: list[AuditedEvidenceJson]
    depends_on: list[DependencyJson]
    biases: list[BiasJson]
    risk_flags: list[str]
    summary: str
    written: list[str]


class StoppedAuditJson(Struct, frozen=True, kw_only=True):
    """An audit that could not be made."""

    status: Literal["BLOCKED", "FAILURE"]
    r_eff: None = None
    confidence_interval: None = None
    weakest_link: None = None
    report: None = None
    message: str
    hint: str
    written: list[str] = []


@command("audit", 'haft audit 1a2b3c4d --nih "clear: Kafka and Redis were weighed"')
@click.argument("part", metavar="ID|PATH")
@click.option("--pet-idea", type=_BiasAnswer(), help='Is it held beyond its evidence? "clear" or "found", then why.')
@click.option("--nih", type=_BiasAnswer(), help="Were outside alternatives passed over?")
@click.option("--confirmation", type=_BiasAnswer(), help="Was only favourable evidence sought?")
@click.option("--at", type=Date(), help="Audit as of this time; a bare date is its 00:00 UTC.")
def audit(
    session: Session, part: str, at: int | None, **given: tuple[biases.Answer, str] | None
) -> Answer[AuditJson | StoppedAuditJson]:
    """Compute how far a hypothesis at L2, or a decision, can be trusted, and write the report.

    Exits 1, and writes nothing, if it is BLOCKED by a dependency or is a FAILURE.
    """
    plan = recording.start(session)
    workspace, knowledge = plan.workspace, Knowledge(plan.workspace, at)
    answers = {name: answer for name, answer in given.items() if answer}
    now = plan.now if at is None else at
    path = repository_path(workspace.repo.root, session.directory, part)
    decision, hypothesis = _decision(workspace, knowledge, part, path), None
    try:
        if decision:
            found = auditing.of_decision(workspace, workspace.report_at(at), decision, answers)
        else:
            hypothesis = knowledge.find(part, path)
            found = auditing.of_hypothesis(knowledge, hypothesis, now, answers)
    except HaftError as error:
        return _stopped(error)
    report = audit_report.store(plan, found, now, hypothesis)
    steps = [("Decide it:", f'haft decide "..." --hypothesis {advice.handle(found.id)}')] if hypothesis else []
    return recording.finish(
        session, plan, _audit_json(found, report, plan.paths), _lines(session, found, report, dates.day(now)), *steps
    )


def _decision(workspace: Workspace, knowledge: Knowledge, part: str, path: str) -> Decision | None:
    """The decision that the argument names. None if it names a hypothesis, or nothing."""
    parsed, decisions = workspace.catalog.files.get(path), workspace.catalog.decisions
    if parsed and isinstance(parsed.content, Decision):
        return parsed.content
    hypotheses = knowledge.matching(part, path)
    if any(each.path == path or each.is_called(part) for each in hypotheses):
        return None
    if part in decisions:
        return decisions[part]
    names = sorted({name for name in decisions if part.lower() in name.lower()} | {each.id for each in hypotheses})
    if len(names) > 1:
        raise HaftError(f'"{part}" is part of {len(names)} ids: {", ".join(names[:8])}', "Give more of the id")
    return decisions.get(names[0]) if names else None


def _stopped(error: HaftError) -> Answer[StoppedAuditJson]:
    result = StoppedAuditJson(
        status="BLOCKED" if isinstance(error, Blocked) else "FAILURE", message=error.cause, hint=error.hint
    )
    lines = [inert(f"{result.status}: {error.cause}. {error.hint}."), "Nothing was written."]
    return Answer(lambda: result, lambda: lines, 1)


def _audit_json(found: Audit, report: str, written: list[str]) -> AuditJson:
    lower, upper = map(float, found.interval)
    evidence = [
        AuditedEvidenceJson(row.id, row.level, row.age, float(row.base), float(row.decay), float(row.score))
        for row in found.rows
    ]
    return AuditJson(
        status="SUCCESS",
        id=found.id,
        model=found.model,
        r_eff=float(found.r_eff),
        confidence_interval=IntervalJson(lower, upper),
        weakest_link=found.weakest.id,
        report=report,
        evidence=evidence,
        depends_on=[DependencyJson(each.id, float(each.r_eff)) for each in found.tree if each.depth == 1],
        biases=[BiasJson(*bias) for bias in found.biases],
        risk_flags=found.flags,
        summary=audit_report.summary(found),
        written=written,
    )


def _lines(session: Session, found: Audit, report: str, today: str) -> list[str]:
    terminal, weakest = session.terminal, found.weakest
    width = terminal.columns - 18
    lines = [terminal.paint(f"SUCCESS: {clip(found.title, width)}", "bold")]
    interval = ", ".join(map(number, found.interval))
    lines.append(f"  R_eff         {number(found.r_eff)}, within [{interval}], by the {found.model} model")
    lines += [
        f"  Weakest link  {inert(weakest.id)} ({number(weakest.score)})",
        f"{'':<16}{clip(weakest.reason, width)}",
    ]
    if found.r_eff < 1:
        lines.append(f"  To raise it   {inert(weakest.mitigation)}")
    lines += [_bias_line(session, each, found.reviews[each.name], today) for each in found.biases]
    flags = [flag for flag in found.flags if not flag.startswith("Not reviewed")]
    lines += [f"  {terminal.paint('Risk', 'yellow')}          {clip(flag, width)}" for flag in flags[:8]]
    return [*lines, f"  Report        {terminal.path(report)}"]


def _bias_line(session: Session, bias: Bias, review: biases.Review, today: str) -> str:
    answer = str(bias.answer)
    if review.is_from_another_day(today):
        answer += f" on {inert(review.day)}"
    if bias.answer is biases.Answer.FOUND:
        answer = session.terminal.paint(answer, "red")
    return f"  {BIASES[bias.name].removesuffix(' bias'):<14}{answer}; {bias.signal}"
