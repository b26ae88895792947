"""The ways in which a command ends early."""


class HaftError(Exception):
    """A command cannot run. The user sees the cause and the hint, and the exit status is 2."""

    def __init__(self, cause: str, hint: str) -> None:
        super().__init__(cause)
        self.cause = cause
        self.hint = hint


class CallerNeeded(Exception):
    """The daemon must not do this work, so the command runs again in the caller's process."""


class LockNeeded(Exception):
    """The command writes, so the caller has to take this lock and ask the daemon again."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.path = path
