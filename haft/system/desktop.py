"""Notices on the user's desktop."""

import sys


def desktop_notice(title: str, body: str) -> list[str]:
    """The command that shows a notice. The texts are its arguments, never part of a script."""
    if sys.platform == "darwin":
        script = ("on run a", "display notification (item 2 of a) with title (item 1 of a)", "end run")
        return ["osascript", *(word for line in script for word in ("-e", line)), title, body]
    return ["notify-send", "--app-name=haft", "--", title, body]
