"""Scores records that are given as text, with no repository."""

from functools import lru_cache

from haft.catalog.catalog import Catalog
from haft.catalog.changes import Changes
from haft.checks.check import Sources
from haft.checks.records import RecordsCheck
from haft.records import dates
from haft.records.read import read
from haft.trust.report import Report

NOW = dates.parse("2030-06-15T12:00:00Z")
# The property tests load the same texts many times over. A record is frozen, so they can share it.
_read = lru_cache(maxsize=256)(read)


class Records:
    def __init__(self, files=()):
        self.catalog = Catalog()
        self.cases = self.catalog.cases
        self.faults = RecordsCheck(Sources(None, None, self.catalog, None, None, None))
        self.report = Report(self.cases, self.catalog.unreadable)
        self.changed = set()
        for name, text in dict(files).items():
            self.put(name, text)

    def put(self, name, text):
        """A name that starts with `d` is a decision's, with `r` a refresh record's, and else evidence."""
        path = (
            name if "/" in name else f".haft/{ {'d': 'decisions', 'r': 'refresh'}.get(name[0], 'evidence') }/{name}.md"
        )
        affected = self.catalog.put(path, None if text is None else _read(path, text.encode()))
        self.catalog.reopen_cases(affected)
        self.faults.update(Changes(records={path}, decisions=affected))
        self.changed |= affected

    def at(self, time=NOW):
        self.report.update(self.changed, dates.parse(time) if isinstance(time, str) else time)
        self.changed = set()
        return self.report.assessments

    def scores(self, time=NOW):
        return {name: assessment.r_eff for name, assessment in self.at(time).items()}


def decision(extra=""):
    return f"---\nstatus: implemented\n{extra}---\n"


def refresh(action, target, extra=""):
    return f"---\naction: {action}\ntargets: [{target}]\n{extra}---\nA reason.\n"
