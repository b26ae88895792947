"""One sync, from the fetch to the push."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple
lazy import shlex

from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.git import remotes
from haft.git.porcelain import Porcelain, Refused
from haft.git.remotes import Remote
from haft.git.repository import Repository
from haft.records import layout
from haft.system.locks import Locked
from haft.team.sync import journal, publish
from haft.team.sync.account import Account, Outcome
from haft.team.sync.context import Context
from haft.team.sync.proposal import Proposal, edited_copies
from haft.team.sync.publish import Push
from haft.team.sync.readiness import Readiness
from haft.team.sync.receive import receive
lazy from haft.git.refnames import is_ref_name
lazy from haft.merge.record import conflicts_in
lazy from haft.team import driver

_MOST_ATTEMPTS = 20


class Options(NamedTuple):
    push: bool | None
    """None leaves it to the configuration."""
    branch: str | None
    message: str
    is_dry: bool
    may_prompt: bool


class Sync:
    def __init__(
        self, repo: Repository, env: Mapping[str, str], options: Options, load: Callable[[], Workspace]
    ) -> None:
        self._repo, self._env, self._options, self._load = repo, env, options, load
        self.account = Account()
        self._sources = remotes.remote_name(repo), remotes.push_remote_name(repo)
        self._tracked = remotes.configured_upstream(repo)

    def run(self) -> None:
        with Locked(os.path.join(self._repo.cache_dir, "sync.lock")) as lock:
            _refuse_unless_at_rest(self._repo)
            git = Porcelain(self._repo, self._env, lock=lock, may_prompt=self._options.may_prompt)
            self._context = Context(self._repo, git, remotes.own_branch(self._repo), self.account, self._options.is_dry)
            if not self._options.is_dry:
                journal.settle(self._repo, git)
            self._exchange()
            self._note_conflicts()

    def _exchange(self) -> None:
        # The records are read while the network is waited for.
        fetching = self._context.git.start_fetch(self._sources[0]) if self._sources[0] else None
        try:
            self.start = self.received_up_to = self._repo.objects.head()
            self.workspace = self._load()
            self._read_settings()
        except BaseException:
            if fetching:
                with suppress(Refused):
                    fetching()
            raise
        if not fetching:
            self.account.outcome = Outcome.NO_REMOTE
            self.account.note("This repository has no remote to sync with", "git remote add origin URL")
            return
        try:
            self._fetch(fetching)
        except Refused as refusal:
            self.account.outcome = Outcome.OFFLINE
            self.account.note(f"Nothing was received or sent, as the fetch failed: {refusal.cause}")
            return
        for attempt in range(_MOST_ATTEMPTS, 0, -1):
            if not self._attempt(may_retry=attempt > 1):
                break

    def _read_settings(self) -> None:
        """They are read once, so that what comes in cannot turn publishing on."""
        config, options = self.workspace.catalog.config, self._options
        self.is_pushing = config.sync_push if options.push is None else options.push
        self._proposed = config.sync_branch if options.branch is None else options.branch
        self._team_branch = config.sync_team_branch
        if self.is_pushing and (fault := Readiness(self.workspace, "").faults.get(layout.CONFIG)):
            raise HaftError(f"{layout.CONFIG}: {fault}", "Correct it first, since it says where records go")
        for name in filter(None, (self._proposed, self._team_branch)):
            if not is_ref_name(name) or name == "HEAD":
                raise HaftError(f'"{name}" cannot be the name of a branch', "Choose one such as decisions")

    def _fetch(self, fetching: Callable[[], str] | None = None) -> None:
        git, repo = self._context.git, self._repo
        for name in dict.fromkeys(self._sources):
            (fetching if fetching and name == self._sources[0] else git.start_fetch(name))()
            # A shallow clone follows just one branch.
            if (specs := remotes.tracking_refspecs(repo, name)) and "*" not in "".join(specs):
                git.start_fetch(name, *filter(None, {self._context.branch, self._proposed, self._team_branch}))()
        remote = Remote(repo, self._sources[0])
        if len(remote.tips) > 1 and not remote.default_branch and not self._team_branch:
            with suppress(Refused):
                git.learn_default_branch(remote.name)
        self._source, self._destination = (Remote(repo, name, self._team_branch) for name in self._sources)

    def _attempt(self, *, may_retry: bool) -> bool:
        """Returns whether someone else pushed first, so that it has to be done again."""
        context, account = self._context, self.account
        account.waiting, account.invalid, account.notes = {}, {}, []
        push = None
        try:
            head = self._receive()
            context = context._replace(is_dry=context.is_dry or not self.is_pushing)
            head, push = self._prepare(context, head)
            self._note_edited_copies(head)
            if push and not context.is_dry:
                self._push(push)
        except Refused as refusal:
            if push and may_retry and self._has_moved(push.branch):
                return True
            account.outcome = Outcome.REFUSED
            if push:
                advice = None if self._proposed else "haft sync --push --branch NAME"
                account.note(f"The push to {self._destination.label(push.branch)} failed: {refusal.cause}", advice)
            else:
                account.note(f"Git did not commit the records: {refusal.cause}")
        else:
            if push:
                account.target, account.sent = self._destination.label(push.branch), push.records
        return False

    def _receive(self) -> str:
        head, source, branch = self._repo.objects.head(), self._source, self._context.branch
        # A branch that was started from origin/main tracks that, also once it has been pushed under its own name.
        upstream = branch if branch in source.tips and not self._pushes_to_upstream() else self._tracked
        if upstream not in source.tips:
            return head
        new = receive(self._context, head, source.tips[upstream], source.label(upstream))
        if new != head and not self._context.is_dry:
            self.workspace.save()
            self.workspace = self._load()
        self.received_up_to = new
        return new

    def _pushes_to_upstream(self) -> bool:
        return bool(self._tracked) and self._repo.config.get("push.default") in {"upstream", "tracking"}

    def _prepare(self, context: Context, head: str) -> tuple[str, Push | None]:
        workspace, message, source = self.workspace, self._options.message, self._source
        dirty = publish.changed_in_work_tree(context)
        if ignored := self._ignored_record():
            self.account.note(
                "Git ignores the records, so they are not published", f"git check-ignore -v {shlex.quote(ignored)}"
            )
        targets = [self._repo.objects.head()]
        if not self._proposed:
            head = publish.commit_records(context, workspace, head, dirty, targets, message)
            branch = self._tracked if self._pushes_to_upstream() else context.branch
            tracked = self._tracked if self._sources[0] == self._sources[1] else ""
            return head, publish.own_push(context, workspace, head, self._destination, branch, tracked)
        if source.team not in source.tips:
            raise HaftError(f"{source.name} has no team branch to build on", "Push one, or correct sync.team_branch")
        self._repo.fetch(source.tips[source.team], layout.ROOTS)
        proposal = Proposal(context, source, self._destination, self._proposed)
        # In a dry run the work tree lacks the code that would have come in.
        if head == targets[0]:
            targets.append(proposal.base)
        head = publish.commit_records(context, workspace, head, dirty, targets, message)
        return head, proposal.push(workspace, head, message, self._repo.author(self._env)) if head else None

    def _ignored_record(self) -> str:
        """A new record that git would not add. Those in one folder are taken to be alike."""
        objects, head = self._repo.objects, self._repo.objects.head()
        folders = {path.rpartition("/")[0]: path for path in self.workspace.catalog.files}
        return min(self._repo.ignored(path for path in folders.values() if not objects.file(head, path)), default="")

    def _push(self, push: Push) -> None:
        git, remote = self._context.git, self._destination.name
        git.push(remote, push.commit, push.branch)
        if not self._proposed and not self._tracked and self._sources[0] == remote:
            git.set_upstream(remote, push.branch)

    def _has_moved(self, branch: str) -> bool:
        before = self._destination.tips.get(branch)
        with suppress(Refused):
            self._fetch()
        return self._destination.tips.get(branch) != before

    def _note_edited_copies(self, head: str) -> None:
        source, repo = self._source, self._repo
        if copies := source.team in source.tips and edited_copies(self._context, head, source.tips[source.team]):
            label = source.label(source.team)
            setup = "" if driver.KEY in repo.config else "haft init && "
            self.account.note(
                f"{label} has an older or newer copy of {copies[0]}, so a forge cannot merge this branch yet",
                f"{setup}git merge {shlex.quote(label)}",
            )

    def _note_conflicts(self) -> None:
        """Also those that an earlier sync or merge left."""
        catalog = self.workspace.catalog
        for path in sorted(catalog.troubled_paths, reverse=True):
            if any(fault.is_conflict for fault in catalog.files[path].faults):
                self.account.conflicts.setdefault(path, conflicts_in(self._context.on_disk(path) or b""))
        for path in self.account.conflicts:
            self.account.invalid.pop(path, None)


def _refuse_unless_at_rest(repo: Repository) -> None:
    if operation := repo.operation():
        raise HaftError(f"a {operation} is under way", f"Finish it first, or run `git {operation} --abort`")
    if not repo.branch():
        raise HaftError("HEAD is detached, so there is no branch to sync", "Run `git switch BRANCH` first")
