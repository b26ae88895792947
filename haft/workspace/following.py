"""Makes a decision's bindings follow code that has moved."""

from collections.abc import Mapping

from haft.drift.bindings import literal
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
        elif uncovered and not meaning.select(workspace.tree.within) and (folder := _new_folder(meaning.root, own)):
            replaced[binding] = [folder + binding.removeprefix(meaning.root)] if meaning.root else [binding]
        elif uncovered:
            replaced[binding] = [binding, *map(spelled, uncovered)]
    return {old: new for old, new in replaced.items() if list(map(literal, new)) != [literal(old)]}


def _new_folder(folder: str, moves: Mapping[str, str]) -> str:
    """Where a folder is now, if its files have all moved there together."""
    tails = {old: old.removeprefix(folder) for old in moves}
    folders = {new.removesuffix(tails[old]) if new.endswith(tails[old]) else "" for old, new in moves.items()}
    return folders.pop() if folder and len(folders) == 1 else ""
