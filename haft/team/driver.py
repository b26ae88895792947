"""The merge driver: how git is told of it, and the merge that it does."""

import os
from collections.abc import Mapping

from haft import writes
from haft.actions.plan import Plan
from haft.git.repository import Repository
from haft.merge.record import Merged, merge_record
from haft.records import layout
from haft.team import hooks
from haft.team.carry import Carry

KEY = "merge.haft.driver"
_ATTRIBUTES = b"*.md merge=haft\n"
_OTHER_HEAD = "GITHEAD_"


def is_registered(repo: Repository, python: str) -> bool:
    return repo.config.get(KEY) == _command(python)


def is_named(repo: Repository) -> bool:
    return b"merge=haft" in (writes.read(os.path.join(repo.root, layout.ATTRIBUTES)) or b"")


def set_up(plan: Plan, python: str) -> None:
    """The attribute is committed, for everyone. Git takes the command only from a clone's own configuration."""
    repo = plan.workspace.repo
    if not is_named(repo):
        plan.extend(layout.ATTRIBUTES, _ATTRIBUTES)
    if not is_registered(repo, python):
        repo.set_config(KEY, _command(python))


def merge(repo: Repository, env: Mapping[str, str], path: str, base: bytes, ours: bytes, theirs: bytes) -> Merged:
    """Git knows no base for a record that reached one side by a squash, or too old a one. Its history may have one."""
    # `git merge` names the other commit in a variable's name.
    others = [name.removeprefix(_OTHER_HEAD) for name in env if name.startswith(_OTHER_HEAD)]
    head = repo.objects.head()
    others = [commit for commit in others if commit != head and len(commit) == 40 and repo.objects.has(commit)]
    for one, other in ((head, others[0]), (others[0], head)) if len(others) == 1 else ():
        carry = Carry(repo, one, other, [path])
        if path in carry.landed and {ours, theirs} == {carry.at(head, path), carry.at(others[0], path)}:
            return merge_record(path, carry.base(path), ours, theirs)
    return merge_record(path, base or None, ours, theirs)


def _command(python: str) -> str:
    script = os.fsdecode(hooks.script("merge-driver", python)).replace("%", "%%")
    lines = [line.strip() for line in script.split("\n")]
    return "\n".join(["set -- %O %A %B %P", *(line for line in lines if line and line[0] != "#")])
