"""Makes a decision's bindings follow code that has moved."""

from collections import Counter
from collections.abc import Mapping, Sequence

from haft.drift.bindings import Binding, covered_files, parse
from haft.drift.compare import Comparison
from haft.drift.subjects import path_of, spelled, split, subject
from haft.engine.workspace import Workspace
from haft.git.paths import parent, self_and_parents


def rebind(workspace: Workspace, comparison: Comparison, moves: Mapping[str, str]) -> dict[str, list[str]]:
    """The bindings to replace, each with what takes its place. `moves` go from subject to subject."""
    replaced: dict[str, list[str]] = {}
    meanings = [comparison.meaning(binding) for binding in comparison.decision.bindings]
    for binding, meaning in zip(comparison.decision.bindings, meanings, strict=True):
        own = {
            old: new for old, new in moves.items() if meaning.covers(path_of(old)) and split(old)[1] == meaning.symbol
        }
        uncovered = sorted(
            new
            for new in own.values()
            if not any(each.covers(path_of(new)) and each.symbol in {"", split(new)[1]} for each in meanings)
        )
        if subject(meaning.root, meaning.symbol) in own:
            replaced[binding] = list(map(spelled, uncovered))
        elif uncovered and (moved := _moved_whole(workspace, comparison, binding, own)):
            replaced[binding] = [moved]
        elif uncovered and meaning.glob:
            replaced[binding] = [binding, *uncovered]
        elif uncovered:
            earlier = _left_earlier(comparison, meaning)
            places = _as_directories(workspace, [*uncovered, *earlier])
            replaced |= {file: [] for file in earlier if file not in places}
            places = [place for place in places if place not in earlier]
            is_emptied = all(key in own for key in comparison.covered if meaning.covers(key))
            is_split_up = is_emptied and all(place.endswith("/") for place in places)
            replaced[binding] = places if is_split_up else [binding, *places]
    return {old: new for old, new in replaced.items() if [parse(each).name for each in new] != [parse(old).name]}


def _left_earlier(comparison: Comparison, directory: Binding) -> list[str]:
    """The files that are bound by name since a review followed them out of a directory."""
    return [
        binding
        for binding in comparison.decision.bindings
        if any(each.moved_from and directory.covers(each.moved_from[0]) for each in comparison.entries.get(binding, ()))
    ]


def _as_directories(workspace: Workspace, files: Sequence[str]) -> list[str]:
    """Some files, with the topmost directories that hold nothing else in place of theirs."""
    held = Counter(directory for file in files for directory in self_and_parents(parent(file)) if directory)
    whole = {each for each, number in held.items() if 1 < number == len(workspace.tree.within(each))}
    places = ([file, *(f"{each}/" for each in self_and_parents(parent(file)) if each in whole)][-1] for file in files)
    return list(dict.fromkeys(places))


def _moved_whole(workspace: Workspace, comparison: Comparison, binding: str, moves: Mapping[str, str]) -> str:
    """A directory or glob at its new place, if that drops no file and brings none in."""
    meaning = comparison.meaning(binding)
    tails = {old: old.removeprefix(meaning.root) for old in moves}
    folders = {new.removesuffix(tails[old]) if new.endswith(tails[old]) else "" for old, new in moves.items()}
    if not meaning.root or len(folders) > 1 or "" in folders:
        return ""
    moved, within = folders.pop() + binding.removeprefix(meaning.root), workspace.tree.within
    was = {key for key in comparison.covered if meaning.covers(key)}
    return moved if was == moves.keys() and set(covered_files(moved, within)) == set(moves.values()) else ""
