"""Waiting for a file to age."""

import time


def wait_out(since: float, seconds: float) -> None:
    """Return once a file's time stamp is that old. One from the future is not waited for."""

    if 0 <= (age := time.time() - since) < seconds:
        time.sleep(seconds - age)
