"""What to tell the person who has just committed: its drift, and what time has brought, each once."""

import json
import os
from collections.abc import Iterator

import msgspec

from haft import writes
from haft.drift.compare import Comparison, as_finding
from haft.drift.judge import Drift
from haft.drift.subjects import path_of, split
from haft.git.content import MissingObject, stored
from haft.records.model import Decision
from haft.trust.findings import TIMED, Finding
from haft.workspace import explain
from haft.workspace.engine import Workspace

_Told = dict[str, dict[str, str]]
"""For a decision and binding, the paths that were told of, each with the baseline that it had drifted from."""

_RECORDS, _TIMED = "uncommitted", "timed"


class Caused(msgspec.Struct, frozen=True):
    decision: Decision
    binding: str
    findings: list[Finding]


class Notice(msgspec.Struct, frozen=True):
    caused: list[Caused] = []
    due: list[Finding] = []
    uncommitted: list[str] = []
    memo: writes.Write | None = None
    """To be written once the notice has been shown."""


def after_commit(workspace: Workspace) -> Notice:
    repo = workspace.repo
    if not workspace.cases or repo.is_rebasing() or not (head := repo.objects.head()):
        return Notice()
    touched = _touched(workspace, head)
    timed = [finding for finding in workspace.report.findings() if finding.kind in TIMED and not finding.caused_by]
    if not touched and not timed:
        return Notice()

    file = os.path.join(repo.common_dir, "haft", "told.json")
    told = _load(file)
    before = dict(told)
    caused = _with_moves(workspace, list(_caused(workspace, head, touched, told)))
    due = sorted((finding for finding in timed if _key(finding) not in told.get(_TIMED, {})), key=Finding.order)
    if due:
        told[_TIMED] = told.get(_TIMED, {}) | dict.fromkeys(map(_key, due), "")
    uncommitted = workspace.uncommitted.paths() if touched else []
    if not caused:
        uncommitted = _left_behind(workspace, {name for name, _ in touched}, uncommitted, told.get(_RECORDS, {}))
    if uncommitted:
        told[_RECORDS] = dict.fromkeys(workspace.uncommitted.paths(), "")
    memo = writes.Write(file, json.dumps(told).encode()) if told != before else None
    return Notice(caused, due, uncommitted, memo)


def _key(finding: Finding) -> str:
    """The message has the date, so what falls due again after a waiver is told again."""
    return f"{finding.kind} {finding.decision} {finding.evidence or finding.claim} {finding.message.rpartition(' ')[2]}"


def _touched(workspace: Workspace, commit: str) -> dict[tuple[str, str], list[str]]:
    """The subjects in the files that a commit changed, by decision and binding."""
    touched: dict[tuple[str, str], list[str]] = {}
    for path in _changed_by(workspace, commit) if workspace.comparisons else ():
        for name in workspace.index.above(path):
            if comparison := workspace.comparisons.get(name):
                for key, binding in comparison.bindings_of(path):
                    touched.setdefault((name, binding), []).append(key)
    return touched


def _caused(
    workspace: Workspace, commit: str, touched: dict[tuple[str, str], list[str]], told: _Told
) -> Iterator[Caused]:
    """The drift that has not been told of. It is noted in `told`."""
    for (name, binding), paths in sorted(touched.items()):
        comparison, key = workspace.comparisons[name], f"{name} {binding}"
        heard = [path for path, baseline in told.get(key, {}).items() if baseline == _baseline(comparison, path)]
        if any(_drift_in(workspace, commit, comparison, heard)):
            continue
        told.pop(key, None)
        if drift := {
            s: d
            for s, d in _drift_in(workspace, commit, comparison, sorted(paths))
            if _is_changed_by(workspace, commit, s)
        }:
            told[key] = {subject: _baseline(comparison, subject) for subject in drift}
            yield Caused(comparison.decision, binding, [as_finding(name, *each) for each in drift.items()])


def _is_changed_by(workspace: Workspace, commit: str, key: str) -> bool:
    """Someone who reformats a file, or edits another part of it, has not caused the drift that it had."""
    objects, (path, symbol) = workspace.repo.objects, split(key)
    old, new = (stored(objects.file(each, path)) for each in (next(iter(objects.parents(commit)), ""), commit))
    return not workspace.contents.mean_the_same(path, symbol, old, new)


def _with_moves(workspace: Workspace, caused: list[Caused]) -> list[Caused]:
    explained = iter(explain.with_moves(workspace, [finding for each in caused for finding in each.findings]))
    return [Caused(each.decision, each.binding, [next(explained) for _ in each.findings]) for each in caused]


def _changed_by(workspace: Workspace, commit: str) -> set[str]:
    """A merge answers only for what differs from all of its parents."""
    objects = workspace.repo.objects
    try:
        first, *others = (
            {path for path, _, _ in objects.changes(parent, commit)} for parent in objects.parents(commit) or [""]
        )
    except MissingObject:
        return set()
    return first.intersection(*others)


def _drift_in(
    workspace: Workspace, commit: str, comparison: Comparison, keys: list[str]
) -> Iterator[tuple[str, Drift]]:
    """The commit is judged, not the work tree, which may hold more than was staged."""
    for key in keys if comparison.is_known else ():
        blob = workspace.repo.objects.file(commit, path_of(key))
        if (drift := comparison.judge(key, stored(blob))) and drift.is_error:
            yield key, drift


def _baseline(comparison: Comparison, key: str) -> str:
    return " ".join(sorted({entry.blob for entry in comparison.entries_for(key)}))


def _left_behind(workspace: Workspace, decisions: set[str], uncommitted: list[str], heard: dict[str, str]) -> list[str]:
    """The records that belong with this commit's code, are not in it, and have not been named yet."""
    own = set()
    for name in decisions if uncommitted else ():
        case = workspace.cases[name]
        own |= {case.decision.path, *(item.path for item in case.evidence)}
        own |= {baseline.path for baseline, _ in workspace.catalog.ledger.files(name)}
    return [path for path in uncommitted if path in own and path not in heard]


def _load(file: str) -> _Told:
    try:
        return msgspec.convert(json.loads(writes.read(file) or b"{}"), _Told)
    except (OSError, ValueError, msgspec.ValidationError):
        return {}
