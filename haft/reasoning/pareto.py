"""Compares variants on several criteria, without adding unlike things up."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from haft.errors import HaftError
from haft.wording import as_markdown, one_line

type Scores = dict[str, dict[str, Decimal]]
"""For each variant, its score on each criterion."""


class Criterion(NamedTuple):
    name: str
    is_cost: bool
    """Whether less is better."""

    def __str__(self) -> str:
        return f"{self.name}:{'min' if self.is_cost else 'max'}"

    @property
    def label(self) -> str:
        return f"{self.name} ({'less' if self.is_cost else 'more'} is better)"


def criterion(text: str) -> Criterion:
    """The direction is never guessed: a wrong guess would turn the comparison round."""
    if not (found := re.fullmatch(r"(.*\S) ?: ?(min|max)", one_line(text), re.IGNORECASE)):
        raise HaftError(f'the criterion "{text}" does not say which way is better', "End it in :min or :max")
    return Criterion(found[1], found[2].lower() == "min")


def criteria(texts: Sequence[str]) -> list[Criterion]:
    found: dict[str, Criterion] = {}
    for each in map(criterion, texts):
        if found.setdefault(each.name.casefold(), each).is_cost != each.is_cost:
            raise HaftError(f'the criterion "{each.name}" is given as both :min and :max', "Give one")
    return list(found.values())


def number(text: str) -> Decimal:
    if not re.fullmatch(r"[-+]?(?:\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})", text.strip()):
        raise HaftError(f'the score "{text[:40]}" is not a number', "Write it as 12 or 0.5, with no unit")
    return Decimal(text)


def dominated(criteria: Sequence[Criterion], scores: Scores) -> dict[str, str]:
    """For each variant that is off the front, one on it that is no worse on any criterion and better on some."""
    merit = {
        name: [-row[each.name] if each.is_cost else row[each.name] for each in criteria] for name, row in scores.items()
    }

    def beats(one: str, other: str) -> bool:
        return merit[one] != merit[other] and all(a >= b for a, b in zip(merit[one], merit[other], strict=True))

    front = [name for name in scores if not any(beats(other, name) for other in scores)]
    return {name: next(other for other in front if beats(other, name)) for name in scores if name not in front}


def worse_on(criteria: Sequence[Criterion], scores: Scores, name: str, other: str) -> list[str]:
    pairs = ((each, scores[name][each.name], scores[other][each.name]) for each in criteria)
    return [
        f"{each.name} ({own} against {theirs})"
        for each, own, theirs in pairs
        if own != theirs and (own > theirs) == each.is_cost
    ]


def as_table(criteria: Sequence[Criterion], scores: Scores) -> str:
    beaten = dominated(criteria, scores)
    rows = [["Variant", *(each.label for each in criteria), "Pareto front"]]
    rows += [
        [name, *(str(row[each.name]) for each in criteria), f"no: {beaten[name]} beats it" if name in beaten else "yes"]
        for name, row in scores.items()
    ]
    lines = [f"| {' | '.join(map(as_markdown, row))} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])
