"""What systemd and the daemon say to each other: the activated socket, readiness, and log levels."""

import logging
import os
import socket
from contextlib import suppress

from haft.wording import inert

_FIRST_DESCRIPTOR = 3
_PRIORITIES = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4, logging.ERROR: 3}


class Manager:
    def __init__(self, env: dict[str, str]) -> None:
        """Takes the manager's variables out of `env`, so that no child process answers for the daemon."""
        self._address = env.pop("NOTIFY_SOCKET", "")
        pid, count, _ = (env.pop(f"LISTEN_{name}", "") for name in ("PID", "FDS", "FDNAMES"))
        self.listener = None
        if pid == str(os.getpid()) and count == "1":
            self.listener = socket.socket(fileno=_FIRST_DESCRIPTOR)
            self.listener.set_inheritable(False)

    @property
    def is_there(self) -> bool:
        return bool(self._address or self.listener)

    def tell(self, state: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.sendto(state.encode(), "\0" + self._address[1:] if self._address[0] == "@" else self._address)


class _Formatter(logging.Formatter):
    def __init__(self, *, for_journal: bool) -> None:
        super().__init__("%(message)s" if for_journal else "%(asctime)s %(levelname)s %(message)s")
        self._for_journal = for_journal

    def formatMessage(self, record: logging.LogRecord) -> str:
        return inert(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        """The journal adds the time, and reads each line's priority from its start."""
        mark = f"<{_PRIORITIES.get(record.levelno, 2)}>" if self._for_journal else ""
        return "\n".join(mark + line for line in super().format(record).split("\n"))


def start_logging(env: dict[str, str]) -> None:
    status = os.fstat(2)
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(for_journal=env.get("JOURNAL_STREAM") == f"{status.st_dev}:{status.st_ino}"))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("haft").setLevel(logging.INFO)
    # It warns of each run that it skips while the last is still going, which is as intended.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
