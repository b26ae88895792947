"""Keeps a catalog in step with the files of a checkout."""

from collections.abc import Set

from haft.catalog.adrs import Adrs
from haft.catalog.catalog import Catalog
from haft.catalog.changes import Changes
from haft.catalog.filing import Filing
from haft.catalog.record_cache import RecordCache
from haft.catalog.redirects import Redirects
from haft.git.worktree import WorkTree
from haft.records import layout


class Loader:
    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree
        self.record_cache = RecordCache(tree)
        self.adrs = Adrs(tree, self.record_cache)
        self.redirects = Redirects(tree)
        self.catalog = Catalog(self.redirects.apply)
        self._filing = Filing(self.catalog, self.adrs.is_established)

    def take_changes(self) -> Changes:
        """Read the records among the files that have changed since the last call."""
        edited, added_or_removed = self._tree.take_changes()
        if not edited and not added_or_removed:
            return Changes()
        files = Changes(edited, added_or_removed).files
        links = self._tree.take_links()
        redirected = self._redirect_again(files, links, added_or_removed)
        stored, decisions = self._read_stored(files)
        decisions |= redirected
        # The configuration is among the stored files, and it says where the ADRs are.
        adrs = self.adrs.take(files, links, self.catalog.config.adr_dirs)
        decisions |= self._filing.put_adrs(adrs, decisions)
        self.catalog.reopen_cases(decisions)
        noticed = [path for path, _ in set(self.catalog.unread).symmetric_difference(self.adrs.notices)]
        self.catalog.unread = self.adrs.notices
        return Changes(edited, added_or_removed, {*adrs, *stored, *noticed}, decisions)

    def _redirect_again(self, files: Set[str], links: Set[str], added_or_removed: Set[str]) -> set[str]:
        has_link = self.redirects.take(files, links)
        # A file with braces in its name takes a binding of that name for itself.
        if self.catalog.decisions and (has_link or any("{" in path for path in added_or_removed)):
            return self.catalog.redirect_again()
        return set()

    def _read_stored(self, files: Set[str]) -> tuple[list[str], set[str]]:
        """Returns the paths that lie in haft's own folders, and the decisions that they bear on."""
        # Read in this order, the records lie in memory as they are later used, which is much faster.
        stored = sorted(path for path in files if path[0] == "." and layout.is_stored(path))
        self.record_cache.read_ahead(stored)
        decisions: set[str] = set()
        for path in stored:
            decisions |= self._filing.put_stored(path, self.record_cache.present(path))
        return stored, decisions
