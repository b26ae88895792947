"""What a command is given, and what it gives back."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from msgspec import Struct

from haft.cli.terminal import Terminal
from haft.engine.workspace import Workspace
from haft.errors import CallerNeeded, HaftError
from haft.git.repository import Repository, find_root
from haft.recall import projects
from haft.wire import Reply, Request
from haft.writes import Write
lazy from haft.cli import encoding
lazy from haft.engine.host import Host


class Answer[Result](Struct, frozen=True):
    """What a command prints: its typed result with --json, and otherwise lines of text. Only one of them is built."""

    result: Callable[[], Result]
    text: Callable[[], Iterable[str]]
    status: int = 0
    writes: Sequence[Write] = ()
    memos: Sequence[Write] = ()


class Session:
    def __init__(self, request: Request, host: Host) -> None:
        self.request = request
        self.host = host
        self.directory = request.directory
        self.terminal = Terminal(request)
        self.wants_json = False
        self.opened: Workspace | None = None
        """The workspace that the answer comes from."""

    def change_directory(self, given: str) -> None:
        self.directory = os.path.realpath(os.path.join(self.directory, given))
        if not os.path.isdir(self.directory):
            raise HaftError(f"cannot change to {given}: there is no such directory", "Check what follows -C")

    def need_caller(self) -> None:
        if not self.host.is_caller:
            raise CallerNeeded

    def repository(self) -> Repository:
        """For a command that reads no records, and so has no use for the daemon."""
        self.need_caller()
        return Repository(self._root(), self.request.env)

    def workspace(self, *, writing: bool = False, rehash: bool = False, ref: str | None = None) -> Workspace:
        if ref is None:
            workspace = self.host.open(self._root(), writing=writing, rehash=rehash)
            projects.note(self.request.env, workspace.repo.root)
            if "recall" in workspace.catalog.config.stated:
                projects.takes_part(self.request.env, workspace)
        else:
            self.need_caller()
            repo = Repository(self._root(or_bare=True), self.request.env)
            workspace = Workspace.of_commit(repo, repo.commit_named(ref), self.host.now())
        workspace.refuse_newer_format()
        self.opened = workspace
        return workspace

    def reply(self, answer: Answer[object]) -> Reply:
        if self.wants_json:
            out = encoding.encode(answer.result(), for_terminal=self.terminal.is_present) + b"\n"
        else:
            text = "".join([f"{line}\n" for line in answer.text()])
            out = text.encode(errors="backslashreplace")
        reply = Reply(answer.status, out)
        reply.writes = list(answer.writes)
        reply.memos = list(answer.memos)
        return reply

    def root_if_any(self) -> str | None:
        with suppress(HaftError):
            return self._root()
        return None

    def _root(self, *, or_bare: bool = False) -> str:
        root = find_root(self.directory, or_bare=or_bare)
        self.terminal.here = self.directory[len(root) :].replace(os.sep, "/").strip("/")
        return root
