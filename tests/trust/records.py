"""Scores records that are given as text, with no repository."""

from haft.records import dates
from haft.records.read import read
from haft.trust.report import Report
from haft.workspace.catalog import Catalog
from haft.workspace.faults import Faults

NOW = dates.parse("2030-06-15T12:00:00Z")


class Records:
    def __init__(self, files=()):
        self.catalog, self.cases = Catalog(), {}
        self.faults = Faults(self.catalog)
        self.report = Report(self.cases, self.catalog.unreadable)
        self.changed = set()
        for name, text in dict(files).items():
            self.put(name, text)

    def put(self, name, text):
        """A name that starts with `d` is a decision's, with `r` a refresh record's, and else evidence."""
        path = (
            name if "/" in name else f".haft/{ {'d': 'decisions', 'r': 'refresh'}.get(name[0], 'evidence') }/{name}.md"
        )
        self.changed |= self.catalog.put(path, None if text is None else read(path, text.encode()))

    def at(self, time=NOW):
        for name in self.changed:
            self.cases.pop(name, None)
            if decision := self.catalog.decisions.get(name):
                self.cases[name] = self.catalog.case(decision)
        self.report.update(self.changed, dates.parse(time) if isinstance(time, str) else time)
        self.changed = set()
        return self.report.standings

    def scores(self, time=NOW):
        return {name: standing.r_eff for name, standing in self.at(time).items()}


def decision(extra=""):
    return f"---\nstatus: implemented\n{extra}---\n"


def refresh(action, target, extra=""):
    return f"---\naction: {action}\ntargets: [{target}]\n{extra}---\nA reason.\n"
