"""The interface of a check."""

from collections.abc import Collection, Iterable, Sequence
from importlib import import_module
from typing import NamedTuple

from haft.catalog.adrs import Adrs
from haft.catalog.catalog import Catalog
from haft.catalog.changes import Changes
from haft.catalog.record_cache import RecordCache
from haft.catalog.redirects import Redirects
from haft.drift.contents import Contents
from haft.findings.finding import Finding
from haft.findings.kinds import Kind
from haft.git.worktree import WorkTree


class Sources(NamedTuple):
    """What a check may read. All of it is current by the time that the check is told of a change."""

    tree: WorkTree
    contents: Contents
    catalog: Catalog
    record_cache: RecordCache
    adrs: Adrs
    redirects: Redirects


class Check:
    """A check overrides `update`, and `findings` or `findings_of`."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources

    @property
    def bears_on_decisions(self) -> bool:
        """Whether it has to be asked about each decision. Most checks need not be."""
        kind = type(self)
        return kind.findings_of is not Check.findings_of or kind.watches is not Check.watches

    def update(self, changes: Changes) -> Iterable[str]:
        """Take in what has changed. Returns the decisions for which `findings_of` or `watches` may have changed.

        In the daemon, reading a file can raise CallerNeeded. The same changes are then passed again with the next.
        """
        raise NotImplementedError

    def findings(self) -> Iterable[Finding]:
        """The findings that have no bearing on a decision's state."""
        return ()

    def findings_of(self, decision: str) -> Sequence[Finding]:
        """The findings that are part of a live decision's assessment, as its drift is."""
        return ()

    def watches(self, decision: str) -> bool:
        """Whether it holds some code to a live decision, so that its silence about that decision means something."""
        return False

    def reads(self, place: str) -> bool:
        """Whether it may look at a file or directory.

        An ignored file counts only while it is tracked, and the daemon has to read git's index to learn that.
        A check that looks at few places overrides this to spare that work.
        """
        return True

    def lacking(self) -> Collection[str]:
        """The files whose content it could judge better if a partial clone fetched it."""
        return ()

    def save(self) -> None:
        """Store whatever spares the next run some work."""


def registered() -> list[type[Check]]:
    """The checks that the table of kinds names."""
    names = dict.fromkeys(kind.row.check for kind in Kind if kind.row.check)
    places = (name.split(".") for name in names)
    return [getattr(import_module(f"haft.checks.{module}"), name) for module, name in places]
