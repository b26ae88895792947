"""What a command needs from the process that runs it: the daemon, or the caller's own."""

import os
from contextlib import AbstractContextManager
from typing import Protocol

from haft.engine.workspace import Workspace
from haft.git.repository import Repository


class Host(Protocol):
    @property
    def is_caller(self) -> bool: ...

    def now(self) -> int: ...

    def open(self, root: str, *, writing: bool = False, rehash: bool = False) -> Workspace:
        """The work tree as it is now. For `writing`, the caller holds the lock from before it was read."""
        ...

    def visit(self, root: str) -> AbstractContextManager[Workspace]:
        """The same, for one of several. Hold no other meanwhile: two commands could wait for each other."""
        ...

    def is_warm(self, root: str) -> bool:
        """Whether a visit would cost next to nothing."""
        ...


def lock_file(repo: Repository) -> str:
    return os.path.join(repo.cache_dir, "lock")
