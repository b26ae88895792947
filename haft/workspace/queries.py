"""Questions about a workspace that more than one command asks."""

import os
from collections.abc import Iterable

from haft.drift.bindings import literal, scope
from haft.drift.subjects import found_in, path_of, split
from haft.errors import HaftError
from haft.git import log
from haft.git.paths import is_within
from haft.records.markdown import header_span
from haft.records.model import Decision, Record
from haft.trust.case import Case
from haft.workspace import explain
from haft.workspace.engine import Workspace
from haft.workspace.incoming import Arrival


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


def body(workspace: Workspace, record: Record, arrival: Arrival | None = None) -> str:
    """A record's text below its header. The engine does not keep it."""
    is_elsewhere = arrival and arrival.standing.case.decision is record
    content = (
        workspace.repo.objects.blob(arrival.blob) if arrival and is_elsewhere else workspace.shelf.content(record.path)
    )
    text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    return text[header_span(text)[2] :].lstrip("\n")


def added_by(workspace: Workspace, record: Record) -> str:
    """The address of whoever first committed a record's file."""
    if not (head := workspace.repo.objects.head()):
        return ""
    return log.first_authors(workspace.repo, head, [record.path]).get(record.path, "")


def governing(workspace: Workspace, path: str, more: Iterable[Case] = ()) -> list[tuple[Decision, list[str]]]:
    """The live decisions that cover a file, or anything in a directory, each with the bindings that do.

    `more` are versions from other branches. They count where the one here, if there is one, does not cover it.
    """
    found: dict[str, tuple[Decision, list[str]]] = {}
    asked = scope(path, workspace.tree.within)
    path, inside = asked.root if asked.symbol else path, workspace.tree.within(path)
    for case in (*map(workspace.cases.__getitem__, sorted(workspace.index.near(path))), *more):
        if case.retired:
            continue
        bindings = []
        for binding in case.decision.bindings:
            meaning = scope(binding, workspace.tree.within)
            matches_inside = meaning.glob and is_within(path, meaning.root) and any(map(meaning.covers, inside))
            names = sorted((f"{asked.symbol}.", f"{meaning.symbol}."))
            is_apart = asked.symbol and meaning.symbol and not names[1].startswith(names[0])
            if (meaning.covers(path) or is_within(meaning.root, path) or matches_inside) and not is_apart:
                bindings.append(binding)
        if bindings:
            found.setdefault(case.decision.id, (case.decision, bindings))
    return list(found.values())


def select(workspace: Workspace, directory: str, targets: Iterable[str]) -> dict[str, set[str] | None]:
    """Read each target as an id or a path. Gives, by decision, the subjects meant, or None for all of it."""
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
            meaning = comparison.scope(path)
            covered = {
                key
                for key in comparison.covered
                if meaning.covers(path_of(key)) and meaning.symbol in {"", split(key)[1]}
            }
            if covered or path in map(literal, comparison.decision.bindings):
                found[name] = covered
    # A move can be named by where it went.
    for finding in explain.with_moves(workspace, workspace.report.findings()):
        if finding.moved_to and finding.decision and is_within(finding.moved_to, path):
            found.setdefault(finding.decision, set()).add(found_in(finding))
    return found


def _decision_named(workspace: Workspace, directory: str, target: str) -> Decision:
    if target not in workspace.cases and ("/" in target or os.path.lexists(os.path.join(directory, target))):
        raise HaftError(f"no implemented decision has a baseline for {target}", "See what governs it with `haft why`")
    return workspace.catalog.find_decision(target)
