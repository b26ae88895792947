"""Holds the code to the rules of each live decision."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set

from haft.catalog.changes import Changes
from haft.checks.check import Check, Sources
from haft.findings.finding import Finding
from haft.records.model import Rule
from haft.trust.case import Case
lazy from haft.facts.files import Files
lazy from haft.rules import findings
lazy from haft.rules.trial import Trial
lazy from haft.rules.trials import Trials
lazy from haft.rules.violation import Violation
lazy from haft.rules.waivers import Key, allowances, with_waived_places_first


class RulesCheck(Check):
    """Until a decision has a rule, it loads nothing and does nothing."""

    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        self._trials: Trials | None = None
        self.cases: dict[str, Case] = {}
        """The live decisions that have rules."""
        self._owners: dict[Rule, set[str]] = {}
        """For the terms of each rule, the decisions that have it."""
        self._found: dict[str, list[Finding]] = {}
        self._outdated: set[str] = set()

    def update(self, changes: Changes) -> Iterable[str]:
        if self._trials:
            changed = changes.files | changes.records
            if fetched := self._trials.take_fetched():
                changed = changed | fetched
            self._trials.take(changed, changes.added_or_removed)
        self._take_decisions(changes.decisions)
        if not self._trials:
            return ()
        self._trials.run()
        for terms, trial in self._trials.by_terms.items():
            if trial.is_changed:
                self._outdated |= self._owners[terms]
                trial.is_changed = False
        for name in self._outdated:
            self._found.pop(name, None)
            if name in self.cases and (found := self.findings_for(self.cases[name], self._trials.by_terms)):
                self._found[name] = found
        rechecked, self._outdated = self._outdated, set()
        return rechecked

    def findings_of(self, decision: str) -> Sequence[Finding]:
        return self._found.get(decision, ())

    def watches(self, decision: str) -> bool:
        return decision in self.cases and self.cases[decision].implemented

    def reads(self, place: str) -> bool:
        # What an import resolves to can depend on a file anywhere.
        return bool(self.cases)

    def lacking(self) -> Collection[str]:
        return self._trials.not_fetched if self._trials else ()

    def save(self) -> None:
        if self._trials:
            self._trials.files.save()

    def trial(self, rule: Rule) -> Trial:
        """For a rule of one of `cases`."""
        return self.trials().by_terms[rule.terms]

    def trials(self) -> Trials:
        if not self._trials:
            redirects = self.sources.redirects
            self._trials = Trials(Files(self.sources.tree, redirects.links, redirects.real), self._is_adr)
        return self._trials

    def try_out(self, rules: Iterable[Rule]) -> Mapping[Rule, Trial]:
        """Judge rules that no decision has, once. Returns their trials by their terms."""
        trials = Trials(self.trials().files, self._is_adr)
        trials.set_rules({rule.terms for rule in rules})
        trials.run()
        return trials.by_terms

    def findings_for(self, case: Case, trials: Mapping[Rule, Trial]) -> list[Finding]:
        tree = self.sources.tree
        rules = case.decision.rules
        present = (Key.of(rule.kind, violation) for rule in rules for violation in trials[rule.terms].violations())
        allowed = allowances(case.refreshes, present, tree)

        def divide(rule: Rule, violation: Violation) -> Iterable[findings.Share]:
            if own := allowed.get(Key.of(rule.kind, violation), []):
                violation = with_waived_places_first(tree, violation, tree.version(violation.path), own)
            return findings.shares(violation, own)

        found = []
        for rule in rules:
            found += findings.of_rule(case, rule, trials[rule.terms].violations(), divide)
        return found

    def _is_adr(self, path: str) -> bool:
        return path in self.sources.adrs.paths

    def _take_decisions(self, changed: Set[str]) -> None:
        catalog = self.sources.catalog
        for name in self.cases.keys() & changed:
            del self.cases[name]
            self._outdated.add(name)
        # At first every id has changed, those of the evidence too. Then the decisions are fewer.
        is_most = len(changed) > len(catalog.cases)
        for case in catalog.cases.values() if is_most else filter(None, map(catalog.cases.get, changed)):
            if case.decision.rules and not case.retired:
                self.cases[case.decision.id] = case
                self._outdated.add(case.decision.id)
        if not self._outdated:
            return
        self._owners = {}
        for name, case in self.cases.items():
            for rule in case.decision.rules:
                self._owners.setdefault(rule.terms, set()).add(name)
        self.trials().set_rules(self._owners.keys())
