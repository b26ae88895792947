"""Which of one decision's code no other decision watches."""

from msgspec import Struct

from haft.catalog.catalog import Catalog
from haft.drift.bindings import parse, spell
from haft.git.worktree import WorkTree
from haft.records.model import Decision


class Left(Struct, frozen=True):
    binding: str
    places: list[str]
    """The binding itself, or some of its files if others watch the rest."""


def left_behind(catalog: Catalog, tree: WorkTree, decision: Decision) -> tuple[list[Left], set[str]]:
    """Also returns the decisions that do watch some of that code."""
    left = []
    keepers: set[str] = set()
    for binding in decision.bindings:
        meaning = parse(binding).among(tree.within)
        files = meaning.select(tree.within)
        alone = []
        for path in files:
            if keeper := _keeper(catalog, tree, decision, path, meaning.symbol):
                keepers.add(keeper)
            else:
                alone.append(spell(path, meaning.symbol))
        if alone:
            left.append(Left(binding, [binding] if len(alone) == len(files) else alone))
    return left, keepers


def _keeper(catalog: Catalog, tree: WorkTree, former: Decision, path: str, symbol: str) -> str | None:
    for name in sorted(catalog.index.above(path)):
        case = catalog.cases[name]
        if name == former.id or case.retired or not case.implemented:
            continue
        meanings = (parse(binding).among(tree.within) for binding in case.decision.bindings)
        if any(each.covers(path) and each.overlaps(symbol) for each in meanings):
            return name
    return None
