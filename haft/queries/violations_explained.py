"""Adds to the findings of rules what takes git's history to know."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from haft.checks.rules import RulesCheck
from haft.drift import bindings
from haft.drift.moves import Moves
from haft.engine.workspace import Workspace
from haft.errors import CallerNeeded, HaftError
from haft.findings.finding import Finding
from haft.findings.kinds import Kind
from haft.git.content import MissingObject
from haft.git.paths import join, renamed_part
from haft.git.worktree import Mode
from haft.queries.rule_history import FEW_FILES, Violated, emptied_by, files_in, origins
from haft.records.model import Entry
from haft.rules.violation import NO_FILE

_FILES_FOLLOWED = 5


def with_moves(workspace: Workspace, moves: Moves, found: Sequence[Finding], places: Iterable[str]) -> list[Finding]:
    """The findings about these empty places get where each has gone."""
    moved = {}
    for place in places:
        # A partial clone may lack trees.
        with suppress(MissingObject, HaftError):
            moved[place] = _moved_to(workspace, moves, place)

    def explained(finding: Finding) -> Finding:
        details = finding.violated
        if not details or not finding.is_violation or not (new := moved.get(details.empty_place)):
            return finding
        file, line = details.written_at
        message = f"{details.empty_place} has moved to {new}; correct the rule at {file}:{line}"
        return replace(finding, message=message, details=replace(details, moved_to=new))

    return list(map(explained, found))


def _moved_to(workspace: Workspace, moves: Moves, place: str) -> str | None:
    """Where the files of a place that has none now have gone, spelled as a place, if most went to one."""
    binding = bindings.parse(place)
    last = _last_files(workspace, binding)
    sample = sorted(last)[:: max(len(last) // _FILES_FOLLOWED, 1)][:_FILES_FOLLOWED]
    moves.prepare(sample)
    roots: Counter[str] = Counter()
    for path in sample:
        if found := moves.locate(Entry(path, last[path]), ""):
            roots[_new_root(binding.root, path, found[0])] += 1
    for root, times in roots.most_common(1):
        if root != binding.root and 2 * times > len(sample):
            return bindings.moved(place, root)
    return None


def _last_files(workspace: Workspace, binding: bindings.Binding) -> dict[str, str]:
    """The blobs of the files that a place had last."""
    repo, head = workspace.repo, workspace.tree.head()
    if not head or not binding.root:
        return {}
    if files := files_in(repo, head, binding):
        return files
    removal = emptied_by(repo, head, binding)
    return files_in(repo, repo.objects.parents(removal.id)[0], binding) if removal else {}


def _new_root(root: str, old_path: str, new_path: str) -> str:
    if root == old_path:
        return new_path
    old, new = renamed_part(old_path, new_path)
    if len(old) > len(root):
        # The file has also moved within the place, or has another name.
        depth = old_path.removeprefix(root).count("/")
        return "/".join(new_path.split("/")[:-depth])
    return join(new, root.removeprefix(old).lstrip("/")).rstrip("/")


def with_commits(workspace: Workspace, found: Sequence[Finding], most: int | None) -> list[Finding]:
    """The first so many errors of each rule, or all, get the commit since which each has been there."""
    by_rule: dict[tuple[object, ...], list[Finding]] = {}
    for finding in found:
        if finding.is_violation and finding.violated:
            by_rule.setdefault((finding.decision, finding.violated.rule, finding.kind), []).append(finding)
    violations = _violations_behind(workspace, [finding for errors in by_rule.values() for finding in errors[:most]])
    is_long = most is None and len({finding.path for finding in violations}) > FEW_FILES
    # A scheduled scan has no caller, and keeps nobody waiting.
    if is_long and workspace.tree.mode is Mode.BACKGROUND and not workspace.repo.is_unattended:
        raise CallerNeeded
    by_violation = origins(workspace, violations.values())
    first_errors: dict[tuple[str | None, Violated], int] = {}
    for finding, violated in violations.items():
        assert finding.violated
        key = finding.decision, violated
        first_errors[key] = min(first_errors.get(key, finding.violated.number), finding.violated.number)

    def explained(finding: Finding) -> Finding:
        assert finding.violated
        violated, number = violations[finding], finding.violated.number
        own = by_violation[violated]
        # A waiver excuses a number of violations in a file, and those that it meant are the oldest.
        waived = first_errors[finding.decision, violated]
        by_age = sorted(range(len(own)), key=lambda index: -own[index].age)
        index = sorted(by_age[waived:])[number - waived] if number < len(own) else by_age[-1]
        origin = own[index]
        rank = sum(own[other].path == origin.path for other in by_age[: by_age.index(index)])
        details = replace(
            finding.violated,
            commits=(origin.commit,) if origin.commit else (),
            first_seen=(origin.path, rank) if number < len(own) else None,
        )
        return replace(finding, details=details)

    return [explained(finding) if finding in violations else finding for finding in found]


def _violations_behind(workspace: Workspace, errors: Sequence[Finding]) -> dict[Finding, Violated]:
    check = workspace.check(RulesCheck)
    known: dict[tuple[object, ...], Violated] = {}
    for name in {finding.decision or "" for finding in errors}:
        for rule in check.cases[name].decision.rules:
            for each in check.trial(rule).violations():
                known[name, rule.id, each.target, each.path, each.is_unchecked, each.empty_place] = rule.terms, each
    found = {}
    for finding in errors:
        if details := finding.violated:
            path = finding.path if details.has_file else NO_FILE
            is_unchecked = finding.kind is Kind.RULE_UNCHECKED
            found[finding] = known[
                finding.decision, details.rule, details.target, path, is_unchecked, details.empty_place
            ]
    return found
