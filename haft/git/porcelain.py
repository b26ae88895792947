"""The git program as the user runs it, with their hooks, keys, credential helpers and signing. Only sync uses it."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from haft import processes
from haft.errors import HaftError
from haft.git.content import NO_BLOB
from haft.git.program import SYNC_ACTION, complaint, pathspecs
from haft.git.remotes import tracking_refspecs
from haft.git.repository import Repository
from haft.system import places

_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY")
_FROM_INPUT = ("--pathspec-from-file=-", "--pathspec-file-nul")


class Refused(HaftError):
    """Git did not do it. The cause is what git said."""


class Dirty(NamedTuple):
    staged: str
    """The blob in the index, or "" if there is none."""
    is_staged: bool
    is_unstaged: bool


class Porcelain:
    def __init__(self, repo: Repository, env: Mapping[str, str], *, lock: int, may_prompt: bool) -> None:
        self._repo = repo
        self._env = {k: v for k, v in env.items() if k not in _LOCATING and not k.endswith("_PATHSPECS")}
        self._env |= {"GIT_REFLOG_ACTION": SYNC_ACTION, "GIT_OPTIONAL_LOCKS": "0"}
        if not may_prompt:
            self._env.setdefault("GIT_TERMINAL_PROMPT", "0")
        self._lock = lock
        self._may_prompt = may_prompt

    def start_fetch(self, remote: str, *branches: str) -> Callable[[], str]:
        """Fetch the branches that the remote is set up for, or else these where they exist. Returns how to wait."""
        # Git fails on a branch name that the remote lacks, but not on a pattern that matches nothing.
        specs = [f"+refs/heads/{name}*:refs/remotes/{remote}/{name}*" for name in branches]
        # Pruning by the user's other refspecs would delete their own tags and notes.
        specs = specs or tracking_refspecs(self._repo, remote) or [f"+refs/heads/*:refs/remotes/{remote}/*"]
        options = ("--quiet", "--prune", "--no-prune-tags", "--no-write-fetch-head", "--no-recurse-submodules")
        return self._start("fetch", *options, "--", remote, *specs)

    def learn_default_branch(self, remote: str) -> None:
        self._start("remote", "set-head", "--auto", "--", remote)()

    def push(self, remote: str, commit: str, branch: str) -> None:
        options = ("--quiet", "--no-follow-tags", "--no-recurse-submodules")
        self._start("push", *options, "--", remote, f"{commit}:refs/heads/{branch}")()

    def set_upstream(self, remote: str, branch: str) -> None:
        self._change("config", f"branch.{branch}.merge", f"refs/heads/{branch}")
        self._change("config", f"branch.{branch}.remote", remote)

    def dirty(self, places: Iterable[str] = ("",)) -> dict[str, Dirty]:
        """The files that differ from HEAD's. Raises HaftError if one has a conflict that git is waiting on."""
        options = ("--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
        found: dict[str, Dirty] = {}
        for entry in self._start("status", *options, *pathspecs(places))().split("\0"):
            if entry.startswith("? "):
                found.setdefault(entry[2:], Dirty("", is_staged=False, is_unstaged=True))
            elif entry.startswith("1 "):
                _, flags, *_, blob, path = entry.split(" ", 8)
                found[path] = Dirty("" if blob == NO_BLOB or flags == ".A" else blob, flags[0] != ".", flags[1] != ".")
            elif entry.startswith("u "):
                raise HaftError(f"{entry.split(' ', 10)[10]} has a conflict", "Resolve it and `git add` it first")
        return found

    def set_index(self, blobs: Mapping[str, str]) -> None:
        if blobs:
            feed = "".join(f"{100644 if blob else 0} {blob or NO_BLOB}\t{path}\0" for path, blob in blobs.items())
            self._change("update-index", "-z", "--index-info", feed=feed)

    def stage(self, paths: Iterable[str]) -> None:
        if feed := "".join(f"{path}\0" for path in paths):
            self._change("update-index", "--add", "--remove", "-z", "--stdin", feed=feed)

    def commit(self, dirty: Mapping[str, Dirty], message: str) -> None:
        """Commit these files alone, as they are in the work tree. Whatever else is staged stays staged."""
        new = [path for path, state in dirty.items() if not state.staged]
        self.stage(new)
        try:
            feed = "".join(f":(literal){path}\0" for path in dirty)
            self._change("commit", "--quiet", "--only", f"--message={message}", *_FROM_INPUT, feed=feed)
        except Refused:
            self.set_index(dict.fromkeys(new, ""))
            raise

    def commit_tree(self, tree: str, parents: Iterable[str], message: str, author: Mapping[str, str]) -> str:
        """A commit that is on no branch yet. This command reads no `commit.gpgSign` by itself."""
        options = [word for parent in parents for word in ("-p", parent)]
        if self._repo.is_on("commit.gpgsign"):
            options.append("-S")
        return self._start("commit-tree", *options, tree, feed=message, env=author)().strip()

    def replace_head(self, old: str, new: str) -> None:
        self._change("update-ref", "-m", SYNC_ACTION, "HEAD", new, old)

    def move(self, branch: str, commit: str, *, fast_forward: bool) -> None:
        """Take the branch, the index and the work tree to a commit. Git refuses if that would overwrite anything."""
        if fast_forward:
            self._change(
                "merge", "--quiet", "--ff-only", "--no-autostash", "--no-squash", "--no-overwrite-ignore", commit
            )
        else:
            self._change("checkout", "--quiet", "--no-track", "--no-overwrite-ignore", "-B", branch, commit)

    def _change(self, *arguments: str, feed: str = "") -> None:
        """If haft is killed, git still finishes and leaves no lock file, and the next sync waits for it."""
        self._start(*arguments, feed=feed, outlives=places.HAS_DAEMON)()

    def _start(
        self, *arguments: str, feed: str = "", env: Mapping[str, str] | None = None, outlives: bool = False
    ) -> Callable[[], str]:
        descriptors = [self._lock] if outlives else []
        # With files for its input and output, git does not need this process to feed it or to read what hooks print.
        process = processes.Spooled(
            ["git", *arguments],
            {**self._env, **(env or {})},
            os.fsencode(feed),
            directory=self._repo.root,
            descriptors=descriptors,
            own_session=outlives and not self._may_prompt,
        )

        def wait() -> str:
            done = process.wait()
            if done.status:
                urls = [value for key, value in self._repo.config.items() if key.endswith("url")]
                said = os.fsdecode(done.raw_err + done.out)
                raise Refused(complaint(said, urls), "Nothing was lost")
            return os.fsdecode(done.out)

        return wait
