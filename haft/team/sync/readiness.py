"""Which changed records may go out on a commit, and why the others stay."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property

from haft.checks.rules import RulesCheck
from haft.drift.bindings import parse
from haft.engine.workspace import Workspace
from haft.findings.details import Fault
from haft.findings.kinds import Severity
from haft.git.content import MissingObject, Version
from haft.records import layout
from haft.records.model import Annex, Baseline, Decision, Evidence, Record, Refresh, RefreshAction, Rule, Waived
lazy from haft.team.sync.rule_readiness import RuleReadiness

_BOUND_UP = frozenset({RefreshAction.SUPERSEDE, RefreshAction.WAIVE_BROKEN})


class Readiness:
    def __init__(self, workspace: Workspace, commit: str) -> None:
        self._workspace = workspace
        self._commit = commit
        self._differing = cache(self._differing_under)

    @cached_property
    def faults(self) -> dict[str, str]:
        """The first cause for each file that is invalid."""
        return {path: fault.cause for path, fault in reversed(self._errors)}

    @cached_property
    def _errors(self) -> list[tuple[str, Fault]]:
        found = self._workspace.findings(self._workspace.report)
        errors = (each for each in found if each.severity is Severity.ERROR)
        return [(each.path, each.details) for each in errors if isinstance(each.details, Fault)]

    def sort_out(self, paths: Collection[str], held: Collection[str] = ()) -> tuple[dict[str, str], dict[str, str]]:
        """Those that are invalid and those that have to wait, each with the reason. `held` stay anyway."""
        invalid = {path: self.faults[path] for path in paths if path in self.faults}
        waiting = {}
        for path in sorted(set(paths) - invalid.keys()):
            if code := self._awaited_code(path):
                waiting[path] = f"{code} is not committed as it is here"
            elif cause := self.awaited_by_rules(path):
                waiting[path] = cause
            elif path not in self._workspace.tree.files and (missed := self._missed_by(path)):
                invalid[path] = f"it was deleted, but {missed} refers to it"
        while more := self._dependents(set(paths) - invalid.keys() - waiting.keys(), [*invalid, *waiting, *held]):
            waiting |= more
        return invalid, waiting

    def awaited_by_rules(self, path: str) -> str:
        """Why a record has to wait, if it brings rules into force that the commit's code does not satisfy yet."""
        ruled = self._workspace.check(RulesCheck).cases
        for name in sorted(ruled.keys() & _ruled_by(self._now(path))):
            in_force = self._rules_in_force(ruled[name].decision, path)
            new = [rule for rule in ruled[name].decision.rules if rule.terms not in in_force]
            if cause := self._rules.awaited(name, new):
                return cause
        return ""

    @cached_property
    def _rules(self) -> RuleReadiness:
        return RuleReadiness(self._workspace, self._commit)

    def _rules_in_force(self, decision: Decision, path: str) -> set[Rule]:
        """The terms of those that the commit has, in its own file or this one, if it is implemented there."""
        names = {decision.id, *decision.adr_ids}
        own = [each for each in self._committed(decision.path) if isinstance(each, Decision) and each.id in names]
        added = [each.added for each in self._committed(path) if isinstance(each, Annex)]
        if not any(each.says_implemented for each in (*own, *added)):
            return set()
        return {rule.terms for each in (*own, *added) for rule in each.rules}

    def _awaited_code(self, path: str) -> str:
        record, decisions = self._now(path), self._workspace.catalog.decisions
        bindings: list[str] = []
        if isinstance(record, Baseline | Evidence) and (isinstance(record, Baseline) or record.is_measurement):
            bindings = [each for name in _refers_to(record) if name in decisions for each in decisions[name].bindings]
        if isinstance(record, Baseline):
            bindings += [entry.path for _, entries in record.groups for entry in entries]
        if isinstance(record, Decision):
            old = self._then(path)
            before = old if isinstance(old, Decision) else None
            is_claimed = record.says_implemented and not (
                before and before.says_implemented and len(before.measurements) >= len(record.measurements)
            )
            is_rebound = before and before.bindings != record.bindings and self._workspace.cases[record.id].implemented
            if is_claimed or is_rebound:
                bindings = [*record.bindings, *(before.bindings if before else ())]
        if isinstance(record, Refresh):
            # A waiver that came before its violations would not excuse them.
            bindings += [entry.path for entry in record.violations if entry.path and self._is_awaited(record, entry)]
        if isinstance(record, Annex):
            bindings += record.added.bindings
        # An ADR goes out with the code, and until then whatever names it would be broken.
        named = (decisions[name] for name in _refers_to(record) if name in decisions)
        bindings += [each.path for each in named if layout.is_adr(each.path) and not self._is_committed(each)]
        return next(filter(None, map(self._differing, bindings)), "")

    def _is_committed(self, adr: Decision) -> bool:
        blob = self._workspace.repo.objects.file(self._commit, adr.path)
        if not blob or not adr.line:
            return bool(blob)
        return any(each.id in adr.adr_ids for each in self._committed(adr.path))

    def _is_awaited(self, waiver: Refresh, entry: Waived) -> bool:
        return any(self._rules.lacks(name, entry) for name in waiver.targets)

    def _differing_under(self, binding: str) -> str:
        """The first file under a binding that is not the same in the work tree as in the commit."""
        tree, objects = self._workspace.tree, self._workspace.repo.objects

        def committed(place: str) -> dict[str, str]:
            return objects.files(self._commit, place)

        meaning = parse(binding).among(tree.within, committed)
        for path in sorted({*meaning.select(tree.within), *meaning.select(committed)}):
            now, blob = tree.version(path), objects.file(self._commit, path)
            if not (now and blob and tree.same(now, Version(blob))):
                return path
        return ""

    def _missed_by(self, path: str) -> str:
        """A file that refers to the record which a deleted file held."""
        if not (old := self._then(path)):
            return ""
        return next((other for other, fault in reversed(self._errors) if fault.missing == old.id), "")

    def _dependents(self, going: set[str], held: Iterable[str]) -> dict[str, str]:
        """What would be broken or misleading without a record that is held back."""
        unknown: dict[str, str] = {}
        bound_up: dict[str, str] = {}
        for path in held:
            record = self._now(path)
            if isinstance(record, Record) and not self._then(path):
                unknown[record.id] = path
            if isinstance(record, Baseline):
                bound_up |= dict.fromkeys(_refers_to(record), path)
            elif isinstance(record, Refresh) and record.action in _BOUND_UP:
                bound_up |= dict.fromkeys(record.targets, path)
            elif isinstance(record, Annex):
                bound_up[record.id] = path
        found = {}
        for path in going if unknown or bound_up else ():
            record = self._now(path) or self._then(path)
            needed = [unknown.get(name) for name in _refers_to(record)]
            if isinstance(record, Record):
                needed.append(unknown.get(record.id))  # The old name of a renamed file.
            if isinstance(record, Annex) and not self._now(path):
                needed.append(bound_up.get(record.id))  # It was folded into that one.
            if isinstance(record, Decision) and self._needs_its_papers(record):
                needed.append(bound_up.get(record.id))
            if isinstance(record, Annex) and record.added.rules:
                needed.append(bound_up.get(record.adr))
            if isinstance(record, Evidence) and record.is_measurement:
                needed += map(bound_up.get, record.decisions)
            if other := next(filter(None, needed), None):
                found[path] = f"it goes with {other}"
        return found

    def _needs_its_papers(self, decision: Decision) -> bool:
        """Whether an edit implements, rebinds or supersedes a decision, or changes its rules."""
        old = self._then(decision.path)
        if not isinstance(old, Decision):
            return decision.says_implemented
        has_other_rules = {rule.terms for rule in old.rules} != {rule.terms for rule in decision.rules}
        return has_other_rules or (old.status, old.bindings) != (decision.status, decision.bindings)

    def _now(self, path: str) -> Record | Baseline | None:
        parsed = self._workspace.catalog.files.get(path)
        return parsed.content if parsed and isinstance(parsed.content, Record | Baseline) else None

    def _then(self, path: str) -> Record | None:
        return next(iter(self._committed(path)), None)

    def _committed(self, path: str) -> tuple[Record, ...]:
        blob = self._workspace.repo.objects.file(self._commit, path)
        try:
            return self._workspace.record_cache.past(path, blob) if blob else ()
        except MissingObject:
            return ()


def _ruled_by(record: Record | Baseline | None) -> Sequence[str]:
    """The decisions to which a record can add a rule, or which it can make implemented."""
    match record:
        case Decision():
            return [record.id]
        case Annex():
            return [record.adr]
        case Evidence() if record.is_measurement:
            return record.decisions
    return []


def _refers_to(record: Record | Baseline | None) -> list[str]:
    match record:
        case Baseline():
            return [*record.baselined, *(name for names, _ in record.groups for name in names)]
        case Annex():
            return [record.adr, *_refers_to(record.added)]
        case Evidence():
            return list(record.decisions)
        case Refresh():
            return [*record.targets, record.by]
        case Decision():
            return [*record.depends_on, *record.attached]
    return []
