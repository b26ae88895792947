"""A verdict's passage through the gate: one failure, one revision, and no more."""

from collections.abc import Sequence
from typing import NamedTuple

from blake3 import blake3

from haft.actions.plan import Plan
from haft.reasoning.gate import checks
from haft.reasoning.gate.document import key
from haft.reasoning.gate.failures import Dimension, Failure, Fault
from haft.reasoning.gate.verdict import VerdictFile
from haft.records import layout
from haft.records.compose import Field
from haft.records.model import Gate, GateResult
from haft.wording import as_markdown

_UNNAMED = "unnamed"


class Subject(NamedTuple):
    """A verdict file or a decision."""

    target: str
    title: str
    path: str
    body: str
    digest: str
    verdict: VerdictFile


class Passage(NamedTuple):
    result: GateResult
    failures: list[Failure]
    fixed: Sequence[str] = ()
    is_news: bool = False
    """Whether it has yet to be remembered."""


def judge(subject: Subject, stored: Sequence[Gate]) -> Passage:
    """`stored` are this subject's results, the newest last."""
    found, last = checks.failures(subject.verdict), stored[-1] if stored else None
    is_changed = not last or last.digest != subject.digest
    if not last or last.result is GateResult.PASS or (last.result is GateResult.FAIL and not is_changed):
        result = GateResult.FAIL if found else GateResult.PASS
        return Passage(result, found, is_news=not last or is_changed or last.result is not result)
    if refusal := is_changed and _overreach(subject.verdict, last):
        return Passage(last.result, [_refused(f"this revision is refused: it {refusal}"), *found])
    if last.result is GateResult.FAIL:
        still = set(map(_name, found))
        return Passage(GateResult.REFORGED, found, [name for name in last.open if name not in still], is_news=True)
    if is_changed and last.open:
        spent = f"the one revision has been made, and left open: {'; '.join(last.open[:3])}"
        return Passage(GateResult.REFORGED, [_refused(spent), *found], last.fixed)
    return Passage(GateResult.REFORGED, found, last.fixed, is_changed and not found)


def remember(plan: Plan, subject: Subject, passage: Passage, stored: Sequence[Gate]) -> None:
    """What the first failure had is carried on, so that no later edit can shift it."""
    verdict = subject.verdict
    header: dict[str, Field] = {
        "target": subject.target,
        "result": passage.result,
        "digest": subject.digest,
        "follows": [each.id for each in stored[-1:]],
        "winner": verdict.winner,
        "question": verdict.question,
        "answer": verdict.answer[:2000],
        "sources": [*sorted(_sources(verdict)), *(_UNNAMED for source in verdict.sources if not source.text)],
        "open": list(map(_name, passage.failures[:200])),
        "fixed": passage.fixed,
    }
    body = "\n".join(f"- Line {each.line}: {as_markdown(each.message)}" for each in passage.failures[:200])
    plan.add_record(layout.GATES, layout.new_id("gate", plan.now), header, f"{passage.result}: {subject.title}", body)


def _name(failure: Failure) -> str:
    return f"{failure.dimension}: {failure.message}"


def _sources(verdict: VerdictFile) -> set[str]:
    """A source may be renumbered, and may not become another."""
    return {blake3(source.text.casefold().encode()).hexdigest(6) for source in verdict.sources if source.text}


def _overreach(verdict: VerdictFile, failed: Gate) -> str:
    if failed.winner and verdict.winner.casefold() != failed.winner.casefold():
        return f'changes the winner from "{failed.winner}"'
    if failed.question and verdict.question.casefold() != failed.question.casefold():
        return "changes the question"
    new, old = verdict.answer.casefold(), failed.answer.casefold()
    if old and not set(key(verdict.winner).split()) & set(key(new).split()):
        for name in (each.name for each in verdict.hypotheses if not each.is_selected):
            if name.casefold() in new and name.casefold() not in old:
                return f'turns the verdict to "{name}"'
    return "adds evidence" if len(_sources(verdict) - set(failed.sources)) > failed.sources.count(_UNNAMED) else ""


def _refused(message: str) -> Failure:
    return Fault("reforge", 1, message).under(Dimension.LOGIC)
