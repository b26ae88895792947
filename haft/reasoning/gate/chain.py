"""Checks the steps under "Reasoning": each has to lead back to evidence or to an assumption."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct

from haft.reasoning.gate.document import key, without_asides
from haft.reasoning.gate.failures import Fault
from haft.reasoning.gate.markers import marks
from haft.reasoning.gate.verdict import Source, VerdictFile, ids_in
from haft.trust import graph

_VERDICT = "VERDICT"
_BARE_NUMBER = re.compile(r"(?:^|(?<=[,;]))\s*(?:step )?(\d+)\.?\s*(?=[,;]|$)", re.IGNORECASE)


class _Step(Struct):
    line: int = 1
    premises: list[str] = []
    is_assumed: bool = False
    is_repeated: bool = False


class Support(NamedTuple):
    """What the VERDICT step rests on, through any number of steps."""

    sources: list[Source]
    assumptions: int


def faults(verdict: VerdictFile) -> Iterator[Fault]:
    sources = {source.id: source for source in verdict.sources}
    steps = _steps(verdict)
    for name, step in steps.items():
        if step.is_repeated:
            yield Fault("duplicate_step", step.line, f"two steps are called {name}")
        for premise in step.premises:
            if premise not in steps and premise not in sources:
                yield Fault("unknown_premise", step.line, f"{name} rests on {premise}, which does not exist")
    yield from _grounding(steps, sources)
    if _VERDICT not in steps:
        yield Fault("verdict_step", verdict.line_of("Reasoning"), "no step is called VERDICT")
    elif (distinct := len(support(verdict).sources)) < 2:
        message = f"the verdict rests on {distinct} of two distinct sources"
        yield Fault("distinct_sources", steps[_VERDICT].line, message)


def support(verdict: VerdictFile) -> Support:
    """A source that is listed under two ids counts once."""
    steps = _steps(verdict)
    under = {_VERDICT, *graph.reach([_VERDICT], lambda name: steps[name].premises if name in steps else [])}
    distinct = {source.text.casefold(): source for source in verdict.sources if source.id in under and source.text}
    assumptions = sum(step.is_assumed for name, step in steps.items() if name in under)
    return Support(list(distinct.values()), assumptions)


def _steps(verdict: VerdictFile) -> dict[str, _Step]:
    steps: dict[str, _Step] = {}
    for row in verdict.rows("Reasoning"):
        label = row.cell("step", "id", "column")
        name = _VERDICT if key(label) == "verdict" else next(iter(_named_in(label)), label)
        if name in steps:
            steps[name].is_repeated = True
        step = steps.setdefault(name, _Step())
        basis = without_asides(row.cell("from", "based on", "support", "premise"))
        step.line = row.number
        step.is_assumed |= bool(marks(row.text, "ASSUMPTION"))
        step.premises += _named_in(basis)
        if "verdict" in key(basis).split():
            step.premises.append(_VERDICT)
    return steps


def _named_in(text: str) -> list[str]:
    """A number by itself is a step."""
    return ids_in(_BARE_NUMBER.sub(r" S-\1", text))


def _grounding(steps: Mapping[str, _Step], sources: Mapping[str, Source]) -> Iterator[Fault]:
    grounded: set[str] = set()

    def is_grounded(step: _Step) -> bool:
        return step.is_assumed or any(each in sources or each in grounded for each in step.premises)

    # A component comes after those that it rests on.
    for component in graph.components(steps, lambda name: [each for each in steps[name].premises if each in steps]):
        if len(component) > 1 or component[0] in steps[component[0]].premises:
            ring = sorted(component, key=lambda name: steps[name].line)
            yield Fault("cycle", steps[ring[0]].line, f"these steps rest on each other: {', '.join(ring[:8])}")
        if any(is_grounded(steps[name]) for name in component):
            grounded.update(component)
    for name, step in steps.items():
        if name not in grounded:
            yield Fault("ungrounded_step", step.line, f"{name} reaches no evidence and no [ASSUMPTION]")
