"""What to tell someone whose HEAD has just moved: new drift, teammates' decisions and what is due, each once."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence

import msgspec

from haft import writes
from haft.drift.compare import Comparison, as_finding
from haft.drift.judge import Drift
from haft.drift.subjects import path_of, split
from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.findings.kinds import TIMED
from haft.git.content import MissingObject, stored
from haft.git.program import SYNC_ACTION
from haft.git.repository import Repository
from haft.queries import explain
from haft.queries.uncommitted import Uncommitted
from haft.records.layout import is_reserved
from haft.records.model import Decision
from haft.team.news import News, news_between

type _Told = dict[str, dict[str, str]]
"""For a decision and binding, the paths that were told of, each with the baseline that it had drifted from."""

_RECORDS, _TIMED, _NEWS, _ARRIVED = "uncommitted", "timed", "news", "arrived"


class Caused(msgspec.Struct, frozen=True):
    decision: Decision
    binding: str
    findings: list[Finding]


class Notice(msgspec.Struct, frozen=True):
    caused: list[Caused] = []
    due: list[Finding] = []
    uncommitted: list[str] = []
    news: News = News()
    memo: writes.Write | None = None
    """To be written once the notice has been shown."""


def after(workspace: Workspace, hook: str, arguments: Sequence[str], env: Mapping[str, str]) -> Notice:
    """What a hook has to tell, given git's arguments and variables."""
    repo, objects = workspace.repo, workspace.repo.objects
    if hook == "post-commit":
        return _after_commit(workspace)
    if env.get("GIT_REFLOG_ACTION") == SYNC_ACTION:
        return Notice()
    if hook == "post-checkout":
        if len(arguments) < 3 or arguments[2] != "1" or len(arguments[0]) != 40 or not objects.has(arguments[0]):
            return Notice()
        # A detached HEAD is a visit to the past, or the start of a rebase. With nothing to replay, that is its end.
        if not repo.branch():
            is_last = repo.is_rebasing() and objects.descends(objects.head(), arguments[0])
            return after_move(workspace, arguments[0]) if is_last else Notice()
        return after_move(workspace, arguments[0], own_address=repo.config.get("user.email", ""))
    # An amended commit has its own hook, and so has the commit that will end a squash.
    if arguments[:1] in (("amend",), ("1",)):
        return Notice()
    return after_move(workspace, objects.previous(repo.branch()) if repo.branch() else "")


def _after_commit(workspace: Workspace) -> Notice:
    repo = workspace.repo
    if not workspace.cases or repo.is_rebasing() or not (head := repo.objects.head()):
        return Notice()
    parents = repo.objects.parents(head) or [""]
    changed = _changed_by(workspace, parents, head)
    touched, timed = _touched(workspace, changed), _timed(workspace)
    is_merge = len(parents) > 1
    news = (
        news_between(workspace, parents[0], head)
        if is_merge or any(is_reserved(path) or path in workspace.adrs.paths for path in changed)
        else News()
    )
    if not touched and not timed and not news:
        return Notice()

    memory = _Memory(repo)
    told = memory.told
    caused = _with_moves(workspace, list(_caused(workspace, parents[0], head, touched, told)))
    uncommitted = workspace.view(Uncommitted).paths() if touched else []
    if not caused:
        uncommitted = _left_behind(workspace, {name for name, _ in touched}, uncommitted, told.get(_RECORDS, {}))
    if uncommitted:
        told[_RECORDS] = dict.fromkeys(workspace.view(Uncommitted).paths(), "")
    # One's own decisions are noted too, so that no later merge announces them.
    news = memory.unheard_of(news)
    return Notice(caused, memory.unheard(_TIMED, timed, _key), uncommitted, news if is_merge else News(), memory.memo())


def after_move(workspace: Workspace, old: str, *, own_address: str = "") -> Notice:
    """After a merge, a rebase or a change of branch. Decisions owned by `own_address` are no news."""
    objects = workspace.repo.objects
    if not workspace.cases or not (head := objects.head()) or len(old) != len(head) or not objects.has(old):
        return Notice()
    memory, caused = _Memory(workspace.repo), []
    for (name, binding), keys in sorted(_touched(workspace, _changed_by(workspace, [old], head)).items()):
        comparison, key = workspace.comparisons[name], f"{name} {binding}"
        drift = _drift_since(workspace, old, head, comparison, keys)
        baselines = {subject: _baseline(comparison, subject) for subject in drift}
        # Unlike a commit, this forgets nothing: one may go back and forth between two branches all day.
        is_new = memory.unheard(_ARRIVED, [f"{key} {each}" for each in baselines.values()], str)
        if is_new and not _was_heard(workspace, head, comparison, memory.told.get(key, {})):
            memory.told[key] = memory.told.get(key, {}) | baselines
            caused.append(Caused(comparison.decision, binding, [as_finding(name, *each) for each in drift.items()]))
    news = memory.unheard_of(news_between(workspace, old, head))
    if own_address:
        news = News(*([each for each in some if each.owner != own_address] for some in (news.added, news.retired)))
    due = memory.unheard(_TIMED, _timed(workspace), _key)
    return Notice(_with_moves(workspace, caused), due, [], news, memory.memo())


class _Memory:
    """What this clone's user has been told."""

    def __init__(self, repo: Repository) -> None:
        self._file = os.path.join(repo.common_dir, "haft", "told.json")
        try:
            self.told = msgspec.convert(json.loads(writes.read(self._file) or b"{}"), _Told)
        except OSError, ValueError, msgspec.ValidationError:
            self.told = {}
        self._before = dict(self.told)

    def unheard[T](self, topic: str, items: list[T], key: Callable[[T], str]) -> list[T]:
        """Those that were not told yet. From now on they count as told."""
        heard = self.told.get(topic, {})
        if new := [item for item in items if key(item) not in heard]:
            self.told[topic] = heard | dict.fromkeys(map(key, new), "")
        return new

    def unheard_of(self, news: News) -> News:
        added = self.unheard(_NEWS, news.added, lambda decision: decision.id)
        return News(added, self.unheard(_NEWS, news.retired, lambda decision: f"{decision.id} retired"))

    def memo(self) -> writes.Write | None:
        return writes.Write(self._file, json.dumps(self.told).encode()) if self.told != self._before else None


def _timed(workspace: Workspace) -> list[Finding]:
    timed = (finding for finding in workspace.report.findings() if finding.kind in TIMED and not finding.caused_by)
    return sorted(timed, key=Finding.order)


def _key(finding: Finding) -> str:
    """With the date in it, what falls due again after a waiver is told again."""
    return f"{finding.kind} {finding.decision} {finding.evidence or finding.claim} {finding.due_date}"


def _touched(workspace: Workspace, paths: set[str]) -> dict[tuple[str, str], list[str]]:
    """The subjects in some files, by decision and binding."""
    touched: dict[tuple[str, str], list[str]] = {}
    for path in paths if workspace.comparisons else ():
        for name in workspace.catalog.index.above(path):
            if comparison := workspace.comparisons.get(name):
                for key, binding in comparison.bindings_of(path):
                    touched.setdefault((name, binding), []).append(key)
    return touched


def _caused(
    workspace: Workspace, parent: str, commit: str, touched: dict[tuple[str, str], list[str]], told: _Told
) -> Iterator[Caused]:
    """The drift that has not been told of. It is noted in `told`."""
    for (name, binding), keys in sorted(touched.items()):
        comparison, key = workspace.comparisons[name], f"{name} {binding}"
        if _was_heard(workspace, commit, comparison, told.get(key, {})):
            continue
        told.pop(key, None)
        if drift := _drift_since(workspace, parent, commit, comparison, keys):
            told[key] = {subject: _baseline(comparison, subject) for subject in drift}
            yield Caused(comparison.decision, binding, [as_finding(name, *each) for each in drift.items()])


def _was_heard(workspace: Workspace, commit: str, comparison: Comparison, told: dict[str, str]) -> bool:
    """Whether drift that was told of for a binding still stands."""
    heard = [key for key, baseline in told.items() if baseline == _baseline(comparison, key)]
    return any(_drift_in(workspace, commit, comparison, heard))


def _drift_since(workspace: Workspace, old: str, new: str, comparison: Comparison, keys: list[str]) -> dict[str, Drift]:
    """Someone who reformats a file, or edits another part of it, has not caused the drift that it had."""
    found = {}
    for key, drift in _drift_in(workspace, new, comparison, sorted(keys)):
        path, symbol = split(key)
        before, after = (stored(workspace.repo.objects.file(each, path)) for each in (old, new))
        if not workspace.contents.mean_the_same(path, symbol, before, after):
            found[key] = drift
    return found


def _with_moves(workspace: Workspace, caused: list[Caused]) -> list[Caused]:
    explained = iter(explain.with_moves(workspace, [finding for each in caused for finding in each.findings]))
    return [Caused(each.decision, each.binding, [next(explained) for _ in each.findings]) for each in caused]


def _changed_by(workspace: Workspace, parents: list[str], commit: str) -> set[str]:
    """A merge answers only for what differs from all of its parents."""
    objects = workspace.repo.objects
    try:
        first, *others = ({path for path, _, _ in objects.changes(parent, commit)} for parent in parents)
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
