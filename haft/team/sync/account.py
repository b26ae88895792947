"""What one sync did, or in a dry run would do."""

from enum import StrEnum

from msgspec import Struct


class Outcome(StrEnum):
    DONE = "done"
    NO_REMOTE = "no_remote"
    OFFLINE = "offline"
    REFUSED = "refused"
    """A commit or a push was."""


class Note(Struct, frozen=True):
    """Why something was not done, and the command that helps."""

    message: str
    command: str | None = None


class Account(Struct):
    outcome: Outcome = Outcome.DONE
    source: str = ""
    """The branch that was received from."""
    commits: int = 0
    received: list[str] = []
    code_files: int = 0
    merged: list[str] = []
    """The records that both sides had changed."""
    conflicts: dict[str, tuple[str, ...]] = {}
    committed: list[str] = []
    target: str = ""
    """The branch that was published to."""
    sent: list[str] = []
    waiting: dict[str, str] = {}
    invalid: dict[str, str] = {}
    notes: list[Note] = []

    def note(self, message: str, command: str | None = None) -> None:
        if (note := Note(message, command)) not in self.notes:
            self.notes.append(note)
