"""Sets git to work on a direct run's repository while Python is still importing the command."""

import threading
from contextlib import suppress

from haft.engine.position import position
from haft.errors import HaftError
from haft.git.repository import Repository, find_root
from haft.git.survey import Survey
from haft.records import layout
from haft.wire import Request
lazy from haft.git.position import Position

_READERS = frozenset({"check", "scan", "status", "why", "list", "show", "score", "recall", "adopt"})
"""The commands that get one. A command that writes has to take the lock before anything is read."""
_ELSEWHERE = ("-C", "--ref", "-h", "--help", "--apply")


class Opened:
    """A repository, where git had it before the survey began, and that survey."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.position: Position = position(repo)
        self.survey = repo.early_survey = Survey(repo, [""], layout.ROOTS)


class HeadStart:
    """It guesses which work tree the command will read. A wrong guess only wastes git's time."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._opened: Opened | None = None
        self._is_taken = False
        self._thread = threading.Thread(target=self._open, daemon=True)
        self._thread.start()

    @classmethod
    def if_useful(cls, request: Request) -> HeadStart | None:
        arguments = request.arguments
        if not arguments or arguments[0] not in _READERS or any(word.startswith(_ELSEWHERE) for word in arguments):
            return None
        return cls(request)

    def opened(self) -> Opened | None:
        self._thread.join()
        return self._opened

    def take(self, root: str) -> tuple[Repository, Position] | None:
        """The repository, and where git had it before the survey began. They are given only once."""
        opened = None if self._is_taken else self.opened()
        self._is_taken = True
        return (opened.repo, opened.position) if opened and opened.repo.root == root else None

    def _open(self) -> None:
        # The command meets the same error when it opens the repository, and reports it.
        with suppress(HaftError, OSError):
            self._opened = Opened(Repository(find_root(self._request.directory), self._request.env))
