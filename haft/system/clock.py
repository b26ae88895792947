"""Waiting for a file to age."""

import time
from typing import Protocol


class Clock(Protocol):
    """The module `time` is one."""

    def time(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


def wait_out(since: float, seconds: float) -> None:
    """Return once a file's time stamp is that old. One from the future is not waited for."""

    if 0 <= (age := time.time() - since) < seconds:
        time.sleep(seconds - age)
