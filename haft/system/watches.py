"""How many of the kernel's file watches are left."""

import os
import sys
from contextlib import suppress
from glob import iglob

HAS_INOTIFY = sys.platform == "linux"


def watch_limit() -> int:
    with open("/proc/sys/fs/inotify/max_user_watches", "rb") as file:
        return int(file.read())


def watches_in_use() -> int:
    """The inotify watches of this user's processes."""

    used = 0
    for link in iglob("/proc/[0-9]*/fd/*"):
        with suppress(OSError):
            if os.readlink(link) == "anon_inode:inotify" and os.lstat(link).st_uid == os.getuid():
                with open(link.replace("/fd/", "/fdinfo/"), "rb") as file:
                    used += file.read().count(b"inotify wd:")
    return used
