"""What the paths and ids on a command line refer to."""

import os
from collections.abc import Iterable

from haft.drift.bindings import Binding, keys_among, parse, spell
from haft.drift.subjects import found_in, path_of, split
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.findings.finding import Finding
from haft.git.paths import is_within
from haft.queries import explain
from haft.records.layout import short_id
from haft.records.model import Decision
lazy from haft.syntax.formats import keys, lookup


def repository_path(root: str, directory: str, given: str) -> str:
    """A path as the user typed it, relative to the root. Its last part may be a link, and is not followed."""
    if not given:
        raise HaftError("a path is empty", "Name a file, a directory or a glob")
    binding = parse(given)
    if binding.is_key and not os.path.lexists(os.path.join(directory, given)):
        return spell(repository_path(root, directory, binding.root), binding.symbol)
    full = os.path.normpath(os.path.join(directory, given))
    above, name = os.path.split(full)
    if os.path.realpath(full) == root:
        return ""
    full = os.path.join(os.path.realpath(above), name)
    prefix = os.path.join(root, "")
    if not full.startswith(prefix):
        raise HaftError(f"{given} is outside the work tree", f"Name a path under {root}")
    return full.removeprefix(prefix).replace(os.sep, "/")


def with_quotes(workspace: Workspace, binding: str) -> str:
    """A shell takes the quotes off `app.yml#a."b.c"`. This puts them back, if only one key can be meant."""
    meaning = parse(binding).among(workspace.tree.within)
    if not meaning.is_key:
        return binding
    path, typed = meaning.root, meaning.symbol
    version = workspace.tree.version(path)
    if version and workspace.contents.shape(path, version).find(typed):
        return binding
    # A key that is bound may be gone from the file.
    decisions = (workspace.catalog.decisions[name] for name in workspace.catalog.index.near(path))
    bound = (each for decision in decisions for each in keys_among(decision.bindings) if each.root == path)
    known = {keys.parse(each.symbol) for each in bound}
    if version and (document := workspace.contents.data.document(path, version)):
        known |= {key for key, _ in lookup.starting_with(document.roots, typed.replace('"', ""))}
    # What was typed has been respelled, which quotes a name with a space in it.
    meant = [key for key in known if key and keys.respell(keys.unquoted(key)) == typed]
    return spell(path, keys.spell(meant[0])) if len(meant) == 1 else binding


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


def violations_at(workspace: Workspace, path: str) -> list[Finding]:
    """The errors that rules find in a file, or in a directory."""
    return [each for each in workspace.report.findings() if each.is_violation and is_within(each.path, path)]


def _bound_paths(workspace: Workspace, directory: str, target: str) -> dict[str, set[str]]:
    path = with_quotes(workspace, repository_path(workspace.repo.root, directory, target))
    found = {}
    for name in workspace.catalog.index.near(path) | workspace.catalog.index.near(parse(path).root):
        if comparison := workspace.comparisons.get(name):
            meaning = comparison.meaning(path)
            covered = {
                key for key in comparison.covered if meaning.covers(path_of(key)) and _names(meaning, split(key)[1])
            }
            if covered or any(parse(each).name == path for each in comparison.decision.bindings):
                found[name] = covered
    # A move can be named by where it went.
    for finding in explain.with_moves(workspace, workspace.report.findings()):
        if not (moved_to := finding.drift.moved_to) or not finding.decision:
            continue
        if is_within(moved_to, path) or spell(moved_to, finding.drift.moved_as or finding.symbol or "") == path:
            found.setdefault(finding.decision, set()).add(found_in(finding))
    return found


def _names(target: Binding, symbol: str) -> bool:
    """A key stands for the bound keys below it too. One above it is not meant, since more of that may have changed."""
    if target.is_key and len(target.symbol) < len(symbol):
        return target.overlaps(symbol)
    return target.symbol in {"", symbol}


def _decision_named(workspace: Workspace, directory: str, target: str) -> Decision:
    is_path = "/" in target or parse(target).is_key or os.path.lexists(os.path.join(directory, target))
    if target not in workspace.cases and is_path:
        path = repository_path(workspace.repo.root, directory, target)
        if violations := sorted(violations_at(workspace, path), key=Finding.order):
            raise HaftError(
                f"{target} has no drift. It breaks a rule, and `accept` never clears that",
                f"Fix the code, or see the other ways out with `haft show {short_id(violations[0].decision or '')}`",
            )
        raise HaftError(f"no implemented decision has a baseline for {target}", "See what governs it with `haft why`")
    return workspace.catalog.find_decision(target)
