"""Which decisions govern a path."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from haft.drift.bindings import Binding, parse
from haft.engine.workspace import Workspace
from haft.git.paths import is_within
from haft.queries.rules import Outcome, applying, applying_once_here
from haft.records.model import Decision
from haft.trust.case import Case
from haft.trust.report import Report


class Governing(NamedTuple):
    decision: Decision
    bindings: list[str]
    rules: list[Outcome]


def governing(workspace: Workspace, path: str, more: Iterable[Case] = ()) -> list[tuple[Decision, list[str]]]:
    """The live decisions that cover a file, or anything in a directory, each with the bindings that do.

    `more` are versions from other branches. They count where the one here, if there is one, does not cover it.
    """
    within = workspace.tree.within
    asked = parse(path).among(within)
    place = asked.root if asked.symbol else path
    files_inside = within(path)
    near = [workspace.cases[name] for name in sorted(workspace.catalog.index.near(place))]
    found: dict[str, tuple[Decision, list[str]]] = {}
    for case in (*near, *more):
        if case.retired:
            continue
        meanings = {text: parse(text).among(within) for text in case.decision.bindings}
        bindings = [
            text
            for text, meaning in meanings.items()
            if _reaches(meaning, place, files_inside) and meaning.overlaps(asked.symbol)
        ]
        if bindings:
            found.setdefault(case.decision.id, (case.decision, bindings))
    return list(found.values())


def with_rules(workspace: Workspace, report: Report, path: str, more: Collection[Case] = ()) -> list[Governing]:
    """As `governing`, and also the decisions that have a rule for the path. Those with rules come first."""
    found = {each.id: Governing(each, bindings, []) for each, bindings in governing(workspace, path, more)}
    asked = parse(path).among(workspace.tree.within)
    place = asked.root if asked.symbol else path
    for outcome in (*applying(workspace, report, place), *applying_once_here(workspace, more, place)):
        found.setdefault(outcome.decision.id, Governing(outcome.decision, [], [])).rules.append(outcome)
    return sorted(found.values(), key=lambda each: not each.rules)


def _reaches(binding: Binding, place: str, files_inside: Iterable[str]) -> bool:
    """Whether a binding covers a file, or anything in a directory."""
    if binding.covers(place) or is_within(binding.root, place):
        return True
    return bool(binding.glob) and is_within(place, binding.root) and any(map(binding.covers, files_inside))
