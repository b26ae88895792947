"""What to tell the person who has just committed: its drift, and what time has brought, each once."""

import json
import os
from collections.abc import Iterator

import msgspec

from haft import writes
from haft.drift.compare import Comparison, judge
from haft.git.content import MissingObject, Version
from haft.records.model import Decision
from haft.trust.findings import TIMED, Finding, Kind
from haft.workspace.engine import Workspace

_Told = dict[str, dict[str, str]]
"""For a decision and binding, the paths that were told of, each with the baseline that it had drifted from."""

_RECORDS, _TIMED = "uncommitted", "timed"


class Caused(msgspec.Struct, frozen=True):
    decision: Decision
    binding: str
    drift: dict[str, Kind]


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
    caused = list(_caused(workspace, head, touched, told))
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
    """The paths that a commit changed, by decision and binding."""
    touched: dict[tuple[str, str], list[str]] = {}
    for path in _changed_by(workspace, commit) if workspace.comparisons else ():
        for name in workspace.index.above(path):
            if (comparison := workspace.comparisons.get(name)) and (binding := comparison.binding_of(path)):
                touched.setdefault((name, binding), []).append(path)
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
        if drift := dict(_drift_in(workspace, commit, comparison, sorted(paths))):
            told[key] = {path: _baseline(comparison, path) for path in drift}
            yield Caused(comparison.decision, binding, drift)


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
    workspace: Workspace, commit: str, comparison: Comparison, paths: list[str]
) -> Iterator[tuple[str, Kind]]:
    """The commit is judged, not the work tree, which may hold more than was staged."""
    for path in paths:
        blob = workspace.repo.objects.file(commit, path)
        if comparison.is_known and (
            kind := judge(comparison.entries.get(path, ()), Version(blob) if blob else None, workspace.tree)
        ):
            yield path, kind


def _baseline(comparison: Comparison, path: str) -> str:
    return " ".join(sorted({entry.blob for entry in comparison.entries.get(path, ())}))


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
