"""Makes a decision's bindings follow code that has moved."""

from collections.abc import Mapping

from haft.drift.bindings import literal, scope
from haft.drift.compare import Comparison
from haft.drift.subjects import path_of, spelled, split, subject
from haft.workspace.engine import Workspace


def rebind(workspace: Workspace, comparison: Comparison, moves: Mapping[str, str]) -> dict[str, list[str]]:
    """The bindings to replace, each with what takes its place. `moves` go from subject to subject."""
    replaced: dict[str, list[str]] = {}
    scopes = [comparison.scope(binding) for binding in comparison.decision.bindings]
    for binding, meaning in zip(comparison.decision.bindings, scopes, strict=True):
        own = {
            old: new for old, new in moves.items() if meaning.covers(path_of(old)) and split(old)[1] == meaning.symbol
        }
        uncovered = sorted(
            new
            for new in own.values()
            if not any(each.covers(path_of(new)) and each.symbol in {"", split(new)[1]} for each in scopes)
        )
        if subject(meaning.root, meaning.symbol) in own:
            replaced[binding] = list(map(spelled, uncovered))
        elif uncovered and (moved := _moved_whole(workspace, comparison, binding, own)):
            replaced[binding] = [moved]
        elif uncovered:
            replaced[binding] = [binding, *map(spelled, uncovered)]
    return {old: new for old, new in replaced.items() if list(map(literal, new)) != [literal(old)]}


def _moved_whole(workspace: Workspace, comparison: Comparison, binding: str, moves: Mapping[str, str]) -> str:
    """A directory or glob at its new place, if that drops no file and brings none in."""
    meaning = comparison.scope(binding)
    tails = {old: old.removeprefix(meaning.root) for old in moves}
    folders = {new.removesuffix(tails[old]) if new.endswith(tails[old]) else "" for old, new in moves.items()}
    if not meaning.root or len(folders) > 1 or "" in folders:
        return ""
    moved, within = folders.pop() + binding.removeprefix(meaning.root), workspace.tree.within
    was = {key for key in comparison.covered if meaning.covers(key)}
    return moved if was == moves.keys() and set(scope(moved, within).select(within)) == set(moves.values()) else ""
