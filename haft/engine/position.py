"""What has to stand still while a command reads a work tree."""

from haft.git import position as git
from haft.git.repository import Repository
from haft.records import layout

# Readers take no lock. One that has listed these just before a writer adds to them, and then reads a decision
# that the same writer has changed, would have the decision without its baseline.
_ADDED_TO = (layout.BASELINES, layout.DECISIONS, layout.EVIDENCE, layout.REFRESH)


def position(repo: Repository) -> git.Position:
    return git.position(repo, _ADDED_TO)
