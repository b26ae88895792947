"""For a protected team branch: a commit with records alone, on a branch of its own."""

from collections.abc import Mapping
lazy import shlex

from haft.engine.workspace import Workspace
from haft.git import log
from haft.git.remotes import Remote
from haft.records import layout
from haft.team.sync.context import Context
from haft.team.sync.publish import Push, describe
from haft.team.sync.readiness import Readiness
lazy from haft.merge.record import Merged, conflicts_in
lazy from haft.team.carry import Carry, changed_records, content_at, has_code


class Proposal:
    def __init__(self, context: Context, team: Remote, remote: Remote, branch: str) -> None:
        self._context = context
        self._objects = objects = context.repo.objects
        self._branch, self._label, self._team_label = branch, remote.label(branch), team.label(team.team)
        self._team, self._tip = team.tips[team.team], remote.tips.get(branch, "")
        self._is_open = bool(self._tip) and not objects.descends(self._team, self._tip)
        self._clashes: dict[str, Merged] = {}
        self.base = self._team
        """The team's commit as it will be once what the branch already holds is merged."""
        if self._is_open and has_code(objects, self._tip, self._team):
            self.base = self._team = self._tip
            self._is_open = False
        elif self._is_open:
            context.repo.fetch(self._tip, layout.ROOTS)
            pending = Carry(context.repo, self._tip, self._team).merged()
            self._clashes = {path: result for path, result in pending.items() if result.conflicts}
            files = {path: result.content for path, result in pending.items() if not result.conflicts}
            self.base = objects.draft(objects.tree_with(self._team, files), self._team, self._tip)

    def push(self, workspace: Workspace, head: str, message: str, author: str) -> Push | None:
        context, objects = self._context, self._objects
        results = Carry(context.repo, head, self.base).merged()
        invalid, waiting = Readiness(workspace, self.base).sort_out(
            results, [*context.account.invalid, *context.account.waiting]
        )
        context.account.invalid |= invalid
        context.account.waiting |= waiting
        going = {path: result for path, result in results.items() if path not in invalid and path not in waiting}
        # Where the branch and the team disagree, only someone who has resolved that here can go on.
        clashes = {path: each for path, each in self._clashes.items() if not self._has_resolved(head, path, author)}
        going |= {path: Merged(content_at(objects, head, path)) for path in self._clashes}
        clashes |= {path: each for path, each in going.items() if each.conflicts}
        if clashes:
            context.account.conflicts |= {path: each.conflicts for path, each in clashes.items()}
            other = self._label if objects.descends(head, self._team) else self._team_label
            context.account.note(
                f"Nothing was pushed: {other} has other edits of the same text", f"git merge {shlex.quote(other)}"
            )
            return None
        files = {path: result.content for path, result in going.items()}
        if not files and (objects.tree_of(self.base) == objects.tree_of(self._team) or self._is_mergeable({})):
            return None
        text = message or (describe(workspace, files) if files else f"docs: merge the records of {self._team_label}")
        if not self._is_open:
            commit = context.commit(objects.tree_with(self._team, files), [self._team], text)
        elif self._is_mergeable(files):
            commit = context.commit(objects.tree_with(self._tip, files), [self._tip], text)
        else:
            commit = context.commit(objects.tree_with(self.base, files), [self._team, self._tip], text)
        return Push(commit, self._branch, sorted(files))

    def _has_resolved(self, head: str, path: str, author: str) -> bool:
        """Whether this branch has met both versions, and holds what someone made of them."""
        objects = self._objects
        if not objects.descends(head, self._team) or conflicts_in(self._context.on_disk(path) or b""):
            return False
        # A sync replaces the commits that it receives under, so one's own edits are known by their author.
        edits = log.edits(self._context.repo, f"{head}..{self._tip}", [path])[path]
        return all(author.startswith(f"{edit.commit.author} <") for edit in edits)

    def _is_mergeable(self, files: Mapping[str, bytes | None]) -> bool:
        """Whether a forge, which knows no records, would get the right result from the branch with these files."""
        if not self._is_open:
            return True
        objects = self._objects
        fork = objects.merge_base(self._tip, self._team)
        for path in {*files, *changed_records(objects, fork, self._tip)}:
            old, team = content_at(objects, fork, path), content_at(objects, self._team, path)
            ours = files[path] if path in files else content_at(objects, self._tip, path)
            wanted = files[path] if path in files else content_at(objects, self.base, path)
            if team not in (old, ours) or wanted != ours:
                return False
        return True


def edited_copies(context: Context, head: str, team: str) -> list[str]:
    """The records of this branch that the team has a squashed copy of, and that one of the two has edited since."""
    objects = context.repo.objects
    if not head or not (fork := objects.merge_base(head, team)) or fork in {head, team}:
        return []
    both = set(changed_records(objects, fork, head)).intersection(changed_records(objects, fork, team))
    return sorted(Carry(context.repo, head, team, both).landed)
