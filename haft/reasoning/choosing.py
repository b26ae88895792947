"""What a decision takes over from its problem."""

from collections.abc import Sequence
from typing import NamedTuple

from haft.errors import HaftError
from haft.reasoning import pareto
from haft.reasoning.cycle import Problem
from haft.wording import one_line


class Choice(NamedTuple):
    sections: list[str]
    due_claims: list[str]
    """The acceptance criteria, which have to be measured."""
    standing_claims: list[str]
    """The scores that the choice rests on. They have no date."""
    warning: str


def choose(problem: Problem, title: str, variant: str | None, reasons: Sequence[tuple[str, str]]) -> Choice:
    criteria, scores = problem.criteria, problem.scores
    chosen = problem.variant(variant) if variant else _evident(problem, title)
    given = {problem.variant(name): reason for name, reason in reasons}
    if chosen in given:
        raise HaftError(f'"{chosen}" cannot be both chosen and rejected', "Name another")
    sections = [f"## Problem\n\n{problem.record.id}: {one_line(problem.record.title)}"]
    if chosen:
        sections.append(f"## Chosen\n\n{chosen}\n\n**Weakest link:** {problem.variants[chosen]}")
    if rejected := [name for name in problem.variants if name != chosen]:
        whys = {name: given.get(name) or _why_not(problem, name, chosen) for name in rejected}
        lines = (f"- **{name}**, rejected. {one_line(why)}" for name, why in whys.items())
        sections.append("## Rejected variants\n\n" + "\n".join(lines))
    assessment = [
        f"{each.name} is at {'most' if each.is_cost else 'least'} {scores[chosen][each.name]}"
        for each in criteria
        if scores
    ]
    better = pareto.dominated(criteria, scores).get(chosen)
    warning = f'"{better}" is no worse on any criterion, and better on some' if better else ""
    return Choice(sections, problem.section("Acceptance"), assessment, warning)


def _why_not(problem: Problem, name: str, chosen: str) -> str:
    worse = pareto.worse_on(problem.criteria, problem.scores, name, chosen) if problem.scores else []
    link = f"Its weakest link: {problem.variants[name]}"
    return f"It is worse on {', '.join(worse)}. {link}" if worse else link


def _evident(problem: Problem, title: str) -> str:
    """The variant that the title names. Taking the best one for granted could record a choice that nobody made."""
    named = [name for name in problem.variants if name.casefold() == one_line(title).casefold()]
    if problem.variants and not named:
        choices = ", ".join(f'"{name}"' for name in list(problem.variants)[:8])
        raise HaftError("the title does not say which variant is chosen", f"Give --variant with one of {choices}")
    return named[0] if named else ""
