"""`haft audit`."""

import re
from typing import Any

import click

from haft.cli import advice, recording
from haft.cli.command import Date, Text, command
from haft.cli.session import Answer, Session
from haft.cli.terminal import clip
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.queries.targets import repository_path
from haft.reasoning import audit as auditing
from haft.reasoning import audit_report
from haft.reasoning.audit import BIASES, Audit, Blocked
from haft.reasoning.audit_report import number
from haft.reasoning.fpf.files import Knowledge
from haft.records.model import Decision
from haft.wording import inert


class _BiasAnswer(click.ParamType[tuple[auditing.Answer, str]]):
    name = "answer"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[auditing.Answer, str]:
        text = Text().convert(value, param, ctx).strip()
        if not (found := re.match(r"(clear|found)\b[ :,-]*", text, re.IGNORECASE)):
            self.fail('it should be "clear" or "found", perhaps with ": why"', param, ctx)
        return auditing.Answer(found[1].lower()), text[found.end() :]


@command("audit", 'haft audit 1a2b3c4d --nih "clear: Kafka and Redis were weighed"')
@click.argument("part", metavar="ID|PATH")
@click.option("--pet-idea", type=_BiasAnswer(), help='Is it held beyond its evidence? "clear" or "found", then why.')
@click.option("--nih", type=_BiasAnswer(), help="Were outside alternatives passed over?")
@click.option("--confirmation", type=_BiasAnswer(), help="Was only favourable evidence sought?")
@click.option("--at", type=Date(), help="Audit as of this time; a bare date is its 00:00 UTC.")
def audit(session: Session, part: str, at: int | None, **given: tuple[auditing.Answer, str] | None) -> Answer:
    """Compute how far a hypothesis at L2, or a decision, can be trusted, and write the report.

    Exits 1, and writes nothing, if it is BLOCKED by a dependency or is a FAILURE.
    """
    plan = recording.start(session)
    workspace, knowledge = plan.workspace, Knowledge(plan.workspace, at)
    answers = {name: answer for name, answer in given.items() if answer}
    now, path = plan.now if at is None else at, repository_path(workspace.repo.root, session.directory, part)
    decision, hypothesis = _decision(workspace, knowledge, part, path), None
    try:
        if decision:
            found = auditing.of_decision(workspace, workspace.report_at(at), decision, answers)
        else:
            found = auditing.of_hypothesis(knowledge, hypothesis := knowledge.find(part, path), now, answers)
    except HaftError as error:
        return _stopped("BLOCKED" if isinstance(error, Blocked) else "FAILURE", error)
    report = audit_report.store(plan, found, now, hypothesis)
    steps = [("Decide it:", f'haft decide "..." --hypothesis {advice.handle(found.id)}')] if hypothesis else []
    return recording.finish(session, plan, _shape(found, report), _lines(session, found, report), *steps)


def _decision(workspace: Workspace, knowledge: Knowledge, part: str, path: str) -> Decision | None:
    """The decision that is meant, unless it is a hypothesis or nothing."""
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


def _stopped(status: str, error: HaftError) -> Answer:
    unknown = dict.fromkeys(("r_eff", "confidence_interval", "weakest_link", "report"))
    data: dict[str, object] = {"status": status, **unknown, "message": error.cause, "hint": error.hint, "written": []}
    lines = [inert(f"{status}: {error.cause}. {error.hint}."), "Nothing was written."]
    return Answer(lambda: data, lambda: lines, 1)


def _shape(found: Audit, report: str) -> dict[str, object]:
    lower, upper = map(float, found.interval)
    return {
        "status": "SUCCESS",
        "id": found.id,
        "model": found.model,
        "r_eff": float(found.r_eff),
        "confidence_interval": {"lower": lower, "upper": upper},
        "weakest_link": found.weakest.id,
        "report": report,
        "evidence": [
            {
                "id": row.id,
                "congruence_level": row.level,
                "age_days": row.age,
                "base": float(row.base),
                "decay": float(row.decay),
                "score": float(row.score),
            }
            for row in found.rows
        ],
        "depends_on": [{"id": each.id, "r_eff": float(each.r_eff)} for each in found.tree if each.depth == 1],
        "biases": [each._asdict() for each in found.biases],
        "risk_flags": found.flags,
        "summary": audit_report.summary(found),
    }


def _lines(session: Session, found: Audit, report: str) -> list[str]:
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
    lines += [f"  {BIASES[each.name].removesuffix(' bias'):<14}{each.answer}; {each.signal}" for each in found.biases]
    flags = [flag for flag in found.flags if not flag.startswith("Not reviewed")]
    lines += [f"  {terminal.paint('Risk', 'yellow')}          {clip(flag, width)}" for flag in flags[:8]]
    return [*lines, f"  Report        {terminal.path(report)}"]
