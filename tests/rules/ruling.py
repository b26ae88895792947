"""A repository with rules, judged in this process by the daemon's workspace."""

import json

from haft.engine.workspace import Workspace
from haft.git.repository import Repository
from haft.records import dates

NOW = dates.parse("2030-06-15T12:00:00Z")
DECISION = ".haft/decisions/ruled.md"


def decision(*rules, name="ruled", status="implemented"):
    """Each rule is a dictionary with the keys that it has in a header."""
    listed = "".join(f"  - {json.dumps(rule)}\n" for rule in rules)
    return f"---\nid: {name}\ntitle: About {name}\nstatus: {status}\nrules:\n{listed}---\nBecause.\n"


def waiver(*violations, until="2030-12-31", target="ruled"):
    listed = "".join(f"  - {json.dumps(violation)}\n" for violation in violations)
    return f"---\naction: waive_broken\ntargets: [{target}]\nuntil: {until}\nviolations:\n{listed}---\nLater.\n"


class Ruling:
    def __init__(self, repo):
        self.repo = repo
        self.workspace = self._open()

    def change(self, files):
        """Write files, and remove those that are None."""
        for path, content in files.items():
            if content is None:
                (self.repo.path / path).unlink()
            else:
                self.repo.write(path, content)
        self.workspace.refresh(NOW, list(files))

    def set_rules(self, *rules, **options):
        self.change({DECISION: decision(*rules, **options)})

    def findings(self, at=None):
        found = self.workspace.findings(self.workspace.report_at(at and dates.parse(at)))
        return [finding for finding in found if finding.violated]

    def broken(self):
        """Each violation as PATH:LINE, once it is sure that no rule is unchecked or invalid."""
        assert not self.unchecked()
        assert not self.workspace.catalog.troubled_paths
        return self._places("broken")

    def unchecked(self):
        return self._places("rule_unchecked")

    def agrees_with_a_fresh_start(self):
        fresh = self._open()
        return fresh.findings(fresh.report) == self.workspace.findings(self.workspace.report)

    def _places(self, kind):
        return [f"{finding.path}:{finding.line}" for finding in self.findings() if finding.kind == kind]

    def _open(self):
        workspace = Workspace(Repository(str(self.repo.path), self.repo.sandbox.env), watch=lambda _: None)
        workspace.refresh(NOW)
        return workspace
