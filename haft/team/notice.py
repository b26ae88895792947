"""What to tell someone whose HEAD has just moved: violations, drift, new decisions and what is due, each once."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

import msgspec
from blake3 import blake3
from msgspec.structs import replace

from haft import writes
from haft.checks.rules import RulesCheck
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
from haft.queries.uncommitted_rules import has_uncommitted_rules
from haft.records.layout import is_reserved
from haft.records.model import Decision
from haft.team.news import News, news_between
from haft.told import Topics
lazy from haft.queries.violations_brought import Brought, brought
lazy from haft.team import broken_notice

_RECORDS, _TIMED, _NEWS, _ARRIVED = "uncommitted", "timed", "news", "arrived"
"""Every other topic is a decision and a binding. It has the subjects told of, each with its baseline."""
_MOST_VERSIONS = 5000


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
    broken: list[Finding] = []
    """The new violations of rules."""
    waived_moves: list[Finding] = []
    """The waived violations whose file the commit has moved."""
    in_older_code: list[Finding] = []
    """The violations that the code had before. What is new is the rule, or the end of the waiver."""
    decisions: dict[str, Decision] = {}
    """Those of `broken`, which the work tree may lack."""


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
        # HEAD is detached to look at an old commit, or to start a rebase. Neither needs a notice, except a rebase
        # that has nothing to replay, for which git runs no later hook.
        if not repo.branch():
            is_last = repo.is_rebasing() and objects.descends(objects.head(), arguments[0])
            return after_move(workspace, arguments[0]) if is_last else Notice()
        return after_move(workspace, arguments[0], own_address=repo.config.get("user.email", ""), is_same_line=False)
    # After an amend or a squash merge, the post-commit hook gives the notice.
    if arguments[:1] in (("amend",), ("1",)):
        return Notice()
    return after_move(workspace, objects.previous(repo.branch()) if repo.branch() else "")


def _after_commit(workspace: Workspace) -> Notice:
    repo = workspace.repo
    if repo.is_rebasing() or not (head := repo.objects.head()):
        return Notice()
    parents = repo.objects.parents(head) or [""]
    violations = _violations(workspace, parents, head)
    if not workspace.cases and not violations:
        return Notice()
    changed = _changed_by(workspace, parents, head)
    touched = _touched(workspace, changed)
    timed = _timed(workspace)
    is_merge = len(parents) > 1
    news = News()
    if is_merge or any(is_reserved(path) or path in workspace.adrs.paths for path in changed):
        news = news_between(workspace, parents[0], head)
    if not touched and not timed and not news and not violations:
        return Notice()

    told = _told(repo)
    broken, moved = broken_notice.take_committed(told, violations, parents) if violations else ([], [])
    caused = list(_caused(workspace, parents[0], head, touched, told))
    caused = _with_moves(workspace, caused)
    uncommitted = workspace.view(Uncommitted).paths() if touched else []
    if not caused:
        decisions = {name for name, _ in touched}
        uncommitted = _left_behind(workspace, decisions, uncommitted, told.entries.get(_RECORDS, {}))
    if uncommitted:
        told.entries[_RECORDS] = dict.fromkeys(workspace.view(Uncommitted).paths(), "")
    # The user's own decisions count as told too, so that no later merge announces them.
    news = _take_new_news(told, news)
    if not is_merge:
        news = News()
    due = told.take_new(_TIMED, timed, _key)
    notice = Notice(caused, due, uncommitted, news, told.memo(), waived_moves=moved)
    return _with_broken(workspace, notice, broken, violations)


def after_move(workspace: Workspace, old: str, *, own_address: str = "", is_same_line: bool = True) -> Notice:
    """After a merge, a rebase or a change of branch. Decisions owned by `own_address` are no news.

    `is_same_line` is whether the new HEAD carries on the work of the old one.
    """
    objects = workspace.repo.objects
    if not (head := objects.head()) or len(old) != len(head) or not objects.has(old):
        return Notice()
    violations = _violations(workspace, [old], head)
    if not workspace.cases and not violations:
        return Notice()
    told = _told(workspace.repo)
    touched = _touched(workspace, _changed_by(workspace, [old], head))
    caused = []
    for (name, binding), subjects in sorted(touched.items()):
        comparison = workspace.comparisons[name]
        topic = f"{name} {binding}"
        drift = _drift_since(workspace, old, head, comparison, subjects)
        # Going back and forth between branches tells of each drifted version once.
        is_new = _take_new_versions(workspace, told, head, comparison, drift)
        told_before = told.entries.get(topic, {})
        if is_same_line and _was_heard(workspace, old, head, comparison, told_before):
            _take_new_versions(workspace, told, head, comparison, subjects)
        elif is_new:
            told.entries[topic] = told_before | {subject: _baseline(comparison, subject) for subject in drift}
            caused.append(Caused(comparison.decision, binding, [as_finding(name, *each) for each in drift.items()]))
    news = _take_new_news(told, news_between(workspace, old, head))
    if own_address:
        added = [each for each in news.added if each.owner != own_address]
        retired = [each for each in news.retired if each.owner != own_address]
        news = News(added, retired)
    due = told.take_new(_TIMED, _timed(workspace), _key)
    broken = broken_notice.take_arrived(told, violations, is_same_line=is_same_line) if violations else []
    notice = Notice(_with_moves(workspace, caused), due, [], news, told.memo())
    return _with_broken(workspace, notice, broken, violations)


def _violations(workspace: Workspace, bases: Sequence[str], head: str) -> Brought | None:
    """None if HEAD has no rules."""
    has_other_rules = has_uncommitted_rules(workspace, head)
    if not has_other_rules and not workspace.check(RulesCheck).cases:
        return None
    return brought(workspace, bases, head, has_other_rules=has_other_rules)


def _with_broken(workspace: Workspace, notice: Notice, broken: list[Finding], found: Brought | None) -> Notice:
    if not found or not broken:
        return notice
    explained = explain.with_moves(workspace, broken)
    return replace(notice, broken=explained, in_older_code=found.in_older_code, decisions=found.decisions)


def _told(repo: Repository) -> Topics:
    """What this clone's user has been told, in any of its work trees."""
    return Topics(os.path.join(repo.common_dir, "haft", "told.json"))


def _take_new_news(told: Topics, news: News) -> News:
    added = told.take_new(_NEWS, news.added, lambda decision: decision.id)
    retired = told.take_new(_NEWS, news.retired, lambda decision: f"{decision.id} retired")
    return News(added, retired)


def _timed(workspace: Workspace) -> list[Finding]:
    found = workspace.report.findings()
    timed = [finding for finding in found if finding.kind in TIMED and not finding.caused_by]
    # One violation stands for all those whose waiver has ended on one day.
    lapsed = sorted((each for each in found if each.is_violation and _waiver_end(each)), key=Finding.order)
    timed += {_key(finding): finding for finding in reversed(lapsed)}.values()
    return sorted(timed, key=Finding.order)


def _waiver_end(finding: Finding) -> int | None:
    return finding.violated.waived_until if finding.violated else None


def _key(finding: Finding) -> str:
    """The key has the date, so an item that falls due again after a waiver is told again."""
    date = _waiver_end(finding) or finding.due_date
    return f"{finding.kind} {finding.decision} {finding.evidence or finding.claim} {date}"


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
    workspace: Workspace, parent: str, commit: str, touched: dict[tuple[str, str], list[str]], told: Topics
) -> Iterator[Caused]:
    """The drift that has not been told of. It is noted in `told`."""
    # An amended commit is no parent of the new one, but what it drifted has been told.
    previous = workspace.repo.objects.previous(workspace.repo.branch() or "HEAD")
    before = previous if previous and workspace.repo.objects.has(previous) else parent
    for (name, binding), keys in sorted(touched.items()):
        comparison, topic = workspace.comparisons[name], f"{name} {binding}"
        told_before = told.entries.get(topic, {})
        if _was_heard(workspace, before, commit, comparison, told_before):
            _take_new_versions(workspace, told, commit, comparison, keys)
        elif drift := _drift_since(workspace, parent, commit, comparison, keys):
            _take_new_versions(workspace, told, commit, comparison, drift)
            told.entries[topic] = told_before | {subject: _baseline(comparison, subject) for subject in drift}
            yield Caused(comparison.decision, binding, [as_finding(name, *each) for each in drift.items()])


def _was_heard(workspace: Workspace, old: str, new: str, comparison: Comparison, told: dict[str, str]) -> bool:
    """Whether drift that was told of stood in the old commit, and still does. On another branch it did not."""
    heard = [key for key, baseline in told.items() if baseline == _baseline(comparison, key)]
    standing = (key for key, _ in _drift_in(workspace, new, comparison, heard))
    return bool(old) and any(any(_drift_in(workspace, old, comparison, [key])) for key in standing)


def _take_new_versions(
    workspace: Workspace, told: Topics, commit: str, comparison: Comparison, keys: Iterable[str]
) -> bool:
    """Note that the user knows of these subjects as a commit has them. Returns whether any was new."""
    versions = []
    for key in keys:
        blob = workspace.repo.objects.file(commit, path_of(key))
        version = ascii((comparison.decision.id, key, _baseline(comparison, key), blob))
        versions.append(blake3(version.encode()).hexdigest(8))
    return bool(told.take_new(_ARRIVED, versions, most=_MOST_VERSIONS))


def _drift_since(workspace: Workspace, old: str, new: str, comparison: Comparison, keys: list[str]) -> dict[str, Drift]:
    """Someone who reformats a file, or edits another part of it, has not caused the drift that it had."""
    found = {}
    for key, drift in _drift_in(workspace, new, comparison, sorted(keys)):
        path, symbol = split(key)
        before, after = (stored(workspace.repo.objects.file(each, path)) for each in (old, new))
        if not workspace.contents.mean_the_same(path, symbol, before, after, is_narrow=comparison.is_narrow(key)):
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
