"""Which decisions govern a path."""

from collections.abc import Iterable

from haft.drift.bindings import parse
from haft.engine.workspace import Workspace
from haft.git.paths import is_within
from haft.records.model import Decision
from haft.trust.case import Case


def governing(workspace: Workspace, path: str, more: Iterable[Case] = ()) -> list[tuple[Decision, list[str]]]:
    """The live decisions that cover a file, or anything in a directory, each with the bindings that do.

    `more` are versions from other branches. They count where the one here, if there is one, does not cover it.
    """
    found: dict[str, tuple[Decision, list[str]]] = {}
    asked = parse(path).among(workspace.tree.within)
    path, inside = asked.root if asked.symbol else path, workspace.tree.within(path)
    for case in (*map(workspace.cases.__getitem__, sorted(workspace.catalog.index.near(path))), *more):
        if case.retired:
            continue
        bindings = []
        for binding in case.decision.bindings:
            meaning = parse(binding).among(workspace.tree.within)
            matches_inside = meaning.glob and is_within(path, meaning.root) and any(map(meaning.covers, inside))
            names = sorted((f"{asked.symbol}.", f"{meaning.symbol}."))
            is_apart = asked.symbol and meaning.symbol and not names[1].startswith(names[0])
            if (meaning.covers(path) or is_within(meaning.root, path) or matches_inside) and not is_apart:
                bindings.append(binding)
        if bindings:
            found.setdefault(case.decision.id, (case.decision, bindings))
    return list(found.values())
