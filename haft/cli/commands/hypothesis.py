"""`haft hypothesis`."""

from collections.abc import Iterator, Sequence
from typing import Literal

import click
from msgspec import Struct

from haft.actions.plan import Plan
from haft.cli import advice, recording
from haft.cli.command import Date, Text, command, group
from haft.cli.session import Answer, Session
from haft.cli.terminal import clip
from haft.errors import HaftError
from haft.queries.targets import repository_path
from haft.reasoning.fpf import promoting
from haft.reasoning.fpf.files import File, Knowledge, Layer
from haft.reasoning.fpf.promoting import NewEvidence, Outcome
from haft.records.layout import short_id
from haft.report.json_fields import Score
from haft.wording import inert

_NEXT = {
    Layer.L0: "haft hypothesis verify {} --verdict pass",
    Layer.L1: 'haft hypothesis validate {} --verdict pass --evidence "..." --cl 3',
    Layer.L2: "haft audit {}",
}
_EVIDENCE_VERDICTS = {Outcome.PASS: "supports", Outcome.REFINE: "weakens", Outcome.FAIL: "refutes"}
_verdict = click.option(
    "--verdict",
    "outcome",
    required=True,
    type=click.Choice([each.value for each in Outcome], case_sensitive=False),
    help="Pass moves it up, fail makes it invalid, and refine leaves it.",
)
_note = click.option("--note", type=Text(), help="What was found.")


class MovedJson(Struct, frozen=True):
    """A hypothesis, and the layer that it is now at."""

    id: str
    path: str
    layer: Layer
    written: list[str]


class HypothesisJson(Struct, frozen=True):
    """The score is that of its newest audit."""

    id: str
    title: str
    path: str
    layer: Layer
    depends_on: Sequence[str]
    evidence: list[str]
    r_eff: Score | None
    error: str | None


class HypothesesJson(Struct, frozen=True):
    model: Literal["hypothesis"]
    hypotheses: list[HypothesisJson]


@command("new", 'haft hypothesis new "Queue jobs in PostgreSQL" --context export-queue')
@click.argument("title", type=Text())
@click.option("--kind", type=Text(), default="system", help="Such as system or episteme. Default: system.")
@click.option("--scope", type=Text(), help="Where it is meant to hold.")
@click.option("--context", type=Text(), help="The question. Hypotheses that share one are alternatives.")
@click.option("--depends-on", multiple=True, metavar="ID", help="A hypothesis that this one rests on.")
@click.option("--note", type=Text(), help="Its text.")
def new(
    session: Session,
    title: str,
    kind: str,
    scope: str | None,
    context: str | None,
    depends_on: tuple[str, ...],
    note: str | None,
) -> Answer[MovedJson]:
    """Record a conjecture, at L0."""
    plan = recording.start(session)
    fields = {"kind": kind, "scope": scope or "", "decision_context": context or ""}
    name, path = promoting.new(plan, Knowledge(plan.workspace), title.strip(), {**fields}, depends_on, note or "")
    return _moved(session, plan, name, path)


@command("verify", "haft hypothesis verify 1a2b3c4d --verdict pass")
@click.argument("part", metavar="ID|PATH")
@_verdict
@_note
def verify(session: Session, part: str, outcome: str, note: str | None) -> Answer[MovedJson]:
    """Record whether a hypothesis at L0 fits the constraints. If so it moves to L1."""
    plan = recording.start(session)
    hypothesis = _find(session, plan, Knowledge(plan.workspace), part)
    return _moved(session, plan, hypothesis.id, promoting.verify(plan, hypothesis, Outcome(outcome), note or ""))


@command(
    "validate", 'haft hypothesis validate 1a2b3c4d --verdict pass --evidence "900 jobs a second on staging" --cl 3'
)
@click.argument("part", metavar="ID|PATH")
@_verdict
@click.option("--evidence", "title", type=Text(), metavar="TITLE", help="Record this evidence too.")
@click.option(
    "--cl", "level", type=click.IntRange(0, 3), metavar="N", help="Its congruence: 3 is from this very project."
)
@click.option("--source", type=Text(), default="internal", help="Such as internal or external. Default: internal.")
@_note
def validate(
    session: Session, part: str, outcome: str, title: str | None, level: int | None, source: str, note: str | None
) -> Answer[MovedJson]:
    """Record whether the evidence bears out a hypothesis at L1. If so it moves to L2, where it can take more."""
    if (title is None) != (level is None):
        raise HaftError("--evidence and --cl go together", "Give both, or neither")
    plan = recording.start(session)
    knowledge = Knowledge(plan.workspace)
    hypothesis = _find(session, plan, knowledge, part)
    evidence = NewEvidence(title.strip(), level or 0, source, _EVIDENCE_VERDICTS[Outcome(outcome)]) if title else None
    path = promoting.validate(plan, knowledge, hypothesis, Outcome(outcome), evidence, note or "")
    return _moved(session, plan, hypothesis.id, path)


@command("list", "haft hypothesis list --layer L2")
@click.option(
    "--layer", type=click.Choice([each.value for each in Layer], case_sensitive=False), help="Only this layer."
)
@click.option("--at", type=Date(), help="Give the audits as of this time.")
def list_hypotheses(session: Session, layer: str | None, at: int | None) -> Answer[HypothesesJson]:
    """List the hypotheses, each with its layer and the score of its newest audit."""
    knowledge, terminal = Knowledge(session.workspace(), at), session.terminal
    chosen = [each for each in knowledge.hypotheses if layer in {None, each.layer}]
    scores = {each.path: knowledge.audited_score(each.id) for each in chosen}

    def hypothesis_json(file: File) -> HypothesisJson:
        score = scores[file.path]
        return HypothesisJson(
            id=file.id,
            title=file.title,
            path=file.path,
            layer=file.layer,
            depends_on=file.names("depends_on"),
            evidence=[item.id for item in knowledge.evidence_of(file)[0]],
            r_eff=None if score is None else float(score),
            error=file.fault or None,
        )

    def text() -> Iterator[str]:
        width = min(max((len(short_id(each.id)) for each in chosen), default=0), 36)
        for each in chosen:
            score = "-" if scores[each.path] is None else str(scores[each.path])
            title = clip(each.fault or each.title, terminal.columns - width - 20 if terminal.is_present else 1 << 20)
            yield f"{inert(short_id(each.id)):<{width}}  {each.layer:<7}  {score:>6}  {title}"
        if not chosen:
            yield from ["No hypotheses.", *terminal.steps(("Record one:", 'haft hypothesis new "..."'))]

    return Answer(lambda: HypothesesJson("hypothesis", list(map(hypothesis_json, chosen))), text)


hypothesis_group = group(
    "hypothesis",
    "Take a conjecture through L0, L1 and L2, under .fpf/.",
    "haft hypothesis list",
    new,
    verify,
    validate,
    list_hypotheses,
)


def _find(session: Session, plan: Plan, knowledge: Knowledge, part: str) -> File:
    return knowledge.find(part, repository_path(plan.workspace.repo.root, session.directory, part))


def _moved(session: Session, plan: Plan, name: str, path: str) -> Answer[MovedJson]:
    layer = Layer(path.split("/")[2])
    steps = [("Next:", _NEXT[layer].format(advice.handle(name)))] if layer in _NEXT else []
    lines = [f"{inert(name)} is {'invalid' if layer is Layer.INVALID else f'at {layer}'}"]
    return recording.finish(session, plan, MovedJson(name, path, layer, plan.paths), lines, *steps, to_add=[".fpf"])
