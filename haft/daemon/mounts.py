"""The mounted file systems, and whether their files can change with no event on this machine."""

import os
import re
import sys
from functools import lru_cache
from typing import NamedTuple

from haft import processes

HAS_TABLE = sys.platform == "linux"
"""Whether the mounts can be read at no cost worth mentioning."""

_LOCAL = (
    "apfs", "bcachefs", "btrfs", "ecryptfs", "exfat", "ext2", "ext3", "ext4", "f2fs", "hfs", "jfs", "msdos", "nilfs2",
    "ntfs3", "overlay", "ramfs", "reiserfs", "rootfs", "tmpfs", "ufs", "vfat", "xfs", "zfs",
)  # fmt: skip


class Mount(NamedTuple):
    place: str
    """Below the directory that was asked about, or "" for the mount that holds that directory."""
    kind: str

    @property
    def lacks_events(self) -> bool:
        return self.kind not in _LOCAL


def around(directory: str) -> list[Mount]:
    """The mount that holds a directory, and those below it."""
    inside = os.path.join(directory, "")
    holder, below = ("", "unknown"), []
    for point, kind in _from_kernel() if HAS_TABLE else from_listing(_listing()):
        # Of two mounts at one place, the later hides the earlier.
        if inside.startswith(point.rstrip("/") + "/") and len(point) >= len(holder[0]):
            holder = point, kind
        elif point.startswith(inside):
            below.append(Mount(point.removeprefix(inside), kind))
    return [Mount("", holder[1]), *below]


def from_listing(text: str) -> list[tuple[str, str]]:
    """The place and type of each mount, from the lines "<device> on <place> (<type>, <options>)" of macOS and BSD."""
    return re.findall(r"(?m)^.*? on (/.*) \(([^\s,()]+)[^()]*\)$", text)


def _listing() -> str:
    try:
        return os.fsdecode(processes.run(["/sbin/mount"], {}, 5).out)
    except OSError:
        return ""


def _from_kernel() -> list[tuple[str, str]]:
    try:
        with open("/proc/self/mountinfo", "rb") as file:
            return _from_table(file.read())
    except OSError:
        return []


@lru_cache(1)
def _from_table(table: bytes) -> list[tuple[str, str]]:
    """A line reads "<id> <parent> <device> <root> <place> ... - <type> ...". A name's spaces are octal escapes."""
    found = []
    for line in os.fsdecode(table).split("\n")[:-1]:
        point = re.sub(r"\\([0-7]{3})", lambda escape: chr(int(escape[1], 8)), line.split(" ")[4])
        found.append((point, line.partition(" - ")[2].partition(" ")[0]))
    return found
