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


class HeadStart:
    """It guesses which work tree the command will read. A wrong guess only wastes git's time."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._opened: tuple[Repository, Position] | None = None
        self._thread = threading.Thread(target=self._open, daemon=True)
        self._thread.start()

    @classmethod
    def if_useful(cls, request: Request) -> HeadStart | None:
        arguments = request.arguments
        if not arguments or arguments[0] not in _READERS or any(word.startswith(_ELSEWHERE) for word in arguments):
            return None
        return cls(request)

    def take(self, root: str) -> tuple[Repository, Position] | None:
        """The repository, and where git had it before the survey began. They are given only once."""
        self._thread.join()
        opened, self._opened = self._opened, None
        return opened if opened and opened[0].root == root else None

    def _open(self) -> None:
        # The command meets the same error when it opens the repository, and reports it.
        with suppress(HaftError, OSError):
            repo = Repository(find_root(self._request.directory), self._request.env)
            before = position(repo)
            repo.early_survey = Survey(repo, [""], layout.ROOTS)
            self._opened = repo, before
