"""What some rules find in a commit. Going on to another commit costs only what differs between the two."""

from collections.abc import Callable, Mapping, Set

from haft.catalog.redirects import Redirects
from haft.checks.rules import RulesCheck
from haft.engine.workspace import Workspace
from haft.facts.files import Files
from haft.git.committed import CommittedTree
from haft.git.content import TreeEntry
from haft.records import layout
from haft.records.model import Rule
from haft.rules.trials import Trials


class Snapshot:
    """It reads no record, and shares the workspace's answers, so no version of a file is parsed twice."""

    def __init__(self, workspace: Workspace, commit: str, is_skipped: Callable[[str], bool] | None = None) -> None:
        """`is_skipped` leaves files out of every scope. Call `judge` with a path when it changes its mind on it."""
        self.tree = CommittedTree(workspace.repo, layout.ROOTS, commit)
        self.tree.list_files()
        self.tree.take_changes()
        self._redirects = Redirects(self.tree)
        self._redirects.take(frozenset(), self.tree.take_links())
        answers = workspace.check(RulesCheck).trials().files.answers
        files = Files(self.tree, self._redirects.links, self._redirects.real, answers)
        is_adr = workspace.adrs.holds
        self.trials = Trials(files, (lambda path: is_skipped(path) or is_adr(path)) if is_skipped else is_adr)

    def go_to(self, commit: str, differing: Mapping[str, TreeEntry] | None = None) -> None:
        """`differing` spares it comparing the commits. Raises MissingObject, and then stays where it is."""
        self.tree.move_to(commit, differing)
        edited, added_or_removed = self.tree.take_changes()
        if changed := edited | added_or_removed:
            self._redirects.take(changed, self.tree.take_links())
            self.trials.take(changed, added_or_removed)

    def judge(self, rules: Set[Rule], again: Set[str] = frozenset()) -> set[Rule]:
        """`rules` are terms. Returns those whose violations may differ from the last time."""
        if rules != self.trials.by_terms.keys():
            self.trials.set_rules(rules)
        if again:
            self.trials.take(again, frozenset())
        self.trials.run()
        changed = {terms for terms, trial in self.trials.by_terms.items() if trial.is_changed}
        for terms in changed:
            self.trials.by_terms[terms].is_changed = False
        return changed
