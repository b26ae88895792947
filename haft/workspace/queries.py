"""Questions about a workspace that more than one command asks."""

import os
from collections.abc import Iterable, Iterator

from msgspec import Struct

from haft.drift import kept
from haft.drift.bindings import literal, scope
from haft.drift.compare import Comparison
from haft.errors import HaftError
from haft.git.content import MissingObject, as_text
from haft.git.paths import is_within
from haft.records.markdown import header_span
from haft.records.model import Decision, Entry, Record
from haft.trust.findings import Kind
from haft.workspace.engine import Workspace


def repository_path(root: str, directory: str, given: str) -> str:
    """A path as the user typed it, relative to the root. Its last part may be a link, and is not followed."""
    if not given:
        raise HaftError("a path is empty", "Name a file, a directory or a glob")
    full = os.path.normpath(os.path.join(directory, given))
    above, name = os.path.split(full)
    full = root if os.path.realpath(full) == root else os.path.join(os.path.realpath(above), name)
    if full != root and not full.startswith(os.path.join(root, "")):
        raise HaftError(f"{given} is outside the work tree", f"Name a path under {root}")
    return full[len(os.path.join(root, "")) :].replace(os.sep, "/")


def body(workspace: Workspace, record: Record) -> str:
    """A record's text below its header. The engine does not keep it."""
    text = workspace.shelf.content(record.path).decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    return text[header_span(text)[2] :].lstrip("\n")


def added_by(workspace: Workspace, record: Record) -> str:
    """The address of whoever first committed a record's file."""
    if not (head := workspace.repo.objects.head()):
        return ""
    return workspace.repo.first_author(head, record.path)


def governing(workspace: Workspace, path: str) -> list[tuple[Decision, list[str]]]:
    """The live decisions that cover a file, or anything in a directory, each with the bindings that do."""
    found = []
    inside = workspace.tree.within(path)
    for name in sorted(workspace.index.near(path)):
        case = workspace.cases[name]
        if case.retired:
            continue
        bindings = []
        for binding in case.decision.bindings:
            meaning = scope(binding, workspace.tree.within)
            matches_inside = meaning.glob and is_within(path, meaning.root) and any(map(meaning.covers, inside))
            if meaning.covers(path) or is_within(meaning.root, path) or matches_inside:
                bindings.append(binding)
        if bindings:
            found.append((case.decision, bindings))
    return found


def select(workspace: Workspace, directory: str, targets: Iterable[str]) -> dict[str, set[str] | None]:
    """Read each target as an id or a path. Gives, by decision, the paths meant, or None for all of it."""
    chosen: dict[str, set[str] | None] = {}
    for target in targets:
        paths = {} if target in workspace.cases else _bound_paths(workspace, directory, target)
        for name, covered in paths.items():
            if (so_far := chosen.setdefault(name, set())) is not None:
                so_far |= covered
        if not paths:
            chosen[_decision_named(workspace, directory, target).id] = None
    return chosen


def _bound_paths(workspace: Workspace, directory: str, target: str) -> dict[str, set[str]]:
    path = repository_path(workspace.repo.root, directory, target)
    found = {}
    for name in workspace.index.near(path) | workspace.index.near(scope(path).root):
        if comparison := workspace.comparisons.get(name):
            covered = set(filter(comparison.scope(path).covers, comparison.covered))
            if covered or path in map(literal, comparison.decision.bindings):
                found[name] = covered
    return found


def _decision_named(workspace: Workspace, directory: str, target: str) -> Decision:
    if target not in workspace.cases and ("/" in target or os.path.lexists(os.path.join(directory, target))):
        raise HaftError(f"no implemented decision has a baseline for {target}", "See what governs it with `haft why`")
    return workspace.catalog.find_decision(target)


class Change(Struct, frozen=True):
    """How one file differs from one baseline version."""

    path: str
    kind: Kind
    decisions: list[str]
    old: Entry | None


def changes(workspace: Workspace, chosen: dict[str, set[str] | None]) -> list[Change]:
    grouped: dict[tuple[str, str], Change] = {}
    for comparison, path in _drifted(workspace, chosen):
        old = next((entry for entry in comparison.entries.get(path, ()) if entry.blob), None)
        change = Change(path, comparison.drift[path], [], old)
        grouped.setdefault((path, old.blob if old else ""), change).decisions.append(comparison.decision.id)
    return [grouped[key] for key in sorted(grouped)]


def _drifted(workspace: Workspace, chosen: dict[str, set[str] | None]) -> Iterator[tuple[Comparison, str]]:
    for name, paths in sorted(chosen.items()):
        if comparison := workspace.comparisons.get(name):
            yield from ((comparison, path) for path in comparison.drift if paths is None or path in paths)


def patch(workspace: Workspace, change: Change) -> tuple[str, str]:
    """The hunks of a change, or else why there are none to show."""
    from haft.git.objects import hunks

    tree = workspace.tree
    try:
        new = b"" if change.kind is Kind.FILE_MISSING else tree.content(change.path, kept.LARGEST + 1)
    except (OSError, MissingObject):
        return "", "the file cannot be read"
    old = kept.recall(workspace.repo, change.old) if change.old else b""
    if change.old and change.path in tree.submodules:
        old = f"Subproject commit {change.old.blob}\n".encode()
    if old is None:
        return "", "this clone does not have the baseline's content"
    if max(len(old), len(new)) > kept.LARGEST:
        return "", "the file is larger than 1 MiB"
    text = hunks(as_text(old), as_text(new))
    return (text, "") if text else ("", "the file is binary" if text is None else "the file is empty")
