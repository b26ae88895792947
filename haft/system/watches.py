"""What the kernel's file events cover, and how many watches are left."""

import os
import re
import sys
from contextlib import suppress
from glob import iglob

HAS_INOTIFY = sys.platform == "linux"
_LOCAL_FILE_SYSTEMS = (
    "bcachefs", "btrfs", "ecryptfs", "exfat", "ext2", "ext3", "ext4", "f2fs", "jfs", "nilfs2", "ntfs3", "overlay",
    "ramfs", "reiserfs", "rootfs", "tmpfs", "vfat", "xfs", "zfs",
)  # fmt: skip


def lacks_events(path: str) -> str:
    """The type of a path's file system if its files can change with no event here, as a network's can. Else ""."""

    try:
        with open("/proc/self/mountinfo", "rb") as file:
            # A line reads "<id> <parent> <device> <root> <mount point> ... - <type> ...", with spaces as \040.
            mounts = [(line.split(b" ")[4], line.partition(b" - ")[2].split(b" ")[0]) for line in file]
    except OSError:
        return ""
    inside = re.sub(rb"[ \t\n\\]", lambda found: b"\\%03o" % ord(found[0]), os.fsencode(path)) + b"/"
    above = [(point, kind) for point, kind in mounts if inside.startswith(point.rstrip(b"/") + b"/")]
    # Of two mounts at one place, the later hides the earlier.
    _, kind = max(reversed(above), key=lambda mount: len(mount[0]), default=(b"", b""))
    return "" if kind.decode() in _LOCAL_FILE_SYSTEMS else kind.decode()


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
